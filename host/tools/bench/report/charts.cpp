#include "tools/bench/report/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/bench/report/markup.hpp"
#include "tools/bench/report/words.hpp"

namespace polymote::bench {
namespace {

constexpr double width = 960;

/// Okabe and Ito's, which stay apart for most colour-blind readers.
constexpr std::array colors{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
constexpr const char* native_color = "#808891";

std::string text_at(double x, double y, std::string_view style, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, style, escaped(text));
}

std::string grid_line(double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<path class="grid" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", x1, y1, x2, y2);
}

std::string picture(double height, std::string_view caption, std::string_view content) {
  return fmt::format(R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">)"
                     "{3}</svg></figure>\n",
                     escaped(caption), width, height, content);
}

/// From `low` to `high` in the data, and from `from` to `to` in the picture.
struct LogScale {
  double operator()(double value) const { return std::lerp(from, to, std::log(value / low) / std::log(high / low)); }

  /// Powers of ten; over a short range, twice and five times each as well.
  std::vector<double> ticks() const {
    std::vector<double> values;
    for (auto power = static_cast<int>(std::floor(std::log10(low))); std::pow(10, power) <= high; ++power) {
      for (const double step : {1, 2, 5}) {
        const double value = step * std::pow(10, power);
        if (value >= low && value <= high && (step == 1 || high < 300 * low)) values.push_back(value);
      }
    }
    return values;
  }

  void include(double value) {
    low = std::min(low, value / 1.3);
    high = std::max(high, value * 1.3);
  }

  double from;
  double to;
  double low = endless;
  double high = 0;
};

struct Curve {
  const Row* first;
  std::vector<const Row*> rows;
};

std::vector<Curve> curves_of(std::span<const Group> sizes, Precision precision) {
  std::vector<Curve> curves;
  for (const Group& group : sizes) {
    for (const Row& row : group.rows) {
      if (!row.figures || row.precision != precision) continue;
      auto curve = std::ranges::find(curves, label_of(row), [](const Curve& one) { return label_of(*one.first); });
      if (curve == curves.end()) curve = curves.insert(curve, {&row});
      curve->rows.push_back(&row);
    }
  }
  return curves;
}

std::string stroke_of(const Row& row, const Palette& palette) {
  return fmt::format(R"(class="curve {}" stroke="{}")", name_of(row.tier), palette.color_of(row));
}

std::string draw(const Curve& curve, const LogScale& x, const LogScale& y, const Palette& palette) {
  std::string points;
  std::string dots;
  for (const Row* row : curve.rows) {
    const Figures& figures = *row->figures;
    points += fmt::format("{:.1f},{:.1f} ", x(figures.particles), y(figures.ns));
    dots += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="{}"{}><title>{}: {} ns at {}</title></circle>)",
        x(figures.particles), y(figures.ns), palette.color_of(*row), row->sound() ? "" : R"( class="wrong")",
        escaped(label_of(*row)), figure(figures.ns), rounded(figures.particles));
  }
  return fmt::format(R"(<polyline {} points="{}"/>{})", stroke_of(*curve.first, palette), points, dots);
}

}  // namespace

Palette::Palette(const Report& report) {
  for (const Group& group : report.groups) {
    for (const Row& row : group.rows) {
      if (row.tier != Tier::native && std::ranges::count(languages_, row.language) == 0)
        languages_.push_back(row.language);
    }
  }
}

std::string_view Palette::color_of(const Row& row) const {
  if (row.tier == Tier::native) return native_color;
  return colors.at(static_cast<size_t>(std::ranges::find(languages_, row.language) - languages_.begin()) %
                   colors.size());
}

std::string bar_chart(const Group& group, const Palette& palette) {
  constexpr double left = 230, longest = 560, pitch = 21;
  std::vector<const Row*> rows;
  for (const Row& row : group.rows) {
    if (row.figures) rows.push_back(&row);
  }
  if (rows.empty()) return {};
  std::ranges::stable_sort(rows, {}, [](const Row* row) { return row->figures->ns; });

  std::string svg;
  double top = 0;
  for (const Row* row : rows) {
    const Figures& figures = *row->figures;
    const double length = std::max(1.0, longest * figures.fit() / rows.front()->figures->fit());
    svg += text_at(left - 8, top + 14, "end", label_of(*row));
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{:.1f}" height="15" fill="{}" class="{}{}"/>)", left, top + 2,
                       length, palette.color_of(*row), name_of(row->precision), row->sound() ? "" : " wrong");
    svg += text_at(
        left + length + 8, top + 14, "quiet",
        fmt::format("{} ({} ns){}", rounded(figures.fit()), figure(figures.ns), row->sound() ? "" : ", differs"));
    top += pitch;
  }
  return picture(top, fmt::format("How many {}s fit in {} ms. Longer is better.", unit_of(group), budget_ms), svg);
}

std::string scaling_chart(std::span<const Group> sizes, Precision precision, const Palette& palette) {
  constexpr double pitch = 22;
  std::vector<Curve> curves = curves_of(sizes, precision);
  if (curves.empty()) return {};
  // The key is in the order in which the curves end.
  std::ranges::stable_sort(curves, std::greater(), [](const Curve& curve) { return curve.rows.back()->figures->ns; });
  LogScale x{60, 680};
  LogScale y{330, 10};
  for (const Curve& curve : curves) {
    for (const Row* row : curve.rows) {
      x.include(row->figures->particles);
      y.include(row->figures->ns);
    }
  }

  std::string svg;
  for (const double tick : x.ticks()) {
    svg += grid_line(x(tick), y.from, x(tick), y.to) + text_at(x(tick), y.from + 18, "middle quiet", rounded(tick));
  }
  for (const double tick : y.ticks()) {
    const std::string label = tick < 1 ? fmt::format("{:g}", tick) : rounded(tick);
    svg += grid_line(x.from, y(tick), x.to, y(tick)) + text_at(x.from - 8, y(tick) + 4, "end quiet", label);
  }
  svg += text_at((x.from + x.to) / 2, y.from + 38, "middle quiet", "particles");
  double line = y.to + 10;
  for (const Curve& curve : curves) {
    svg += draw(curve, x, y, palette);
    svg += fmt::format(R"(<path {} d="M{} {}h36"/>)", stroke_of(*curve.first, palette), x.to + 24, line);
    svg += text_at(x.to + 68, line + 4, "", label_of(*curve.first));
    line += pitch;
  }
  return picture(
      std::max(line, y.from + 46),
      fmt::format("Nanoseconds a particle, in {} precision. Lower is better, and both scales are logarithmic.",
                  name_of(precision)),
      svg);
}

}  // namespace polymote::bench
