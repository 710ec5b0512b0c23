// Compiles each GLSL program once, for all the passes of a renderer and across its reloads.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "gl/gl.hpp"

namespace polymote::render {

using SharedProgram = std::shared_ptr<const gl::Program>;

/// A program is shared, so whoever uses one sets all its uniforms.
class Programs {
 public:
  using Pieces = std::initializer_list<const char*>;

  /// The arguments and the exceptions are those of gl::Program.
  SharedProgram of(Pieces vertex, Pieces fragment, Pieces guest = {});

 private:
  // By their source. There are only so many of the renderer's own, but each edit of a user's shader makes another.
  std::map<std::string, SharedProgram> own_;
  std::map<std::string, std::weak_ptr<const gl::Program>> users_;
};

}  // namespace polymote::render
