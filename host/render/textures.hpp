// The cache of textures that all the emitters and effects of a renderer share.
#pragma once

#include <map>

#include "effect/look.hpp"
#include "render/gl.hpp"

namespace polymote::render {

/// They are linear, premultiplied and mipmapped, with the image's top row first.
class Textures {
 public:
  /// Loads the texture, unless it is here already under any name. Throws Error at `named_at`.
  const gl::Object& of(const TextureSource& source, const Location& named_at, Blend blend);
  const gl::Object& of(const Look& look) { return of(look.texture, look.texture_where, look.blend); }

 private:
  std::map<std::pair<TextureSource, bool>, gl::Object> loaded_;  // and whether the file is premultiplied
};

}  // namespace polymote::render
