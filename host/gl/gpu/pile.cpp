#include "gl/gpu/pile.hpp"

#include <algorithm>

#include "gl/brush.hpp"
#include "gl/gpu/layer_fields.hpp"
#include "gl/gpu/particles.hpp"
#include "gl/order.hpp"
#include "render/shaders.hpp"

namespace polymote::render::gpu {
namespace {

// As in pile.glsl, and the shaders that use it.
enum : uint8_t { items_binding = 1, header_binding, output_binding };
using Header = std::array<uint32_t, 2>;
constexpr size_t command_bytes = 5 * sizeof(uint32_t);
constexpr size_t item_bytes = 4 * sizeof(uint32_t);

size_t draws_for(size_t quads) { return (quads + Quads::most_a_call - 1) / Quads::most_a_call; }

size_t most_of(const Layer& layer) {
  return layer.emitter.gpu != nullptr ? layer.emitter.gpu->most() : layer.emitter.particles.size();
}

void bind_texture(unsigned unit, const gl::Object& texture, const Buffer& buffer) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_BUFFER, texture.name());
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, buffer.object.name());
}

}  // namespace

void Pile::compile_for(const Particles& particles) {
  particles.program(shaders::records_comp, std::string(shaders::fields_glsl) + shaders::pile_glsl);
  particles.program(shaders::close_layer_comp, shaders::pile_glsl);
  for (const char* shader : {shaders::merge_comp, shaders::draws_comp})
    particles.device().own(shader, shaders::pile_glsl);
}

void Pile::fill(const Layer& held, std::span<Member> members, const Viewpoint& viewpoint, size_t max_sprites) {
  Device& device = Particles::of(*held.emitter.gpu).device();
  Commands commands = device.begin();
  // An earlier draw may still be reading these buffers.
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
  sort_ = held.look().sort;
  tie_mask_ = tie_mask(members.size());
  limit_ = std::min(max_sprites, device.limits().buffer_bytes / sizeof(SpriteRecord));
  room_ = 0;
  size_t alive = 0;
  for (Member& member : members) {
    room_ += most_of(*member.layer);
    alive += member.layer->emitter.alive;
    member.cut = alive > limit_;
  }
  room_ = std::clamp<size_t>(room_, 1, limit_);

  const auto make_room = [&](Buffer& buffer, size_t each) {
    if (buffer.bytes < room_ * each) commands.allocate(buffer, std::min(room_ + room_ / 4, limit_) * each);
  };
  make_room(records_, sizeof(SpriteRecord));
  for (Buffer& items : items_) {
    if (sort_ != Sort::none) make_room(items, item_bytes);
    if (items.bytes == 0) commands.allocate(items, item_bytes);  // it is bound all the same
  }

  const size_t from_cpu = write_on_cpu(members, viewpoint);
  if (from_cpu > 0) {
    commands.write(records_, 0, std::as_bytes(std::span(cpu_records_).first(from_cpu)));
    commands.write(items_[0], 0, std::as_bytes(std::span(cpu_items_)));
  }
  const Header header{static_cast<uint32_t>(from_cpu), 0};
  commands.allocate(header_, sizeof header + draws_for(room_) * command_bytes);
  commands.write(header_, 0, std::as_bytes(std::span(header)));
  commands.bind_storage(items_binding, items_[0]);
  commands.bind_storage(header_binding, header_);
  commands.bind_storage(output_binding, records_);
  for (Member& member : members) {
    if (member.layer->emitter.gpu != nullptr) write_on_gpu(commands, member, viewpoint);
  }

  sort(commands, device);
  const gl::Program& draws = commands.use(device.own(shaders::draws_comp, shaders::pile_glsl));
  draws.set("draws", static_cast<unsigned>(draws_for(room_)));
  draws.set("quads_a_draw", static_cast<unsigned>(Quads::most_a_call));
  commands.dispatch(draws_for(room_));
}

size_t Pile::write_on_cpu(std::span<Member> members, const Viewpoint& viewpoint) {
  cpu_items_.clear();
  for (Member& member : members) {
    const ParticleBuffer& particles = member.layer->emitter.particles;
    if (member.layer->emitter.gpu != nullptr) continue;
    const size_t first = cpu_items_.size();
    const size_t rows = std::min(particles.size(), room_ - first);
    cpu_records_.resize(std::max(cpu_records_.size(), first + rows + record_padding));
    cpu_keys_.resize(std::max(cpu_keys_.size(), rows + record_padding));
    const size_t count =
        write_records(*member.layer, rows, member.slot, viewpoint, &cpu_records_[first], cpu_keys_.data());
    member.crowded = count < rows;
    for (size_t row = 0; row < count; ++row) {
      const uint32_t tie = sort_ == Sort::birth ? static_cast<uint32_t>(particles.ids()[row]) & tie_mask_ : 0;
      cpu_items_.push_back({static_cast<uint32_t>(first + row), cpu_keys_[row], tie, member.place});
    }
  }
  return cpu_items_.size();
}

void Pile::write_on_gpu(Commands& commands, Member& member, const Viewpoint& viewpoint) {
  const Layer& layer = *member.layer;
  const Look& look = layer.look();
  const gl::Program& records = use_on(commands, layer, shaders::records_comp, shaders::pile_glsl);
  viewpoint.apply(records);
  records.set("picture_x", viewpoint.picture_x);
  records.set("picture_y", viewpoint.picture_y);
  records.set("room", static_cast<unsigned>(room_));
  records.set("layer", member.place);
  records.set("look", member.slot);
  records.set("lag", static_cast<float>(layer.lag));
  records.set("step_length", static_cast<float>(layer.step));
  records.set("growth", static_cast<float>(look.size_over_life.peak()));
  records.set("stretch", static_cast<float>(look.stretch));
  records.set("along_velocity", static_cast<int>(look.align == Align::velocity));
  records.set("faces_camera", static_cast<int>(look.align == Align::camera));
  records.set("by_depth", static_cast<int>(sort_ == Sort::depth));
  records.set("by_birth", static_cast<int>(sort_ == Sort::birth));
  records.set("tie_mask", tie_mask_);
  records.set("time_limit", static_cast<float>(shader_time_limit));
  records.set("time_period", static_cast<float>(shader_time_period));
  commands.dispatch(std::min(most_of(layer), room_));

  const Particles& particles = Particles::of(*layer.emitter.gpu);
  const gl::Program& close = particles.use(commands, shaders::close_layer_comp, shaders::pile_glsl);
  close.set("room", static_cast<unsigned>(room_));
  close.set("max_overdraw", static_cast<unsigned>(max_overdraw));
  commands.dispatch(1);
  particles.post(commands);
  member.crowded = particles.crowded();
}

void Pile::sort(Commands& commands, Device& device) {
  in_order_ = 0;
  if (sort_ == Sort::none) return;
  const gl::Program& merge = commands.use(device.own(shaders::merge_comp, shaders::pile_glsl));
  for (size_t width = 1; width < room_; width *= 2) {
    commands.bind_storage(items_binding, items_[in_order_]);
    in_order_ ^= 1U;
    commands.bind_storage(output_binding, items_[in_order_]);
    merge.set("width", static_cast<unsigned>(width));
    commands.dispatch(room_);
  }
}

void Pile::draw(const Quads& quads) const {
  bind_texture(unit::records, record_texture_, records_);
  bind_texture(unit::order, order_texture_, items_[in_order_]);
  Commands commands(1);
  commands.bind(GL_DRAW_INDIRECT_BUFFER, header_);
  quads.draw_indirect(sizeof(Header), draws_for(room_));
}

}  // namespace polymote::render::gpu
