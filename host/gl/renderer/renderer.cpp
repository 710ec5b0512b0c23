// The functions of renderer.h: each builds a draw list, and draws it into the game's framebuffer.
#include <polymote/draft/drawing.h>
#include <polymote/draft/editing.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <list>
#include <memory>
#include <vector>

#include "gl/renderer/compositor.hpp"
#include "gl/renderer/lights.hpp"
#include "gl/renderer/state_guard.hpp"

namespace polymote::renderer {

/// They are reported once the game has its state back, since its callback may use OpenGL.
using Failures = std::vector<std::pair<uint32_t, Diagnostic>>;

/// All that belongs to one context. Its members throw Error, and return false if the host has reported one. Its
/// destructor does not call the host, and deletes only objects that are not bound.
class GlRenderer {
 public:
  explicit GlRenderer(pm_host* host) : host_(host) {}

  bool prepare(pm_effect_id effect, const pm_render_desc& desc, Failures& failures);
  bool draw(const pm_render_desc& desc, const pm_draft_ground* ground, const pm_draft_light& glow, Failures& failures);

  gl::Context context;
  bool uses_stencil = false;

 private:
  const pm_draft_draw_list* build(pm_draw_desc desc, const pm_draft_ground* ground);
  void submit(const pm_draft_draw_list& lists, const gl::ViewUniforms& view, const TargetInfo& target,
              Failures& failures);
  OffscreenLayer& layer_for(const gl::TargetFormat& format);

