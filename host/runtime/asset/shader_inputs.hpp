// Replaces the names by which a user's shader reads attributes, textures, positions, the scene and noise.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/asset/description.hpp"

namespace polymote {

/// Each such name becomes one that begins with pm_, and only where the shader does not mean a thing of its own. So
/// `Particle` keeps its six members, no name is taken from the user, and GLSL's reserved words may name anything.
struct ShaderInputs {
  std::string declarations;  // of what the body now uses
  std::string body;          // on the same lines
  uint32_t reads = 0;        // PM_READS_*
  std::vector<size_t> attributes;
};

/// `source` has its includes in place. Throws Error if it names an attribute or a texture that the emitter lacks.
ShaderInputs resolve_shader_inputs(std::string_view source, const EmitterDescription& emitter);

}  // namespace polymote
