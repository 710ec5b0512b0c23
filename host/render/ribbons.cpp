#include "render/ribbons.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "render/ribbon_paths.hpp"
#include "render/shaders.hpp"
#include "render/sprite_records.hpp"

namespace polymote::render {
namespace {

static_assert(sizeof(Joint) == 5 * sizeof(glm::vec4), "as in ribbon.vert");

/// Within the 65,536 texels that every driver lets a shader read.
constexpr size_t joints_a_call = 8192;
constexpr int image_unit = 0;
constexpr int joints_unit = 1;

}  // namespace

Ribbons::Ribbons(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs,
                 DiagnosticSink warn)
    : warn_(std::move(warn)) {
  for (const EffectDescription* effect : effects) {
    for (const EmitterDescription& emitter : effect->emitters) {
      const Look& look = emitter.look;
      const auto prepare = [&](Style& style, const TextureSource& texture, const Location& named_at) {
        if (texture != TextureSource(BuiltInTexture::dot)) style.texture = &textures.of(texture, named_at, look.blend);
        style.program = compile(look, style, programs);
      };
      if (look.trail) prepare(trails_[&look], look.trail->texture, look.trail->texture_where);
      if (look.align != Align::beam) continue;
      if (!look.shader.empty()) beams_[&look].shader.emplace(look.shader, effect->params);
      prepare(beams_[&look], look.texture, look.texture_where);
    }
  }
}

SharedProgram Ribbons::compile(const Look& look, const Style& style, Programs& programs) {
  const std::string defined =
      fmt::format("#define PM_DOT {:d}\n#define PM_COVERS {:d}\n#define PM_SOFT {:d}\n#define PM_SHADER {:d}\n",
                  style.texture == nullptr, look.blend != Blend::additive, look.soft > 0, style.shader.has_value());
  const std::initializer_list<const char*> vertex{defined.c_str(), "#define PM_PASSED out\n", shaders::viewpoint_glsl,
                                                  shaders::ribbon_glsl, shaders::ribbon_vert};
  const std::initializer_list<const char*> fragment{defined.c_str(),    "#define PM_PASSED in\n", shaders::ribbon_glsl,
                                                    shaders::soft_glsl, shaders::particle_glsl,   shaders::ribbon_frag};
  if (!style.shader) return programs.of(vertex, fragment);
  try {
    const std::initializer_list<const char*> guest{shaders::particle_glsl, style.shader->source().c_str()};
    return programs.of(vertex, fragment, guest);
  } catch (const gl::GuestError& error) {
    throw style.shader->error_from(error.what());
  }
}

void Ribbons::draw(const Layer& layer, const Viewpoint& viewpoint, double time, bool mirrored) {
  const PathSink sink = [this](std::span<const Knot> path) { add(path); };
  if (const auto trail = trails_.find(&layer.look()); trail != trails_.end()) {
    begin(trail->second, layer, viewpoint, time, mirrored);
    trace_trails(layer, viewpoint, sink);
    end(trail->second, layer);
  }
  if (const auto beam = beams_.find(&layer.look()); beam != beams_.end()) {
    begin(beam->second, layer, viewpoint, time, mirrored);
    trace_beam(layer, sink);
    end(beam->second, layer);
  }
}

void Ribbons::begin(const Style& style, const Layer& layer, const Viewpoint& viewpoint, double time, bool mirrored) {
  const Look& look = layer.look();
  const gl::Program& program = *style.program;
  program.use();
  viewpoint.apply(program);
  program.set("pm_image", image_unit);
  program.set("pm_joints", joints_unit);
  program.set("pm_mirrored", static_cast<int>(mirrored));
  program.set("pm_blend", glm::vec2(look.blend != Blend::additive, look.blend != Blend::premultiplied));
  program.set("pm_soft", static_cast<float>(look.soft));
  program.set("pm_time", static_cast<float>(time));
  if (style.shader) {
    std::vector<float> values;
    for (const size_t index : style.shader->params_used()) values.push_back(static_cast<float>(layer.params[index]));
    program.set("pm_params", values);
  }
  if (style.texture != nullptr) gl::bind_texture(image_unit, *style.texture);
  mesh_.start(viewpoint, mirrored, style.texture == nullptr);
}

void Ribbons::add(std::span<const Knot> path) {
  mesh_.add(path);
  if (mesh_.joints().size() >= joints_a_call / 2) flush();
}

void Ribbons::end(Style& style, const Layer& layer) {
  flush();
  if (!mesh_.overdrawn() || std::exchange(style.warned, true) || !warn_) return;
  const EmitterDescription& emitter = layer.emitter.description;
  warn_({Severity::warning, emitter.where,
         fmt::format("the ribbons of '{}' cover the picture more than {} times over, so only some are drawn; make them "
                     "narrower or fewer",
                     emitter.name, max_overdraw)});
}

void Ribbons::flush() {
  // Where a ribbon takes two calls, both get the joint between them.
  for (size_t first = 0; first + 1 < mesh_.joints().size(); first += joints_a_call - 1) {
    const size_t count = std::min(joints_a_call, mesh_.joints().size() - first);
    std::copy_n(mesh_.joints().data() + first, count, joints_.open<Joint>(count));
    joints_.close();
    joints_.bind(joints_unit);
    quads_.draw(0, count - 1);
  }
  mesh_.clear();
}

}  // namespace polymote::render
