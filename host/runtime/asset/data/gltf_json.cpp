#include "runtime/asset/data/gltf_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "common/text/text.hpp"

namespace polymote {
namespace {

/// tinygltf recurses into `extras` and `extensions`, and would overflow the stack.
constexpr size_t max_json_depth = 64;

enum class GltfValue : uint8_t { other, whole, number, boolean, list, uri };

/// Of the values that shape the mesh. `path` is such as ".nodes[].mesh".
GltfValue gltf_value_at(std::string_view path) {
  using enum GltfValue;
  static const std::unordered_map<std::string_view, GltfValue> values{
      {".scene", whole},
      {".scenes", list},
      {".scenes[].nodes", list},
      {".scenes[].nodes[]", whole},
      {".nodes", list},
      {".nodes[].mesh", whole},
      {".nodes[].skin", whole},
      {".nodes[].children", list},
      {".nodes[].children[]", whole},
      {".nodes[].matrix", list},
      {".nodes[].matrix[]", number},
      {".nodes[].translation", list},
      {".nodes[].translation[]", number},
      {".nodes[].rotation", list},
      {".nodes[].rotation[]", number},
      {".nodes[].scale", list},
      {".nodes[].scale[]", number},
      {".skins[].inverseBindMatrices", whole},
      {".skins[].joints", list},
      {".skins[].joints[]", whole},
      {".meshes[].primitives", list},
      {".meshes[].primitives[].indices", whole},
      {".meshes[].primitives[].mode", whole},
      {".accessors[].bufferView", whole},
      {".accessors[].byteOffset", whole},
      {".accessors[].componentType", whole},
      {".accessors[].count", whole},
      {".accessors[].normalized", boolean},
      {".accessors[].sparse.count", whole},
      {".accessors[].sparse.indices.bufferView", whole},
      {".accessors[].sparse.indices.byteOffset", whole},
      {".accessors[].sparse.indices.componentType", whole},
      {".accessors[].sparse.values.bufferView", whole},
      {".accessors[].sparse.values.byteOffset", whole},
      {".bufferViews[].buffer", whole},
      {".bufferViews[].byteOffset", whole},
      {".bufferViews[].byteLength", whole},
      {".bufferViews[].byteStride", whole},
      {".buffers[].byteLength", whole},
      {".buffers[].uri", uri},
      {".images[].uri", uri}};
  if (path.starts_with(".meshes[].primitives[].attributes.")) return whole;
  constexpr size_t longer_than_any = 64;  // a huge key is not hashed again for each value below it
  const auto found = values.find(path.substr(0, longer_than_any));
  return found == values.end() ? other : found->second;
}

class GltfJson {
 public:
  GltfJson(const DataFile& file, std::string_view json, bool is_binary)
      : file_(file), json_(json), is_binary_(is_binary) {}

  std::string respell() && {
    for (std::string_view token; !(token = next_token()).empty();) {
      if (token == "}" || token == "]") {
        close();
      } else if (token == ",") {
        if (!levels_.empty()) ++levels_.back().index;
        wants_key_ = !levels_.empty() && !levels_.back().is_list;
      } else if (wants_key_ && token[0] == '"') {
        read_key(token.substr(1, token.size() - 2));
      } else if (token != ":") {
        if (!wants_key_) check(token);
        if (token == "{" || token == "[") open(token == "[");
      }
    }
    return std::move(respelled_.append(json_.substr(copied_)));
  }

 private:
  /// A list or an object that is open.
  struct Level {
    bool is_list = false;
    size_t path_size = 0;  // of its own path
    size_t index = 0;
    std::string_view key;
    bool has_joints = false;
  };

