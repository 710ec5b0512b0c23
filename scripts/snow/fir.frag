// A fir tree with snow on its boughs. It needs no texture.
vec4 shade(Particle p) {
  float x = abs(p.uv.x - 0.5);
  float bough = fract(p.uv.y * (8.0 + 4.0 * p.random) - 5.0 * x + 0.08 * sin(p.uv.x * 170.0));
  float edge = 0.24 * p.uv.y * (0.68 + 0.32 * bough);
  vec3 needles = mix(vec3(0.006, 0.012, 0.03), vec3(0.02, 0.035, 0.085), p.random);
  vec3 color = needles + vec3(0.02, 0.03, 0.06) * (1.0 - smoothstep(0.1, 0.6, bough));
  return vec4(color, clamp((edge - x) / fwidth(p.uv.x), 0.0, 1.0));
}
