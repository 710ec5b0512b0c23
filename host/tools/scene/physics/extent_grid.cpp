#include "tools/scene/physics/extent_grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/maths/vector.hpp"

namespace polymote {
namespace {

/// The next power of four, so that a scene has few levels. A controller looks about a metre round itself, so smaller
/// cells would only be more to visit.
double cell_size_for(double length) {
  double size = 1;
  while (size < length) size *= 4;
  return size;
}

}  // namespace

size_t ExtentGrid::CellHash::operator()(const Cell& cell) const {
  uint64_t hash = 0;
  for (const int64_t part : cell) hash = (hash + static_cast<uint64_t>(part)) * 0x9e3779b97f4a7c15U;
  return hash;
}

// A particle's position may be huge, or NaN.
ExtentGrid::Cell ExtentGrid::Level::cell_of(const Vector& point) const {
  constexpr double furthest = 1e15;
  return each_axis([&](size_t axis) {
    return static_cast<int64_t>(std::floor(std::fmin(std::fmax(point[axis] / cell_size[axis], -furthest), furthest)));
  });
}

ExtentGrid::Entry ExtentGrid::entry_for(const Extent& extent) {
  const Vector size = each_axis([&](size_t axis) { return cell_size_for(extent.high[axis] - extent.low[axis]); });
  const auto level = static_cast<size_t>(std::ranges::find(levels_, size, &Level::cell_size) - levels_.begin());
  if (level == levels_.size()) levels_.push_back({size});
  return {extent, level, levels_[level].cell_of(extent.low)};
}

void ExtentGrid::add(const Extent& extent) {
  const Entry entry = entry_for(extent);
  levels_[entry.level].cells[entry.cell].push_back(entries_.size());
  entries_.push_back(entry);
}

void ExtentGrid::move(size_t index, const Extent& extent) {
  if (extent == entries_[index].extent) return;
  const Entry now = entry_for(extent);
  const Entry before = std::exchange(entries_[index], now);
  if (now.level == before.level && now.cell == before.cell) return;
  auto& cells = levels_[before.level].cells;
  const auto left = cells.find(before.cell);
  std::erase(left->second, index);
  if (left->second.empty()) cells.erase(left);
  levels_[now.level].cells[now.cell].push_back(index);
}

bool ExtentGrid::find(const Extent& region, std::vector<size_t>& found, size_t most) const {
  found.clear();
  const auto search = [&](const std::vector<size_t>& members) {
    for (const size_t index : members) {
      if (entries_[index].extent.meets(region)) found.push_back(index);
    }
    return found.size() <= most;
  };
  for (const Level& level : levels_) {
    const Cell low = level.cell_of(region.low - level.cell_size);
    const Cell high = level.cell_of(region.high);
    const Vector span = each_axis([&](size_t axis) { return static_cast<double>(high[axis] - low[axis] + 1); });
    if (std::abs(span[0] * span[1] * span[2]) >= static_cast<double>(level.cells.size())) {
      for (const auto& [cell, members] : level.cells) {
        if (!search(members)) return false;
      }
      continue;
    }
    for (int64_t x = low[0]; x <= high[0]; ++x) {
      for (int64_t y = low[1]; y <= high[1]; ++y) {
        for (int64_t z = low[2]; z <= high[2]; ++z) {
          const auto cell = level.cells.find({x, y, z});
          if (cell != level.cells.end() && !search(cell->second)) return false;
        }
      }
    }
  }
  std::ranges::sort(found);
  return true;
}

}  // namespace polymote
