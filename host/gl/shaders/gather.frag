// Both layers, at half their size.
uniform vec2 reach;

in vec2 uv;
out vec4 color;

vec4 light_at(vec2 at) {
  vec4 particles = mended(texture(particle_layer, at));
  return staged ? over(particles, finite(texture(stage_layer, at).rgb)) : particles;
}

void main() {
  vec2 other = vec2(reach.x, -reach.y);
  color = mended(0.25 * (light_at(uv + reach) + light_at(uv - reach) + light_at(uv + other) + light_at(uv - other)));
}
