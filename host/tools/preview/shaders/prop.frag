// A lit prop, or its image in the ground.
uniform int prop;
uniform bool mirrored;
uniform vec3 prop_color;

centroid in vec3 point;
out vec4 color;

// The normal that the prop would have with its edges rounded.
vec3 rounded_normal() {
  vec3 half_size = prop_halves[prop].xyz;
  float bevel = bevel_of(half_size);
  vec3 local = point - prop_centres[prop].xyz;
  vec3 outward = sign(local) * max(abs(local) - half_size + bevel, 0.0);
  if (prop_centres[prop].w > 0.0) {
    float radius = max(length(local.xz), 1e-9);
    outward.xz = local.xz / radius * max(radius - half_size.x + bevel, 0.0);
  }
  return normalize(outward + vec3(0.0, 1e-4 * bevel, 0.0));
}

void main() { color = vec4(solid(point, rounded_normal(), prop_color, mirrored), 1.0); }
