// The light on a matt surface, from the members of a Lighting. Names here begin with pm_, since a user's shader may be
// linked with them.
uniform bool pm_daylight;
uniform vec3 pm_ambient;
uniform int pm_light_count;
uniform vec4 pm_light_places[9];
uniform vec4 pm_light_colors[9];

const vec3 pm_sun = normalize(vec3(-0.5, 0.7, 0.45));  // of the daylight

// With a `wrap` of 1, light reaches all round a surface, as it does through smoke.
float pm_wrapped(float cosine, float wrap) { return max(cosine + wrap, 0.0) / (1.0 + wrap); }

// The fraction of a glowing ball's colour that falls on a surface.
float pm_point_light(vec3 point, vec3 normal, float wrap, vec3 centre, float radius) {
  vec3 towards = centre - point;
  float nearness = inversesqrt(dot(towards, towards) + radius * radius);
  return pm_wrapped((dot(normal, towards) + 0.6 * radius) * nearness, wrap) * nearness * nearness;
}

vec3 pm_lighting(vec3 point, vec3 normal, float wrap) {
  vec3 light = pm_daylight ? vec3(0.6 * pm_wrapped(dot(normal, pm_sun), wrap) + 0.3 + 0.2 * normal.y) : pm_ambient;
  for (int index = 0; index < pm_light_count; ++index) {
    vec4 place = pm_light_places[index];
    light += pm_light_colors[index].rgb * (place.w > 0.0 ? pm_point_light(point, normal, wrap, place.xyz, place.w)
                                                         : pm_wrapped(dot(normal, place.xyz), wrap));
  }
  return light;
}

// Towards the first directional light that is well above the horizon, or else the daylight's sun.
vec3 pm_key_direction() {
  for (int index = 0; index < pm_light_count; ++index) {
    if (pm_light_places[index].w == 0.0 && pm_light_places[index].y > 0.2) return pm_light_places[index].xyz;
  }
  return pm_sun;
}
