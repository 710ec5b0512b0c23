// A material's parts, four vec4 for each. Names here begin with pm_, since a user's shader is linked with them.
uniform vec4 pm_parts[4 * PM_PARTS];

#define PM_BLEND(part) pm_parts[4 * (part)]      // 1 if it covers, if its alpha is straight, if it has a shader; its image
#define PM_SHAPE(part) pm_parts[4 * (part) + 1]  // align, stretch and soft
#define PM_GRID(part) pm_parts[4 * (part) + 2]   // columns, rows, frames, and 1 if they cross-fade
#define PM_CELL(part) pm_parts[4 * (part) + 3]   // as cell_filtering in pipelines.cpp

// Light, as a factor of the material's colours.
vec3 pm_in_color_space(vec3 light) {
  if (PM_SRGB == 0) return light;
  return mix(1.055 * pow(max(light, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

// What a user's shader has returned, kept within bounds and tinted.
vec4 pm_tinted(vec4 color, vec4 tint) {
  const vec4 most = vec4(1e4, 1e4, 1e4, 1.0);
#if PM_DISTORT
  color = vec4(0.5 + 0.5 * clamp(color.xy, -1e3, 1e3), 0.0, clamp(color.a, 0.0, 1.0) * tint.a);
  return any(isnan(color)) ? vec4(0.0) : color;
#endif
  return any(isnan(color)) ? vec4(0.0) : min(clamp(color, vec4(0.0), most) * tint, PM_SRGB != 0 ? vec4(1.0) : most);
}

// A particle's colour, as it multiplies its texture.
vec4 pm_plain(vec4 color) { return PM_DISTORT != 0 ? vec4(1.0, 1.0, 1.0, color.a) : PM_SRGB != 0 ? min(color, 1.0) : color; }