  pm_host* host_;
  const Capabilities capabilities_;
  gl::ProgramCache programs_{&context};
  Pipelines pipelines_{host_, programs_, &context};
  ParticlePass pass_{pipelines_, &context};
  std::vector<Step> steps_;
  std::list<std::pair<gl::TargetFormat, OffscreenLayer>> layers_;  // a game may draw into several kinds in a frame
};

// Drivers finish compiling a program only when it first draws, so each material draws something that has no size.
bool GlRenderer::prepare(pm_effect_id effect, const pm_render_desc& desc, Failures& failures) {
  const TargetInfo target(capabilities_, desc);
  size_t count = 0;
  const pm_material* const* const listed = pm_materials(host_, effect, true, &count);
  if (listed == nullptr) return false;

  std::list<pm_draw_command> commands;
  std::vector<const pm_draw_command*> pointers;
  for (const pm_material* material : std::span(listed, count)) {
    StateGuard guard;
    guard.begin_drawing(capabilities_, false);
    if (const auto& failure = pipelines_.get(*material).failure) failures.emplace_back(PM_ERROR_BAD_EFFECT, *failure);
    pointers.push_back(&commands.emplace_back(pm_draw_command{material->kind, 0, 2, 0, material}));
  }
  if (target.fault != nullptr || target.region.empty()) return true;
  const std::array<pm_sprite, 2> sprites{};
  const std::array<pm_ribbon_vertex, 2> vertices{};
  pass_.sprites.upload(std::as_bytes(std::span(sprites)));
  const std::array<pm_ribbon_side, 2> sides{};
  size_t stride = 0;
  for (const pm_material* material : std::span(listed, count)) stride = std::max(stride, material->attribute_count);
  const std::vector<float> attributes(2 * stride);
  submit({{.commands = pointers.data(),
           .command_count = count,
           .ribbon_vertices = vertices.data(),
           .ribbon_sides = sides.data(),
           .ribbon_attributes = attributes.data(),
           .attribute_stride = stride}},
         {}, target, failures);
  return true;
}

bool GlRenderer::draw(const pm_render_desc& desc, const pm_draft_ground* ground, const pm_draft_light& glow,
                      Failures& failures) {
  const TargetInfo target(capabilities_, desc);
  if (target.fault != nullptr) throw ArgumentError({}, target.fault);
  // A minimised window has no shape, and so its projection may well hold NaN.
  if (target.region.empty()) return true;
  if (target.depth_slope() == 0) {
    throw ArgumentError({}, "glDepthRange's two values are the same, so near cannot be told from far");
  }

  const float* projection = desc.projection;
  glm::mat4 flipped;
  if (target.top_down && projection != nullptr) {
    flipped = glm::mat4(glm::mat2(1, 0, 0, -1)) * glm::make_mat4(projection);
    projection = glm::value_ptr(flipped);
  }
  const DepthConvention depth = target.depth_convention();
  const glm::uvec2 size(target.size.width, target.size.height);
  const pm_draft_draw_list* const lists = build({.size = sizeof(pm_draw_desc),
                                                 .view = desc.view,
                                                 .projection = projection,
                                                 .width = size.x,
                                                 .height = size.y,
                                                 .depth_zero_to_one = depth.zero_to_one,
                                                 .reversed_depth = depth.reversed,
                                                 .mix_materials = true,
                                                 .instances = desc.instances,
                                                 .instance_count = desc.instance_count,
                                                 .origin = desc.origin},
                                                ground);
  if (lists == nullptr) return false;
  if (lists->list.command_count + lists->reflection.command_count > 0) {
    const auto [x, y, z] = lists->shift;
    gl::ViewUniforms view{{desc.view, projection, target.size, depth, {x, y, z}}};
    const pm_vec3 origin = desc.origin != nullptr ? *desc.origin : lists->shift;
    view.world_origin = {origin.x, origin.y, origin.z};
    if (ground != nullptr) view.ground = *ground;
    view.lighting = lighting_of(desc, *lists, glow);
    submit(*lists, view, target, failures);
  }
  pipelines_.release_unused();
  return lists->list.complete;
}

// The host writes the sprites straight into a mapped buffer.
const pm_draft_draw_list* GlRenderer::build(pm_draw_desc desc, const pm_draft_ground* ground) {
  struct Mapping {
    StreamBuffer& buffer;
    void* memory = nullptr;
  } mapping{pass_.sprites};
  desc.user = &mapping;
  desc.allocate_sprites = [](void* user, size_t count) {
    Mapping& made = *static_cast<Mapping*>(user);
    return static_cast<pm_sprite*>(made.memory = made.buffer.map(count * sizeof(pm_sprite)));
  };
  desc.max_sprites = capabilities_.max_buffer_texels / (sizeof(pm_sprite) / sizeof(glm::vec4));
  const pm_draft_draw_list* const lists = pm_draft_build_draw_list(host_, &desc, ground);
  if (mapping.memory != nullptr) pass_.sprites.unmap();
  return lists;
}

void GlRenderer::submit(const pm_draft_draw_list& lists, const gl::ViewUniforms& view, const TargetInfo& target,
                        Failures& failures) {
  StateGuard guard;
  guard.begin_drawing(capabilities_, target.reversed_depth);
  if (view.ground) guard.enable(GL_CLIP_DISTANCE0, true);
  // All the mirror images come first, since they lie behind everything that is above the ground.
  steps_.clear();
  for (const pm_draw_list* list : {&lists.reflection, &lists.list}) {
    for (const pm_draw_command* command : std::span(list->commands, list->command_count)) {
      if (list == &lists.reflection && command->material->blend == PM_BLEND_DISTORT) continue;
      const bool known = pipelines_.has(*command->material);
      const Pipeline& pipeline = pipelines_.get(*command->material);
      if (!known && pipeline.failure) failures.emplace_back(PM_ERROR_BAD_EFFECT, *pipeline.failure);
      steps_.push_back({list, command, &pipeline});
    }
  }
  // The compositor's layers have no stencil buffer, and only the count matters here.
  if (uses_stencil) {
    const Canvas canvas{Canvas::Kind::game, target.framebuffer, target.color_buffer, target.format.color,
                        target.floats};
    gl::bind_texture(unit::scene_depth, layer_for(target.format).copy_depth(target, canvas));
    guard.enable(GL_STENCIL_TEST, true);
    pass_.begin(lists.list);
    for (const Step& step : steps_) pass_.draw(lists, *step.list, *step.command, view, target);
    return;
  }
  // What is opaque comes before even those. Depth orders it, so each colour space needs only one run.
  const auto is_opaque = [](const Step& step) { return step.is_opaque(); };
  if (std::ranges::any_of(steps_, is_opaque))
    std::ranges::stable_sort(steps_, {}, [](const Step& step) {
      return !step.is_opaque() ? 2 : step.material().srgb ? 0 : 1;
    });
  Compositor(capabilities_, pass_, layer_for(target.format), lists, view, target).draw(steps_);
}

OffscreenLayer& GlRenderer::layer_for(const gl::TargetFormat& format) {
  for (auto& [known, layer] : layers_) {
    if (known == format) return layer;
  }
  return layers_.emplace_back(format, OffscreenLayer(capabilities_, programs_, &context)).second;
}

}  // namespace polymote::renderer

