// Sprite textures, made by code or read from image files.
#pragma once

#include <map>

#include "effect/look.hpp"
#include "render/gl.hpp"

namespace polymote::render {

/// They are linear, premultiplied and mipmapped, with the image's top row first.
class Textures {
 public:
  /// Loads the look's texture, unless another look had the same. Throws Error at the line that names it.
  const gl::Object& of(const Look& look);

 private:
  std::map<TextureSource, gl::Object> loaded_;
};

}  // namespace polymote::render
