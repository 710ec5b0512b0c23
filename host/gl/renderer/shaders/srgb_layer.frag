// Fills a layer of 8-bit sRGB values from a game's picture, or with `finishes`, puts it back. What the picture has above
// white stays, as far as the particles leave it uncovered.
uniform bool holds_light;  // if not, the picture is floats that are sRGB values already

out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec3 picture = max(finite(texelFetch(backdrop_layer, pixel, 0).rgb), 0.0);
  vec4 start = vec4(round(255.0 * min(holds_light ? encode(picture) : picture, 1.0)) / 255.0, 0.0);
  color = start;
  if (!finishes) return;
  vec4 layer = texelFetch(particle_layer, pixel, 0);
  if (all(lessThan(abs(layer - start), vec4(0.5 / 255.0)))) discard;
  color = vec4((holds_light ? decode(layer.rgb) : layer.rgb) + (1.0 - layer.a) * max(picture - 1.0, 0.0), layer.a);
}
