// A white core in a coloured halo. On a beam, uv.x runs along and uv.y across.
vec4 shade(Particle p) {
  float off = abs(2.0 * p.uv.y - 1.0);
  float core = exp(-off * off * 140.0);
  float halo = pow(1.0 - off, 4.0);
  float pulse = 1.0 + 0.35 * sin(p.uv.x * 30.0 - p.time * 45.0);
  return vec4(p.color.rgb * (3.0 * halo * pulse + 4.0 * core) + 3.0 * core, 1.0);
}
