// A prop as an upright prism. Each side has a wedge of the top, two triangles of wall and a wedge of the base.
uniform int prop;
uniform int sides;
uniform bool mirrored;

centroid out vec3 point;

// Which of the side's two edges, the height, and the distance from the axis.
const vec3 wedge[12] = vec3[](vec3(0, 1, 0), vec3(0, 1, 1), vec3(1, 1, 1),      //
                              vec3(0, 1, 1), vec3(0, -1, 1), vec3(1, -1, 1),    //
                              vec3(0, 1, 1), vec3(1, -1, 1), vec3(1, 1, 1),     //
                              vec3(0, -1, 0), vec3(1, -1, 1), vec3(0, -1, 1));

void main() {
  vec3 corner = wedge[gl_VertexID % 12];
  float turn = radians(360.0) * (float((gl_VertexID / 12 + int(corner.x)) % sides) + 0.5) / float(sides);
  vec2 around = vec2(sin(turn), cos(turn));
  if (prop_centres[prop].w == 0.0) around = sign(around);

  point = prop_centres[prop].xyz + prop_halves[prop].xyz * vec3(around.x * corner.z, corner.y, around.y * corner.z);
  gl_ClipDistance[0] = above_ground(point);
  gl_Position = to_clip * vec4(mirrored ? mirror(point) : point, 1.0);
}
