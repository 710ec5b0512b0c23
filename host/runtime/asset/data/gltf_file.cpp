#include "runtime/asset/data/gltf_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "common/text/text.hpp"
#include "runtime/asset/data/gltf_json.hpp"

namespace polymote {
namespace {

template <class Number>
Number little_endian_at(const void* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

/// The JSON chunk. tinygltf would read past the end of a file whose last chunk is a few bytes short.
std::string_view json_of_glb(const DataFile& file, std::string_view bytes) {
  const auto word_at = [&](size_t offset) -> size_t {
    if (offset + 4 > bytes.size()) file.refuse("it is cut short");
    return little_endian_at<uint32_t>(bytes.data() + offset);
  };
  if (word_at(4) != 2) file.refuse(fmt::format("it is glTF {}; export it as glTF 2.0", word_at(4)));
  const size_t length = word_at(8);
  size_t end = 20 + word_at(12);
  if (end < length) end += 8 + word_at(end);
  if (end > length || length > bytes.size()) file.refuse("it is cut short");
  return bytes.substr(20, word_at(12));
}

std::string respelled_glb(const DataFile& file) {
  const std::string_view bytes = file.bytes();
  const std::string_view old_json = json_of_glb(file, bytes);
  std::string json = respelled_gltf_json(file, old_json, true);
  json.append(-json.size() % 4, ' ');
  std::string glb = std::string(bytes.substr(0, 20)) + json;
  glb += bytes.substr(0, little_endian_at<uint32_t>(&bytes[8])).substr(20 + old_json.size());
  const std::array lengths{static_cast<uint32_t>(glb.size()), static_cast<uint32_t>(json.size())};
  std::memcpy(&glb[8], lengths.data(), sizeof lengths);
  return glb;
}

[[noreturn]] void refuse_as_tinygltf_says(const DataFile& file, bool is_binary, std::string said) {
  said = decode_text(said);
  std::ranges::replace(said, '\n', ' ');
  said.erase(said.find_last_not_of(". ") + 1);
  constexpr std::string_view place = "parse error at line ";
  if (const size_t at = said.find(place); at != std::string::npos && !is_binary) {
    const auto line = static_cast<uint32_t>(std::stoul(said.substr(at + place.size())));
    file.refuse_line(line, "the mesh's JSON is damaged: " + printable(said.substr(said.find(": ", at) + 2), 200));
  }
  if (said.empty()) said = "a part of it lacks a property that glTF requires";
  file.refuse(fmt::format("it is damaged ({})", printable(said, 200)));
}

template <class Component>
double component_at(const unsigned char* bytes, bool normalised) {
  const auto number = static_cast<double>(little_endian_at<Component>(bytes));
  if (!normalised || !std::is_integral_v<Component>) return number;
  return std::max(number / std::numeric_limits<Component>::max(), -1.0);
}

using ComponentReader = double (*)(const unsigned char*, bool);

ComponentReader reader_of(int component_type) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return component_at<int8_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return component_at<uint8_t>;
    case TINYGLTF_COMPONENT_TYPE_SHORT: return component_at<int16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return component_at<uint16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return component_at<uint32_t>;
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return component_at<float>;
    default: return nullptr;
  }
}

}  // namespace

GltfFile::GltfFile(const DataFile& file) : file_(file) {
  parse();
  refuse_extensions(model_.extensionsRequired);
  if (!model_.asset.version.starts_with('2'))
    file.refuse(fmt::format("it is glTF {}; export it as glTF 2.0", printable(model_.asset.version)));
}

void GltfFile::parse() {
  const bool is_binary = file_.bytes().starts_with("glTF");
  const std::string bytes = is_binary ? respelled_glb(file_) : respelled_gltf_json(file_, file_.text(), false);

  tinygltf::TinyGLTF loader;
  // It keeps what a data URI holds. An image in a buffer view has not been checked to lie inside the buffer.
  loader.SetImageLoader(
      [](tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* first, int size,
         void*) {
        if (image->bufferView == -1) image->image.assign(first, first + size);
        return true;
      },
      nullptr);
  loader.SetFsCallbacks({[](const std::string&, void*) { return true; },
                         [](const std::string& name, void*) { return name; },
                         [](std::vector<unsigned char>* buffer, std::string*, const std::string& name, void* self) {
                           return static_cast<GltfFile*>(self)->read_buffer(*buffer, name);
                         },
                         nullptr, this});
  std::string error;
  std::string warning;
  try {
    const auto size = static_cast<unsigned>(bytes.size());
    const auto* const binary = reinterpret_cast<const unsigned char*>(bytes.data());
    const bool loaded = is_binary ? loader.LoadBinaryFromMemory(&model_, &error, &warning, binary, size)
                                  : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, "");
    // It leaves out a primitive whose attributes are damaged, and carries on.
    if (loaded && error.find("'attributes'") == std::string::npos) return;
  } catch (const std::out_of_range&) {
    error = "a buffer is empty";
  }
  refuse_extensions(model_.extensionsUsed);
  refuse_as_tinygltf_says(file_, is_binary, error);
}

