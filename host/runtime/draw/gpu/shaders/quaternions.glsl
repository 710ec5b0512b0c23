// Quaternions, as in quaternion_lanes.inc.

// `b`, and then `a`.
vec4 product(vec4 a, vec4 b) { return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz)); }

vec4 about(vec3 axis, float angle) { return angle == 0.0 ? vec4(0, 0, 0, 1) : vec4(axis * sin(0.5 * angle), cos(0.5 * angle)); }

vec4 from_euler(vec3 angles) {
  return product(product(about(vec3(0, 1, 0), angles.y), about(vec3(1, 0, 0), angles.x)), about(vec3(0, 0, 1), angles.z));
}

float extent_of(vec3 vector) { return dot(abs(vector), vec3(1.0)); }

vec4 looking_along(vec3 direction) {
  direction /= max(extent_of(direction), 1e-30);
  float level = length(direction.xz);
  vec2 yaw = vec2(direction.x, max(level + abs(direction.z), 1e-9));
  if (direction.z < 0.0) yaw = yaw.yx;
  vec2 pitch = vec2(-direction.y, max(length(direction) + level, 1e-9));
  return normalize(vec4(yaw.y * pitch.x, yaw.x * pitch.y, -yaw.x * pitch.x, yaw.y * pitch.y));
}

float angle_of(float y, float x) { return y == 0.0 && x >= 0.0 ? 0.0 : atan(y, x); }

vec3 as_flat_angles(vec4 turn) {
  float half_sum = angle_of(turn.y, turn.w);
  float half_difference = angle_of(-turn.z, turn.x);
  return vec3(half_sum - half_difference, 2.0 * angle_of(length(turn.xz), length(turn.yw)), half_sum + half_difference);
}

vec3 as_oriented(vec4 turn) { return turn.w < 0.0 ? -turn.xyz : turn.xyz; }
