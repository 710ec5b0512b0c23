#include "render/sprite_records.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "backends/executable.hpp"
#include "particles/triple.hpp"

namespace polymote::render {
namespace {

// Four particles at a time, in the compiler's portable vectors. Wider ones gain nothing, since memory sets the pace.
using Floats = float __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));
using Doubles = double __attribute__((vector_size(32)));
constexpr size_t lanes = 4;
static_assert(lanes <= backends::row_padding && lanes <= record_padding);
static_assert(sizeof(SpriteRecord) == 4 * sizeof(Floats));

constexpr uint32_t sign_bit = 1U << 31;

Floats load(const void* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

Floats all(float value) { return Floats{value, value, value, value}; }
Words bits(Floats values) { return std::bit_cast<Words>(values); }
Floats floats(Words words) { return std::bit_cast<Floats>(words); }
Floats magnitude(Floats values) { return floats(bits(values) & ~sign_bit); }

// These give `b` where `a` is NaN.
Floats least(Floats a, Floats b) { return a < b ? a : b; }
Floats most(Floats a, Floats b) { return a > b ? a : b; }

/// Keys that rise as the values fall.
Words falling_keys(Floats values) { return bits(values) ^ (((bits(values) >> 31) - 1) >> 1); }

/// The turn by the same angle that is at most half a circle.
Floats shortest(Floats turn) {
  constexpr float circle = 2 * std::numbers::pi_v<float>;
  constexpr float rounder = 0x1.8p23F;
  return turn - circle * ((turn * (1 / circle) + rounder) - rounder);
}

/// Writes one part of four records, from that part's four columns.
void store_part(SpriteRecord* records, size_t part, Floats a, Floats b, Floats c, Floats d) {
  const auto low = [](Floats x, Floats y) -> Floats { return __builtin_shufflevector(x, y, 0, 4, 1, 5); };
  const auto high = [](Floats x, Floats y) -> Floats { return __builtin_shufflevector(x, y, 2, 6, 3, 7); };
  const auto store = [&](size_t lane, Floats values) {
    std::memcpy(reinterpret_cast<std::byte*>(records + lane) + part * sizeof values, &values, sizeof values);
  };
  store(0, low(low(a, c), low(b, d)));
  store(1, high(low(a, c), low(b, d)));
  store(2, low(high(a, c), high(b, d)));
  store(3, high(high(a, c), high(b, d)));
}

Triple<float> narrowed(const Vector& vector) {
  return each_axis([&](size_t axis) { return static_cast<float>(vector[axis]); });
}

Triple<float> triple(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }

uint32_t packed_fractions(double low, double high) {
  const auto fraction = [](double value) { return static_cast<uint32_t>(std::lround(value * INT16_MAX)) & 0xFFFFU; };
  return fraction(low) | fraction(high) << 16;
}

class Writer {
 public:
  Writer(const Layer& layer, uint32_t slot, const Viewpoint& viewpoint)
      : layer_(layer),
        viewpoint_(viewpoint),
        ids_(layer.emitter.particles.ids().data()),
        births_(layer.emitter.particles.births().data()),
        slot_(slot),
        align_(layer.look().align),
        sort_(layer.look().sort),
        shaded_(!layer.look().shader.empty()),
        moved_(layer.frame != Pose{}),
        growth_(static_cast<float>(layer.look().size_over_life.peak())),
        stretch_(static_cast<float>(layer.look().stretch)),
        origin_(narrowed(layer.frame.position)) {
    for (size_t index = 0; index < now_.size(); ++index) {
      now_[index] = layer.emitter.particles.floats(index).data();
      earlier_[index] = layer.emitter.particles.earlier(index).data();
    }
    const Quaternion& rotation = layer.frame.rotation;
    axes_ = {narrowed(rotated(rotation, {1, 0, 0})), narrowed(rotated(rotation, {0, 1, 0})),
             narrowed(rotated(rotation, {0, 0, 1}))};
    rotation_ = {packed_fractions(rotation[0], rotation[1]), packed_fractions(rotation[2], rotation[3])};
  }

  /// Writes the rows from `first` to `end`, and returns about how many times over they cover the picture.
  template <bool between_steps>
  [[gnu::flatten]] float write(size_t first, size_t end, SpriteRecord* __restrict records,
                               uint32_t* __restrict keys) const {
    const auto lag = static_cast<float>(layer_.lag);
    const auto step = static_cast<float>(layer_.step);
    Floats covered{};
    for (size_t row = first; row < end; row += lanes) {
      const auto now = [&](size_t index) { return load(now_[index] + row); };
      const Floats age = ages(row);
      // How far back towards its history a particle is shown. A newborn's history is from its birth.
      const Floats back = between_steps ? lag / least(age + lag, all(step)) : Floats{};
      const auto change = [&](size_t index) { return now(index) - load(earlier_[index] + row); };
      const auto shown = [&](size_t index) { return between_steps ? now(index) - back * change(index) : now(index); };

      Triple<Floats> position{shown(field::x), shown(field::y), shown(field::z)};
      if (moved_) position = outward(position) + origin_;
      const Floats size = between_steps ? (age >= 0 ? shown(field::size) : Floats{}) : now(field::size);
      store_part(records + row, 0, position[0], position[1], position[2], size);
      store_part(records + row, 1, shown(field::r), shown(field::g), shown(field::b), shown(field::a));

      constexpr float last_moment = 1 - 0x1p-20F;
      const Floats progress = least(most(age / now(field::lifetime), Floats{}), all(last_moment));
      store_part(records + row, 2, now(field::aspect), now(field::frame), age, progress);

      const Floats width = size * growth_;
      Floats height = width * magnitude(now(field::aspect));
      Triple<Floats> turn{now(field::angle), floats(Words{} + rotation_[0]), floats(Words{} + rotation_[1])};
      if (align_ == Align::velocity) {
        turn = {now(field::vx), now(field::vy), now(field::vz)};
        if (moved_) turn = outward(turn);
        height += stretch_ * (magnitude(turn[0]) + magnitude(turn[1]) + magnitude(turn[2]));
      } else if (between_steps) {
        turn[0] -= back * shortest(change(field::angle));
      }
      store_part(records + row, 3, turn[0], turn[1], turn[2], floats(tags(row)));

      const Triple<Floats> offset = position - triple(viewpoint_.eye);
      const Floats depth = dot(offset, triple(viewpoint_.forward));
      const Floats share = share_of_picture(offset, depth, width, height);
      covered += Floats{0, 1, 2, 3} < static_cast<float>(static_cast<int>(end - row)) ? share : Floats{};
      if (sort_ != Sort::none) {
        const Words key = falling_keys(sort_ == Sort::depth ? depth : age);
        std::memcpy(keys + row, &key, sizeof key);
      }
    }
    return covered[0] + covered[1] + covered[2] + covered[3];
  }

 private:
  Floats ages(size_t row) const {
    Doubles births;
    std::memcpy(&births, births_ + row, sizeof births);
    return __builtin_convertvector(layer_.time - births, Floats);
  }

  Words tags(size_t row) const {
    if (!shaded_) return Words{} + slot_;
    const auto low_half = [&](size_t lane) { return static_cast<uint32_t>(ids_[row + lane]); };
    return Words{low_half(0), low_half(1), low_half(2), low_half(3)} << 8 | slot_;
  }

  Triple<Floats> outward(const Triple<Floats>& vector) const {
    return axes_[0] * vector[0] + axes_[1] * vector[1] + axes_[2] * vector[2];
  }

  /// About how much of the picture each sprite covers, from 0 to 1.
  Floats share_of_picture(const Triple<Floats>& offset, Floats depth, Floats width, Floats height) const {
    const Floats reach = (width + height) * 0.5F;
    if (viewpoint_.orthographic) depth = all(viewpoint_.distance);
    // One that does not face the camera can reach into the picture from behind it.
    if (align_ != Align::camera) depth = depth + reach > 0 ? most(depth, all(viewpoint_.depth_scale * 1e-6F)) : depth;

    const Floats view_x = depth * viewpoint_.half_view.x;
    const Floats view_y = depth * viewpoint_.half_view.y;
    const auto seen = (depth > 0) & (width > 0) & (height > 0) &
                      (magnitude(dot(offset, triple(viewpoint_.right))) - reach <= view_x) &
                      (magnitude(dot(offset, triple(viewpoint_.up))) - reach <= view_y);
    const Floats across = 2 * (view_x + view_y);
    const Floats by_area = 0.25F * least(width, across) * least(height, across);
    const Floats by_reach = least(reach, view_x) * least(reach, view_y);
    return seen ? least(least(by_area, by_reach) / (view_x * view_y), all(1)) : Floats{};
  }

  const Layer& layer_;
  const Viewpoint& viewpoint_;
  std::array<const float*, field::first_attribute> now_{};
  std::array<const float*, field::first_attribute> earlier_{};
  const int64_t* ids_;
  const double* births_;
  uint32_t slot_;
  Align align_;
  Sort sort_;
  bool shaded_;
  bool moved_;  // its frame is not the world's
  float growth_;
  float stretch_;
  Triple<float> origin_;
  Triple<Triple<float>> axes_{};
  std::array<uint32_t, 2> rotation_{};
};

}  // namespace

size_t write_records(const Layer& layer, size_t rows, uint32_t slot, const Viewpoint& viewpoint, SpriteRecord* records,
                     uint32_t* keys) {
  constexpr size_t rows_a_check = 64;
  const Writer writer(layer, slot, viewpoint);
  double covered = 0;
  for (size_t row = 0; row < rows; row += rows_a_check) {
    const size_t end = std::min(row + rows_a_check, rows);
    covered +=
        layer.lag > 0 ? writer.write<true>(row, end, records, keys) : writer.write<false>(row, end, records, keys);
    if (covered > max_overdraw) return row;
  }
  return rows;
}

}  // namespace polymote::render
