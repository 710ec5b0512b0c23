// The particles over a game's finished picture, which is turned back into light so that they meet it as they do a stage.
out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 particles = sanitised(texelFetch(particle_layer, pixel, 0));
  if (particles == vec4(0.0)) discard;
  vec3 picture = decode(clamp(texelFetch(backdrop_layer, pixel, 0).rgb, 0.0, 1.0));
  float surface = surface_of(particles) + (1.0 - particles.a) * peak(picture);
  color = vec4(show(over(particles, picture).rgb, surface) + dither(), particles.a);
}
