// The sky and the ground, behind everything else.
in vec2 uv;
out vec4 color;

void main() {
  vec2 across = (uv * 2.0 - 1.0) * half_view;
  vec3 ray = normalize(forward + across.x * right + across.y * up);
  color = vec4(has_ground && ray.y < -1e-4 ? ground(ray, sky(ray)) : sky(ray), 1.0);
}
