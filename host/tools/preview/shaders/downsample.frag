// Both layers, at half their size.
uniform vec2 reach;

in vec2 uv;
out vec4 color;

vec4 light_at(vec2 at) {
  vec4 particles = sanitised(texture(particle_layer, at));
  return has_backdrop ? over(particles, finite(texture(backdrop_layer, at).rgb)) : particles;
}

void main() {
  vec2 other = vec2(reach.x, -reach.y);
  color = sanitised(0.25 * (light_at(uv + reach) + light_at(uv - reach) + light_at(uv + other) + light_at(uv - other)));
}
