// A petal: pale at the tip and deep pink at the stalk, with fine veins.
vec4 shade(Particle p) {
  vec4 petal = image(p.uv);
  float veins = 0.5 + 0.5 * cos(26.0 * atan(p.uv.x - 0.5, 1.1 - p.uv.y));
  float depth = smoothstep(-0.3, 1.0, p.uv.y) * (0.6 + 0.6 * p.random) + 0.1 * veins;
  vec3 color = mix(vec3(1.0, 0.86, 0.88), vec3(0.9, 0.16, 0.36), min(params.blush * depth, 1.0));
  return vec4(color, petal.a) * p.color;
}
