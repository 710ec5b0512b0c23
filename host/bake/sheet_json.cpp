#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "bake/sheet.hpp"

namespace polymote::bake {

std::string sheet_json(const std::filesystem::path& file, const Reel& reel, const Grid& grid) {
  using Json = nlohmann::ordered_json;
  const auto cell_at = [&](uint64_t x, uint64_t y) {
    return Json{{"x", x}, {"y", y}, {"w", grid.cell.width}, {"h", grid.cell.height}};
  };
  // Importers want whole milliseconds. Rounding the times, and not their difference, keeps the sum right.
  const auto milliseconds = [&](uint64_t frame) { return std::llround(1000 * reel.time_of(frame)); };

  Json frames = Json::array();
  for (uint64_t index = 0; index < reel.count; ++index) {
    const uint64_t frame = reel.first + index;
    frames.push_back({{"filename", fmt::format("{}_{:05}", file.stem().string(), frame)},
                      {"frame", cell_at(grid.left_of(index), grid.top_of(index))},
                      {"rotated", false},
                      {"trimmed", false},
                      {"spriteSourceSize", cell_at(0, 0)},
                      {"sourceSize", {{"w", grid.cell.width}, {"h", grid.cell.height}}},
                      {"duration", milliseconds(frame + 1) - milliseconds(frame)}});
  }
  const Json meta{{"app", "polymote"},
                  {"image", file.filename().string()},
                  {"format", reel.backdrop == render::Backdrop::stage ? "RGB888" : "RGBA8888"},
                  {"size", {{"w", grid.width()}, {"h", grid.height()}}},
                  {"scale", "1"},
                  {"fps", reel.fps},
                  {"columns", grid.columns},
                  {"rows", grid.rows},
                  {"premultipliedAlpha", reel.backdrop == render::Backdrop::premultiplied}};
  // A file's name need not be UTF-8, and JSON must be.
  return Json{{"frames", frames}, {"meta", meta}}.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace polymote::bake
