// The functions of draw_list.h and those of draft/drawing.h and draft/device.h that are the host's.
#include <fmt/core.h>
#include <polymote/draft/tools.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <tuple>

#include "runtime/api/host.hpp"
#include "runtime/api/scenery.hpp"
#include "runtime/asset/data/model.hpp"
#include "runtime/draw/draw_list_builder.hpp"
#include "runtime/draw/particle_light.hpp"
#include "runtime/draw/triangles/triangle_builder.hpp"
#include "runtime/platform/processor.hpp"

namespace polymote::api {

/// A host's materials and last draw list. Its members throw what the guard turns into messages.
class Drawing {
 public:
  static Drawing& of(HostState& host);
  explicit Drawing(HostState& host) : builder(host.runtime.options.report, host.runtime.threads), host_(host) {}

  /// The reading of the effect's files that is playing now. It is loaded when it is first wanted.
  drawing::LoadedLooks& looks_of(LoadedEffect& effect);

  /// From the farthest instance to the nearest along `forward`. What cannot be drawn is reported and left out.
  std::span<drawing::DrawItem> items_of(const pm_instance_id* instances, size_t count, glm::dvec3 forward,
                                        const Vector& origin, Readback readback);

  /// How a list is wanted, beyond what its descriptor says.
  struct Use {
    Readback readback = Readback::particles;
    const pm_draft_ground* ground = nullptr;
    bool may_shift = false;  // see pm_draft_draw_list::shift
    bool runs_shaders = true;
  };

  pm_draft_draw_list& build(const pm_draw_desc& desc, const Use& use);

  drawing::MaterialLibrary library;
  drawing::DrawListBuilder builder;
  drawing::TriangleBuilder triangles;
  drawing::ParticleLight light;
  SceneryReader scenery;
  std::vector<const pm_material*> listed;  // the result of pm_materials
  images::Texels pixels;                   // and of pm_texture_pixels
  std::vector<drawing::Rgba8> srgb_pixels;

 private:
  struct Chosen {
    const Playing* playing;
    double nearness = 0;
    pm_instance_id id = 0;
    uint32_t key = 0;     // the nearness, roughly
    bool on_gpu = false;  // some of its particles are
  };

  void sort_chosen();
  void prefetch_after(uint32_t owner, bool with_emitters) const;
  void add_items(uint32_t owner, Readback readback);
  drawing::TileRect area_of(uint32_t owner) const;

  HostState& host_;
  Vector origin_{};
  std::vector<Chosen> chosen_;
  std::vector<Chosen> unsorted_;
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> places_;
  drawing::RadixSort sorter_;
  std::vector<drawing::DrawItem> items_;
};

}  // namespace polymote::api

using namespace polymote;
using namespace polymote::api;

Drawing& Drawing::of(HostState& host) {
  if (!host.drawing) host.drawing = std::make_shared<Drawing>(host);
  return *host.drawing;
}

// The earlier looks are released last, so that a reload keeps the materials that have not changed.
drawing::LoadedLooks& Drawing::looks_of(LoadedEffect& effect) {
  if (!effect.looks || effect.looks->serial != effect.compiled->serial) {
    effect.looks = library.load(effect.compiled->description(), effect.compiled->files);
    effect.looks->serial = effect.compiled->serial;
    for (const EmitterDescription& emitter : effect.compiled->description().emitters) {
      if (const auto& mesh = emitter.look.mesh; mesh && mesh->warning)
        host_.runtime.options.report(effect.compiled->files->quoted(*mesh->warning));
    }
  }
  return *effect.looks;
}

std::span<drawing::DrawItem> Drawing::items_of(const pm_instance_id* instances, size_t count, glm::dvec3 forward,
                                               const Vector& origin, Readback readback) {
  const auto reporting = [&](auto work) {
    try {
      work();
    } catch (const ApiError& error) {
      host_.guard.send(error.diagnostic(), error.code);
    }
  };
  const auto choose = [&](const Playing& playing) {
    prefetch_bytes(&playing, sizeof playing);
    unsorted_.push_back({&playing});
  };
  unsorted_.clear();
  if (instances == nullptr) std::for_each(host_.instances.begin(), host_.instances.end(), choose);
  for (const pm_instance_id id : read_array(instances, count)) reporting([&] { choose(host_.playing(id)); });
  for (Chosen& each : unsorted_) {
    const double depth = glm::dot(to_dvec3(each.playing->shown_pose().position), forward);
    each.nearness = std::isnan(depth) ? 0 : -depth;
    each.id = each.playing->id;
  }
  sort_chosen();

  origin_ = origin;
  items_.clear();
  for (uint32_t owner = 0; owner < chosen_.size(); ++owner) {
    prefetch_after(owner, true);
    reporting([&] { add_items(owner, readback); });
  }
  library.update_mixes();
  return items_;
}

