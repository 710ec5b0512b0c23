// Checks an effect's image files, without OpenGL.
#pragma once

#include "runtime/asset/description.hpp"
#include "runtime/asset/images/built_in_textures.hpp"
#include "runtime/asset/images/texture_files.hpp"

namespace polymote::render {

using images::decode_texels;
using images::Texels;

inline Texels read_texels(const std::filesystem::path& file, const Location& named_at, bool premultiplied = false) {
  FileSystem files;
  return decode_texels(images::read_image_file(files, file, named_at), file, named_at, premultiplied);
}

inline void check_textures(const EffectDescription& effect) {
  const auto check = [&](const TextureSource& source, const Location& named_at) {
    if (const auto* file = std::get_if<std::filesystem::path>(&source)) read_texels(*file, named_at);
  };
  for (const EmitterDescription& emitter : effect.emitters) {
    check(emitter.look.texture, emitter.look.texture_where);
    if (const auto& trail = emitter.look.trail) check(trail->texture, trail->texture_where);
  }
}

}  // namespace polymote::render
