#include "gl/gpu/layer_fields.hpp"

#include "gl/gpu/particles.hpp"
#include "gl/viewpoint.hpp"
#include "render/shaders.hpp"

namespace polymote::render::gpu {

Commands commands_for(const Layer& layer) { return Particles::of(*layer.emitter.gpu).device().begin(); }

const gl::Program& use_on(Commands& commands, const Layer& layer, const char* shader, const std::string& helpers) {
  static_assert(field::r == 6 && field::size == 10 && field::frame == 14 && interpolated_fields[7] == field::size,
                "as in fields.glsl");
  const gl::Program& program = Particles::of(*layer.emitter.gpu).use(commands, shader, shaders::fields_glsl + helpers);
  const auto [x, y, z, w] = layer.frame.rotation;
  program.set("time", layer.time);
  program.set("origin", to_vec3(layer.frame.position));
  program.set("rotation", glm::vec4(x, y, z, w));
  return program;
}

}  // namespace polymote::render::gpu