// A radix sort by rough keys leaves only short runs to be compared.
void Drawing::sort_chosen() {
  chosen_.resize(unsorted_.size());
  if (chosen_.empty()) return;
  constexpr double last_key = (1U << 16U) - 1;
  const auto [farthest, nearest] = std::ranges::minmax(unsorted_, {}, &Chosen::nearness);
  const double scale = last_key / (nearest.nearness - farthest.nearness);
  keys_.clear();
  for (Chosen& each : unsorted_) {
    const double key = (each.nearness - farthest.nearness) * scale;
    keys_.push_back(each.key = std::isfinite(key) ? static_cast<uint32_t>(key) : 0);
  }
  places_.resize(keys_.size());
  sorter_.find_places(keys_, {}, places_);
  for (size_t index = 0; index < unsorted_.size(); ++index) chosen_[places_[index]] = unsorted_[index];

  const auto exactly = [](const Chosen& each) { return std::tie(each.nearness, each.id); };
  for (auto first = chosen_.begin(); first != chosen_.end();) {
    const auto end = std::find_if(first + 1, chosen_.end(), [&](const Chosen& each) { return each.key != first->key; });
    if (end - first > 1) std::ranges::sort(first, end, {}, exactly);
    first = end;
  }
  chosen_.erase(std::ranges::unique(chosen_, {}, &Chosen::id).begin(), chosen_.end());
}

// A crowd does not fit in the nearest caches. Each link from a handle to its emitters is fetched before the next.
[[gnu::always_inline]] inline void Drawing::prefetch_after(uint32_t owner, bool with_emitters) const {
  constexpr size_t lead = 3;
  const auto after = [&](size_t stages) {
    return chosen_[std::min(owner + stages * lead, chosen_.size() - 1)].playing;
  };
  prefetch_bytes(after(3), sizeof(Playing));
  prefetch_bytes(&after(2)->plays().back(), sizeof(Play));
  if (with_emitters) after(1)->newest().prefetch_rows();
}

void Drawing::add_items(uint32_t owner, Readback readback) {
  const Playing& playing = *chosen_[owner].playing;
  require_reachable(*playing.effect);
  drawing::LoadedLooks& looks = looks_of(*playing.effect);
  if (looks.failure && !std::exchange(looks.reported, true)) host_.guard.send(*looks.failure);
  const auto [red, green, blue, alpha] = playing.settings().tint;
  const glm::vec4 tint(red, green, blue, alpha);
  playing.for_each_shown([&](const Instance& instance) {
    const drawing::Moment moment(instance, playing.alpha());
    for (size_t index = 0; index < looks.emitters.size(); ++index) {
      drawing::LoadedLook& look = looks.emitters[index];
      if (look.hidden) continue;
      const EmitterDescription& description = instance.description().emitters[index];
      const auto add = [&](const ParticleBuffer& particles, const Trails* trails, const Similarity& frame) -> auto& {
        return items_.emplace_back(look, description, instance, owner, moment, tint, particles, trails, frame, origin_);
      };
      const EmitterRows rows = instance.rows(index);
      // An empty member of a sort group still marks the group's place.
      if (rows.particles != nullptr && rows.particles->size() == 0 && !look.trail && look.group_name.empty()) continue;
      if (rows.frame != nullptr) {
        add(*rows.particles, rows.trails, *rows.frame);
        continue;
      }
      const EmitterState emitter = instance.emitter(index, readback);
      drawing::DrawItem& item = add(emitter.particles, emitter.trails, playing.shown_frame(emitter, playing.alpha()));
      item.alive = static_cast<uint32_t>(emitter.alive);
      if (readback != Readback::particles) item.gpu = emitter.gpu;
      chosen_[owner].on_gpu |= emitter.gpu != nullptr;
    }
  });
}

// The bounds of what is on the GPU would have to be read back.
drawing::TileRect Drawing::area_of(uint32_t owner) const {
  prefetch_after(owner, false);
  const Chosen& chosen = chosen_[owner];
  if (chosen.on_gpu) return {};
  return drawing::TileRect::around(chosen.playing->bounds(), origin_, builder.viewpoint());
}

