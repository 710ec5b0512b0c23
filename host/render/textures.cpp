#include "render/textures.hpp"

#include <bit>

#include "base/files.hpp"
#include "render/built_in_textures.hpp"
#include "render/texture_files.hpp"

namespace polymote::render {
namespace {

/// It is left bound.
gl::Object upload(const Texels& texels) {
  gl::Object texture = gl::make_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, texels.size.width, texels.size.height, 0, GL_RGBA, GL_UNSIGNED_SHORT,
               texels.values.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  gl::check("loading a texture");
  return texture;
}

gl::Object upload(BuiltInTexture which) {
  const Texels texels = paint(which);
  gl::Object texture = upload(texels);
  // The coarsest levels would make a small sprite square. A smooth picture needs fewer still, and no blend of two.
  const bool smooth = which == BuiltInTexture::dot || which == BuiltInTexture::spark;
  const unsigned least_side = smooth ? 16 : 4;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, std::countr_zero(texels.size.width / least_side));
  if (smooth) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  return texture;
}

/// Times and sizes would miss a save of the same size in the same second.
std::optional<size_t> fingerprint_of(const std::filesystem::path& file) {
  try {
    return std::hash<std::string>()(read_bytes(file));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Textures Textures::successor() const {
  Textures next;
  next.inherited_ = loaded_;
  return next;
}

const gl::Object& Textures::of(const TextureSource& source, const Location& named_at, Blend blend) {
  const auto* file = std::get_if<std::filesystem::path>(&source);
  const bool premultiplied = file != nullptr && blend == Blend::premultiplied;
  std::pair identity(identity_of(source), premultiplied);
  if (const auto found = loaded_.find(identity); found != loaded_.end()) return *found->second.texture;

  Loaded loaded{.fingerprint = file != nullptr ? fingerprint_of(*file) : 0};
  const auto earlier = inherited_.extract(identity);
  if (earlier && loaded.fingerprint && earlier.mapped().fingerprint == loaded.fingerprint) {
    loaded.texture = earlier.mapped().texture;
  } else {
    loaded.texture = std::make_shared<gl::Object>(file != nullptr ? upload(read_texels(*file, named_at, premultiplied))
                                                                  : upload(std::get<BuiltInTexture>(source)));
  }
  return *loaded_.emplace(std::move(identity), std::move(loaded)).first->second.texture;
}

}  // namespace polymote::render
