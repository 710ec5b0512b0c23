#include "runtime/draw/draw_list_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/draw/attributes.hpp"
#include "runtime/draw/orientation.hpp"

namespace polymote::drawing {
namespace {

/// A thread's job is about this many sprites.
constexpr uint32_t sprites_a_job = 4096;

constexpr pm_draw_style plain_style{{1, 1, 1, 1}, 1};

template <class Item>
Item* with_room(std::vector<Item>& items, size_t count) {
  if (items.size() < count) items.resize(count);
  return items.data();
}

/// Null if all the items' particles are on the CPU.
const GpuParticles* any_on_gpu(std::span<DrawItem* const> items) {
  for (const DrawItem* item : items) {
    if (is_on_gpu(*item)) return item->gpu;
  }
  return nullptr;
}

bool is_ribbon(const Draw& draw) { return draw.shape == Draw::Shape::trail || draw.shape == Draw::Shape::beam; }

/// In the world. It turns with the effect, even where the particles do not.
std::optional<glm::vec3> normal_of(const Draw& draw) {
  const DrawItem& item = *draw.item;
  const Look& look = item.look();
  const RibbonShape& shape = draw.shape == Draw::Shape::trail && look.trail ? look.trail->shape : look.beam.shape;
  if (!shape.normal) return std::nullopt;
  const Similarity effect = item.description.space == Space::local ? item.frame : item.instance.placement();
  return to_vec3(effect.vector_to_outer(*shape.normal) * (1 / effect.scale));
}

}  // namespace

void DrawListBuilder::Pass::add(const pm_draw_command& state, size_t first, size_t count) {
  if (count == 0) return;
  if (commands.empty() || !same_state(commands.back(), state)) {
    commands.emplace_back(state).first = static_cast<uint32_t>(first);
  }
  commands.back().count += static_cast<uint32_t>(count);
}

// Every sprite gets its place before any is written, so each record is written once, and by any thread.
pm_draft_draw_list& DrawListBuilder::build(std::span<DrawItem> items, const Viewpoint& viewpoint,
                                           const BuildOptions& options) {
  viewpoint_ = viewpoint;
  options_ = &options;
  for (Pass& pass : passes_) {
    pass.commands.clear();
    pass.ribbons.clear();
    pass.ribbon_styles.clear();
    pass.ribbon_attributes.clear();
  }
  assign_styles(items);
  const std::span<const Draw> draws = order_.arrange(items, options.mix_materials, options.area_of);

  const size_t count = count_sprites(draws);
  sprites_ = options.allocate_sprites && count > 0 ? options.allocate_sprites(count) : with_room(own_sprites_, count);
  with_room(places_, count);
  if (styled()) with_room(sprite_styles_, count);
  placed_ = 0;
  runs_.clear();
  device_sprites_.clear();
  for (const Draw& draw : draws) is_ribbon(draw) ? add_ribbons(draw) : add_sprites(draw);
  write_sprites();
  write_sprite_attributes(count);
  return result_ = {finish(passes_[0], count), finish(passes_[1], count), device_sprites_.data()};
}

void DrawListBuilder::assign_styles(std::span<DrawItem> items) {
  styles_.assign(1, plain_style);
  attribute_stride_ = 0;
  for (DrawItem& item : items) {
    if (options_->runs_shaders) attribute_stride_ = std::max(attribute_stride_, attributes_of(item).size());
    item.tinted_by_shader = options_->runs_shaders && item.loaded.shader && item.tinted;
    if (!item.tinted_by_shader && (!item.scaled || (item.look().soft == 0 && item.look().depth_bias == 0))) continue;
    const glm::vec4 tint = item.tinted_by_shader ? item.tint : glm::vec4(1);
    item.style = static_cast<uint32_t>(styles_.size());
    styles_.push_back({{tint.r, tint.g, tint.b, tint.a}, static_cast<float>(item.frame.scale)});
  }
}

size_t DrawListBuilder::count_sprites(std::span<const Draw> draws) {
  size_t count = 0;
  triangles_left_ = max_frame_triangles;
  for (const Draw& draw : draws) {
    const std::span<DrawItem* const> items = order_.members(draw);
    if (is_ribbon(draw) || any_on_gpu(items) != nullptr) continue;
    for (DrawItem* item : items) {
      item->rows = static_cast<uint32_t>(std::min<size_t>(item->count, options_->max_sprites - count));
      if (item->loaded.triangles > 0) item->rows = static_cast<uint32_t>(take_meshes(*item, item->rows));
      count += item->rows;
    }
  }
  return count;
}

size_t DrawListBuilder::take_meshes(const DrawItem& item, size_t wanted) {
  const size_t taken = std::min(wanted, triangles_left_ / item.loaded.triangles);
  triangles_left_ -= taken * item.loaded.triangles;
  if (taken < std::min<size_t>(wanted, item.alive) && !std::exchange(item.loaded.warned_of_sprites, true)) {
    warn(item, fmt::format("the meshes of '{}' take the frame over its limit of {} triangles, so only {} of {} are "
                           "drawn; make them simpler or fewer",
                           item.description.name, max_frame_triangles, taken, item.alive));
  }
  return taken;
}

void DrawListBuilder::add_ribbons(const Draw& draw) {
  const DrawItem& item = *draw.item;
  const pm_draw_command state = order_.state_of(draw);
  for (Pass& pass : passes()) {
    RibbonMesh& mesh = pass.ribbons;
    const size_t first = mesh.vertices().size();
    start_ribbons(mesh, draw, pass);
    draw.shape == Draw::Shape::beam ? trace_beams(item, viewpoint_, paths_, mesh)
                                    : trace_trails(item, viewpoint_, paths_, mesh);
    pass.add(state, first, mesh.vertices().size() - first);
    if (styled()) pass.ribbon_styles.resize(mesh.vertices().size(), item.style);
    if (attribute_stride_ > 0 && state.material->attribute_count > 0) add_beam_attributes(draw, pass, first);
    if (!mesh.overdrawn() || std::exchange(item.loaded.warned_of_ribbons, true)) continue;
    warn(item,
         fmt::format("the ribbons of '{}' cover the picture more than {} times over, so only some are drawn; make "
                     "them narrower or fewer",
                     item.description.name, max_overdraw));
  }
}

void DrawListBuilder::start_ribbons(RibbonMesh& mesh, const Draw& draw, const Pass& pass) const {
  const DrawItem& item = *draw.item;
  const pm_material& material = *order_.state_of(draw).material;
  const bool flipped = material.in_plane ? item.frame.mirrored : is_flipped(item, viewpoint_, Align::beam);
  mesh.start(viewpoint_, &pass == passes_.data() ? std::nullopt : options_->mirror_height, material.cross_section,
             flipped, normal_of(draw));
}

// A vertex has no room for more, so the beams are traced again with each attribute in place of the age. That smooths,
// clips and interpolates it with the rest.
void DrawListBuilder::add_beam_attributes(const Draw& draw, Pass& pass, size_t first) {
  pass.ribbon_attributes.resize(pass.ribbons.vertices().size() * attribute_stride_);
  for (size_t slot = 0; const size_t attribute : attributes_of(*draw.item)) {
    attribute_mesh_.clear();
    start_ribbons(attribute_mesh_, draw, pass);
    trace_beams(*draw.item, viewpoint_, paths_, attribute_mesh_, attribute);
    for (size_t index = first; const pm_ribbon_vertex& vertex : attribute_mesh_.vertices())
      pass.ribbon_attributes.at(index++ * attribute_stride_ + slot) = vertex.age;
    ++slot;
  }
}

void DrawListBuilder::add_sprites(const Draw& draw) {
  DrawItem& first = *draw.item;
  if (first.loaded.sort == Sort::none && !is_on_gpu(first)) {  // It is alone, since a group is always sorted.
    const pm_draw_command state = state_of_sprites(first);
    for (Pass& pass : passes()) pass.add(state, placed_, first.rows);
    add_record_runs(first, nullptr);
    placed_ += first.rows;
    return;
  }

  const std::span<DrawItem* const> items = order_.members(draw);
  assign_states(items);
  if (const GpuParticles* particles = any_on_gpu(items)) return add_gpu_sprites(items, particles->gpu);
  size_t count = 0;
  for (const DrawItem* item : items) {
    add_record_runs(*item, places_.data() + placed_ + count);
    count += item->rows;
  }
  const std::span places(places_.data() + placed_, count);
  sort(items, places);
  if (states_.size() > 1) {
    add_state_changes(items, places);
  } else {
    for (Pass& pass : passes()) pass.add(states_[0], placed_, count);
  }
  placed_ += count;
}

void DrawListBuilder::add_record_runs(const DrawItem& item, const uint32_t* places) {
  for (uint32_t row = 0; row < item.rows; row += sprites_a_job) {
    runs_.push_back({&item, row, std::min(row + sprites_a_job, item.rows), sprites_ + placed_, places});
  }
  if (item.rows < item.count) warn_of_cut(item, false, options_->max_sprites, item.rows);
}

pm_draw_command DrawListBuilder::state_of_sprites(DrawItem& item) const {
  const pm_draw_command state = order_.sprite_state(item);
  item.part = state.material == item.loaded.mixed.get() ? item.loaded.part : 0;
  return state;
}

// An item without a shader suits any state of its mixed material, so the items with shaders choose first.
void DrawListBuilder::assign_states(std::span<DrawItem* const> items) {
  states_.clear();
  for (const bool shaded : {true, false}) {
    for (DrawItem* item : items) {
      if (item->loaded.shader.has_value() != shaded || !has_sprites(*item)) continue;
      const pm_draw_command own = state_of_sprites(*item);
      const auto suits = [&](const pm_draw_command& state) {
        return shaded ? same_state(state, own) : state.material == own.material;
      };
      item->state = static_cast<uint32_t>(std::ranges::find_if(states_, suits) - states_.begin());
      if (item->state == states_.size()) states_.push_back(own);
    }
  }
}

// Only the GPU knows where one state's sprites would give way to another's, so each state is sorted and drawn apart.
void DrawListBuilder::add_gpu_sprites(std::span<DrawItem* const> items, const std::shared_ptr<Gpu>& gpu) {
  const size_t limit = std::min(options_->max_sprites, gpu->device()->max_buffer_bytes / sizeof(pm_sprite));
  for (uint32_t state = 0; state < states_.size(); ++state) {
    members_.clear();
    for (const DrawItem* item : items) {
      if (has_sprites(*item) && item->state == state) members_.push_back({item});
    }
    size_t room = limit;
    if (states_[state].kind == PM_DRAW_MESHES) {
      size_t meshes = 0;
      for (const GpuSpriteBatch::Member& member : members_)
        meshes += take_meshes(*member.item, max_rows_of(*member.item));
      if (meshes == 0) continue;
      room = std::min(room, meshes);
    }
    const size_t index = device_sprites_.size();
    std::shared_ptr<void>& batch = with_room(gpu->sprite_batches, index + 1)[index];
    if (!batch) batch = std::make_shared<GpuSpriteBatch>(*gpu);
    device_sprites_.push_back(static_cast<GpuSpriteBatch*>(batch.get())->fill(members_, viewpoint_, room));
    if (styled()) device_sprites_.back().first_style = static_cast<uint32_t>(styles_.size());
    states_[state].kind = PM_DRAFT_DRAW_DEVICE_SPRITES;
    for (Pass& pass : passes()) pass.add(states_[state], index, 1);
    for (const auto& [item, overdrawn, over_limit] : members_) {
      if (styled()) styles_.push_back(styles_[item->style]);
      if (overdrawn || (over_limit && room == limit)) warn_of_cut(*item, overdrawn, limit);
    }
  }
}

void DrawListBuilder::sort(std::span<DrawItem* const> items, std::span<uint32_t> places) {
  const bool by_birth = is_by_birth(items[0]->loaded.sort);
  const bool by_ids_alone = by_birth && items.size() == 1;
  uint32_t* keys = with_room(keys_, places.size() + key_padding);
  uint32_t* ties = with_room(ties_, places.size());
  for (const DrawItem* item : items) {
    if (item->rows == 0) continue;
    if (!by_ids_alone) write_sort_keys(*item, viewpoint_, std::exchange(keys, keys + item->rows));
    if (!by_birth) continue;
    const auto tie = [mask = tie_mask(items.size()), order = birth_order(item->loaded.sort)](int64_t id) {
      return (static_cast<uint32_t>(id) ^ order) & mask;
    };
    ties = std::ranges::transform(item->particles.ids().first(item->rows), ties, tie).out;
  }
  const std::span all_ties(ties_.data(), ties);
  by_ids_alone ? sorter_.find_places(all_ties, {}, places)
               : sorter_.find_places({keys_.data(), places.size()}, all_ties, places);
}

// A command for each run of sprites that have the same state.
void DrawListBuilder::add_state_changes(std::span<DrawItem* const> items, std::span<const uint32_t> places) {
  const size_t count = places.size();
  uint32_t* const state_at = keys_.data();
  const uint32_t* next = places.data();
  for (const DrawItem* item : items) {
    for (size_t row = 0; row < item->rows; ++row) state_at[*next++] = item->state;
  }
  uint32_t* const ends = ties_.data();
  size_t runs = 0;
  for (uint32_t place = 1; place <= count; ++place) {  // It has no branch, since the changes cannot be predicted.
    ends[runs] = place;
    runs += static_cast<size_t>(place == count || state_at[place] != state_at[place - 1]);
  }
  for (Pass& pass : passes()) {
    uint32_t first = 0;
    for (const uint32_t end : std::span(ends, runs)) {
      pass.add(states_[state_at[first]], placed_ + first, end - first);
      first = end;
    }
  }
}

void DrawListBuilder::write_sprites() {
  job_ends_.assign(1, 0);
  for (size_t index = 0, sprites = 0; index < runs_.size(); ++index) {
    sprites += runs_[index].end - runs_[index].begin;
    if (sprites < sprites_a_job && index + 1 < runs_.size()) continue;
    job_ends_.push_back(index + 1);
    sprites = 0;
  }
  threads_.for_each(job_ends_.size() - 1, [&](size_t job) {
    write_records({runs_.data() + job_ends_[job], runs_.data() + job_ends_[job + 1]}, viewpoint_);
  });

  float covered = 0;
  for (const RecordRun& run : runs_) {
    for (uint32_t row = run.begin; styled() && row < run.end; ++row) {
      sprite_styles_[run.record_of(row) - sprites_] = run.item->style;
    }
    covered = run.covered + (run.begin > 0 ? covered : 0);
    if (covered <= max_overdraw || run.end < run.item->rows) continue;
    if (const size_t shown = limit_overdraw(run, viewpoint_); shown < run.end) warn_of_cut(*run.item, true, 0, shown);
  }
}

void DrawListBuilder::write_sprite_attributes(size_t sprite_count) {
  sprite_attributes_.clear();
  if (attribute_stride_ == 0) return;
  for (const RecordRun& run : runs_) {
    if (attributes_of(*run.item).empty()) continue;
    sprite_attributes_.resize(sprite_count * attribute_stride_);
    write_attributes(run, sprites_, sprite_attributes_.data(), attribute_stride_);
  }
}

pm_draw_list DrawListBuilder::finish(Pass& pass, size_t sprite_count) {
  const auto address = [](const pm_draw_command& command) { return &command; };
  std::ranges::transform(pass.commands, with_room(pass.pointers, pass.commands.size()), address);
  const std::span<const pm_ribbon_vertex> vertices = pass.ribbons.vertices();
  if (!pass.ribbon_attributes.empty()) pass.ribbon_attributes.resize(vertices.size() * attribute_stride_);
  const auto or_null = [](const std::vector<float>& values) { return values.empty() ? nullptr : values.data(); };
  return {.commands = pass.pointers.data(),
          .command_count = pass.commands.size(),
          .sprites = sprites_,
          .sprite_count = sprite_count,
          .ribbon_vertices = vertices.data(),
          .ribbon_vertex_count = vertices.size(),
          .complete = true,
          .styles = styles_.data(),
          .style_count = styles_.size(),
          .sprite_styles = styled() ? sprite_styles_.data() : nullptr,
          .ribbon_styles = styled() ? pass.ribbon_styles.data() : nullptr,
          .ribbon_sides = pass.ribbons.sides(),
          .sprite_attributes = or_null(sprite_attributes_),
          .ribbon_attributes = or_null(pass.ribbon_attributes),
          .attribute_stride = attribute_stride_};
}

void DrawListBuilder::warn_of_cut(const DrawItem& item, bool overdrawn, size_t limit,
                                  std::optional<size_t> drawn) const {
  if (std::exchange(item.loaded.warned_of_sprites, true)) return;
  const std::string fault = overdrawn ? fmt::format("cover the picture more than {} times over", max_overdraw)
                                      : fmt::format("pass the renderer's limit of {} a frame", limit);
  warn(item,
       fmt::format("the {} of '{}' {}, so only {} of {} are drawn; make them {}",
                   item.look().mesh ? "meshes" : "sprites", item.description.name, fault,
                   drawn ? std::to_string(*drawn) : "some", item.alive, overdrawn ? "smaller or fewer" : "fewer"));
}

void DrawListBuilder::warn(const DrawItem& item, std::string text) const {
  warn_(item.loaded.files.quoted({Severity::warning, item.description.where, std::move(text)}));
}

}  // namespace polymote::drawing
