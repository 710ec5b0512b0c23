#include "runtime/asset/pixel_units.hpp"

#include <fmt/core.h>

#include "common/text/text.hpp"
#include "runtime/asset/images/texture_files.hpp"

namespace polymote {

bool read_in_pixels(TableReader& document) { return document.word("units", false, {"metres", "pixels"}); }

void require_same_units(const Setting& library, const EffectDescription& effect, const Location& where) {
  TableReader table(library);
  if (table.find("units") == nullptr || read_in_pixels(table) == effect.in_pixels) return;
  throw Error(where, fmt::format("this emitter comes from '{}', which is in {}; give both files the same 'units'",
                                 library.where.file, effect.in_pixels ? "metres" : "pixels"));
}

// The look is read later, and reports whatever is wrong with these keys.
void set_pixel_defaults(FileSystem& files, TableReader& table, EmitterDescription& emitter) {
  emitter.size.min = emitter.size.max *= pixels_per_metre;
  const Setting* const texture = table.find("texture");
  const Setting* const align = table.find("align");
  const bool is_beam = table.find("beam") != nullptr || (align != nullptr && lower_case(align->text) == "beam");
  if (texture == nullptr || is_beam || table.find("mesh") != nullptr) return;
  const TextureSource source = read_texture(files, *texture);
  const auto* const file = std::get_if<std::filesystem::path>(&source);
  if (file == nullptr) return;

  const Setting* const flipbook = table.find("flipbook");
  const auto cells = [&](std::string_view key) {
    const Setting* const count = flipbook != nullptr ? member_of(*flipbook, key) : nullptr;
    return count != nullptr && count->value >= 1 ? count->value : 1;
  };
  const Size image = files.decoded(*file, "size", [&] {
    const std::string& bytes = images::read_image_file(files, *file, texture->where);
    return images::decode_texels(bytes, "the texture '" + file->string() + "'", texture->where).size;
  });
  emitter.size.min = emitter.size.max = image.width / cells("columns");
  emitter.aspect = image.height / cells("rows") / emitter.size.max;
}

void align_in_plane(Look& look) {
  if (look.align == Align::flat || look.align == Align::camera)
    look.align = look.mesh ? Align::oriented : Align::camera;
}

}  // namespace polymote
