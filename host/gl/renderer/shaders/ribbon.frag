// A segment of a trail or a beam. One that faces the camera is shaped by each pixel's distance from it, so that it is
// round at any joint and from any side. Names here begin with pm_, since a user's shader may be linked with them.
uniform sampler2D pm_images[1];
uniform vec2 pm_origin;
uniform float pm_time;

out vec4 pm_result;

// The dot is a ribbon's cross-section. Any other texture is stretched from end to end.
vec4 pm_texel(vec2 uv) {
#if PM_DOT
  float across = 2.0 * uv.y - 1.0;
  float inside = max(1.0 - across * across, 0.0);
  return vec4(inside * inside * inside);
#else
  return texture(pm_images[0], uv);
#endif
}

#if PM_SHADER
vec4 image(vec2 uv) { return pm_unpacked(pm_texel(uv), PM_BLEND(0).y); }
#endif

// How much of a pixel is inside an edge that is this many pixels away.
float pm_inside(float pixels) { return PM_NEAREST != 0 ? float(pixels > 0.0) : clamp(pixels + 0.5, 0.0, 1.0); }

// As pm_axes_of. The texture spans the whole length, so both axes are as long as the ribbon is wide.
mat2 pm_ribbon_axes(vec2 uv) {
  vec2 slope = vec2(dFdx(uv.y), dFdy(uv.y));
  vec2 up = -slope / max(dot(slope, slope), 1e-12);
  vec2 along = vec2(up.y, -up.x);
  return mat2(dot(along, vec2(dFdx(uv.x), dFdy(uv.x))) < 0.0 ? -along : along, up);
}

// How far the segment after a joint has taken over from the one before.
float pm_taken_over(vec2 offset, vec2 cross_fade, float at_round_end) {
  float past = dot(offset, cross_fade);
  return cross_fade == vec2(0.0) ? at_round_end : PM_NEAREST != 0 ? float(past > 0.0) : smoothstep(-1.0, 1.0, past);
}

void main() {
#if PM_PLANE
  // Dividing here, and not at the corners, keeps the texture straight where the segment tapers.
  float across = -pm_on_strip.x / pm_on_strip.y;
  float in_space = clamp(pm_on_strip.z, 0.0, 1.0);
  float radius = mix(pm_sizes.x, pm_sizes.y, in_space);
  float drawn = max(radius, pm_least_radius);
  float inside = (1.0 - abs(across)) / max(fwidth(across), 1e-9);  // in pixels
  vec2 within = vec2(pm_on_strip.z, 1.0 - pm_on_strip.z) / max(fwidth(pm_on_strip.z), 1e-9);  // in pixels
#else
  vec2 pixel = gl_FragCoord.xy - pm_origin;
  vec2 from = pixel - pm_ends.xy;
  vec2 run = pm_ends.zw - pm_ends.xy;
  float on_picture = clamp(dot(from, run) / dot(run, run), 0.0, 1.0);
  float in_space = on_picture * pm_sizes.w / mix(pm_sizes.z, pm_sizes.w, on_picture);

  float gap = length(from - on_picture * run);
  float radius = mix(pm_sizes.x, pm_sizes.y, on_picture);
  float drawn = max(radius, pm_least_radius);
  float across = pm_sides * (run.x * from.y > run.y * from.x ? -gap : gap) / drawn;
  float inside = drawn - gap;
#endif
  vec2 uv = vec2(mix(pm_spans.x, pm_spans.y, in_space), 0.5 + 0.5 * across);
  mat2 axes = pm_ribbon_axes(uv);
  vec2 slope = pm_depth_slope();
  pm_between = in_space;

  vec4 color = mix(pm_old_color, pm_new_color, in_space);
#if PM_SHADER
  vec2 life = mix(pm_lives.xy, pm_lives.zw, in_space);
  color = shade(Particle(clamp(uv, 0.0, 1.0), color, life.x, life.y, 0.5, pm_time));
  color = pm_tinted(color, pm_shader_tint);
  color.rgb *= mix(1.0, color.a, PM_BLEND(0).y);
#else
  color = pm_plain(color);
  color.rgb *= mix(1.0, color.a, PM_BLEND(0).y);
  color *= pm_texel(uv);
#endif
  color.a *= PM_BLEND(0).x;
  color *= mix(pm_spans.z, pm_spans.w, in_space) * radius / drawn * pm_inside(inside);
#if PM_SOFT
  color *= pm_softness(pm_height, pm_soft);
#endif

#if PM_PLANE
  vec2 cover = mix(vec2(1.0), vec2(pm_inside(within.x), pm_inside(within.y)), pm_square_ends);
  pm_result = color * cover.x * cover.y;
#else
  // Fractions of light add up, while fractions of cover must multiply up.
  float fraction = max(pm_taken_over(from, pm_cross_fades.xy, 1.0) -
                        pm_taken_over(pixel - pm_ends.zw, pm_cross_fades.zw, 0.0), 0.0);
#if PM_COVERS
  float cover = clamp(color.a, 0.01, 0.999);
  fraction = (1.0 - pow(1.0 - cover, fraction)) / cover;
#endif
  pm_result = color * fraction;
#endif
  pm_result = pm_blended(pm_result, axes, slope);
}
