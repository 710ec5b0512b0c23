// A glTF or GLB file as tinygltf parses it, with the checks of indices and bounds that tinygltf leaves out.
#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <span>
#include <vector>

#include "runtime/asset/data/data_file.hpp"

namespace polymote {

/// Its members throw Error.
class GltfFile {
 public:
  explicit GltfFile(const DataFile& file);

  const tinygltf::Model& model() const { return model_; }

  /// `what` is such as "node".
  template <class Item>
  const Item& at(const std::vector<Item>& items, int index, std::string_view what) const {
    if (index < 0 || index >= std::ssize(items))
      file_.refuse(fmt::format("it refers to {} {}, which does not exist", what, index));
    return items[index];
  }

  /// An accessor's components, element by element. `type` is the TINYGLTF_TYPE that it must have.
  std::vector<double> numbers(int accessor, int type, size_t most_elements = SIZE_MAX) const;
  /// Of a buffer view.
  std::span<const unsigned char> bytes_of(int view) const;

 private:
  /// Where elements lie in a buffer view.
  struct Layout {
    int view;
    size_t offset;
    size_t count;
    size_t components;
    int component_type;
    bool normalised = false;
  };

  void parse();
  bool read_buffer(std::vector<unsigned char>& bytes, std::string_view name);
  void refuse_extensions(const std::vector<std::string>& names) const;
  std::vector<double> numbers_in_view(int accessor, const Layout& layout) const;

  const DataFile& file_;
  tinygltf::Model model_;
  size_t buffer_bytes_ = 0;
};

}  // namespace polymote
