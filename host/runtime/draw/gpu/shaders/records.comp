// Adds a row to the batch as a pm_sprite, as sprite_sampler.inc does on the CPU, with its keys for sorting.
layout(std430, binding = 1) writeonly buffer Keys { uvec4 keys[]; };
layout(std430, binding = 3) writeonly buffer Records { uvec4 records[]; };

uniform uint room;
uniform uint member;  // of the batch; it breaks ties
uniform uint part;
uniform float lag;
uniform float step_length;
uniform vec3 pace;
uniform vec3 base_orientation;
uniform float stretch;
uniform float breadth;
uniform bool along_velocity;
uniform bool faces_camera;
uniform bool is_flat;
uniform bool is_mesh;
uniform bool in_pixels;
uniform bool may_wrap;
uniform float least_wrap;
uniform float angle_sign;
uniform bool is_flipped;  // these five are as in orientation.hpp
uniform vec4 upright_turn;
uniform vec4 outer_turn;
uniform vec4 facing;
uniform float reach;
uniform vec2 at_rest;  // the speed and the fraction
uniform float depth_bias;
uniform bool by_depth;
uniform bool by_birth;
uniform uint birth_order;
uniform uint tie_mask;
uniform vec2 time_wrap;  // the limit and the period

uniform vec3 eye;
uniform vec3 forward;
uniform vec3 picture_x;
uniform vec3 picture_y;
uniform vec2 half_view;
uniform bool orthographic;
uniform float target_distance;

const float circle = 6.28318531;
const vec4 most_color = vec4(1e4, 1e4, 1e4, 1.0);

// About how much of the picture a sprite covers.
float coverage(vec3 offset, vec2 extent) {
  float radius = reach * (extent.x + extent.y);
  float depth = orthographic ? target_distance : dot(offset, forward);
  if (!faces_camera && depth + radius > 0.0) depth = max(depth, 1e-9);
  vec2 view = depth * half_view;
  vec2 beside = abs(vec2(dot(offset, picture_x), dot(offset, picture_y))) - radius;
  if (!(depth > 0.0 && extent.x > 0.0 && extent.y > 0.0 && all(lessThanEqual(beside, view)))) return 0.0;
  extent = min(extent, 2.0 * (view.x + view.y));
  vec2 within = min(vec2(radius), view);
  return clamp(min(0.25 * extent.x * extent.y, within.x * within.y) / (view.x * view.y), 0.0, 1.0);
}

// As in draw_item.hpp.
float wrap_for_shader(double seconds) {
  float periods = max(floor(float(seconds - time_wrap.x) / time_wrap.y) + 1.0, 0.0);
  return float(seconds - double(periods) * time_wrap.y);
}

uint falling_key(float value) { return floatBitsToUint(value) ^ (floatBitsToInt(value) < 0 ? 0u : 0x7fffffffu); }

vec3 shortest(vec3 turn) { return turn - circle * roundEven(turn / circle); }

bool is_wrap(vec3 move, vec3 velocity, float size) {
  float travel = extent_of(velocity) * step_length;
  float longest = max(max(abs(move.x), abs(move.y)), abs(move.z));
  return longest > max(max(16.0 * travel, 4.0 * abs(size)), least_wrap) &&
         extent_of(move) - longest <= 2.0 * travel && dot(move, velocity) < 0.0;
}

vec3 velocity_at(uint row) {
#ifdef HEADING
  float speed = extent_of(TRIPLE(HEADING));
  if (extent_of(VELOCITY) <= max(speed * at_rest.y, at_rest.x)) return TRIPLE(HEADING) * (at_rest.x / max(speed * scale, 1e-30));
#endif
  return VELOCITY;
}

vec4 towards_eye(vec3 position) {
  if (orthographic) return facing;
  vec3 twice = 2.0 * cross(facing.xyz, eye - position);
  return product(facing, looking_along(eye - position - facing.w * twice + cross(facing.xyz, twice)));
}

