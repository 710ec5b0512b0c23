// Linear light to sRGB. Surfaces are shown as they are, so white is white. Light that is added to them eases towards
// white, as on film.
float peak(vec3 color) { return max(color.r, max(color.g, color.b)); }
float trough(vec3 color) { return min(color.r, min(color.g, color.b)); }

vec3 encode(vec3 linear) {
  return mix(1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 decode(vec3 encoded) {
  return mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThan(encoded, vec3(0.04045)));
}

// An ordered pattern of under half a level: it breaks up bands, and leaves a colour that eight bits hold as it is.
float dither() {
  ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
  return (float(2 * (odd.x ^ odd.y) + odd.y) - 1.5) / (4.0 * 255.0);
}

// `surface` is how much of the light's peak comes from surfaces.
vec3 show(vec3 light, float surface) {
  float knee = clamp(surface, 0.6, 0.9999);
  light += 0.05 * max(peak(light) - 1.0, 0.0);
  vec3 over = max(light - knee, 0.0) / (1.0 - knee);
  return encode(min(light, knee) + (1.0 - knee) * over * inversesqrt(1.0 + over * over));
}

// Particles can reflect no more than they cover. The rest of their light is added.
float surface_of(vec4 particles) { return min(peak(particles.rgb), particles.a); }

// A backdrop as a layer that particles can be drawn on. Its alpha makes it count as a surface, and moves with it.
vec4 as_layer(vec3 backdrop) { return vec4(backdrop, peak(backdrop)); }

// Straight alpha cannot add light, so light gets the least alpha that carries it.
vec4 straightened(vec4 cut) {
  float alpha = max(cut.a, peak(cut.rgb));
  return alpha > 0.5 / 255.0 ? vec4(cut.rgb / alpha, alpha) : vec4(0.0);
}

// The particles alone, as premultiplied sRGB, for a program that blends sRGB values and not light. The colour is their
// look over black. The alpha gives their brightest channel its look over white too.
vec4 cut_out(vec4 particles) {
  float surface = surface_of(particles);
  vec3 over_black = show(particles.rgb, surface);
  vec3 ends = encode(vec3(surface, surface + 1.0 - particles.a, 0.0));
  // Added light may take the alpha of its weakest channel: it then glares less on grey, and still darkens nothing.
  return vec4(over_black, max(1.0 - (ends.y - ends.x), trough(over_black)));
}
