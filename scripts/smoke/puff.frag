// Deepens the texture's creases, in a richer shade of the puff's own colour, and frays the puff as it ages.
vec4 shade(Particle p) {
  vec4 puff = image(p.uv);
  vec3 shadow = 0.4 * p.color.rgb * sqrt(p.color.rgb), lit = p.color.rgb + 0.02;
  float cover = smoothstep(0.3 * p.progress, 1.0, puff.a * (0.7 + 0.4 * puff.r));
  return vec4(mix(shadow, lit, smoothstep(0.3, 1.0, puff.r)), cover * p.color.a);
}
