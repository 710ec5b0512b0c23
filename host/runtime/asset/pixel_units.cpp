#include "runtime/asset/pixel_units.hpp"

#include <fmt/core.h>

#include "runtime/asset/images/texture_files.hpp"

namespace polymote {

bool read_in_pixels(TableReader& document) { return document.word("units", false, {"metres", "pixels"}); }

void require_same_units(const Setting& library, const EffectDescription& effect, const Location& where) {
  TableReader table(library);
  if (table.find("units") == nullptr || read_in_pixels(table) == effect.in_pixels) return;
  throw Error(where, fmt::format("this emitter comes from '{}', which is in {}; give both files the same 'units'",
                                 library.where.file, effect.in_pixels ? "metres" : "pixels"));
}

void adapt_look_to_pixels(FileSystem& files, TableReader& table, EmitterDescription& emitter) {
  Look& look = emitter.look;
  // In 2D, lying flat and facing the camera are both the default.
  if (look.align == Align::flat || look.align == Align::camera)
    look.align = look.mesh ? Align::oriented : Align::camera;
  const auto* const file = std::get_if<std::filesystem::path>(&look.texture);
  if (file == nullptr || look.mesh || look.align == Align::beam) return;

  const std::string& bytes = images::read_image_file(files, *file, look.texture_where);
  const Size image = images::decode_texels(bytes, *file, look.texture_where, true).size;
  const Flipbook book = look.flipbook.value_or(Flipbook{});
  const double width = static_cast<double>(image.width) / book.columns;
  emitter.aspect = static_cast<double>(image.height) / book.rows / width;
  if (table.find("size") != nullptr) return;
  table.section("start");
  emitter.size = table.range("size", {width, width});  // which tells an editor of this default
}

}  // namespace polymote