vec3 orientation_at(uint row, float back, float angle, vec3 position) {
  if (!is_mesh && along_velocity) return outward(velocity_at(row));
  if (!is_mesh && faces_camera) return base_orientation + vec3(angle_sign * angle, 0.0, 0.0);

  vec4 turn = vec4(0, 0, 0, 1);
#ifdef ROTATION
  vec3 angles = TRIPLE(ROTATION);
#ifdef PREVIOUS_ROTATION
  if (back > 0.0) angles -= back * shortest(angles - TRIPLE(PREVIOUS_ROTATION));
#endif
  if (!is_flat) angles.z += angle;
  if (isnan(extent_of(angles)) || isinf(extent_of(angles))) return vec3(extent_of(angles));
  turn = from_euler(shortest(angles));
  if (is_flat && is_mesh) turn = product(turn, about(vec3(0, 1, 0), angle));
  if (along_velocity) {
    vec3 velocity = velocity_at(row);
    if (in_pixels && velocity.x == 0.0) velocity.x = max(extent_of(velocity) * 1e-6, 1e-20);
    turn = product(looking_along(velocity), turn);
  }
#endif
#ifdef AXES
  turn = product(vec4(TRIPLE(AXES), FIELD(AXES + 3u)), turn);
#endif
  turn = product(outer_turn, product(turn, upright_turn) * (is_flipped ? vec4(1, -1, -1, 1) : vec4(1)));
  if (faces_camera) turn = product(towards_eye(position), turn);
  return is_flat && !is_mesh ? as_flat_angles(turn) + vec3(x_sign * angle, 0.0, 0.0) : as_oriented(turn);
}

void main() {
  uint row = invocation();
  uint at = total + row;
  if (row >= count || at >= room) return;

  float age = AGE;
  vec4 place = vec4(POSITION, SIZE);
  vec4 color = COLOR;
  float angle = ANGLE;
  float back = 0.0;
  if (lag > 0.0) {
#ifdef PREVIOUS
    back = lag / min(max(age, 0.0) + lag, step_length);
    place -= back * (place - vec4(PREVIOUS_POSITION, PREVIOUS_SIZE));
    if (may_wrap && is_wrap(POSITION - PREVIOUS_POSITION, VELOCITY, place.w)) place.xyz = POSITION;
    color -= back * (color - PREVIOUS_COLOR);
    angle -= back * shortest(vec3(angle - PREVIOUS_ANGLE)).x;
#endif
    if (age < 0.0) place.w = 0.0;
  }
  place.xyz = outward(place.xyz) + origin;
  float progress = progress_of(row);
  float shader_age = wrap_for_shader(EXACT_AGE);

  vec3 orientation = orientation_at(row, back, angle, place.xyz);
  float tail = along_velocity && !is_mesh ? stretch * extent_of(orientation) : 0.0;
  float frame = pace.z > 1.0 ? FRAME + shader_age * pace.x + progress * pace.y : 0.0;
  vec3 finite = vec3(orientation.x, tail, frame);
  bool broken = any(isnan(color)) || isnan(ASPECT) || any(isnan(finite)) || any(isinf(finite));
  place.w *= scale * size_over_life(progress);
  float aspect = (place.w < 0.0) != is_flipped ? -ASPECT : ASPECT;
  place.w = broken || isnan(place.w) ? 0.0 : abs(place.w);
  color = min(clamp(color * color_over_life(progress), vec4(0.0), most_color) * tint, most_color);
  frame = clamp(mod(frame, pace.z), 0.0, pace.z * (1.0 - exp2(-20.0)));

  uint id = WORD(ID, row);
  records[4u * at] = floatBitsToUint(place);
  records[4u * at + 1u] = floatBitsToUint(color);
  records[4u * at + 2u] = floatBitsToUint(vec4(aspect, frame, shader_age, progress));
  records[4u * at + 3u] = uvec4(floatBitsToUint(orientation), id << 8 | part);
  if (by_depth) keys[at] = uvec4(at, falling_key(dot(place.xyz - eye, forward) - depth_bias * scale), 0u, member);
  if (by_birth) keys[at] = uvec4(at, falling_key(age + 1.0) ^ birth_order, (id ^ birth_order) & tie_mask, member);

  // Rounding by chance keeps the sum fair, and spares nearly all small sprites the atomic.
  float parts = coverage(place.xyz - eye, breadth * vec2(place.w, place.w * abs(ASPECT) + tail)) * float(parts_a_picture);
  uint whole = uint(parts + float(row * 0x9e3779b9u >> 8) / 16777216.0);
  if (whole > 0u) atomicAdd(covered, whole);
}
