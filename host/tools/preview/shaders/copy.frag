// Copies a picture. `merges` makes a layer of the stage, and `straight` divides a finished picture by its alpha.
out vec4 color;

void main() {
  color = texelFetch(particle_layer, ivec2(gl_FragCoord.xy), 0);
  if (merges) color = as_layer(finite(color.rgb));
  if (straight) color = straightened(color);
}
