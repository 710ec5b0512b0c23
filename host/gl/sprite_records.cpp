#include "gl/sprite_records.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "common/maths/vector.hpp"
#include "runtime/codegen/executable.hpp"

namespace polymote::render {
namespace {

// Four particles at a time, in the compiler's portable vectors.
using Floats = float __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));
using TwoDoubles = double __attribute__((vector_size(16)));
using TwoFloats = float __attribute__((vector_size(8)));
constexpr size_t lanes = 4;
constexpr size_t block_rows = 64;  // between checks of the overdraw
static_assert(lanes <= codegen::row_padding && lanes <= record_padding);
static_assert(sizeof(SpriteRecord) == 4 * sizeof(Floats));

constexpr uint32_t sign_bit = 1U << 31;

Floats load(const void* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

// The CPU never reads a record again, so where it can, it writes them past its caches.
#ifdef __SSE__
void stream(float* to, Floats values) { _mm_stream_ps(to, values); }
void finish_streaming() { _mm_sfence(); }
#else
void stream(float* to, Floats values) { std::memcpy(to, &values, sizeof values); }
void finish_streaming() {}
#endif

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

using FourRecords = std::array<Floats, 4 * lanes>;

/// In order, so that each cache line is whole before the next begins. A processor has few buffers for unfinished ones.
void stream(SpriteRecord* to, const FourRecords& records) {
#pragma GCC unroll 16
  for (size_t i = 0; i < records.size(); ++i) stream(reinterpret_cast<float*>(to) + i * lanes, records[i]);
}

/// Sets one part of four records, from that part's four columns.
void store_part(FourRecords& records, size_t part, Floats a, Floats b, Floats c, Floats d) {
  const auto low = [](Floats x, Floats y) -> Floats { return __builtin_shufflevector(x, y, 0, 4, 1, 5); };
  const auto high = [](Floats x, Floats y) -> Floats { return __builtin_shufflevector(x, y, 2, 6, 3, 7); };
  const auto store = [&](size_t lane, Floats values) { records[4 * lane + part] = values; };
  store(0, low(low(a, c), low(b, d)));
  store(1, high(low(a, c), low(b, d)));
  store(2, low(high(a, c), high(b, d)));
  store(3, high(high(a, c), high(b, d)));
}

template <class Vector3>
Triple<Floats> all_of(const Vector3& vector) {
  return {all(static_cast<float>(vector[0])), all(static_cast<float>(vector[1])), all(static_cast<float>(vector[2]))};
}

uint32_t packed_fractions(double low, double high) {
  const auto fraction = [](double value) { return static_cast<uint32_t>(std::lround(value * INT16_MAX)) & 0xFFFFU; };
  return fraction(low) | fraction(high) << 16;
}

/// Tells about how much of the picture sprites cover.
class Coverage {
 public:
  Coverage(const Viewpoint& viewpoint, Align align)
      : eye_(all_of(viewpoint.eye)),
        right_(all_of(viewpoint.picture_x)),
        up_(all_of(viewpoint.picture_y)),
        forward_(all_of(viewpoint.forward)),
        half_width_(all(viewpoint.half_view.x)),
        half_height_(all(viewpoint.half_view.y)),
        distance_(all(viewpoint.distance)),
        orthographic_(viewpoint.orthographic),
        faces_camera_(align == Align::camera) {}

  Floats depth_of(const Triple<Floats>& position) const { return polymote::dot(position - eye_, forward_); }

  /// From 0 to 1. Unless it is `careful`, it counts what lies beside the picture too, and so may be too high.
  template <bool careful>
  Floats share(const Triple<Floats>& position, Floats depth, Floats width, Floats height) const {
    const Floats reach = (width + height) * 0.5F;
    if (orthographic_) depth = distance_;
    // One that does not face the camera can reach into the picture from behind it.
    if (!faces_camera_) depth = depth + reach > 0 ? most(depth, all(1e-9F)) : depth;
    const Floats view_x = depth * half_width_;
    const Floats view_y = depth * half_height_;
    auto seen = (depth > 0) & (width > 0) & (height > 0);
    Floats quarter_area = 0.25F * width * height;
    if constexpr (careful) {
      const Triple<Floats> offset = position - eye_;
      seen &= (magnitude(polymote::dot(offset, right_)) - reach <= view_x) &
              (magnitude(polymote::dot(offset, up_)) - reach <= view_y);
      const Floats across = 2 * (view_x + view_y);
      quarter_area =
          least(0.25F * least(width, across) * least(height, across), least(reach, view_x) * least(reach, view_y));
    }
    return seen ? least(quarter_area / (view_x * view_y), all(1)) : Floats{};
  }

 private:
  Triple<Floats> eye_;
  Triple<Floats> right_;
  Triple<Floats> up_;
  Triple<Floats> forward_;
  Floats half_width_;
  Floats half_height_;
  Floats distance_;
  bool orthographic_;
  bool faces_camera_;
};

class Writer {
 public:
  Writer(const Layer& layer, uint32_t slot, const Viewpoint& viewpoint)
      : coverage_(viewpoint, layer.look().align),
        lag_(all(static_cast<float>(layer.lag))),
        step_(all(static_cast<float>(layer.step))),
        growth_(all(static_cast<float>(layer.look().size_over_life.peak()))),
        stretch_(all(static_cast<float>(layer.look().stretch))),
        origin_(all_of(layer.frame.position)),
        slot_(Words{} + slot),
        ids_(layer.emitter.particles.ids().data()),
        births_(layer.emitter.particles.births().data()),
        time_(layer.time),
        has_old_(layer.time >= shader_time_limit &&
                 std::ranges::any_of(layer.emitter.particles.births(),
                                     [&](double birth) { return layer.time - birth >= shader_time_limit; })),
        sort_(layer.look().sort),
        along_velocity_(layer.look().align == Align::velocity),
        shaded_(!layer.look().shader.empty()),
        moved_(layer.frame != Pose{}) {
    for (size_t index = 0; index < now_.size(); ++index) {
      now_[index] = layer.emitter.particles.floats(index).data();
      earlier_[index] = layer.emitter.particles.previous(index).data();
    }
    const Quaternion& turn = layer.frame.rotation;
    axes_ = {all_of(rotated(turn, {1, 0, 0})), all_of(rotated(turn, {0, 1, 0})), all_of(rotated(turn, {0, 0, 1}))};
    rotation_ = {floats(Words{} + packed_fractions(turn[0], turn[1])),
                 floats(Words{} + packed_fractions(turn[2], turn[3]))};
  }

  /// Returns how many rows it wrote before they passed `max_overdraw`.
  template <bool careful>
  size_t write(size_t rows, SpriteRecord* records, uint32_t* keys) const {
    double covered = 0;
    for (size_t first = 0; first < rows; first += block_rows) {
      const size_t end = std::min(first + block_rows, rows);
      covered += lag_[0] > 0 ? write_block<careful, true>(first, end, records, keys)
                             : write_block<careful, false>(first, end, records, keys);
      if (covered > max_overdraw) return first;
    }
    return rows;
  }

 private:
  /// Returns about how many times over the rows cover the picture.
  template <bool careful, bool between_steps>
  [[gnu::flatten]] float write_block(size_t first, size_t end, SpriteRecord* __restrict records,
                                     uint32_t* __restrict keys) const {
    Floats covered{};
    for (size_t row = first; row < end; row += lanes) {
      const auto now = [&](size_t index) { return load(now_[index] + row); };
      const Floats age = ages(row);
      // How far back towards its history a particle is shown. A newborn's history is from its birth.
      const Floats back = between_steps ? lag_ / least(age + lag_, step_) : Floats{};
      const auto change = [&](size_t index) { return now(index) - load(earlier_[index] + row); };
      const auto shown = [&](size_t index) { return between_steps ? now(index) - back * change(index) : now(index); };

      constexpr float last_moment = 1 - 0x1p-20F;
      const Floats progress = least(most(age / now(field::lifetime), Floats{}), all(last_moment));
      FourRecords four;  // NOLINT(*-member-init)
      store_part(four, 2, now(field::aspect), now(field::frame), has_old_ ? wrapped_ages(row) : age, progress);
      store_part(four, 1, shown(field::r), shown(field::g), shown(field::b), shown(field::a));

      Triple<Floats> turn{now(field::angle), rotation_[0], rotation_[1]};
      Floats tail{};  // at least the length that its stretch adds
      if (along_velocity_) {
        turn = {now(field::vx), now(field::vy), now(field::vz)};
        if (moved_) turn = outward(turn);
        tail = stretch_ * (magnitude(turn[0]) + magnitude(turn[1]) + magnitude(turn[2]));
      } else if (between_steps) {
        turn[0] -= back * shortest(change(field::angle));
      }
      store_part(four, 3, turn[0], turn[1], turn[2], floats(tags(row)));

      Triple<Floats> position{shown(field::x), shown(field::y), shown(field::z)};
      if (moved_) position = outward(position) + origin_;
      const Floats size = between_steps ? (age >= 0 ? shown(field::size) : Floats{}) : now(field::size);
      store_part(four, 0, position[0], position[1], position[2], size);
      stream(records + row, four);

      const Floats depth = coverage_.depth_of(position);
      const Floats width = size * growth_;
      Floats share = coverage_.share<careful>(position, depth, width, width * magnitude(now(field::aspect)) + tail);
      if (end - row < lanes) share = Floats{0, 1, 2, 3} < static_cast<float>(end - row) ? share : Floats{};
      covered += share;
      if (sort_ != Sort::none) {
        const Words key = falling_keys(sort_ == Sort::depth ? depth : age);
        std::memcpy(keys + row, &key, sizeof key);
      }
    }
    return covered[0] + covered[1] + covered[2] + covered[3];
  }

  Floats ages(size_t row) const {
    const auto two = [&](size_t from) {
      TwoDoubles births;
      std::memcpy(&births, births_ + from, sizeof births);
      return __builtin_convertvector(time_ - births, TwoFloats);
    };
    return __builtin_shufflevector(two(row), two(row + 2), 0, 1, 2, 3);
  }

  Floats wrapped_ages(size_t row) const {
    const auto age = [&](size_t lane) { return static_cast<float>(wrap_for_shader(time_ - births_[row + lane])); };
    return Floats{age(0), age(1), age(2), age(3)};
  }

  Words tags(size_t row) const {
    if (!shaded_) return slot_;
    const auto low_half = [&](size_t lane) { return static_cast<uint32_t>(ids_[row + lane]); };
    return Words{low_half(0), low_half(1), low_half(2), low_half(3)} << 8 | slot_;
  }

  Triple<Floats> outward(const Triple<Floats>& vector) const {
    return axes_[0] * vector[0] + axes_[1] * vector[1] + axes_[2] * vector[2];
  }

  Coverage coverage_;
  Floats lag_;
  Floats step_;
  Floats growth_;
  Floats stretch_;
  Triple<Floats> origin_;
  Triple<Triple<Floats>> axes_{};
  std::array<Floats, 2> rotation_{};
  Words slot_;
  std::array<const float*, field::first_attribute> now_{};
  std::array<const float*, field::first_attribute> earlier_{};
  const int64_t* ids_;
  const double* births_;
  double time_;
  bool has_old_;  // some age must be wrapped for the shaders
  Sort sort_;
  bool along_velocity_;
  bool shaded_;
  bool moved_;  // its frame is not the world's
};

}  // namespace

size_t write_records(const Layer& layer, size_t rows, uint32_t slot, const Viewpoint& viewpoint, SpriteRecord* records,
                     uint32_t* keys) {
  const Writer writer(layer, slot, viewpoint);
  // The quick estimate is never too low, so the careful one is needed only near the limit.
  if (writer.write<false>(rows, records, keys) < rows) rows = writer.write<true>(rows, records, keys);
  finish_streaming();
  return rows;
}

}  // namespace polymote::render
