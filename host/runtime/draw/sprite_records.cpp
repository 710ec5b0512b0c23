#include "runtime/draw/sprite_records.hpp"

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
#include "runtime/draw/materials.hpp"

namespace polymote::drawing {
namespace {

using Floats = float __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));
using Integers = int32_t __attribute__((vector_size(16)));
using TwoDoubles = double __attribute__((vector_size(16)));
using TwoFloats = float __attribute__((vector_size(8)));
using FourVectors = std::array<Floats, 4>;
constexpr size_t lanes = 4;
static_assert(lanes <= codegen::row_padding && lanes <= key_padding && sizeof(pm_sprite) == sizeof(FourVectors));

constexpr float nearly_one = 1 - 0x1p-20F;

Floats load(const void* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

// A record fills a cache line, so it can be written past the caches, in any order, without reading that line first.
void stream(float* to, Floats values) {
#ifdef __SSE__
  _mm_stream_ps(to, values);
#else
  std::memcpy(to, &values, sizeof values);
#endif
}

Floats all(float value) { return Floats{value, value, value, value}; }
Words bits(Floats values) { return std::bit_cast<Words>(values); }
Floats floats(Words words) { return std::bit_cast<Floats>(words); }
Floats magnitude(Floats values) { return floats(bits(values) & INT32_MAX); }

// These give `b` where `a` is NaN, and `within` gives 0.
Floats least(Floats a, Floats b) { return a < b ? a : b; }
Floats most(Floats a, Floats b) { return a > b ? a : b; }
Floats within(Floats values, Floats limit) { return least(most(values, Floats{}), limit); }

/// Keys that rise as the values fall.
Words falling_keys(Floats values) { return bits(values) ^ (((bits(values) >> 31) - 1) >> 1); }

/// The turn by the same angle that is at most half a circle.
Floats shortest(Floats turn) {
  constexpr float circle = 2 * std::numbers::pi_v<float>;
  constexpr float rounder = 0x1.8p23F;
  return turn - circle * ((turn * (1 / circle) + rounder) - rounder);
}

/// From 0 up to `period`.
Floats wrapped(Floats values, Floats period) {
  const Floats whole = __builtin_convertvector(__builtin_convertvector(values / period, Integers), Floats);
  const Floats rest = values - whole * period;
  return within(rest < 0 ? rest + period : rest, period * nearly_one);
}

FourVectors transposed(Floats a, Floats b, Floats c, Floats d) {
  const auto low = [](Floats x, Floats y) -> Floats { return __builtin_shufflevector(x, y, 0, 4, 1, 5); };
  const auto high = [](Floats x, Floats y) -> Floats { return __builtin_shufflevector(x, y, 2, 6, 3, 7); };
  return {low(low(a, c), low(b, d)), high(low(a, c), low(b, d)), low(high(a, c), high(b, d)),
          high(high(a, c), high(b, d))};
}

template <class Vector3>
Triple<Floats> all_of(const Vector3& vector) {
  return {all(static_cast<float>(vector[0])), all(static_cast<float>(vector[1])), all(static_cast<float>(vector[2]))};
}

/// Multiplies the values by one of the curves.
template <size_t channels>
void apply_curve(const LifeCurves& curves, size_t which, Floats progress, Floats* values) {
  const LifeCurves::Ramp* ramp = curves.ramps.data() + curves.starts[which];
  const LifeCurves::Ramp* const end = curves.ramps.data() + curves.starts[which + 1];
  if (ramp == end) return;
  std::array<Floats, channels> result{};
#pragma GCC unroll 4
  for (size_t i = 0; i < channels; ++i) result[i] = all(ramp->value[i]);
  while (++ramp != end) {
    const Floats weight = within((progress - ramp->end) * ramp->slope + 1, all(1));
#pragma GCC unroll 4
    for (size_t i = 0; i < channels; ++i) result[i] = result[i] * (1 - weight) + ramp->value[i] * weight;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < channels; ++i) values[i] *= result[i];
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
  Floats fraction(const Triple<Floats>& position, Floats depth, Floats width, Floats height) const {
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

/// Four sprites, member by member.
struct FourSprites {
  Triple<Floats> position;
  Floats size;
  FourVectors color;
  Floats aspect, frame, age, progress;
  Triple<Floats> orientation;
  Floats tail;  // at least the length that its stretch adds
};

/// Each pass samples whole sprites, and the compiler leaves out whatever the pass does not use.
template <bool between_steps>
class SpriteSampler {
 public:
  SpriteSampler(const DrawItem& item, const Viewpoint& viewpoint)
      : coverage_(viewpoint, item.look().align),
        lag_(all(static_cast<float>(item.lag))),
        step_(all(static_cast<float>(item.step))),
        stretch_(all(static_cast<float>(item.look().stretch))),
        origin_(all_of(item.frame.position)),
        orientation_(all_of(orientation_of(item))),
        pace_(all_of(flipbook_pace(item.look()))),
        part_(Words{} + item.part),
        curves_(item.loaded.curves),
        ids_(item.emitter.particles.ids().data()),
        births_(item.emitter.particles.births().data()),
        rows_(item.rows),
        time_(item.time),
        has_old_(
            time_ >= shader_time_limit &&
            std::any_of(births_, births_ + rows_, [&](double birth) { return time_ - birth >= shader_time_limit; })),
        along_velocity_(item.look().align == Align::velocity),
        animated_(pace_[2][0] > 1),
        moved_(item.frame != Pose{}) {
    for (size_t index = 0; index < now_.size(); ++index) now_[index] = item.emitter.particles.floats(index).data();
    for (const size_t index : interpolated_fields) previous_[index] = item.emitter.particles.previous(index).data();
    if (!moved_) return;
    const Quaternion& turn = item.frame.rotation;
    axes_ = {all_of(rotated(turn, {1, 0, 0})), all_of(rotated(turn, {0, 1, 0})), all_of(rotated(turn, {0, 0, 1}))};
  }

  [[gnu::flatten]] void write_keys(Sort sort, uint32_t* __restrict keys) const {
    for (size_t row = 0; row < rows_; row += lanes) {
      const Words four = falling_keys(sort == Sort::depth ? coverage_.depth_of(sample(row).position) : ages(row));
      std::memcpy(keys + row, &four, sizeof four);
    }
  }

  /// Returns an upper bound on how many times over the sprites cover the picture.
  [[gnu::flatten]] float write(pm_sprite* __restrict records, const uint32_t* places) const {
    Floats covered{};
    for (size_t row = 0; row < rows_; row += lanes) {
      const FourSprites four = sample(row);
      const auto& [position, size, color, aspect, frame, age, progress, orientation, tail] = four;
      const std::array<FourVectors, 4> quarters{
          transposed(position[0], position[1], position[2], size), transposed(color[0], color[1], color[2], color[3]),
          transposed(aspect, frame, age, progress),
          transposed(orientation[0], orientation[1], orientation[2], floats(tags(row)))};
#pragma GCC unroll 4
      for (size_t lane = 0; lane < lanes; ++lane) {
        if (row + lane >= rows_) break;
        auto* const to = reinterpret_cast<float*>(records + (places != nullptr ? places[row + lane] : row + lane));
#pragma GCC unroll 4
        for (size_t quarter = 0; quarter < 4; ++quarter) stream(to + lanes * quarter, quarters[quarter][lane]);
      }
      covered += coverage<false>(four, row);
    }
    return covered[0] + covered[1] + covered[2] + covered[3];
  }

  [[gnu::flatten]] size_t rows_within_overdraw() const {
    double covered = 0;
    for (size_t row = 0; row < rows_; row += lanes) {
      const Floats four = coverage<true>(sample(row), row);
      covered += four[0] + four[1] + four[2] + four[3];
      if (covered > max_overdraw) return row;
    }
    return rows_;
  }

 private:
  FourSprites sample(size_t row) const {
    const auto now = [&](size_t index) { return load(now_[index] + row); };
    const Floats age = ages(row);
    // How far back towards its previous values a particle is shown. A newborn's are those at its birth.
    const Floats back = between_steps ? lag_ / least(age + lag_, step_) : Floats{};
    const auto change = [&](size_t index) { return now(index) - load(previous_[index] + row); };
    const auto shown = [&](size_t index) { return between_steps ? now(index) - back * change(index) : now(index); };

    FourSprites four{.position = {shown(field::x), shown(field::y), shown(field::z)},
                     .size = shown(field::size),
                     .color = {shown(field::r), shown(field::g), shown(field::b), shown(field::a)},
                     .aspect = now(field::aspect),
                     .age = has_old_ ? wrapped_ages(row) : age,
                     .progress = within(age / now(field::lifetime), all(nearly_one)),
                     .orientation = orientation_};
    auto& [position, size, color, aspect, frame, shader_age, progress, orientation, tail] = four;
    if (moved_) position = outward(position) + origin_;
    if (along_velocity_) {
      orientation = {now(field::vx), now(field::vy), now(field::vz)};
      if (moved_) orientation = outward(orientation);
      tail = stretch_ * (magnitude(orientation[0]) + magnitude(orientation[1]) + magnitude(orientation[2]));
    } else {
      orientation[0] += now(field::angle) - (between_steps ? back * shortest(change(field::angle)) : Floats{});
    }

    // This is NaN if any of the values is, or if one that must be finite is not.
    Floats fault = color[0] + color[1] + color[2] + color[3] + magnitude(aspect) + 0 * (orientation[0] + tail);
    if (animated_) {
      frame = now(field::frame) + shader_age * pace_[0] + progress * pace_[1];
      fault += 0 * frame;
      frame = wrapped(frame, pace_[2]);
    }
    apply_curve<1>(curves_, 0, progress, &size);
    apply_curve<1>(curves_, 1, progress, &color[3]);
    apply_curve<4>(curves_, 2, progress, color.data());
    size = (magnitude(fault) >= 0) & (between_steps ? age >= 0 : ~Integers{}) ? most(size, Floats{}) : Floats{};
    constexpr float brightest = 1e4;
    color = {within(color[0], all(brightest)), within(color[1], all(brightest)), within(color[2], all(brightest)),
             within(color[3], all(1))};
    return four;
  }

  template <bool careful>
  Floats coverage(const FourSprites& four, size_t row) const {
    const Floats fraction = coverage_.fraction<careful>(four.position, coverage_.depth_of(four.position), four.size,
                                                        four.size * magnitude(four.aspect) + four.tail);
    if (rows_ - row >= lanes) return fraction;
    return Floats{0, 1, 2, 3} < static_cast<float>(rows_ - row) ? fraction : Floats{};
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
    return bits(__builtin_shufflevector(load(ids_ + row), load(ids_ + row + 2), 0, 2, 4, 6)) << 8 | part_;
  }

  Triple<Floats> outward(const Triple<Floats>& vector) const {
    return axes_[0] * vector[0] + axes_[1] * vector[1] + axes_[2] * vector[2];
  }

  Coverage coverage_;
  Floats lag_;
  Floats step_;
  Floats stretch_;
  Triple<Floats> origin_;
  Triple<Triple<Floats>> axes_{};
  Triple<Floats> orientation_;
  Triple<Floats> pace_;
  Words part_;
  const LifeCurves& curves_;
  std::array<const float*, field::first_attribute> now_{};
  std::array<const float*, field::first_attribute> previous_{};
  const int64_t* ids_;
  const double* births_;
  size_t rows_;
  double time_;
  bool has_old_;  // some age must be wrapped for the shaders
  bool along_velocity_;
  bool animated_;
  bool moved_;  // its frame is not the world's
};

template <class Work>
auto with_sampler(const DrawItem& item, const Viewpoint& viewpoint, Work work) {
  return item.lag > 0 ? work(SpriteSampler<true>(item, viewpoint)) : work(SpriteSampler<false>(item, viewpoint));
}

}  // namespace

void write_sort_keys(const DrawItem& item, const Viewpoint& viewpoint, uint32_t* keys) {
  with_sampler(item, viewpoint, [&](const auto& sampler) { sampler.write_keys(item.look().sort, keys); });
}

size_t write_records(const DrawItem& item, const Viewpoint& viewpoint, pm_sprite* records, const uint32_t* places) {
  const size_t shown = with_sampler(item, viewpoint, [&](const auto& sampler) {
    return sampler.write(records, places) > max_overdraw ? sampler.rows_within_overdraw() : item.rows;
  });
  for (size_t row = shown; row < item.rows; ++row) records[places != nullptr ? places[row] : row].size = 0;
  return shown;
}

void finish_records() {
#ifdef __SSE__
  _mm_sfence();
#endif
}

// The emitter's rotation, as Euler angles about Y, X and Y.
std::array<float, 3> orientation_of(const DrawItem& item) {
  if (item.look().align != Align::flat || item.frame.rotation == no_rotation) return {};
  const auto [x, y, z, w] = item.frame.rotation;
  const double half_sum = std::atan2(y, w);
  const double half_difference = std::atan2(-z, x);
  const double tilt = 2 * std::atan2(std::hypot(x, z), std::hypot(y, w));
  return {static_cast<float>(half_sum - half_difference), static_cast<float>(tilt),
          static_cast<float>(half_sum + half_difference)};
}

std::array<float, 3> flipbook_pace(const Look& look) {
  const Flipbook book = look.flipbook.value_or(Flipbook{});
  const auto frames = static_cast<float>(book.frames);
  // One that cross-fades ends on its last frame, and not on the way back to its first.
  return {static_cast<float>(book.rate), !book.over_life ? 0 : book.blend ? frames - 1 : frames, frames};
}

}  // namespace polymote::drawing
