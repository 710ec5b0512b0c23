// Samples `lanes` sprites at a time. sprite_records.cpp includes it once for each width, in a namespace of its own.

using Floats = float __attribute__((vector_size(4 * lanes)));
using Words = uint32_t __attribute__((vector_size(4 * lanes)));
using Integers = int32_t __attribute__((vector_size(4 * lanes)));
using Doubles = double __attribute__((vector_size(8 * lanes)));
using FourVectors = std::array<Floats, 4>;
static_assert(lanes <= codegen::row_padding && lanes <= key_padding);

constexpr float nearly_one = 1 - 0x1p-20F;

Floats load(const void* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

// A record fills a cache line, so it can be written past the caches, in any order, without reading that line first.
void stream(float* to, const Floats& values, size_t half) {
  float __attribute__((vector_size(16))) four;
  std::memcpy(&four, reinterpret_cast<const char*>(&values) + half * sizeof four, sizeof four);
#ifdef __SSE__
  _mm_stream_ps(to, four);
#else
  std::memcpy(to, &four, sizeof four);
#endif
}

Floats all(float value) { return value - Floats{}; }
Words bits(Floats values) { return reinterpret_cast<Words>(values); }
Floats floats(Words words) { return reinterpret_cast<Floats>(words); }
Floats magnitude(Floats values) { return floats(bits(values) & INT32_MAX); }

// These give `b` where `a` is NaN, and `within` gives 0.
template <class Lanes>
Lanes least(Lanes a, Lanes b) {
#ifdef __SSE__  // GCC does not find these instructions by itself.
  if constexpr (sizeof a == 16) return _mm_min_ps(a, b);
  if constexpr (sizeof a == 32) return _mm256_min_ps(a, b);
#endif
  return a < b ? a : b;
}

template <class Lanes>
Lanes most(Lanes a, Lanes b) {
#ifdef __SSE__
  if constexpr (sizeof a == 16) return _mm_max_ps(a, b);
  if constexpr (sizeof a == 32) return _mm256_max_ps(a, b);
#endif
  return a > b ? a : b;
}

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

/// Interleaves each four lanes of two vectors, from the first or the third of them.
template <int from, class Lanes>
Lanes zip(Lanes x, Lanes y) {
  if constexpr (sizeof x == 16) {
    return __builtin_shufflevector(x, y, from, from + 4, from + 1, from + 5);
  } else {
    return __builtin_shufflevector(x, y, from, from + 8, from + 1, from + 9, from + 4, from + 12, from + 5, from + 13);
  }
}

/// As a 4 by 4 matrix, in each four lanes.
FourVectors transposed(Floats a, Floats b, Floats c, Floats d) {
  return {zip<0>(zip<0>(a, c), zip<0>(b, d)), zip<2>(zip<0>(a, c), zip<0>(b, d)), zip<0>(zip<2>(a, c), zip<2>(b, d)), zip<2>(zip<2>(a, c), zip<2>(b, d))};
}

Floats along(const Triple<Floats>& axis, const Triple<Floats>& point, const Triple<Floats>& origin = {}) {
  return (point[0] - origin[0]) * axis[0] + (point[1] - origin[1]) * axis[1] + (point[2] - origin[2]) * axis[2];
}

float sum(Floats values) {
  float total = 0;
  for (size_t lane = 0; lane < lanes; ++lane) total += values[lane];
  return total;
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

  Floats depth_of(const Triple<Floats>& position) const { return along(forward_, position, eye_); }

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
      seen &= (magnitude(along(right_, position, eye_)) - reach <= view_x) &
              (magnitude(along(up_, position, eye_)) - reach <= view_y);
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

/// A sprite in each lane.
struct SpriteLanes {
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
    const Quaternion back = inverse(item.frame.rotation);
    to_world_ = {all_of(rotated(back, {1, 0, 0})), all_of(rotated(back, {0, 1, 0})), all_of(rotated(back, {0, 0, 1}))};
  }

  // Adding 1 to an age narrows the range of the keys, which saves the sort a pass.
  void write_keys(Sort sort, uint32_t* __restrict keys) const {
    for (size_t row = 0; row < rows_; row += lanes) {
      const Words some = falling_keys(sort == Sort::depth ? coverage_.depth_of(sample(row).position) : ages(row) + 1);
      std::memcpy(keys + row, &some, sizeof some);
    }
  }

  float write(pm_sprite* __restrict records, const uint32_t* places) const {
    Floats covered{};
    for (size_t row = 0; row < rows_; row += lanes) {
      const SpriteLanes some = sample(row);
      const auto& [position, size, color, aspect, frame, age, progress, orientation, tail] = some;
      const std::array<FourVectors, 4> quarters{
          transposed(position[0], position[1], position[2], size), transposed(color[0], color[1], color[2], color[3]),
          transposed(aspect, frame, age, progress),
          transposed(orientation[0], orientation[1], orientation[2], floats(tags(row)))};
#pragma GCC unroll 8
      for (size_t lane = 0; lane < lanes; ++lane) {
        if (row + lane >= rows_) break;
        auto* const to = reinterpret_cast<float*>(records + (places != nullptr ? places[row + lane] : row + lane));
#pragma GCC unroll 4
        for (size_t quarter = 0; quarter < 4; ++quarter) stream(to + 4 * quarter, quarters[quarter][lane % 4], lane / 4);
      }
      covered += coverage<false>(some, row);
    }
    return sum(covered);
  }

  size_t rows_within_overdraw() const {
    double covered = 0;
    for (size_t row = 0; row < rows_; row += lanes) {
      covered += sum(coverage<true>(sample(row), row));
      if (covered > max_overdraw) return row;
    }
    return rows_;
  }

 private:
  SpriteLanes sample(size_t row) const {
    const auto now = [&](size_t index) { return load(now_[index] + row); };
    const Floats age = ages(row);
    // How far back towards its previous values a particle is shown. A newborn's are those at its birth.
    const Floats back = between_steps ? lag_ / least(age + lag_, step_) : Floats{};
    const auto change = [&](size_t index) { return now(index) - load(previous_[index] + row); };
    const auto shown = [&](size_t index) { return between_steps ? now(index) - back * change(index) : now(index); };

    SpriteLanes some{.position = {shown(field::x), shown(field::y), shown(field::z)},
                     .size = shown(field::size),
                     .color = {shown(field::r), shown(field::g), shown(field::b), shown(field::a)},
                     .aspect = now(field::aspect),
                     .age = age,
                     .progress = within(age / now(field::lifetime), all(nearly_one)),
                     .orientation = orientation_};
    auto& [position, size, color, aspect, frame, shader_age, progress, orientation, tail] = some;
    for (size_t lane = 0; has_old_ && lane < lanes; ++lane) shader_age[lane] = static_cast<float>(wrap_for_shader(time_ - births_[row + lane]));
    if (moved_) position = outward(position, origin_);
    if (along_velocity_) {
      orientation = {now(field::vx), now(field::vy), now(field::vz)};
      if (moved_) orientation = outward(orientation, {});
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
    return some;
  }

  template <bool careful>
  Floats coverage(const SpriteLanes& some, size_t row) const {
    Floats fraction = coverage_.fraction<careful>(some.position, coverage_.depth_of(some.position), some.size,
                                                  some.size * magnitude(some.aspect) + some.tail);
    for (size_t lane = rows_ - row; lane < lanes; ++lane) fraction[lane] = 0;
    return fraction;
  }

  Floats ages(size_t row) const {
    Doubles births;
    std::memcpy(&births, births_ + row, sizeof births);
    return __builtin_convertvector(time_ - births, Floats);
  }

  Words tags(size_t row) const {
    uint64_t __attribute__((vector_size(8 * lanes))) ids;
    std::memcpy(&ids, ids_ + row, sizeof ids);
    return __builtin_convertvector(ids, Words) << 8 | part_;
  }

  Triple<Floats> outward(const Triple<Floats>& vector, const Triple<Floats>& origin) const {
    return {along(to_world_[0], vector) + origin[0], along(to_world_[1], vector) + origin[1], along(to_world_[2], vector) + origin[2]};
  }

  Coverage coverage_;
  Floats lag_;
  Floats step_;
  Floats stretch_;
  Triple<Floats> origin_;
  Triple<Triple<Floats>> to_world_{};  // row by row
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

[[gnu::flatten]] void write_keys(const DrawItem& item, const Viewpoint& viewpoint, uint32_t* keys) {
  const Sort sort = item.look().sort;
  item.lag > 0 ? SpriteSampler<true>(item, viewpoint).write_keys(sort, keys) : SpriteSampler<false>(item, viewpoint).write_keys(sort, keys);
}

/// Returns an upper bound on how many times over the sprites cover the picture.
[[gnu::flatten]] float write(const DrawItem& item, const Viewpoint& viewpoint, pm_sprite* records, const uint32_t* places) {
  return item.lag > 0 ? SpriteSampler<true>(item, viewpoint).write(records, places) : SpriteSampler<false>(item, viewpoint).write(records, places);
}
