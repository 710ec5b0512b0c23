// Soot in rays, round cracks that glow and cool. It is premultiplied, so one sprite both darkens and shines.
vec4 shade(Particle p) {
  vec2 at = 2.0 * p.uv - 1.0;
  float radius = length(at), seed = 50.0 * p.random;
  float rays = noise(vec3(5.0 * normalize(at), seed)) + 0.5 * noise(vec3(12.0 * at, seed));
  float soot = 1.0 - smoothstep(0.38, 0.85, radius + 0.25 * rays);
  float crack = 1.0 - smoothstep(0.0, 0.09, abs(noise(vec3(6.0 * at / sqrt(radius + 0.2), seed))));
  float heat = (0.25 + crack) * (1.0 - smoothstep(0.0, 0.62, radius)) * exp(-0.35 * p.age);
  return p.color.a * vec4(vec3(7.0, 1.8, 0.25) * pow(vec3(heat), vec3(1.8, 2.8, 4.5)), 0.94 * soot);
}
