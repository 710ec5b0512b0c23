// A puff of fire that cools to soot. Noise tears it, and the fire lasts longest in its creases.
vec4 shade(Particle p) {
  float eddy = noise(vec3(3.5 * p.uv, 40.0 * p.random + 2.0 * p.age));
  vec4 puff = image(p.uv + 0.07 * eddy);
  float heat = exp(-p.age / p.burn) * (1.9 - 1.2 * puff.r + 0.6 * eddy) * (0.35 + 0.65 * puff.a);
  vec3 fire = vec3(8.0, 4.2, 1.4) * pow(vec3(max(heat - 0.1, 0.0)), vec3(2.2, 3.5, 6.0));
  return vec4(vec3(0.06, 0.052, 0.05) * puff.r * puff.r + fire, puff.a * p.color.a);
}
