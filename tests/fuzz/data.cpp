// Data files: each is refused with a place, or gives finite numbers and sound triangles. The first line is its name.
#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "runtime/asset/data/model.hpp"
#include "runtime/asset/read_effect.hpp"
#include "target.hpp"

namespace polymote::test {
namespace {

void fuzz_model(FileSystem& files) {
  try {
    const Model model = *read_description(files, "drawn.toml").emitters.at(0).look.mesh;
    insist(std::ranges::max(model.indices) < model.vertices.size(), "a model's corners exist");
    for (const pm_mesh_vertex& vertex : model.vertices) {
      insist(std::isfinite(vertex.normal[0] + vertex.normal[1] + vertex.normal[2] + vertex.uv[0] + vertex.uv[1]),
             "a model's numbers are finite");
    }
  } catch (const Error& error) {
    insist(!error.diagnostic().where.file.empty(), "a model's error names its file");
  }
}

}  // namespace

bool fuzz(std::string_view input) {
  const std::string name(take_line(input));
  const bool is_mesh = name == "a.obj" || name == "a.gltf";
  if (!is_mesh && name != "a.csv" && name != "a.fga") return false;
  const std::string key = is_mesh ? "mesh" : name == "a.csv" ? "rows" : "field";
  FileSystem files([&](const std::string& path) -> std::optional<std::string> {
    if (path == "effect.toml") return "data.it." + key + " = '" + name + "'\n[[emitter]]";
    if (path == "drawn.toml") return "[[emitter]]\nmesh = '" + name + "'";
    return path == name ? std::optional(std::string(input)) : std::nullopt;
  });
  if (is_mesh) fuzz_model(files);
  Data data;
  try {
    data = read_description(files, "effect.toml").data.at(0).value;
  } catch (const Error& error) {
    insist(error.diagnostic().where.line > 0, "an error names its line");
    insist(is_utf8(error.what()), "a message is UTF-8");
    return false;
  }
  insist(data.item_count() > 0 && data.item_count() <= max_data_items, "the items are within the limit");
  const auto is_finite = [](double number) { return std::isfinite(number); };
  for (const SharedBuffer& channel : data.channels) {
    insist(data.kind == DataKind::rows ? std::ranges::all_of(channel->elements<double>(), is_finite)
                                       : std::ranges::all_of(channel->elements<float>(), is_finite),
           "every number is finite");
  }
  if (is_mesh) insist(std::ranges::max(data.triangles->elements<uint32_t>()) < data.item_count(), "corners exist");
  return true;
}

}  // namespace polymote::test
