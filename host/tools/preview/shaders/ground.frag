in vec3 towards;
out vec4 color;

void main() {
  vec3 ray = orthographic ? forward : normalize(towards);
  vec3 origin = orthographic ? eye + target_distance * (towards - forward) : eye;
  ray.y = min(ray.y, -1e-6);
  color = vec4(ground(origin, ray, sky(ray)), 1.0);
}
