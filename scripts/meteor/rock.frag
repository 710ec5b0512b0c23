// Stone with molten veins, which cool as it ages.
vec4 shade(Particle p) {
  float grain = noise(vec3(14.0 * p.uv, 0.0));
  float vein = 1.0 - smoothstep(0.0, 0.13, abs(noise(vec3(2.4 * p.uv, 50.0 * p.random)) + 0.1 * grain));
  float heat = exp(-p.cooling * p.age) * (0.02 + vein);
  return vec4(p.color.rgb * (1.0 + 0.6 * grain) + vec3(12.0, 2.0, 0.08) * pow(vec3(heat), vec3(2.0, 2.5, 4.0)), 1.0);
}
