// The sky, the ground, and the light that falls on the ground and the props.
uniform vec3 background;
uniform vec3 horizon;
uniform vec3 ground_color;
uniform bool ground_paved;
uniform float haze_distance;

layout(std140) uniform Glow {
  vec3 glow_centre;
  float glow_radius;
  vec3 glow_power;
};

uniform int prop_count;
uniform vec4 prop_centres[32];  // w is 1 for a cylinder
uniform vec4 prop_halves[32];   // w is how far its shade reaches

vec3 sky(vec3 ray) {
  float low = 1.0 - abs(ray.y);
  low *= low;
  low *= low;
  return mix(background, horizon, low * low);
}

// Negative inside the prop.
float distance_to_prop(int index, vec3 point) {
  vec3 local = point - prop_centres[index].xyz;
  vec3 beyond = abs(local) - prop_halves[index].xyz;
  if (prop_centres[index].w > 0.0) beyond.xz = vec2(length(local.xz) - prop_halves[index].x, -1e9);
  return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}

// The fraction of light that nearby props let through.
float openness(vec3 point, vec3 normal) {
  float open = 1.0;
  for (int index = 0; index < prop_count; ++index) {
    float reach = prop_halves[index].w;
    float clear = clamp(distance_to_prop(index, point + reach * normal) / reach, 0.0, 1.0);
    open *= mix(0.3, 1.0, clear * (2.0 - clear));
  }
  return open;
}

// The light on a matt surface: the view's lights, and the particles' glow.
vec3 lighting(vec3 point, vec3 normal) {
  vec3 glow = glow_power * pm_point_light(point, normal, 0.0, glow_centre, glow_radius);
  return (pm_lighting(point, normal, 0.0) + glow) * openness(point, normal);
}

// Paving in metre squares, which gives the eye a scale. `blur` is how much ground a pixel covers.
float paving(vec2 at, vec2 blur) {
  const float joint = 0.02;
  vec2 to_joint = abs(fract(at + 0.5) - 0.5);
  vec2 width = max(blur, joint);
  vec2 in_joint = clamp(1.0 - to_joint / width, 0.0, 1.0) * joint / width;
  return 1.0 - 0.7 * max(in_joint.x, in_joint.y);
}

// How much of the ground shows through the haze, this far away.
float clearness(float range) {
  float far = orthographic ? 0.0 : range / haze_distance;
  return 1.0 / (1.0 + far * far * far);
}

// The ground along a ray that points down, given what it mirrors there.
vec3 ground(vec3 origin, vec3 ray, vec3 mirror_image) {
  float range = (ground_height - origin.y) / ray.y;
  vec3 point = origin + range * ray;
  vec2 blur = (orthographic ? target_distance : range) * pixel_angle * (1.0 + abs(ray.xz / ray.y));
  vec3 matt = ground_color * lighting(point, vec3(0, 1, 0));
  vec3 surface = mix(matt, mirror_image, reflectance(ray)) * (ground_paved ? paving(point.xz, blur) : 1.0);

  return mix(sky(ray), surface, clearness(range));
}

// A sheen where a surface mirrors the particles' glow.
vec3 sheen(vec3 point, vec3 normal, vec3 ray) {
  vec3 to_glow = glow_centre - point;
  float nearness = inversesqrt(dot(to_glow, to_glow) + glow_radius * glow_radius);
  float aligned = max(dot(reflect(ray, normal), to_glow), 0.0) * nearness;
  return glow_power * (nearness * nearness * 0.12 * aligned * aligned * aligned * aligned);
}

// How far a solid's edges are rounded, so that they catch the light.
float bevel_of(vec3 half_size) {
  return 0.25 * min(min(half_size.x, half_size.y), min(half_size.z, 0.01 * haze_distance));
}

// What is seen of a point of a prop or a box, or of its image in the ground.
vec3 solid(vec3 point, vec3 normal, vec3 albedo, bool mirrored) {
  vec3 seen = mirrored ? mirror(point) : point;
  vec3 ray = ray_to(seen);
  vec3 arriving = mirrored ? vec3(ray.x, -ray.y, ray.z) : ray;
  bool lamp = any(greaterThan(albedo, vec3(1.0)));
  vec3 lit = lamp ? albedo : albedo * lighting(point, normal) + sheen(point, normal, arriving);
  if (mirrored) return ground(origin_of(seen), ray, lit);
  if (lamp || !has_ground) return lit;

  // A far solid fades with the ground that it stands on. One about the target stays crisp.
  float range = distance(point, eye);
  return mix(lit, sky(ray), (1.0 - clearness(range)) * smoothstep(0.45, 0.9, range / haze_distance));
}
