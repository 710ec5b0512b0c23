// The ground in a box's shade: it hides the key light, and some of the sky close by.
in vec3 point;
in vec3 local;
flat in vec3 local_key;
flat in vec4 box_half;
out vec4 color;

float distance_to_box(vec3 at) { return length(max(abs(at) - box_half.xyz, 0.0)); }

void main() {
  // The ray to the light is inside the box from `enter` to `leave`, and misses it if they are the other way round.
  vec3 slowness = 1.0 / mix(local_key, vec3(1e-6), lessThan(abs(local_key), vec3(1e-6)));
  vec3 middle = -local * slowness;
  vec3 spread = box_half.xyz * abs(slowness);
  vec3 entries = middle - spread;
  vec3 exits = middle + spread;
  float enter = max(max(max(entries.x, entries.y), entries.z), 0.0);
  float leave = min(min(exits.x, exits.y), exits.z);
  float hidden = smoothstep(0.0, 1.0, (leave - enter) / (0.12 * enter + 2.0 * pixel_at(point)));

  float near = 1.0 - min(distance_to_box(local) / box_half.w, 1.0);
  float left = (1.0 - 0.5 * hidden) * (1.0 - 0.45 * near * near);
  vec3 ray = ray_to(point);
  color = vec4(ground(origin_of(point), ray, sky(ray)) * mix(1.0, left, clearness(distance(point, eye))), 1.0);
}
