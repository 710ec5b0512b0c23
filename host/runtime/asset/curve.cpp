#include "runtime/asset/curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/toml/table_reader.hpp"

namespace polymote {
namespace {

constexpr size_t max_points = 64;

template <class ReadValue>
Curve::Point read_point(const Setting& setting, double earliest, ReadValue read_value) {
  TableReader table(setting);
  const Setting* at = table.find("at");
  const Setting* value = table.find("value");
  table.finish();
  if (at == nullptr || value == nullptr) {
    throw Error(setting.where, "a curve's point needs an 'at' and a 'value', as in { at = 0.2, value = 1 }");
  }
  if (at->number({0, 1}) < earliest) {
    throw Error(at->where,
                fmt::format("the point at {} follows the one at {}; put them in order", at->value, earliest));
  }
  return {at->value, read_value(*value)};
}

template <class ReadValue>
Curve read_curve(const Setting* setting, ReadValue read_value) {
  if (setting == nullptr) return {};
  const std::span<const Setting> items = setting->list(max_points);
  if (items.empty()) setting->refuse("a list of at least one value");

  const bool placed = items.front().kind == Setting::Kind::table;
  const auto gaps = static_cast<double>(std::max<size_t>(items.size() - 1, 1));
  Curve curve;
  for (const Setting& item : items) {
    if (placed != (item.kind == Setting::Kind::table)) {
      throw Error(item.where,
                  fmt::format("'{}' mixes plain values with {{ at, value }} points; use one form", item.key));
    }
    if (placed) {
      curve.points.push_back(read_point(item, curve.points.empty() ? 0 : curve.points.back().at, read_value));
    } else {
      curve.points.push_back({static_cast<double>(curve.points.size()) / gaps, read_value(item)});
    }
  }
  return curve;
}

}  // namespace

Curve::Value Curve::at(double progress) const {
  if (points.empty()) return {1, 1, 1, 1};
  const auto next = std::find_if(points.begin(), points.end(), [&](const Point& p) { return !(p.at <= progress); });
  if (next == points.begin()) return next->value;
  if (next == points.end()) return points.back().value;

  const Point& last = *(next - 1);
  const double t = (progress - last.at) / (next->at - last.at);
  Value value{};
  for (size_t i = 0; i < value.size(); ++i) value[i] = std::lerp(last.value[i], next->value[i], t);
  return value;
}

double Curve::peak() const {
  double most = points.empty() ? 1 : 0;
  for (const Point& point : points) most = std::max(most, std::abs(point.value[0]));
  return most;
}

Curve read_number_curve(TableReader& table, std::string_view key, Limits limits) {
  return read_curve(table.find(key, {.form = Form::curve, .limits = limits}), [&](const Setting& setting) {
    const double number = setting.number(limits);
    return Curve::Value{number, number, number, number};
  });
}

Curve read_color_curve(TableReader& table, std::string_view key) {
  return read_curve(table.find(key, {.form = Form::gradient}), [](const Setting& setting) { return setting.color(); });
}

}  // namespace polymote
