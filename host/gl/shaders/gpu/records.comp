// Adds a row to the pile as a SpriteRecord, as sprite_records.cpp does for the CPU's, with its keys for sorting.
layout(std430, binding = 1) writeonly buffer Items { uvec4 items[]; };
layout(std430, binding = 3) writeonly buffer Records { uvec4 records[]; };

uniform uint room;
uniform uint layer;  // its place among those of the pile
uniform uint look;
uniform float lag;
uniform float step_length;
uniform float growth;
uniform float stretch;
uniform bool along_velocity;
uniform bool faces_camera;
uniform bool by_depth;
uniform bool by_birth;
uniform uint tie_mask;
uniform float time_limit;
uniform float time_period;

uniform vec3 eye;
uniform vec3 forward;
uniform vec3 picture_x;
uniform vec3 picture_y;
uniform vec2 half_view;
uniform bool orthographic;
uniform float target_distance;

const float circle = 6.28318531;

// About how much of the picture a sprite covers.
float coverage(vec3 offset, vec2 extent) {
  float reach = 0.5 * (extent.x + extent.y);
  float depth = orthographic ? target_distance : dot(offset, forward);
  if (!faces_camera && depth + reach > 0.0) depth = max(depth, 1e-9);
  vec2 view = depth * half_view;
  vec2 beside = abs(vec2(dot(offset, picture_x), dot(offset, picture_y))) - reach;
  if (!(depth > 0.0 && extent.x > 0.0 && extent.y > 0.0 && all(lessThanEqual(beside, view)))) return 0.0;
  extent = min(extent, 2.0 * (view.x + view.y));
  vec2 within = min(vec2(reach), view);
  return clamp(min(0.25 * extent.x * extent.y, within.x * within.y) / (view.x * view.y), 0.0, 1.0);
}

// As in shader_time.hpp.
float wrap_for_shader(double seconds) {
  float periods = max(floor(float(seconds - time_limit) / time_period) + 1.0, 0.0);
  return float(seconds - double(periods) * time_period);
}

uint falling_key(float value) { return floatBitsToUint(value) ^ (floatBitsToInt(value) < 0 ? 0u : 0x7fffffffu); }

void main() {
  uint row = invocation();
  uint at = total + row;
  if (row >= count || at >= room) return;

  float age = AGE;
  vec4 place = vec4(POSITION, SIZE);
  vec4 color = COLOR;
  float angle = ANGLE;
  if (lag > 0.0) {
#ifdef HISTORY
    float back = lag / min(age + lag, step_length);
    place -= back * (place - vec4(EARLIER_POSITION, EARLIER_SIZE));
    color -= back * (color - EARLIER_COLOR);
    float turn = angle - EARLIER_ANGLE;
    angle -= back * (turn - circle * roundEven(turn / circle));
#endif
    if (age < 0.0) place.w = 0.0;
  }
  place.xyz = outward(place.xyz) + origin;
  float share = age / LIFETIME;
  float progress = share > 0.0 ? min(share, 1.0 - exp2(-20.0)) : 0.0;

  uvec3 turn = uvec3(floatBitsToUint(angle), packSnorm2x16(rotation.xy), packSnorm2x16(rotation.zw));
  float tail = 0.0;
  if (along_velocity) {
    vec3 velocity = outward(VELOCITY);
    turn = floatBitsToUint(velocity);
    tail = stretch * dot(abs(velocity), vec3(1.0));
  }
  uint id = WORD(ID, row);
  records[4u * at] = floatBitsToUint(place);
  records[4u * at + 1u] = floatBitsToUint(color);
  records[4u * at + 2u] = floatBitsToUint(vec4(ASPECT, FRAME, wrap_for_shader(EXACT_AGE), progress));
  records[4u * at + 3u] = uvec4(turn, id << 8 | look);
  if (by_depth) items[at] = uvec4(at, falling_key(dot(place.xyz - eye, forward)), 0u, layer);
  if (by_birth) items[at] = uvec4(at, falling_key(age), id & tie_mask, layer);

  // Rounding by chance keeps the sum fair, and spares nearly all small sprites the atomic.
  float width = place.w * growth;
  float parts = coverage(place.xyz - eye, vec2(width, width * abs(ASPECT) + tail)) * float(parts_a_picture);
  uint whole = uint(parts + float(row * 0x9e3779b9u >> 8) / 16777216.0);
  if (whole > 0u) atomicAdd(covered, whole);
}
