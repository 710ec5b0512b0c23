#include "gl/ribbons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gl/sprite_records.hpp"
#include "render/shaders.hpp"

namespace polymote::render {
namespace {

static_assert(sizeof(Joint) == 5 * sizeof(glm::vec4), "as in ribbon.vert");

/// Within the 65,536 texels that every driver lets a shader read.
constexpr size_t joints_a_call = 8192;
constexpr int image_unit = 0;
constexpr int joints_unit = 1;

}  // namespace

void Ribbons::add(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs) {
  for (const EffectDescription* effect : effects) {
    for (const EmitterDescription& emitter : effect->emitters) {
      const Look& look = emitter.look;
      const auto prepare = [&](Style& style, const TextureSource& texture, const Location& named_at) {
        if (texture != TextureSource(BuiltInTexture::dot))
          style.material.texture = textures.of(texture, named_at, look.blend);
        style.program = compile(look, style, programs);
      };
      if (look.trail) prepare(trails_[&look], look.trail->texture, look.trail->texture_where);
      if (look.align != Align::beam) continue;
      if (!look.shader.empty()) beams_[&look].material.shader.emplace(*textures.files, look.shader, effect->params);
      prepare(beams_[&look], look.texture, look.texture_where);
    }
  }
}

SharedProgram Ribbons::compile(const Look& look, const Style& style, Programs& programs) {
  const std::string defined =
      fmt::format("#define PM_DOT {:d}\n#define PM_COVERS {:d}\n#define PM_SOFT {:d}\n#define PM_SHADER {:d}\n",
                  style.material.texture == nullptr, look.blend != Blend::additive, look.soft > 0,
                  style.material.shader.has_value());
  const std::initializer_list<const char*> vertex{defined.c_str(), "#define PM_PASSED out\n", shaders::viewpoint_glsl,
                                                  shaders::ribbon_glsl, shaders::ribbon_vert};
  const std::initializer_list<const char*> fragment{defined.c_str(),    "#define PM_PASSED in\n", shaders::ribbon_glsl,
                                                    shaders::soft_glsl, shaders::particle_glsl,   shaders::ribbon_frag};
  if (!style.material.shader) return programs.of(vertex, fragment);
  try {
    const std::initializer_list<const char*> guest{shaders::particle_glsl, style.material.shader->source().c_str()};
    return programs.of(vertex, fragment, guest);
  } catch (const gl::GuestError& error) {
    throw style.material.shader->error_from(error.what());
  }
}

void Ribbons::draw(const Layer& layer, const Viewpoint& viewpoint, bool mirrored) {
  const PathSink sink = [this](std::span<const Knot> path) { extend(path); };
  if (const auto trail = trails_.find(&layer.look()); trail != trails_.end()) {
    begin(trail->second, layer, viewpoint, mirrored);
    trace_trails(layer, viewpoint, paths_, sink);
    end(trail->second, layer);
  }
  if (const auto beam = beams_.find(&layer.look()); beam != beams_.end()) {
    begin(beam->second, layer, viewpoint, mirrored);
    trace_beam(layer, paths_, sink);
    end(beam->second, layer);
  }
}

void Ribbons::rehearse(const Look& look, const Viewpoint& viewpoint) {
  for (const auto* styles : {&trails_, &beams_}) {
    const auto found = styles->find(&look);
    if (found == styles->end()) continue;
    use(found->second, look, viewpoint, false);
    draw(std::array<Joint, 2>{});
  }
}

void Ribbons::use(const Style& style, const Look& look, const Viewpoint& viewpoint, bool mirrored) {
  const gl::Program& program = *style.program;
  program.use();
  viewpoint.apply(program);
  program.set("pm_image", image_unit);
  program.set("pm_joints", joints_unit);
  program.set("pm_mirrored", static_cast<int>(mirrored));
  program.set("pm_half_picture", viewpoint.half_picture);
  program.set("pm_origin", glm::vec2(viewpoint.origin));
  program.set("pm_handedness", viewpoint.mirrors() ? -1.0F : 1.0F);
  program.set("pm_blend", glm::vec2(look.blend != Blend::additive, look.blend != Blend::premultiplied));
  program.set("pm_soft", static_cast<float>(look.soft));
  if (style.material.texture != nullptr) gl::bind_texture(image_unit, *style.material.texture);
}

void Ribbons::begin(const Style& style, const Layer& layer, const Viewpoint& viewpoint, bool mirrored) {
  use(style, layer.look(), viewpoint, mirrored);
  if (style.material.shader) {
    param_values_.clear();
    for (const size_t index : style.material.shader->params_used())
      param_values_.push_back(static_cast<float>(layer.params[index]));
    style.program->set("pm_params", param_values_);
    style.program->set("pm_time", static_cast<float>(layer.shader_time));
  }
  mesh_.start(viewpoint, mirrored, style.material.texture == nullptr);
}

void Ribbons::extend(std::span<const Knot> path) {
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
    draw(mesh_.joints().subspan(first, std::min(joints_a_call, mesh_.joints().size() - first)));
  }
  mesh_.clear();
}

void Ribbons::draw(std::span<const Joint> joints) {
  std::copy(joints.begin(), joints.end(), joints_.open<Joint>(joints.size()));
  joints_.close();
  joints_.bind(joints_unit);
  quads_.draw(0, joints.size() - 1);
}

}  // namespace polymote::render
