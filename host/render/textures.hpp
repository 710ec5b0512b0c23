// The cache of textures that all the emitters and effects of a renderer share.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "effect/look.hpp"
#include "render/gl.hpp"

namespace polymote::render {

/// They are linear, premultiplied and mipmapped, with the image's top row first.
class Textures {
 public:
  /// For a reload: a cache that takes from this one each texture whose file holds what it did.
  Textures successor() const;

  /// Loads the texture, unless it is here already under any name. Throws Error at `named_at`.
  const gl::Object& of(const TextureSource& source, const Location& named_at, Blend blend);
  const gl::Object& of(const Look& look) { return of(look.texture, look.texture_where, look.blend); }

 private:
  struct Loaded {
    std::shared_ptr<const gl::Object> texture;
    std::optional<size_t> fingerprint;  // of its file's bytes; none if it must always be read again
  };
  using Cache = std::map<std::pair<TextureSource, bool>, Loaded>;  // and whether the file is premultiplied

  Cache loaded_;
  Cache inherited_;
};

}  // namespace polymote::render
