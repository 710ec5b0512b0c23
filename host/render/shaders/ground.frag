in vec3 towards;
out vec4 color;

void main() {
  vec3 ray = normalize(towards);
  ray.y = min(ray.y, -1e-6);
  color = vec4(ground(ray, sky(ray)), 1.0);
}
