// The part of sprite.vert that only meshes, lit particles and opaque ones need.
#if PM_MESH
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec2 mesh_uv;
layout(location = 3) in vec4 mesh_color;

uniform int pm_first_record;
uniform vec2 pm_half_picture;

int record_index() { return pm_first_record + gl_InstanceID; }

// Sets the vertex's uv, and gives its place in the world.
vec3 place_mesh_vertex(vec4 place, float aspect, vec3 orientation, bool mirrored) {
  vec4 turn = vec4(orientation, sqrt(max(1.0 - dot(orientation, orientation), 0.0)));
  vec3 scale = vec3(aspect < 0.0 ? -1.0 : 1.0, abs(aspect), 1.0);
  mat4 rows = transpose(to_clip);
  bool left_handed = dot(cross(rows[0].xyz, rows[1].xyz), forward) > 0.0;
  pm_anticlockwise = int(!(left_handed ^^ mirrored ^^ aspect < 0.0));
  pm_uv = mesh_uv;
#if PM_LIT
  pm_normal = turned(turn, normalize(mesh_normal / scale));
#endif
  vec3 position = place.xyz + turned(turn, place.w * scale * mesh_position);
#if PM_DISTORT
  vec3 normal = turned(turn, normalize(mesh_normal / scale));
  pm_bulge = (to_clip * vec4(place.w * normal, 0.0)).xy * pm_half_picture / (to_clip * vec4(position, 1.0)).w;
#endif
  return mirrored ? mirror(position) : position;
}
#else
int record_index() { return gl_VertexID >> 2; }
#endif

#if PM_LIT
uniform int pm_lit_parts;  // a bit for each

void pass_for_lighting(vec3 centre, vec3 position, bool mirrored, int part, bool is_ball) {
  pm_centre = centre;
  pm_from_centre = (mirrored ? mirror(position) : position) - centre;
#if !PM_MESH
  pm_to_eye = mirrored ? ray_to(mirror(centre)) * vec3(-1, 1, -1) : -ray_to(centre);
  pm_lit_as = ((pm_lit_parts >> part) & 1) << int(is_ball);
#endif
}
#endif
