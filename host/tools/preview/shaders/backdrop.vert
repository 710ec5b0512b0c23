// A strip across the picture, behind everything else.
uniform vec2 strip;  // its bottom and top, from -1 to 1

out vec3 towards;

void main() {
  vec2 at = vec2(2 * (gl_VertexID & 1) - 1, gl_VertexID < 2 ? strip.x : strip.y);
  towards = forward + at.x * half_view.x * right + at.y * half_view.y * up;
  gl_Position = vec4(at, 0.0, 1.0);
}
