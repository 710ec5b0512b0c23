// Fills a layer with the light of a game's finished picture, or with `finishes`, makes a finished picture of it again.
out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 start = as_layer(decode(clamp(texelFetch(backdrop_layer, pixel, 0).rgb, 0.0, 1.0)));
  color = start;
  if (!finishes) return;
  vec4 layer = sanitised(texelFetch(particle_layer, pixel, 0));
  if (all(lessThanEqual(abs(layer - start), start / 1000.0 + 1e-7))) discard;  // as float16 rounds it
  float cover = clamp((layer.a - start.a) / max(1.0 - start.a, 1e-3), 0.0, 1.0);
  color = vec4(show(layer.rgb, surface_of(layer)) + dither(), cover);
}
