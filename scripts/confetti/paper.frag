// Cuts each piece into a strip, a disc or a star. `outside` is about the distance from its edge.
vec4 shade(Particle p) {
  vec2 q = p.uv * 2.0 - 1.0;
  float outside = max(abs(q.x) - 0.9, abs(q.y) - 0.5);
  if (p.random > 0.8) {
    outside = length(q) - 0.65;
  } else if (p.random > 0.6) {
    float turn = abs(mod(atan(q.x, q.y), 1.2566) - 0.6283);  // from the nearest of five points
    outside = length(q) * sin(turn + 0.42) - 0.39;
  }
  return vec4(p.color.rgb, p.color.a * clamp(0.5 - outside / fwidth(outside), 0.0, 1.0));
}
