// A sprite's texture, its flipbook, the user's shader and soft edges. Names here begin with pm_, since that shader is
// linked with them.
uniform sampler2D pm_images[PM_IMAGES];
uniform float pm_time;

out vec4 pm_result;

// Without it, pixels that lie on the edge between two texels would take either by chance.
const float pm_nudge = 2e-5;

#if PM_FLIPBOOK
vec4 pm_fetch(vec2 uv, float level) {
  vec4 texel = vec4(0.0);
#define PM_FETCH(index) if (PM_IMAGES == 1 || pm_image == index) texel = textureLod(pm_images[index], uv, level);
  PM_EACH_IMAGE
  return texel;
}

// Filtering must not reach into the next cell at any level, and so it stays a margin inside this one.
vec4 pm_texel(vec2 uv) {
  vec2 across = dFdx(uv) * pm_texels.xy;
  vec2 down = dFdy(uv) * pm_texels.xy;
  float level = clamp(0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0)), 0.0, pm_texels.w);
  float margin = exp2(ceil(level)) * (ceil(level) > pm_texels.z ? 2.0 : 0.5);
  vec2 inset = min(margin / pm_texels.xy, 0.5) * float(pm_grid.xy != vec2(1.0));
  uv = clamp(PM_NEAREST != 0 ? uv + pm_nudge : uv, inset, 1.0 - inset);
  vec4 texel = pm_fetch((pm_cells.xy + uv) * pm_grid.xy, level);
#if PM_CROSS_FADE
  texel = mix(texel, pm_fetch((pm_cells.zw + uv) * pm_grid.xy, level), pm_grid.z);
#endif
  return texel;
}
#else
vec4 pm_texel(vec2 uv) {
  if (PM_NEAREST != 0) uv += pm_nudge;
  vec4 texel = vec4(0.0);
#define PM_FETCH(index) if (PM_IMAGES == 1 || pm_image == index) texel = texture(pm_images[index], uv);
  PM_EACH_IMAGE
  return texel;
}
#endif

#if PM_SHADER
vec4 image(vec2 uv) { return pm_unpacked(pm_texel(uv), pm_weights.y); }

vec4 pm_shaded() {
  vec4 color = shade(Particle(pm_uv, pm_color, pm_life.x, pm_life.y, pm_life.z, pm_time));
  color = pm_tinted(color, pm_shader_tint);
  return vec4(color.rgb * mix(1.0, color.a, pm_weights.y), color.a * pm_weights.x) * pm_weights.w;
}
#endif

void main() {
  // These take derivatives, which are undefined once a user's shader has discarded a neighbour.
  mat2 axes = pm_axes_of(pm_uv);
  vec2 slope = pm_depth_slope();
  vec3 light = pm_light();
#if PM_SHADER
  pm_result = PM_PARTS == 1 || pm_weights.z > 0.0 ? pm_shaded() : pm_texel(pm_uv) * pm_tint;
#else
  pm_result = pm_texel(pm_uv) * pm_tint;
#endif
  pm_result = pm_surface(pm_result, light);
#if PM_SOFT
  if (pm_soft > 0.0) pm_result *= pm_softness(pm_height, pm_soft);
#endif
  pm_result = pm_blended(pm_result, axes, slope);
}
