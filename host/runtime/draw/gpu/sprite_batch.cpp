#include "runtime/draw/gpu/sprite_batch.hpp"

#include <algorithm>

#include "drawing/shaders.hpp"
#include "runtime/draw/attributes.hpp"
#include "runtime/draw/materials.hpp"
#include "runtime/draw/orientation.hpp"
#include "runtime/draw/radix_sort.hpp"

namespace polymote::drawing {
namespace {

// As in batch.glsl, and the shaders that use it.
enum : uint8_t { keys_binding = 1, header_binding, output_binding };
using BatchCounts = std::array<uint32_t, 4>;
constexpr size_t draw_bytes = 5 * sizeof(uint32_t);
constexpr size_t key_bytes = 4 * sizeof(uint32_t);

const GpuProgram& program_on_fields(const GpuParticles& particles, const char* shader) {
  static_assert(field::r == 6 && field::size == 10 && field::frame == 14 && interpolated_fields[7] == field::size,
                "as in fields.glsl");
  return particles.program(shader, {shaders::batch_glsl, shaders::fields_glsl, shaders::quaternions_glsl});
}

glm::vec4 as_vec4(const glm::quat& turn) { return {turn.x, turn.y, turn.z, turn.w}; }

}  // namespace

size_t batch_header_bytes(const DrawItem& item) {
  return sizeof(BatchCounts) + (item.loaded.curves.ramps.size() + 1) * sizeof(LifeCurves::Ramp);
}

Dispatch dispatch_on_fields(const DrawItem& item, const char* shader, const GpuBuffer& header) {
  const std::span ramps(item.loaded.curves.ramps);
  if (!ramps.empty()) header.write(sizeof(BatchCounts), ramps.size_bytes(), ramps.data());
  const auto [x, y, z, w] = item.frame.pose.rotation;
  Dispatch call = item.gpu->dispatch(program_on_fields(*item.gpu, shader));
  call.bind(header_binding, header).set("curve_starts", item.loaded.curves.starts).set("time", item.moment.time);
  call.set("scale", static_cast<float>(item.frame.scale)).set("x_sign", item.frame.mirrored ? -1.0F : 1.0F);
  return call.set("origin", to_vec3(item.frame.pose.position)).set("rotation", glm::vec4(x, y, z, w));
}

void GpuSpriteBatch::compile_for(const GpuParticles& particles) {
  program_on_fields(particles, shaders::records_comp);
  particles.program(shaders::close_item_comp, {shaders::batch_glsl});
  for (const char* shader : {shaders::merge_comp, shaders::draws_comp})
    particles.gpu->built_in(shader, {shaders::batch_glsl});
}

pm_device_sprites GpuSpriteBatch::fill(std::span<Member> members, const Viewpoint& viewpoint, size_t limit) {
  const bool sorted = members[0].item->look().sort != Sort::none;
  room_ = 0;
  attribute_count_ = 0;
  size_t alive = 0;
  size_t header_bytes = 0;
  for (Member& member : members) {
    room_ += max_rows_of(*member.item);
    attribute_count_ = std::max(attribute_count_, attributes_of(*member.item).size());
    alive += member.item->alive;
    member.over_limit = alive > limit;
    header_bytes = std::max(header_bytes, batch_header_bytes(*member.item));
  }
  room_ = std::clamp<size_t>(room_, 1, limit);

  const auto make_room = [&](GpuBuffer& buffer, size_t each) {
    if (buffer.bytes < room_ * each) buffer.allocate(std::min(room_ + room_ / 4, limit) * each);
  };
  make_room(records_, sizeof(pm_sprite));
  make_room(attributes_, attribute_count_ * sizeof(float));
  for (GpuBuffer& keys : keys_) {
    if (sorted) make_room(keys, key_bytes);
    if (keys.bytes == 0) keys.allocate(key_bytes);  // it is bound all the same
  }
  const BatchCounts counts{write_on_cpu(members, viewpoint)};
  header_.allocate(header_bytes);
  header_.write(0, sizeof counts, counts.data());
  for (size_t index = 0; index < members.size(); ++index) {
    if (members[index].item->gpu != nullptr) write_on_gpu(members, index, viewpoint);
  }

  const size_t draws = write_draws(members[0].item->loaded.sprites->mesh);
  return {records_.handle,
          sorted ? sort().handle : 0,
          draws_.handle,
          draws,
          0,
          attribute_count_ > 0 ? attributes_.handle : 0};
}

size_t GpuSpriteBatch::write_draws(const pm_mesh* mesh) {
  const size_t draws = mesh != nullptr ? mesh->part_count : (room_ + PM_DRAFT_QUADS_A_DRAW - 1) / PM_DRAFT_QUADS_A_DRAW;
  draws_.allocate(draws * draw_bytes);
  for (size_t part = 0; mesh != nullptr && part < draws; ++part) {
    const std::array<uint32_t, 5> draw{mesh->parts[part]->index_count, 0, mesh->parts[part]->first_index};
    draws_.write(part * draw_bytes, draw_bytes, draw.data());
  }
  Dispatch call(gpu_.built_in(shaders::draws_comp, {shaders::batch_glsl}));
  call.bind(header_binding, header_).bind(output_binding, draws_).set("instanced", mesh != nullptr);
  call.set("draws", draws).set("quads_a_draw", size_t{PM_DRAFT_QUADS_A_DRAW}).run(draws);
  return draws;
}

uint32_t GpuSpriteBatch::write_on_cpu(std::span<Member> members, const Viewpoint& viewpoint) {
  cpu_keys_.clear();
  for (uint32_t index = 0; index < members.size(); ++index) {
    if (members[index].item->gpu != nullptr) continue;
    DrawItem item = *members[index].item;
    const auto first = static_cast<uint32_t>(cpu_keys_.size());
    item.rows = static_cast<uint32_t>(std::min<size_t>(item.count, room_ - first));
    cpu_records_.resize(std::max<size_t>(cpu_records_.size(), first + item.rows));
    cpu_first_keys_.resize(std::max(cpu_first_keys_.size(), item.rows + key_padding));
    write_sort_keys(item, viewpoint, cpu_first_keys_.data());
    RecordRun run{&item, 0, item.rows, cpu_records_.data() + first, nullptr};
    write_records({&run, 1}, viewpoint);
    cpu_attributes_.resize((first + item.rows) * attribute_count_);
    write_attributes(run, cpu_records_.data(), cpu_attributes_.data(), attribute_count_);
    members[index].overdrawn = run.covered > max_overdraw && limit_overdraw(run, viewpoint) < item.rows;
    const uint32_t mask = is_by_birth(item.look().sort) ? tie_mask(members.size()) : 0;
    for (uint32_t row = 0; row < item.rows; ++row) {
      const auto id = static_cast<uint32_t>(item.particles.ids()[row]) ^ birth_order(item.look().sort);
      cpu_keys_.push_back({first + row, cpu_first_keys_[row], id & mask, index});
    }
  }
  if (cpu_keys_.empty()) return 0;
  records_.write(0, cpu_keys_.size() * sizeof(pm_sprite), cpu_records_.data());
  if (attribute_count_ > 0) attributes_.write(0, cpu_attributes_.size() * sizeof(float), cpu_attributes_.data());
  keys_[0].write(0, cpu_keys_.size() * key_bytes, cpu_keys_.data());
  return static_cast<uint32_t>(cpu_keys_.size());
}

void GpuSpriteBatch::write_on_gpu(std::span<Member> members, size_t index, const Viewpoint& viewpoint) {
  const DrawItem& item = *members[index].item;
  const Look& look = item.look();
  Dispatch call = dispatch_on_fields(item, shaders::records_comp, header_);
  call.bind(keys_binding, keys_[0]).bind(output_binding, records_);
  call.set("eye", viewpoint.eye).set("forward", viewpoint.forward).set("half_view", viewpoint.half_view);
  call.set("picture_x", viewpoint.picture_x).set("picture_y", viewpoint.picture_y);
  call.set("orthographic", viewpoint.orthographic).set("target_distance", viewpoint.distance);
  call.set("room", room_).set("member", index).set("part", item.part).set("tie_mask", tie_mask(members.size()));
  call.set("lag", static_cast<float>(item.moment.lag)).set("step_length", static_cast<float>(item.moment.step));
  call.set("stretch", static_cast<float>(look.stretch)).set("pace", item.loaded.pace).set("breadth", item.breadth());
  call.set("base_orientation", orientation_of(item, viewpoint))
      .set("tint", item.tinted_by_shader ? glm::vec4(1) : item.tint);
  call.set("along_velocity", look.align == Align::velocity).set("faces_camera", look.align == Align::camera);
  call.set("by_depth", look.sort == Sort::depth).set("by_birth", is_by_birth(look.sort));
  call.set("birth_order", birth_order(look.sort)).set("depth_bias", static_cast<float>(look.depth_bias));
  call.set("is_flat", look.align == Align::flat).set("is_mesh", look.mesh != nullptr).set("reach", reach_of(look));
  const bool flipped = is_flipped(item, viewpoint, look.align);
  call.set("is_flipped", flipped).set("angle_sign", flipped != item.description.in_pixels ? -1.0F : 1.0F);
  call.set("upright_turn", as_vec4(upright_turn(item))).set("in_pixels", item.description.in_pixels);
  call.set("outer_turn", as_vec4(outer_turn(item, viewpoint))).set("facing", as_vec4(facing(viewpoint)));
  call.set("at_rest", glm::vec2(at_rest::speed, at_rest::fraction)).set("may_wrap", item.particles.layout().may_wrap());
  call.set("least_wrap", least_wrap(item.description.in_pixels));
  call.set("time_wrap", glm::vec2(shader_time_limit, shader_time_period)).run(std::min(max_rows_of(item), room_));

  write_attributes_on_gpu(item);
  const GpuParticles& particles = *item.gpu;
  Dispatch close = particles.dispatch(particles.program(shaders::close_item_comp, {shaders::batch_glsl}));
  close.bind(header_binding, header_).set("room", room_).set("max_overdraw", size_t{max_overdraw}).run(1);
  members[index].overdrawn = particles.check_overdrawn();
}

void GpuSpriteBatch::write_attributes_on_gpu(const DrawItem& item) {
  for (size_t slot = 0; const size_t attribute : attributes_of(item)) {
    Dispatch call = item.gpu->dispatch(item.gpu->program(shaders::attribute_comp, {shaders::batch_glsl}));
    call.bind(header_binding, header_).bind(output_binding, attributes_).set("room", room_);
    call.set("wanted", field::first_attribute + attribute).set("slot", slot++).set("slots", attribute_count_);
    call.run(std::min(max_rows_of(item), room_));
  }
}

const GpuBuffer& GpuSpriteBatch::sort() {
  Dispatch merge(gpu_.built_in(shaders::merge_comp, {shaders::batch_glsl}));
  merge.bind(header_binding, header_);
  size_t from = 0;
  for (size_t width = 1; width < room_; width *= 2, from ^= 1U) {
    merge.bind(keys_binding, keys_[from]).bind(output_binding, keys_[from ^ 1U]).set("width", width).run(room_);
  }
  return keys_[from];
}

}  // namespace polymote::drawing
