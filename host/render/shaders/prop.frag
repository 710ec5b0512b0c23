// A lit prop, or its image in the ground.
uniform int prop;
uniform bool mirrored;
uniform vec3 prop_color;

centroid in vec3 point;
out vec4 color;

// The normal that the prop would have with its edges rounded, so that they catch the light.
vec3 rounded_normal() {
  vec3 half_size = prop_halves[prop].xyz;
  float bevel = 0.25 * min(min(half_size.x, half_size.y), min(half_size.z, 0.01 * haze_distance));
  vec3 local = point - prop_centres[prop].xyz;
  vec3 outward = sign(local) * max(abs(local) - half_size + bevel, 0.0);
  if (prop_centres[prop].w > 0.0) {
    float radius = max(length(local.xz), 1e-9);
    outward.xz = local.xz / radius * max(radius - half_size.x + bevel, 0.0);
  }
  return normalize(outward + vec3(0.0, 1e-4 * bevel, 0.0));
}

// A sheen where the surface mirrors the particles' glow.
vec3 sheen(vec3 normal, vec3 ray) {
  vec3 to_glow = glow_centre - point;
  float nearness = inversesqrt(dot(to_glow, to_glow) + glow_radius * glow_radius);
  float aligned = max(dot(reflect(ray, normal), to_glow), 0.0) * nearness;
  return glow_power * (nearness * nearness * 0.12 * aligned * aligned * aligned * aligned);
}

void main() {
  vec3 normal = rounded_normal();
  vec3 ray = normalize(point - (mirrored ? mirror(eye) : eye));
  bool lamp = any(greaterThan(prop_color, vec3(1.0)));
  vec3 lit = lamp ? prop_color : prop_color * lighting(point, normal) + sheen(normal, ray);
  color = vec4(mirrored ? ground(vec3(ray.x, -ray.y, ray.z), lit) : lit, 1.0);
}
