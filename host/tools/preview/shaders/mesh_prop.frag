// A lit mesh or height field, or its image in the ground. Both its sides show, as both sides of a collider stop particles.
uniform sampler2D image;
uniform vec3 prop_color;
uniform bool mirrored;

centroid in vec3 point;
centroid in vec3 normal;
centroid in vec4 paint;
in vec2 uv;
out vec4 color;

void main() {
  vec4 texel = texture(image, uv);
  if (texel.a < 0.5 || paint.a == 0.0) discard;  // A translucent material is solid.
  vec3 albedo = prop_color * min(paint.rgb * texel.rgb / texel.a, 1.0);
  color = vec4(solid(point, normalize(gl_FrontFacing ? normal : -normal), albedo, mirrored), 1.0);
}
