// What a fragment shader writes for its blend. Until then a colour is premultiplied, so multiplying it fades it.
// A distorting particle's colour is that of a normal map.
uniform float pm_subtracted;  // 1, or 0 in the second draw, which takes the maximum with it
uniform float pm_distortion;

// The pixels that the particle's texture spans, to its right and to its top.
mat2 pm_axes_of(vec2 uv) {
  mat2 to_uv = mat2(dFdx(uv), dFdy(uv));
  return determinant(to_uv) != 0.0 ? inverse(to_uv) * mat2(1.0, 0.0, 0.0, -1.0) : mat2(0.0);
}

// How much farther the particle is at the next pixel across, and up.
vec2 pm_depth_slope() { return -pm_depth_plane.z * vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z)); }

// A texel as a user's shader sees it.
vec4 pm_unpacked(vec4 texel, float straight) {
  if (PM_DISTORT != 0) return vec4((2.0 * texel.rg - texel.a) / max(texel.a, 1e-9), 0.0, texel.a);
  return straight > 0.0 ? vec4(texel.rgb / max(texel.a, 1e-9), texel.a) : texel;
}

// Its alpha is the cover that comes nearest to the blend, for a picture that is composited later.
vec4 pm_blended(vec4 color, mat2 axes, vec2 slope) {
#if PM_MULTIPLY
  vec3 absorbed = color.a - color.rgb;
  return vec4(absorbed, dot(max(absorbed, 0.0), vec3(1.0 / 3.0)));
#elif PM_SCREEN
  vec3 light = min(color.rgb, 1.0);
  return vec4(light, max(light.r, max(light.g, light.b)));
#elif PM_SUBTRACT
  return pm_subtracted * vec4(color.rgb, dot(min(color.rgb, 1.0), vec3(1.0 / 3.0)));
#elif PM_DISTORT
  // Where to read, in pixels; how much farther the particle's plane is there; and how far it is here. The first three
  // add up, and the greatest of the last is kept. So the ground that a ring lies on never counts as in front of it.
  vec2 offset = axes * (color.a - 2.0 * color.rg) * pm_distortion;
#if PM_MESH
  offset -= pm_bulge * color.a * pm_distortion;
#endif
  float depth = -pm_depth_plane.z * gl_FragCoord.z;
  float solid = -pm_depth_plane.z * texelFetch(pm_scene_depth, ivec2(gl_FragCoord.xy), 0).r;
  if (depth > solid + 1e-7 || !(length(offset) > 0.02 && length(offset) < 1e6)) discard;
  return vec4(offset, dot(slope, offset), depth - abs(slope.x) - abs(slope.y));
#else
  return color;
#endif
}
