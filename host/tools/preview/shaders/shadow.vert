// The patch of ground that a box can shade.
layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 half_size;
layout(location = 2) in vec4 rotation;

out vec3 point;
out vec3 local;  // the point, in the box's frame
flat out vec3 local_key;
flat out vec4 box_half;  // w is how far its shade reaches

void main() {
  vec3 bounds = abs(turned(rotation, vec3(half_size.x, 0, 0))) + abs(turned(rotation, vec3(0, half_size.y, 0))) +
                abs(turned(rotation, vec3(0, 0, half_size.z)));
  vec3 key_direction = pm_key_direction();
  float reach = min(half_size.y, 0.5);
  vec2 thrown = -key_direction.xz / key_direction.y * max(centre.y + bounds.y - ground_height, 0.0);
  vec2 margin = bounds.xz + reach + 0.1 * length(thrown);
  vec2 at = mix(min(thrown, 0.0) - margin, max(thrown, 0.0) + margin, vec2(gl_VertexID & 1, gl_VertexID >> 1));

  vec4 back = vec4(-rotation.xyz, rotation.w);
  point = vec3(centre.x + at.x, ground_height, centre.z + at.y);
  local = turned(back, point - centre);
  local_key = turned(back, key_direction);
  box_half = vec4(half_size, reach);
  gl_Position = to_clip * vec4(point, 1.0);
}
