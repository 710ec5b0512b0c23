// A lit block, or its image in the ground.
uniform bool mirrored;

centroid in vec3 point;
centroid in vec3 local;
flat in vec3 block_half;
flat in vec4 block_rotation;
flat in vec3 block_color;
out vec4 color;

void main() {
  float bevel = 0.5 * bevel_of(block_half);
  vec3 outward = sign(local) * max(abs(local) - block_half + bevel, 0.0);
  vec3 normal = turned(block_rotation, normalize(outward + vec3(0.0, 1e-4 * bevel, 0.0)));
  color = vec4(solid(point, normal, block_color, mirrored), 1.0);
}
