// A vertex of a prop that is a mesh or a height field.
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec2 mesh_uv;
layout(location = 3) in vec4 mesh_color;

uniform vec3 prop_position;
uniform vec3 prop_size;
uniform bool mirrored;

centroid out vec3 point;
centroid out vec3 normal;
centroid out vec4 paint;
out vec2 uv;

void main() {
  point = prop_position + prop_size * mesh_position;
  normal = normalize(mesh_normal / prop_size);
  paint = mesh_color;
  uv = mesh_uv;
  gl_ClipDistance[0] = above_ground(point);
  gl_Position = to_clip * vec4(mirrored ? mirror(point) : point, 1.0);
}
