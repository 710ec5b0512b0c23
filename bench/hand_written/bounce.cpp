#include "lanes.hpp"
#include "workloads.hpp"

namespace polymote::hand_written {
namespace {

constexpr double pull = 9.8, spring = 0.75, table_height = 3.4, table_radius = 2, ground = 0.4;

template <class V, class Seconds>
[[gnu::flatten]] void update(const Fields& fields, size_t rows, Seconds seconds) {
  const auto [xs, ys, zs, vxs, vys, vzs] = fields;
  for (size_t row = 0; row < rows; row += V::rows) {
    const V dt = V::times(seconds, row), fall = pull * dt;
    const V x = multiply_add(V::load(vxs + row), dt, V::load(xs + row));
    const V z = multiply_add(V::load(vzs + row), dt, V::load(zs + row));
    const V vy = V::load(vys + row) - fall;
    const V y = multiply_add(vy, dt, V::load(ys + row));
    x.store(xs + row);
    z.store(zs + row);

    // The table is above the ground, so the scripts' two branches are one with a chosen level.
    const V level = select(multiply_add(x, x, z * z) < table_radius * table_radius, table_height, ground);
    const V hit = (vy < 0) & (y < level);
    select(hit, multiply_add(spring, level - y, level), y).store(ys + row);
    select(hit, vy * -spring, vy).store(vys + row);
  }
}

constexpr decltype(Workload::ranges) ranges{{{-4, 4}, {ground, 8}, {-4, 4}, {-0.1, 0.1}, {-5, 5}, {-0.1, 0.1}}};

}  // namespace

const Workload bounce_exact{6, ranges, update<Lanes<double, 4>>, update<Lanes<double, 4>>};
const Workload bounce_fast{6, ranges, update<Lanes<float, 2>>, update<Lanes<float, 2>>};

}  // namespace polymote::hand_written