bool GltfFile::read_buffer(std::vector<unsigned char>& bytes, std::string_view name) {
  // tinygltf asks for the buffers before it parses their views, and for the images after. It does without those.
  if (!model_.bufferViews.empty()) return false;
  const DataFile buffer{file_.files, file_.files.resolve(file_.path.parent_path() / name), "mesh's buffer",
                        file_.named_at};
  file_.files.check_links(buffer.path, {file_.path.string()});
  const std::string& read = buffer.bytes();
  buffer_bytes_ += read.size();
  if (buffer_bytes_ > max_data_file_mib << 20U)
    file_.refuse(fmt::format("its buffers are over the limit of {} MiB", max_data_file_mib));
  bytes.assign(read.begin(), read.end());
  return true;
}

void GltfFile::refuse_extensions(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (name == "KHR_draco_mesh_compression" || name.ends_with("_meshopt_compression"))
      file_.refuse(fmt::format("it is compressed with {}; export it without compression", printable(name)));
    if (name == "EXT_mesh_gpu_instancing") file_.refuse(fmt::format("it needs {}; export it without instancing", name));
  }
}

std::span<const unsigned char> GltfFile::bytes_of(int view) const {
  const tinygltf::BufferView& part = at(model_.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& buffer = at(model_.buffers, part.buffer, "buffer").data;
  if (part.byteOffset > buffer.size() || part.byteLength > buffer.size() - part.byteOffset)
    file_.refuse(fmt::format("buffer view {} reaches past the end of its buffer", view));
  return std::span(buffer).subspan(part.byteOffset, part.byteLength);
}

std::vector<double> GltfFile::numbers_in_view(int accessor, const Layout& layout) const {
  const std::span<const unsigned char> bytes = bytes_of(layout.view);
  const tinygltf::BufferView& view = model_.bufferViews[layout.view];
  const ComponentReader read = reader_of(layout.component_type);
  if (read == nullptr)
    file_.refuse(fmt::format("accessor {} has the unknown component type {}", accessor, layout.component_type));

  const auto component_bytes = static_cast<size_t>(tinygltf::GetComponentSizeInBytes(layout.component_type));
  const size_t element_bytes = layout.components * component_bytes;
  const size_t stride = view.byteStride == 0 ? element_bytes : view.byteStride;
  if (stride < element_bytes)
    file_.refuse(fmt::format("the elements of accessor {} are wider than its stride", accessor));
  const size_t reach = layout.count == 0 ? 0 : (layout.count - 1) * stride + element_bytes;
  if (layout.offset > view.byteLength || reach > view.byteLength - layout.offset)
    file_.refuse(fmt::format("accessor {} reaches past the end of its buffer view", accessor));

  std::vector<double> numbers;
  numbers.reserve(layout.count * layout.components);
  for (size_t element = 0; element < layout.count; ++element) {
    const unsigned char* const first = bytes.data() + layout.offset + element * stride;
    for (size_t i = 0; i < layout.components; ++i)
      numbers.push_back(read(first + i * component_bytes, layout.normalised));
  }
  return numbers;
}

std::vector<double> GltfFile::numbers(int accessor, int type, size_t most_elements) const {
  const tinygltf::Accessor& from = at(model_.accessors, accessor, "accessor");
  if (from.type != type) file_.refuse(fmt::format("accessor {} has the wrong type for its use", accessor));
  const auto components = static_cast<size_t>(tinygltf::GetNumComponentsInType(type));
  if (const size_t most = components == 1 ? 3 * max_data_items : max_data_items; from.count > most)
    file_.refuse(fmt::format("accessor {} has {} elements, over the limit of {}", accessor, from.count, most));
  if (from.bufferView == -1 && !from.sparse.isSparse) {
    refuse_extensions(model_.extensionsUsed);
    file_.refuse(fmt::format("accessor {} has no data", accessor));
  }
  const auto read = [&](int view, size_t offset, size_t count) {
    return numbers_in_view(accessor, {view, offset, count, components, from.componentType, from.normalized});
  };
  const size_t wanted = std::min(from.count, most_elements);
  std::vector<double> numbers =
      from.bufferView == -1 ? std::vector<double>(wanted * components) : read(from.bufferView, from.byteOffset, wanted);
  if (!from.sparse.isSparse) return numbers;

  const auto& [indices, values] = std::tie(from.sparse.indices, from.sparse.values);
  const auto count = static_cast<size_t>(from.sparse.count);
  if (count > from.count) file_.refuse(fmt::format("sparse accessor {} replaces more elements than it has", accessor));
  const std::vector<double> places = numbers_in_view(
      accessor, {indices.bufferView, static_cast<size_t>(indices.byteOffset), count, 1, indices.componentType});
  const std::vector<double> replacements = read(values.bufferView, static_cast<size_t>(values.byteOffset), count);
  for (size_t i = 0; i < count; ++i) {
    if (!(places[i] >= 0 && places[i] < static_cast<double>(from.count)))
      file_.refuse(fmt::format("sparse accessor {} replaces element {}, which it does not have", accessor, places[i]));
    if (const auto place = static_cast<size_t>(places[i]); place < wanted)
      std::copy_n(&replacements[i * components], components, &numbers[place * components]);
  }
  return numbers;
}

}  // namespace polymote
