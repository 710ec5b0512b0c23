// Samples `lanes` sprites at a time. sprite_records.cpp includes it once for each width, in a namespace of its own.

#include "runtime/draw/lanes.inc"

FourVectors bounded(const FourVectors& color) {
  return {within(color[0], all(brightest)), within(color[1], all(brightest)), within(color[2], all(brightest)),
          within(color[3], all(1))};
}

/// Multiplies the values by one of the curves.
template <size_t channels>
void apply_curve(const LifeCurves& curves, LifeCurves::Which which, Floats progress, Floats* values) {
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

#include "runtime/draw/quaternion_lanes.inc"

/// Whether a step's move is a wrap across a box: it is along one axis, against the velocity, longer than `least_wrap`,
/// and far longer than both the particle and the way that its velocity takes it in a step. records.comp does the same.
Integers is_wrap(const Triple<Floats>& move, const Triple<Floats>& velocity, Floats size, float step, bool in_pixels) {
  const Floats travel = extent(velocity) * step;
  const Floats longest = most(most(magnitude(move[0]), magnitude(move[1])), magnitude(move[2]));
  return (longest > most(most(16 * travel, 4 * magnitude(size)), all(least_wrap(in_pixels)))) &
         (extent(move) - longest <= 2 * travel) &
         (move[0] * velocity[0] + move[1] * velocity[1] + move[2] * velocity[2] < 0);
}

/// False if the three angles of rotation and the plain one are 0 in every row.
bool may_rotate(const ColumnLayout& layout) {
  const auto turns = [&](size_t index) { return layout.stores(index) || layout.constant(index) != 0; };
  const size_t first = layout.rotation();
  return first != 0 && (turns(first) || turns(first + 1) || turns(first + 2) || turns(field::angle));
}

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
template <bool between_steps, bool with_quaternions = false>
class SpriteSampler {
  static_assert(ColumnLayout::id_offset == 0, "the ids start the columns");

 public:
  SpriteSampler(const DrawItem& item, const Viewpoint& viewpoint)
      : view_(viewpoint),
        curves_(item.loaded.curves),
        layout_(item.particles.layout()),
        columns_(static_cast<const std::byte*>(item.particles.at(layout_.id_array(), 0))),
        room_(item.particles.room()),
        first_previous_(layout_.internal_array(internal::previous)),
        pace_(item.loaded.pace),
        lag_(static_cast<float>(item.moment.lag)),
        step_(static_cast<float>(item.moment.step)),
        stretch_(static_cast<float>(item.look().stretch)),
        reach_(reach_of(item.look())),
        breadth_(item.breadth()),
        part_(item.part),
        ids_(item.particles.ids().data()),
        births_(item.particles.births().data()),
        rows_(item.rows),
        time_(item.moment.time),
        has_old_(
            time_ >= shader_time_limit &&
            std::any_of(births_, births_ + rows_, [&](double birth) { return time_ - birth >= shader_time_limit; })),
        align_(item.look().align),
        tint_(item.tint),
        scale_(static_cast<float>(item.frame.scale)),
        offset_(to_vec3(item.frame.pose.position)),
        tinted_(item.tinted && !item.tinted_by_shader),
        moved_(item.frame.pose.position != Vector{}),
        turned_(turns_or_scales(item.frame)),
        mirrored_(item.frame.mirrored),
        in_pixels_(item.description.in_pixels),
        flipped_(is_flipped(item, viewpoint, align_)),
        rotates_(with_quaternions && may_rotate(layout_)),
        is_mesh_(with_quaternions && item.look().mesh) {
    if constexpr (with_quaternions) {
      outer_ = outer_turn(item, viewpoint);
      upright_ = upright_turn(item);
      if (align_ == Align::camera) facing_ = facing(viewpoint);
    }
    if (!turned_ && !in_pixels_) return;
    to_world_ = glm::transpose(glm::mat3(to_matrix(item.frame)));
    if constexpr (!with_quaternions) orientation_ = orientation_of(item, viewpoint);
  }

  // Adding 1 to an age narrows the range of the keys, which saves the sort a pass.
  void write_keys(const Look& look, uint32_t* __restrict keys) const {
    const bool by_depth = look.sort == Sort::depth;
    const uint32_t order = birth_order(look.sort);
    const float bias = static_cast<float>(look.depth_bias) * scale_;
    for (size_t row = 0; row < rows_; row += lanes) {
      const Words some =
          falling_keys(by_depth ? along(view_.forward, sample(row).position, view_.eye) - bias : ages(row) + 1) ^ order;
      std::memcpy(keys + row, &some, sizeof some);
    }
  }

  float write(const RecordRun& run) const {
    pm_sprite* __restrict const records = run.records;
    const uint32_t* const places = run.places;
    const size_t end = run.end;
    Floats covered{};
    for (size_t row = run.begin; row < end; row += lanes) {
      const SpriteLanes some = sample(row);
      if (rows_ > max_overdraw) covered += coverage<false>(some, row);
      const auto& [position, size, color, aspect, frame, age, progress, orientation, tail] = some;
      const std::array<FourVectors, 4> quarters{
          transposed(position[0], position[1], position[2], size), transposed(color[0], color[1], color[2], color[3]),
          transposed(aspect, frame, age, progress),
          transposed(orientation[0], orientation[1], orientation[2], floats(tags(row)))};
      const auto store = [&](size_t lane, size_t place) {
        auto* const to = reinterpret_cast<float*>(records + place);
#pragma GCC unroll 4
        for (size_t quarter = 0; quarter < 4; ++quarter)
          stream(to + 4 * quarter, quarters[quarter][lane % 4], lane / 4);
      };
      if (places == nullptr && row + lanes <= end) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < lanes; ++lane) store(lane, row + lane);
        continue;
      }
#pragma GCC unroll 8
      for (size_t lane = 0; lane < lanes; ++lane) {
        if (row + lane >= end) break;
        store(lane, places != nullptr ? places[row + lane] : row + lane);
      }
    }
    return rows_ > max_overdraw ? sum(covered) : 0;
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
  /// Of an array that is stored.
  Floats array_at(size_t array, size_t row) const {
    return load(reinterpret_cast<const float*>(columns_ + layout_.offset_of(array) * room_) + row);
  }
  Triple<Floats> triple_at(size_t first, size_t row) const {
    return {array_at(first, row), array_at(first + 1, row), array_at(first + 2, row)};
  }
  Floats field_at(size_t index, size_t row) const {
    return index <= field::vz || layout_.stores(index) ? array_at(index, row) : all(layout_.constant(index));
  }
  size_t internal_array(size_t which) const { return first_previous_ + which - internal::previous; }

  /// `previous` is the internal column that it would be interpolated from.
  Floats angle_at(size_t index, size_t previous, size_t row, Floats back) const {
    const Floats now = field_at(index, row);
    if (!between_steps || !layout_.stores(internal_array(previous))) return now;
    return now - back * shortest(now - array_at(internal_array(previous), row));
  }

  /// The velocity, in the frame of the rows. At rest it is the last heading, made too slow to stretch a sprite.
  Triple<Floats> velocity_at(size_t row) const {
    const Triple<Floats> velocity = triple_at(field::vx, row);
    if (!layout_.stores(internal_array(internal::heading))) return velocity;
    const Triple<Floats> heading = triple_at(internal_array(internal::heading), row);
    const Floats speed = extent(heading);
    const Integers rests = extent(velocity) <= most(speed * at_rest::fraction, all(at_rest::speed));
    const Floats slowed = at_rest::speed / most(speed * scale_, all(1e-30F));
    return {rests ? heading[0] * slowed : velocity[0], rests ? heading[1] * slowed : velocity[1],
            rests ? heading[2] * slowed : velocity[2]};
  }

  /// pm_sprite::orientation, whose first value is NaN if an angle or the velocity is not finite.
  Triple<Floats> orientation_at(size_t row, Floats back, Floats angle, const Triple<Floats>& position) const {
    Quaternions turn = all(glm::quat(1, 0, 0, 0));
    Floats fault = 0 * angle;
    if (const size_t first = layout_.rotation(); rotates_) {
      Triple<Floats> angles{angle_at(first, internal::previous_rotation, row, back),
                            angle_at(first + 1, internal::previous_rotation + 1, row, back),
                            angle_at(first + 2, internal::previous_rotation + 2, row, back)};
      if (align_ != Align::flat) angles[2] += angle;
      fault += 0 * (angles[0] + angles[1] + angles[2]);
      turn = from_euler(angles);
    }
    if (align_ == Align::flat && is_mesh_) {
      const HalfAngle yaw = half_of(angle);
      turn = product(turn, {Floats{}, yaw.sin, Floats{}, yaw.cos});
    }
    if (align_ == Align::velocity) {
      Triple<Floats> velocity = velocity_at(row);
      fault += 0 * extent(velocity);
      // In 2D, one that is still or moves straight up or down is seen from the side, as if it went a little to the
      // right.
      if (in_pixels_) velocity[0] = velocity[0] == 0 ? most(extent(velocity) * 1e-6F, all(1e-20F)) : velocity[0];
      turn = product(looking_along(velocity), turn);
    } else if (const size_t axes = internal_array(internal::axes); layout_.stores(axes)) {
      turn = product({array_at(axes, row), array_at(axes + 1, row), array_at(axes + 2, row), array_at(axes + 3, row)},
                     turn);
    }
    if (in_pixels_) turn = product(turn, all(upright_));
    if (flipped_) turn = {turn.x, -turn.y, -turn.z, turn.w};
    if (turned_ || in_pixels_) turn = product(all(outer_), turn);
    if (align_ == Align::camera) turn = product(towards_eye(position), turn);

    const bool is_flat_sprite = align_ == Align::flat && !is_mesh_;
    Triple<Floats> orientation = is_flat_sprite ? as_flat_angles(turn) : as_oriented(turn);
    orientation[0] += is_flat_sprite ? (mirrored_ ? -angle : angle) + fault : fault;
    return orientation;
  }

  Quaternions towards_eye(const Triple<Floats>& position) const {
    if (view_.orthographic) return all(facing_);
    const glm::mat3 axes = -glm::mat3_cast(facing_);
    return product(all(facing_),
                   looking_along({along(axes[0], position, view_.eye), along(axes[1], position, view_.eye),
                                  along(axes[2], position, view_.eye)}));
  }

  SpriteLanes sample(size_t row) const {
    const auto stored = [&](size_t array) { return array_at(array, row); };
    const auto now = [&](size_t index) { return field_at(index, row); };
    const auto changes = [&](size_t index) {
      return between_steps && layout_.stores(first_previous_ + previous_column[index]);
    };
    const Floats age = ages(row);
    // How far back towards its previous values a particle is shown. A newborn's are those at its birth.
    const Floats back = between_steps ? lag_ / least(most(age, Floats{}) + lag_, all(step_)) : Floats{};
    const auto change = [&](size_t index) { return now(index) - stored(first_previous_ + previous_column[index]); };
    const auto shown = [&](size_t index) { return changes(index) ? now(index) - back * change(index) : now(index); };

    SpriteLanes some{.position = {shown(field::x), shown(field::y), shown(field::z)},
                     .size = shown(field::size),
                     .color = {shown(field::r), shown(field::g), shown(field::b), shown(field::a)},
                     .aspect = now(field::aspect),
                     .age = age,
                     .progress = within(age / now(field::lifetime), all(nearly_one)),
                     .orientation = {all(orientation_.x), all(orientation_.y), all(orientation_.z)}};
    auto& [position, size, color, aspect, frame, shader_age, progress, orientation, tail] = some;
    if (layout_.may_wrap() && changes(field::x)) {
      const Integers wraps = is_wrap({change(field::x), change(field::y), change(field::z)}, triple_at(field::vx, row),
                                     size, step_, in_pixels_);
      position = {wraps ? now(field::x) : position[0], wraps ? now(field::y) : position[1],
                  wraps ? now(field::z) : position[2]};
    }
    for (size_t lane = 0; has_old_ && lane < lanes; ++lane)
      shader_age[lane] = static_cast<float>(wrap_for_shader(time_ - births_[row + lane]));
    if (turned_) {
      position = turned(position);
      size *= scale_;
    }
    if (flipped_) aspect = -aspect;
    if (moved_) position = {position[0] + offset_.x, position[1] + offset_.y, position[2] + offset_.z};
    const auto angle = [&] {
      return angle_at(field::angle, internal::previous + previous_column[field::angle], row, back);
    };
    if constexpr (with_quaternions) {
      orientation = orientation_at(row, back, angle(), position);
    } else if (align_ == Align::velocity) {
      orientation = velocity_at(row);
      if (turned_) orientation = turned(orientation);
      tail = stretch_ * extent(orientation);
    } else {
      orientation[0] += flipped_ != in_pixels_ ? -angle() : angle();  // 2D angles are clockwise
    }

    // This is NaN if any of the values is, or if one that must be finite is not.
    Floats fault = color[0] + color[1] + color[2] + color[3] + magnitude(aspect) + 0 * (orientation[0] + tail);
    if (pace_.z > 1) {
      frame = now(field::frame) + shader_age * pace_.x + progress * pace_.y;
      fault += 0 * frame;
      frame = wrapped(frame, all(pace_.z));
    }
    apply_curve<1>(curves_, LifeCurves::size, progress, &size);
    apply_curve<1>(curves_, LifeCurves::alpha, progress, &color[3]);
    apply_curve<4>(curves_, LifeCurves::color, progress, color.data());
    aspect = with_sign_of(aspect, size);
    size =
        (magnitude(fault) >= 0) & (between_steps ? age >= 0 : ~Integers{}) ? most(magnitude(size), Floats{}) : Floats{};
    color = bounded(color);
    if (tinted_) color = bounded({color[0] * tint_.r, color[1] * tint_.g, color[2] * tint_.b, color[3] * tint_.a});
    return some;
  }

  /// From 0 to 1 of the picture. Unless it is `careful`, it counts what lies beside the picture too.
  template <bool careful>
  Floats coverage(const SpriteLanes& some, size_t row) const {
    const Floats width = some.size * breadth_;
    const Floats height = width * magnitude(some.aspect) + some.tail;
    const Floats reach = (width + height) * reach_;
    Floats depth = view_.orthographic ? all(view_.distance) : along(view_.forward, some.position, view_.eye);
    // One that does not face the camera can reach into the picture from behind it.
    if (align_ != Align::camera) depth = depth + reach > 0 ? most(depth, all(1e-9F)) : depth;
    const Floats view_x = depth * view_.half_view.x;
    const Floats view_y = depth * view_.half_view.y;
    auto seen = (depth > 0) & (width > 0) & (height > 0);
    Floats quarter_area = 0.25F * width * height;
    if constexpr (careful) {
      seen &= (magnitude(along(view_.picture_x, some.position, view_.eye)) - reach <= view_x) &
              (magnitude(along(view_.picture_y, some.position, view_.eye)) - reach <= view_y);
      const Floats across = 2 * (view_x + view_y);
      quarter_area =
          least(0.25F * least(width, across) * least(height, across), least(reach, view_x) * least(reach, view_y));
    }
    Floats fraction = seen ? least(quarter_area / (view_x * view_y), all(1)) : Floats{};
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

  Triple<Floats> turned(const Triple<Floats>& vector) const {
    return {along(to_world_[0], vector), along(to_world_[1], vector), along(to_world_[2], vector)};
  }

  const Viewpoint& view_;
  const LifeCurves& curves_;
  const ColumnLayout& layout_;
  const std::byte* columns_;
  size_t room_;
  size_t first_previous_;  // among the layout's arrays
  glm::vec3 orientation_{0}, pace_;
  float lag_, step_, stretch_, reach_, breadth_;
  uint32_t part_;
  const int64_t* ids_;
  const double* births_;
  size_t rows_;
  double time_;
  bool has_old_;  // some age must be wrapped for the shaders
  Align align_;
  glm::vec4 tint_;
  glm::mat3 to_world_;  // row by row; it is set only if `turned_`
  float scale_;
  glm::vec3 offset_;
  bool tinted_, moved_, turned_, mirrored_, in_pixels_, flipped_, rotates_, is_mesh_;
  glm::quat outer_, upright_, facing_;  // they are set only if they are used
};

[[gnu::flatten]] void write_keys(const DrawItem& item, const Viewpoint& viewpoint, uint32_t* keys) {
  item.moment.lag > 0 ? SpriteSampler<true>(item, viewpoint).write_keys(item.look(), keys)
                      : SpriteSampler<false>(item, viewpoint).write_keys(item.look(), keys);
}

[[gnu::flatten, gnu::noinline]] float write_with_quaternions(const RecordRun& run, const Viewpoint& viewpoint) {
  return run.item->moment.lag > 0 ? SpriteSampler<true, true>(*run.item, viewpoint).write(run)
                                  : SpriteSampler<false, true>(*run.item, viewpoint).write(run);
}

[[gnu::flatten]] void write(std::span<RecordRun> runs, const Viewpoint& viewpoint) {
  for (size_t index = 0; index < runs.size(); ++index) {
    prefetch_after(runs, index);
    RecordRun& run = runs[index];
    run.covered = needs_quaternions(*run.item) ? write_with_quaternions(run, viewpoint)
                  : run.item->moment.lag > 0   ? SpriteSampler<true>(*run.item, viewpoint).write(run)
                                               : SpriteSampler<false>(*run.item, viewpoint).write(run);
  }
}