pm_draft_draw_list& Drawing::build(const pm_draw_desc& desc, const Use& use) {
  const auto viewpoint_from = [&](const glm::dvec3& shift) {
    try {
      return Viewpoint(desc.view, desc.projection, {static_cast<int>(desc.width), static_cast<int>(desc.height)},
                       {desc.depth_zero_to_one, desc.reversed_depth}, shift);
    } catch (const Error& error) {
      refuse_argument(error.what());
    }
  };
  glm::dvec3 shift(0);
  Viewpoint viewpoint = viewpoint_from(shift);
  if (use.may_shift && desc.origin == nullptr) shift = viewpoint.best_shift();
  if (shift != glm::dvec3(0)) viewpoint = viewpoint_from(shift);
  const Vector origin = desc.origin != nullptr ? to_vector(*desc.origin) : Vector{shift.x, shift.y, shift.z};
  if (!std::isfinite(extent_of(origin))) refuse_argument("the origin holds a number that is not finite");

  drawing::BuildOptions options{.mix_materials = desc.mix_materials, .runs_shaders = use.runs_shaders};
  if (desc.max_sprites != 0) options.max_sprites = std::min(desc.max_sprites, options.max_sprites);
  if (use.ground != nullptr && use.ground->reflection > 0) {
    options.mirror_height = use.ground->height;  // Mirror images overlap where the particles themselves do not.
  } else {
    options.area_of = [this](uint32_t owner) { return area_of(owner); };
  }
  const auto allocate = [&](size_t count) {
    pm_sprite* const memory = host_.guard.call_out(desc.allocate_sprites, desc.user, count);
    if (memory == nullptr)
      throw ApiError(PM_ERROR_SYSTEM, fmt::format("the renderer has no room for {} sprites", count));
    if (reinterpret_cast<uintptr_t>(memory) % 16 != 0) refuse_argument("allocate_sprites must align to 16 bytes");
    return memory;
  };
  if (desc.allocate_sprites != nullptr) options.allocate_sprites = allocate;
  pixels = {};
  srgb_pixels = std::vector<drawing::Rgba8>();
  const std::span items = items_of(desc.instances, desc.instance_count, viewpoint.forward, origin, use.readback);
  pm_draft_draw_list& lists = builder.build(items, viewpoint, options);
  lists.shift = {shift.x, shift.y, shift.z};
  return lists;
}

namespace {

const pm_draft_draw_list* build_draw_list(pm_host* host, const pm_draw_desc* desc, const Drawing::Use& use) {
  pm_draft_draw_list* lists = nullptr;
  const bool complete = attempt(host, [&] { lists = &Drawing::of(*host).build(read_desc(desc), use); });
  if (lists != nullptr) lists->list.complete = complete;
  return lists;
}

Lighting read_lights(const pm_triangle_desc& desc, const pm_vec3& origin) {
  try {
    return {desc.lights, desc.light_count, {origin.x, origin.y, origin.z}};
  } catch (const Error& error) {
    refuse_argument(error.what());
  }
}

}  // namespace

const pm_draw_list* pm_build_draw_list(pm_host* host, const pm_draw_desc* desc) {
  const pm_draft_draw_list* const lists = build_draw_list(host, desc, {});
  return lists != nullptr ? &lists->list : nullptr;
}

const pm_draft_draw_list* pm_draft_build_draw_list(pm_host* host, const pm_draw_desc* desc,
                                                   const pm_draft_ground* ground) {
  return build_draw_list(host, desc, {.readback = Readback::none, .ground = ground, .may_shift = ground == nullptr});
}

uint32_t pm_draft_needs_of(pm_host* host, pm_instance_id instance) {
  return result_of(host, [&] { return Drawing::of(*host).looks_of(*host->playing(instance).effect).needs; });
}

void pm_draft_check_overdraw(pm_host* host, const pm_instance_id* instances, size_t count) {
  attempt(host, [&] {
    Drawing& drawing = Drawing::of(*host);
    for (const drawing::DrawItem& item : drawing.items_of(instances, count, {}, {}, Readback::none)) {
      if (is_on_gpu(item) && item.gpu->check_overdrawn()) drawing.builder.warn_of_cut(item, true);
    }
  });
}

const pm_draft_light* pm_draft_measure_light(pm_host* host, const pm_instance_id* instances, size_t count,
                                             double strength, pm_vec3 origin) {
  return result_of(host, [&] {
    Drawing& drawing = Drawing::of(*host);
    return &drawing.light.measure(drawing.items_of(instances, count, {}, to_vector(origin), Readback::none), strength);
  });
}

const pm_draft_scenery* pm_draft_read_scenery(pm_host* host, const pm_draft_scenery_desc* desc) {
  return result_of(host, [&] {
    Drawing& drawing = Drawing::of(*host);
    return &drawing.scenery.read(*host, drawing.library, *desc);
  });
}

