// The cache of textures that all the emitters and effects of a renderer share.
#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "common/files/file_system.hpp"
#include "gl/gl.hpp"
#include "runtime/asset/look.hpp"

namespace polymote::render {

using SharedTexture = std::shared_ptr<const gl::Object>;

/// They are linear, premultiplied and mipmapped, with the image's top row first.
class Textures {
 public:
  /// For another reading of the files: an empty cache, which shares with this one and its other successors each texture
  /// whose file holds the same bytes.
  Textures successor(std::shared_ptr<FileSystem> from = std::make_shared<FileSystem>()) const;

  std::shared_ptr<FileSystem> files = std::make_shared<FileSystem>();

  /// Loads the texture, unless it is here already under any name. Throws Error at `named_at`.
  const SharedTexture& of(const TextureSource& source, const Location& named_at, Blend blend);

 private:
  // By their source, whether the file is premultiplied, and a hash of its bytes.
  using Pool = std::map<std::tuple<TextureSource, bool, size_t>, std::weak_ptr<const gl::Object>>;

  std::map<std::pair<TextureSource, bool>, SharedTexture> loaded_;
  std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
};

}  // namespace polymote::render
