// A quaternion in each lane, for sprite_sampler.inc. quaternions.glsl has the same functions.

struct Quaternions {
  Floats x, y, z, w;
};

Quaternions all(const glm::quat& turn) { return {all(turn.x), all(turn.y), all(turn.z), all(turn.w)}; }

/// `b`, and then `a`.
Quaternions product(const Quaternions& a, const Quaternions& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// The parts of a turn about one axis: the sine and the cosine of half its angle.
struct HalfAngle {
  Floats sin, cos;
};

/// To within 2e-7. No angle gives a NaN.
HalfAngle half_of(Floats angle) {
  const Floats x = least(most(shortest(angle) * 0.5F, all(-1.58F)), all(1.58F));
  const Floats t = x * x;
  return {x + x * t * (-0.16666657F + t * (8.3330173e-3F + t * (-1.9806615e-4F + t * 2.6000546e-6F))),
          1 + t * (-0.49999932F + t * (4.1663989e-2F + t * (-1.3855927e-3F + t * 2.3194382e-5F)))};
}

/// About Y, X and Z, intrinsic.
Quaternions from_euler(const Triple<Floats>& angles) {
  const HalfAngle x = half_of(angles[0]), y = half_of(angles[1]), z = half_of(angles[2]);
  const Quaternions first{y.cos * x.sin, y.sin * x.cos, -(y.sin * x.sin), y.cos * x.cos};
  return {first.x * z.cos + first.y * z.sin, first.y * z.cos - first.x * z.sin, first.z * z.cos + first.w * z.sin,
          first.w * z.cos - first.z * z.sin};
}

/// Points +Z along the direction, with +Y as near to up as it can be. No direction gives no turn.
Quaternions looking_along(const Triple<Floats>& direction) {
  const Floats scale = 1 / most(extent(direction), all(1e-30F));
  const Floats x = direction[0] * scale, y = direction[1] * scale, z = direction[2] * scale;
  const Floats level = root(x * x + z * z);
  // These are in proportion to the sines and the cosines of half the yaw and half the pitch.
  const Floats sum = most(level + magnitude(z), all(1e-9F));
  const HalfAngle yaw{z < 0 ? sum : x, z < 0 ? x : sum};
  const HalfAngle pitch{-y, most(root(level * level + y * y) + level, all(1e-9F))};
  const Floats length = 1 / root((x * x + sum * sum) * (y * y + pitch.cos * pitch.cos));
  const Floats sin = yaw.sin * length, cos = yaw.cos * length;
  return {cos * pitch.sin, sin * pitch.cos, -(sin * pitch.sin), cos * pitch.cos};
}

/// As atan2, to within 3e-7, by formula 4.4.49 of Abramowitz and Stegun. It is 0 at the origin.
Floats angle_of(Floats y, Floats x) {
  constexpr float pi = std::numbers::pi_v<float>;
  const Floats ratio = least(magnitude(x), magnitude(y)) / most(most(magnitude(x), magnitude(y)), all(1e-30F));
  Floats series{};
#pragma GCC unroll 9
  for (const float term : {0.0028662257F, -0.0161657367F, 0.0429096138F, -0.0752896400F, 0.1065626393F, -0.1420889944F,
                           0.1999355085F, -0.3333314528F, 1.0F}) {
    series = series * (ratio * ratio) + term;
  }
  Floats angle = series * ratio;
  angle = magnitude(y) > magnitude(x) ? pi / 2 - angle : angle;
  angle = x < 0 ? pi - angle : angle;
  return y < 0 ? -angle : angle;
}

/// As pm_sprite::orientation has it for PM_ALIGN_FLAT.
Triple<Floats> as_flat_angles(const Quaternions& turn) {
  const auto& [x, y, z, w] = turn;
  const Floats half_sum = angle_of(y, w);
  if (sum(magnitude(x) + magnitude(z)) == 0) return {half_sum, Floats{}, half_sum};  // most are level
  const Floats half_difference = angle_of(-z, x);
  return {half_sum - half_difference, 2 * angle_of(root(x * x + z * z), root(y * y + w * w)),
          half_sum + half_difference};
}

/// And for PM_ALIGN_ORIENTED.
Triple<Floats> as_oriented(const Quaternions& turn) {
  return {with_sign_of(turn.x, turn.w), with_sign_of(turn.y, turn.w), with_sign_of(turn.z, turn.w)};
}
