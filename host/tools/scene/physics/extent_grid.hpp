// The broad phase: finds the boxes that may reach into a region, without looking at the others.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "tools/scene/physics/box.hpp"

namespace polymote {

/// A hierarchical spatial hash. Extents of like size share a level, whose cells are no smaller than they are, and each
/// is filed under the cell that holds its low corner. A level has a size for each axis, so that floors and walls are
/// found as quickly as cubes.
class ExtentGrid {
 public:
  /// Indices count from 0, in the order of adding.
  void add(const Extent& extent);
  void move(size_t index, const Extent& extent);

  const Extent& operator[](size_t index) const { return entries_[index].extent; }

  /// Sets `found` to the indices of those that meet `region`, in rising order. Gives up, and returns false, once
  /// there are more than `most`.
  bool find(const Extent& region, std::vector<size_t>& found, size_t most = SIZE_MAX) const;

 private:
  using Cell = std::array<int64_t, 3>;

  struct CellHash {
    size_t operator()(const Cell& cell) const;
  };

  struct Level {
    Cell cell_of(const Vector& point) const;

    Vector cell_size;
    std::unordered_map<Cell, std::vector<size_t>, CellHash> cells;
  };

  struct Entry {
    Extent extent;
    size_t level;
    Cell cell;
  };

  Entry entry_for(const Extent& extent);

  std::vector<Level> levels_;
  std::vector<Entry> entries_;
};

}  // namespace polymote
