// One corner of the quad for the segment from a pm_ribbon_vertex to the next.
uniform usamplerBuffer pm_records;
uniform usamplerBuffer pm_ribbon_sides;
uniform bool pm_mirrored;
uniform vec2 pm_half_picture;
uniform float pm_handedness;  // -1 if the projection mirrors the picture, and so swaps a ribbon's sides

const float brightest = 1e4;
const vec4 most_color = vec4(brightest, brightest, brightest, 1.0);
const float margin = 0.6;  // pixels

struct Joint {
  vec4 place;  // the position, and the width
  vec4 color;
  vec4 life;   // u, opacity, age and progress
  vec4 pixel;  // and the cross-fade
  vec4 shape;  // radius, overhang, scale and joined
};

vec4 fetch(int joint, int part) { return uintBitsToFloat(texelFetch(pm_records, 5 * joint + part)); }

Joint joint_at(int index) {
  Joint joint = Joint(fetch(index, 0), fetch(index, 1), fetch(index, 2), fetch(index, 3), fetch(index, 4));
  if (pm_mirrored) joint.life.y *= reflectance(ray_to(joint.place.xyz));
#if PM_PLANE
  // What lies on the ground hides its own image.
  if (pm_mirrored) joint.life.y *= clamp(-above_ground(joint.place.xyz) / max(0.1 * abs(joint.place.w), 1e-9), 0.0, 1.0);
#endif
  return joint;
}

#if PM_PLANE
// The quad is the segment itself. Gives its corner in the world, and sets gl_Position.
vec3 place_corner(Joint from, Joint to, int segment, bool ahead, float left) {
  vec4 place = ahead ? to.place : from.place;
  vec4 shape = ahead ? to.shape : from.shape;
  vec4 side = uintBitsToFloat(texelFetch(pm_ribbon_sides, segment + int(ahead)));
  float edge = max(shape.x, pm_least_radius) / shape.z;
  float offset = left * (edge + margin / shape.z);
  vec3 run = to.place.xyz - from.place.xyz;
  pm_square_ends = vec2(from.shape.y == 0.0, to.shape.y == 0.0);
  float beyond = (ahead ? pm_square_ends.y : -pm_square_ends.x) * margin / max(shape.z * length(run), 0.1);
  pm_on_strip = vec3(from.place.w + to.place.w < 0.0 ? -offset : offset, edge, float(ahead) + beyond);

  vec3 position = place.xyz + side.xyz * side.w * offset + run * beyond;
  // So that it shows when it lies on a solid, it comes a pixel's depth towards the eye.
  vec3 normal = cross(side.xyz, run);
  float facing = abs(dot(ray_to(position), normal)) / max(length(normal), 1e-20);
  vec3 nearer = ray_to(position) * max(pixel_at(position), 0.0) / -max(facing, 0.05);
  gl_Position = to_clip * vec4(position + nearer, 1.0);
  return position;
}
#else
// The quad is a rectangle round the segment on the picture. Gives its corner in the world, and sets gl_Position.
vec3 place_corner(Joint from, Joint to, int segment, bool ahead, float left) {
  vec4 shape = ahead ? to.shape : from.shape;
  vec2 direction = normalize(to.pixel.xy - from.pixel.xy);
  float radius = max(max(from.shape.x, to.shape.x), pm_least_radius);
  vec2 offset = direction * (ahead ? 1.0 : -1.0) * (shape.y + margin) +
                vec2(-direction.y, direction.x) * left * (radius + margin);
  vec3 position = (ahead ? to.place.xyz : from.place.xyz) + (offset.x * right + offset.y * up) / shape.z;
  // The place on the picture comes from the joint, so that it is the very one that ribbon.frag measures from.
  vec4 clip = to_clip * vec4(position, 1.0);
  gl_Position = vec4((((ahead ? to.pixel.xy : from.pixel.xy) + offset) / pm_half_picture - 1.0) * clip.w, clip.zw);
  return position;
}
#endif

void main() {
  int segment = gl_VertexID >> 2;
  int corner = gl_VertexID & 3;
  Joint from = joint_at(segment);
  Joint to = joint_at(segment + 1);

  pm_ends = vec4(from.pixel.xy, to.pixel.xy);
  pm_cross_fades = vec4(from.pixel.zw, to.pixel.zw);
  pm_sizes = vec4(from.shape.x, to.shape.x, from.shape.z, to.shape.z);
  pm_spans = vec4(from.life.x, to.life.x, from.life.y, to.life.y);
  pm_old_color = clamp(from.color, vec4(0.0), most_color);
  pm_new_color = clamp(to.color, vec4(0.0), most_color);
  pm_sides = from.place.w + to.place.w < 0.0 ? -pm_handedness : pm_handedness;

  vec3 position = place_corner(from, to, segment, (corner & 1) != 0, float((corner & 2) - 1));
  mat2x3 centres = mat2x3(from.place.xyz, to.place.xyz);
  if (pm_mirrored) centres = mat2x3(mirror(centres[0]), mirror(centres[1]));
  pass_inputs(ivec2(segment, segment + 1), centres, pm_mirrored ? mirror(position) : position);
#if PM_SOFT || PM_SHADER || PM_BIAS
  Style style = style_at(style_index_of(segment));
#endif
  vec3 tested = position;  // against the ground and the depth buffer
#if PM_BIAS
  if (!pm_mirrored) {
    tested = biased(position, position, pm_placings[0].z * style.soft_scale);
    vec2 before = (to_clip * vec4(position, 1.0)).zw;
    vec2 after = (to_clip * vec4(tested, 1.0)).zw;
    gl_Position.z += (after.x / after.y - before.x / before.y) * gl_Position.w;
  }
#endif
  float height = pm_mirrored ? -above_ground(tested) : above_ground(tested);
#if PM_SOFT
  pm_height = height;
  pm_soft = PM_SHAPE(0).z * style.soft_scale;
#endif
#if PM_SHADER
  pm_lives = vec4(from.life.zw, to.life.zw);
  pm_shader_tint = style.tint;
#endif
#if PM_PLANE
  gl_ClipDistance[0] = height + 1e-4;  // It may lie on the ground.
#else
  gl_ClipDistance[0] = height;
#endif

  if (from.shape.w == 0.0) {
    gl_ClipDistance[0] = -1.0;
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  }
}