using namespace polymote;
using namespace polymote::renderer;

struct pm_renderer {
  /// Runs a member of GlRenderer, and turns what goes wrong into the host's messages.
  template <class Work>
  bool attempt(const pm_render_desc* given, Work work) noexcept {
    Failures failures;
    bool succeeded = false;
    try {
      pm_render_desc desc{};
      if (given != nullptr && given->size <= sizeof desc.size)
        throw ArgumentError({}, "the descriptor has no size; set its first member to its sizeof");
      if (given != nullptr) std::memcpy(&desc, given, std::min(given->size, sizeof desc));
      if (!gl::has_current_context()) throw Error({}, "no OpenGL context is current on this thread");
      if (!state) state = std::make_unique<GlRenderer>(host);
      succeeded = work(desc, failures);
    } catch (const ArgumentError& error) {
      failures.emplace_back(PM_ERROR_BAD_ARGUMENT, error.diagnostic());
    } catch (const std::exception& error) {
      failures.emplace_back(PM_ERROR_SYSTEM, Diagnostic{.message = error.what()});
    }
    for (const auto& [code, error] : failures) {
      pm_draft_report(host, code, error.where.file.c_str(), error.where.line, error.message.c_str());
    }
    return succeeded && failures.empty();
  }

  pm_host* host;
  std::unique_ptr<GlRenderer> state;  // null until a call needs OpenGL
  pm_draft_light glow{};
};

pm_renderer* pm_create_renderer(pm_host* host) {
  if (host == nullptr) return nullptr;
  pm_draft_offer_device(host, pm_draft_open_gl_device, nullptr);
  return new (std::nothrow) pm_renderer{host};
}

void pm_destroy_renderer(pm_renderer* renderer) {
  if (renderer != nullptr && renderer->state) renderer->state->context.lost = !gl::has_current_context();
  delete renderer;
}

bool pm_renderer_prepare(pm_renderer* renderer, pm_effect_id effect, const pm_render_desc* desc) {
  const auto prepare = [&](const auto& read, Failures& failures) {
    return renderer->state->prepare(effect, read, failures);
  };
  return renderer != nullptr && renderer->attempt(desc, prepare);
}

bool pm_renderer_draw(pm_renderer* renderer, const pm_render_desc* desc) {
  return pm_draft_renderer_draw(renderer, desc, nullptr);
}

void pm_draft_renderer_set_glow(pm_renderer* renderer, const pm_draft_light* glow) { renderer->glow = *glow; }

bool pm_draft_renderer_draw(pm_renderer* renderer, const pm_render_desc* desc, const pm_draft_ground* ground) {
  const auto draw = [&](const auto& read, Failures& failures) {
    return renderer->state->draw(read, ground, renderer->glow, failures);
  };
  return renderer != nullptr && renderer->attempt(desc, draw);
}

void pm_draft_renderer_use_stencil(pm_renderer* renderer, bool on) {
  if (renderer == nullptr) return;
  renderer->attempt(nullptr, [&](const auto& /*read*/, Failures& /*failures*/) {
    renderer->state->uses_stencil = on;
    return true;
  });
}

void pm_renderer_context_lost(pm_renderer* renderer) {
  if (renderer == nullptr) return;
  if (renderer->state) renderer->state->context.lost = true;
  renderer->state.reset();
  pm_draft_device_lost(renderer->host);
}
