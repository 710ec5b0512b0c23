// The part of sprite.frag that only meshes, lit particles and opaque ones need.
#if PM_MESH
uniform bool pm_double_sided;

bool pm_is_front() { return gl_FrontFacing == (pm_anticlockwise != 0); }
#endif

#if PM_LIT && !PM_MESH
// A sprite's plane, and the directions of its texture, come from how they change between pixels.
vec3 pm_sprite_lighting() {
  vec3 across = dFdx(pm_from_centre);
  vec3 up = dFdy(pm_from_centre);
  vec2 uv_across = dFdx(pm_uv);
  vec2 uv_up = dFdy(pm_uv);
  vec3 point = pm_centre + pm_from_centre;
  vec3 normal = normalize(cross(normalize(across), normalize(up)));
  if (dot(normal, pm_to_eye) < 0.0) normal = -normal;
  if (pm_lit_as < 2) return pm_lit_as == 0 ? vec3(1.0) : pm_lighting(point, normal, 0.0);

  float winding = sign(uv_across.x * uv_up.y - uv_across.y * uv_up.x);
  vec3 along_u = normalize(across * uv_up.y - up * uv_across.y) * winding;
  vec3 along_v = normalize(up * uv_across.x - across * uv_up.x) * winding;
  vec2 offset = 2.0 * pm_uv - 1.0;
  // It is a little flatter than a ball, so that it has no crease at its rim.
  vec3 bulge = offset.x * along_u + offset.y * along_v + normal * (1.0 - 0.5 * dot(offset, offset));
  return pm_lighting(point, normalize(bulge), 0.5);
}
#endif

vec3 pm_light() {
#if !PM_LIT
  return vec3(1.0);
#elif PM_MESH
  return pm_lighting(pm_centre + pm_from_centre, normalize(pm_is_front() ? pm_normal : -pm_normal), 0.0);
#else
  return pm_sprite_lighting();
#endif
}

// Lights a premultiplied colour, and cuts out an opaque particle. It may discard the fragment.
vec4 pm_surface(vec4 color, vec3 light) {
#if PM_MESH
  if (!pm_is_front() && !pm_double_sided) discard;
#endif
#if PM_LIT
  if (!any(isnan(light))) color.rgb = min(color.rgb * pm_in_color_space(light), 1e4);
#endif
#if PM_OPAQUE
  if (color.a < 0.5) discard;
  color *= pm_cover / color.a;
#endif
  return color;
}
