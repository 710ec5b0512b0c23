// A box's six faces.
layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 half_size;
layout(location = 2) in vec4 rotation;
layout(location = 3) in vec3 albedo;

uniform bool mirrored;

centroid out vec3 point;
centroid out vec3 local;
flat out vec3 box_half;
flat out vec4 box_rotation;
flat out vec3 box_color;

const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));

void main() {
  int face = gl_VertexID / 6;
  float side = face < 3 ? 1.0 : -1.0;
  vec3 corner = vec3(corners[gl_VertexID % 6] * vec2(side, 1.0), side);
  local = half_size * (face % 3 == 0 ? corner : face % 3 == 1 ? corner.zxy : corner.yzx);
  point = centre + turned(rotation, local);
  box_half = half_size;
  box_rotation = rotation;
  box_color = albedo;
  gl_ClipDistance[0] = above_ground(point);
  gl_Position = to_clip * vec4(mirrored ? mirror(point) : point, 1.0);
}
