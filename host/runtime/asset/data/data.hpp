// The entries of an effect's `[data]`: numbers that scripts, shapes and colliders read.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "common/buffer.hpp"
#include "common/diagnostic.hpp"

namespace polymote {

inline constexpr size_t max_data_entries = 32;
/// Of pixels, cells, vertices, triangles or rows. A float32 can count them.
inline constexpr size_t max_data_items = size_t{1} << 24U;

enum class DataKind : uint8_t { image, field, mesh, rows };
inline constexpr std::array<std::string_view, 4> data_kind_names{"image", "field", "mesh", "rows"};
constexpr std::string_view name_of(DataKind kind) { return data_kind_names[static_cast<size_t>(kind)]; }

/// Every number in it is finite. Copies share its buffers.
struct Data {
  size_t item_count() const { return size_t{size[0]} * size[1] * size[2]; }
  /// By what the buffers hold.
  bool operator==(const Data& other) const;

  DataKind kind = DataKind::rows;
  /// Pixels or cells along each axis, with X running fastest and an image's top row first. Otherwise the first counts
  /// the rows or the vertices. Only rows can have none.
  std::array<uint32_t, 3> size{0, 1, 1};
  /// One for each of an item's four numbers: float64 for rows, and otherwise float32. None is null. Equal channels may
  /// be one buffer, and a constant one may have a single element, so read them with `at`.
  std::array<SharedBuffer, 4> channels;

  // Only a mesh has these.
  SharedBuffer triangles;               // three uint32_t each, which are below the count of vertices; at least one
  std::array<SharedBuffer, 3> normals;  // float32, by vertex; null if the triangles are flat
};

struct DataEntry {
  std::string name;
  Location where;
  Data value;
  std::filesystem::path file;  // empty for rows that are listed
};

}  // namespace polymote
