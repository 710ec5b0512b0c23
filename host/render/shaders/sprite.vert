// A particle's sprite from vertices 0 to 5, and its image in the ground from 6 to 11.
layout(location = 0) in float x;
layout(location = 1) in float y;
layout(location = 2) in float z;
layout(location = 3) in float r;
layout(location = 4) in float g;
layout(location = 5) in float b;
layout(location = 6) in float a;
layout(location = 7) in float size;
layout(location = 8) in float aspect;
layout(location = 9) in float angle;

uniform float covering;  // 1 to hide what is behind, 0 to add to it

out vec2 uv;
flat out vec4 tint;  // premultiplied

const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
const float least_pixels = 3.0;
const float most_pixels = 1e6;
const float brightest = 1e4;
const float smear = 2.0;  // a wet floor draws reflections out towards the eye

void main() {
  bool mirrored = gl_VertexID >= 6;
  vec2 corner = corners[gl_VertexID % 6];
  vec3 centre = mirrored ? mirror(vec3(x, y, z)) : vec3(x, y, z);
  float pixel = dot(centre - eye, forward) * pixel_angle;

  // A sprite that could fall between pixels is drawn wider and fainter, so that it does not twinkle.
  vec2 extent = min(vec2(size, size * abs(aspect)), most_pixels * pixel);
  vec2 drawn = max(extent, least_pixels * pixel);
  float alpha = clamp(a, 0.0, 1.0) * (extent.x / drawn.x) * (extent.y / drawn.y);

  vec2 offset = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (0.5 * corner * drawn);
  if (mirrored) {
    offset.y *= -smear;
    alpha *= reflectance(normalize(centre - eye)) / smear;
  }
  vec3 position = centre + offset.x * right + offset.y * up;

  uv = 0.5 + 0.5 * vec2(aspect < 0.0 ? -corner.x : corner.x, -corner.y);
  tint = vec4(clamp(vec3(r, g, b), 0.0, brightest), covering) * alpha;
  gl_ClipDistance[0] = mirrored ? -above_ground(position) : above_ground(position);
  gl_Position = to_clip * vec4(position, 1.0);

  bool broken = any(isnan(vec4(r, g, b, a))) || any(isnan(vec3(size, aspect, angle))) || isinf(angle);
  if (broken || !(size > 0.0 && pixel > 0.0 && alpha > 0.0)) {
    gl_ClipDistance[0] = -1.0;
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  }
}
