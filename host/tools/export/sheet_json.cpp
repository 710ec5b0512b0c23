#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tools/export/sheet.hpp"

namespace polymote::exporting {
namespace {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8, and JSON must be.
std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace

std::string sheet_json(const std::filesystem::path& file, const FrameRange& range, const SheetLayout& layout) {
  const std::string name = file.stem().string();
  const auto json_of = [](const Rect& rect) {
    return Json{{"x", rect.x}, {"y", rect.y}, {"w", rect.size.width}, {"h", rect.size.height}};
  };
  // Importers want whole milliseconds. Rounding the times, and not their difference, keeps the sum right.
  const auto milliseconds = [&](uint64_t frame) { return std::llround(1000 * range.time_of(frame)); };

  Json frames = Json::array();
  for (uint64_t index = 0; index < range.count; ++index) {
    const uint64_t frame = range.first + index;
    const auto& [kept, place] = layout.frames.at(index);
    frames.push_back({{"filename", fmt::format("{}_{:05}", name, frame)},
                      {"frame", json_of(place)},
                      {"rotated", false},
                      {"trimmed", kept.size != range.size},
                      {"spriteSourceSize", json_of(kept)},
                      {"sourceSize", {{"w", range.size.width}, {"h", range.size.height}}},
                      {"duration", milliseconds(frame + 1) - milliseconds(frame)}});
  }

  // Both engines' animations name a frame by its index. PixiJS takes that from its place in `frames`, but Phaser needs
  // a frame of that name. Phaser reads `textures` in preference to `frames`, so each frame has both its names there.
  Json indices = Json::array();
  Json phaser_frames = Json::array();
  for (const Json& frame : frames) {
    indices.push_back(std::to_string(indices.size()));
    for (const Json& key : {frame["filename"], indices.back()}) {
      Json entry{{"filename", key}, {"frame", frame["frame"]}};
      for (const char* member : {"trimmed", "spriteSourceSize", "sourceSize"}) {
        if (!layout.grid) entry[member] = frame[member];
      }
      phaser_frames.push_back(entry);
    }
  }
  const Json texture{{"image", file.filename().string()}, {"frames", phaser_frames}};
  const Json tag{{"name", name}, {"from", 0}, {"to", range.count - 1}, {"direction", "forward"}};

  Json meta{{"app", "polymote"},
            {"image", file.filename().string()},
            {"format", range.backdrop == render::Backdrop::stage ? "RGB888" : "RGBA8888"},
            {"size", {{"w", layout.size.width}, {"h", layout.size.height}}},
            {"scale", "1"},
            {"fps", range.fps}};
  if (layout.grid) meta.update({{"columns", layout.grid->columns}, {"rows", layout.grid->rows}});
  meta["premultipliedAlpha"] = range.backdrop == render::Backdrop::premultiplied;
  meta["frameTags"] = Json::array({tag});
  return text_of({{"frames", frames},
                  {"animations", Json::object({{name, indices}})},
                  {"textures", Json::array({texture})},
                  {"meta", meta}});
}

bool describes_sheet(const std::filesystem::path& json_file, const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(json_file, ignored)) return false;
  // Not `Json`: an ordered object copies its members as it grows, which overflows the stack on a deeply nested file.
  const nlohmann::json json = nlohmann::json::parse(std::ifstream(json_file), nullptr, false);
  const auto has = [&](const char* key, const std::string& text) {
    const nlohmann::json& meta = json["meta"];
    return meta.contains(key) && meta[key].is_string() && text_of(meta[key].get<std::string>()) == text_of(text);
  };
  return json.contains("frames") && json.contains("meta") && has("app", "polymote") &&
         has("image", file.filename().string());
}

}  // namespace polymote::exporting