void pm_draft_offer_device(pm_host* host, const pm_device* (*open)(void* user, const char** error), void* user) {
  host->runtime.options.open_gpu = [=] {
    const char* error = "";
    const pm_device* const device = open(user, &error);
    if (device == nullptr) throw Error({}, error);
    return std::make_shared<Gpu>(*device, drawing::GpuSpriteBatch::compile_for);
  };
}

void pm_draft_device_lost(pm_host* host) {
  if (const auto gpu = host->runtime.gpu.lock()) gpu->lose();
}

const pm_triangle_list* pm_build_triangles(pm_host* host, const pm_draw_desc* camera, const pm_triangle_desc* buffers) {
  pm_triangle_list* triangles = nullptr;
  const bool complete = attempt(host, [&] {
    const pm_triangle_desc out = read_desc(buffers);
    read_array(static_cast<const std::byte*>(out.vertices), out.max_vertices);
    read_array(out.indices, out.max_indices);
    if (!drawing::is_valid_layout(out)) refuse_argument("a vertex's members overlap, or reach past vertex_size");
    pm_draw_desc desc = read_desc(camera);
    desc.mix_materials = false;
    desc.allocate_sprites = nullptr;
    Drawing& drawing = Drawing::of(*host);
    const pm_draft_draw_list& lists = drawing.build(desc, {.may_shift = !out.world_positions, .runs_shaders = false});
    const Lighting lighting = read_lights(out, desc.origin != nullptr ? *desc.origin : lists.shift);
    triangles =
        &drawing.triangles.build(lists.list, drawing.builder.viewpoint(), desc.depth_zero_to_one, lighting, out);
  });
  if (triangles != nullptr) triangles->complete = complete;
  return triangles;
}

const pm_material* const* pm_materials(pm_host* host, pm_effect_id effect, bool mix_materials, size_t* count) {
  return array_of(host, count, [&](size_t& length) {
    Drawing& drawing = Drawing::of(*host);
    drawing::LoadedLooks& looks = drawing.looks_of(host->effect(effect));
    looks.reported = true;
    if (looks.failure) throw Error(*looks.failure);
    drawing.library.update_mixes();
    std::vector<const pm_material*>& listed = drawing.listed;
    listed.clear();
    const auto list = [&](const drawing::SharedMaterial& material) {
      if (material && std::ranges::count(listed, material.get()) == 0) listed.push_back(material.get());
    };
    for (const drawing::LoadedLook& look : looks.emitters) {
      list(look.trail);
      list(look.beam);
      list(mix_materials && !look.group_name.empty() ? look.mixed : look.sprites);
    }
    for (const drawing::LoadedLook& look : looks.emitters) {
      if (mix_materials) list(look.mixed);
    }
    length = listed.size();
    listed.push_back(nullptr);
    return listed.data();
  });
}

bool pm_has_material(pm_host* host, uint64_t id) {
  return host != nullptr && host->drawing && host->drawing->library.has_material(id);
}

const void* pm_texture_pixels(pm_host* host, uint64_t id, uint32_t format) {
  return result_of(host, [&]() -> const void* {
    Drawing& drawing = Drawing::of(*host);
    const std::shared_ptr<drawing::Texture> texture = drawing.library.find_texture(id);
    if (!texture) throw ApiError(PM_ERROR_STALE_HANDLE, "no loaded effect uses the texture");
    if (format > PM_PIXELS_SRGB8_DISTORT) refuse_argument(fmt::format("{} is not a format of pixels", format));
    drawing.pixels = texture->take_texels();
    if (format == PM_PIXELS_LINEAR16) return drawing.pixels.values.data();
    return (drawing.srgb_pixels = drawing::to_srgb8(drawing.pixels, format - PM_PIXELS_SRGB8, texture->srgb)).data();
  });
}

// The source line is quoted from an effect that has read the file, since the game's reader may have supplied it.
void pm_draft_report(pm_host* host, uint32_t code, const char* file, uint32_t line, const char* text) {
  attempt(host, [&] {
    Diagnostic error{.where = {file, line}, .message = text};
    for (const LoadedEffect& effect : host->effects) {
      if (std::ranges::count(effect.compiled->files->names(), file) > 0) {
        error = effect.compiled->files->quoted({.where = error.where, .message = text});
      }
    }
    throw ApiError(code, error);
  });
}

bool pm_tool_hide_emitter(pm_host* host, pm_effect_id effect, const char* emitter, bool hidden) {
  return attempt(host, [&] {
    LoadedEffect& loaded = host->effect(effect);
    const size_t index = emitter_named(loaded.compiled->description(), emitter);
    std::vector<drawing::LoadedLook>& looks = Drawing::of(*host).looks_of(loaded).emitters;
    if (!looks.empty()) looks[index].hidden = hidden;
  });
}
