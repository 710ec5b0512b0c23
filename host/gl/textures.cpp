#include "gl/textures.hpp"

#include <bit>

#include "runtime/asset/images/built_in_textures.hpp"
#include "runtime/asset/images/texture_files.hpp"

namespace polymote::render {
namespace {

using namespace images;

/// It is left bound.
gl::Object upload(const Texels& texels) {
  gl::Object texture = gl::make_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, texels.size.width, texels.size.height, 0, GL_RGBA, GL_UNSIGNED_SHORT,
               texels.values.data());
  gl::require_image(texels.size.width, "loading a texture");
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return texture;
}

gl::Object upload(BuiltInTexture which) {
  const Texels texels = built_in_texels(which);
  gl::Object texture = upload(texels);
  // The coarsest levels would make a small sprite square. A smooth picture needs fewer still, and no blend of two.
  const bool smooth = which == BuiltInTexture::dot || which == BuiltInTexture::spark;
  const unsigned least_side = smooth ? 16 : 4;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, std::countr_zero(texels.size.width / least_side));
  if (smooth) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  return texture;
}

}  // namespace

Textures Textures::successor(std::shared_ptr<FileSystem> from) const {
  Textures next;
  next.files = std::move(from);
  next.pool_ = pool_;
  return next;
}

const SharedTexture& Textures::of(const TextureSource& source, const Location& named_at, Blend blend) {
  const auto* file = std::get_if<std::filesystem::path>(&source);
  const bool premultiplied = file != nullptr && blend == Blend::premultiplied;
  std::pair identity(source, premultiplied);
  if (const auto found = loaded_.find(identity); found != loaded_.end()) return found->second;

  // Times and sizes would miss a save of the same size in the same second.
  const std::string bytes = file != nullptr ? read_image_file(*files, *file, named_at) : "";
  std::erase_if(*pool_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const gl::Object>& pooled = (*pool_)[{identity.first, premultiplied, std::hash<std::string>()(bytes)}];
  SharedTexture texture = pooled.lock();
  if (!texture) {
    pooled = texture =
        std::make_shared<gl::Object>(file != nullptr ? upload(decode_texels(bytes, *file, named_at, premultiplied))
                                                     : upload(std::get<BuiltInTexture>(source)));
  }
  return loaded_.emplace(std::move(identity), std::move(texture)).first->second;
}

}  // namespace polymote::render