  /// Empty at the end of the text, which may cut one short.
  std::string_view next_token() {
    const size_t start = json_.find_first_not_of(" \t\r\n", at_);
    if (start == std::string_view::npos) return {};
    if (json_[start] == '"') {
      for (at_ = start + 1; at_ < json_.size() && json_[at_] != '"';) at_ += json_[at_] == '\\' ? 2 : 1;
      ++at_;
    } else {
      at_ = std::max(json_.find_first_of("{}[],:\" \t\r\n", start), start + 1);
    }
    return at_ <= json_.size() ? json_.substr(start, at_ - start) : std::string_view();
  }

  void open(bool is_list) {
    if (levels_.size() == max_json_depth)
      file_.refuse(fmt::format("its JSON is nested more than {} deep", max_json_depth));
    Level& level = levels_.emplace_back();
    level.is_list = is_list;
    level.path_size = path_.size();
    if (is_list) path_ += "[]";
    wants_key_ = !is_list;
  }

  void close() {
    if (levels_.empty()) return;
    const Level closed = levels_.back();
    levels_.pop_back();
    path_.resize(closed.path_size);
    wants_key_ = false;
    if (path_ == ".skins[]" && !closed.has_joints) refuse("has no 'joints'");
  }

  void read_key(std::string_view key) {
    Level& level = levels_.back();
    level.key = key;
    path_.resize(level.path_size);
    path_.append(".").append(key);
    wants_key_ = false;
  }

  void check(std::string_view token) {
    if (levels_.empty() || (token == "null" && !levels_.back().is_list)) return;  // as if the member were absent
    if (path_ == ".skins[].joints") levels_.back().has_joints = true;
    const auto require = [&](bool holds, std::string_view wanted) {
      if (!holds) refuse(fmt::format("must be {}, not {}", wanted, printable(token)));
    };
    switch (gltf_value_at(path_)) {
      case GltfValue::whole: {
        const double number = number_in(token).value_or(-1);
        require(number >= 0 && number <= INT_MAX && number == std::floor(number),
                "a whole number from 0 to 2147483647");
        replace(token, std::to_string(static_cast<int>(number)));
        break;
      }
      case GltfValue::number: require(number_in(token).has_value(), "a number in a float32's range"); break;
      case GltfValue::boolean: require(token == "true" || token == "false", "true or false"); break;
      case GltfValue::list: require(token == "[", "a list"); break;
      case GltfValue::uri:
        // tinygltf knows only some types of data. An image's contents decide its format.
        if (const size_t type = token.find("webp;"); token.starts_with("\"data:") && type < sizeof "\"data:image\\/")
          replace(token.substr(type, 4), "png");
        if (!token.starts_with('"') || token.starts_with("\"data:")) break;
        for (size_t at = 0; (at = token.find('+', at)) != std::string_view::npos; ++at)
          replace(token.substr(at, 1), "%2B");
        break;
      case GltfValue::other: break;
    }
  }

  void replace(std::string_view part, std::string_view spelling) {
    const auto start = static_cast<size_t>(part.data() - json_.data());
    respelled_.append(json_.substr(copied_, start - copied_)).append(spelling);
    copied_ = start + part.size();
  }

  /// Names the value that was read last, as in "nodes[2].mesh".
  [[noreturn]] void refuse(std::string_view fault) const {
    std::string name;
    for (const Level& level : levels_)
      name += level.is_list ? fmt::format("[{}]", level.index) : "." + printable(level.key);
    const std::string message = fmt::format("{} {}", name.substr(1), fault);
    if (is_binary_) file_.refuse(message);
    file_.refuse_line(line_at(json_, at_), message);
  }

  const DataFile& file_;
  std::string_view json_;
  bool is_binary_;
  size_t at_ = 0;
  std::vector<Level> levels_;
  std::string path_;
  bool wants_key_ = false;
  std::string respelled_;
  size_t copied_ = 0;  // how much of `json_` it covers
};

}  // namespace

std::string respelled_gltf_json(const DataFile& file, std::string_view json, bool is_binary) {
  return GltfJson(file, json, is_binary).respell();
}

}  // namespace polymote
