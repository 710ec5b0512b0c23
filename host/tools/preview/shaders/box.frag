// A lit box, or its image in the ground.
uniform bool mirrored;

centroid in vec3 point;
centroid in vec3 local;
flat in vec3 box_half;
flat in vec4 box_rotation;
flat in vec3 box_color;
out vec4 color;

void main() {
  float bevel = 0.5 * bevel_of(box_half);
  vec3 outward = sign(local) * max(abs(local) - box_half + bevel, 0.0);
  vec3 normal = turned(box_rotation, normalize(outward + vec3(0.0, 1e-4 * bevel, 0.0)));
  color = vec4(solid(point, normal, box_color, mirrored), 1.0);
}
