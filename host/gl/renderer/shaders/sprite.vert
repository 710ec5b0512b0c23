// One corner of a sprite or one vertex of a mesh, or of its image in the ground, made from a pm_sprite.
uniform usamplerBuffer pm_records;
uniform usamplerBuffer pm_order;
uniform bool pm_sorted;
uniform bool pm_mirrored;
uniform int pm_first_style;  // of a pm_device_sprites, or else 0

const float align_velocity = 1.0;
const float align_flat = 2.0;
const float align_oriented = 4.0;

const float least_pixels = PM_NEAREST != 0 ? 1e-6 : PM_OPAQUE != 0 ? 1.0 : 3.0;
const float most_pixels = 1e6;
const float smear = 2.0;  // a wet floor draws reflections out towards the eye

vec2 turned(float angle, vec2 offset) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * offset; }

// From the plane of a flat sprite, which has its own angle already, to the world.
vec3 tilted(vec3 angles, vec3 vector) {
  vector.yz = turned(angles.y, vector.yz);
  vector.zx = turned(angles.z, vector.zx);
  return vector;
}

float random_of(uint id) {
  id = (id + 0x9E3779B9u) * 0x85EBCA6Bu;
  id = (id ^ (id >> 15)) * 0xC2B2AE35u;
  return float((id ^ (id >> 16)) >> 8) / 16777216.0;
}

void main() {
  int record = record_index();
  int emitter = 0;
  if (pm_sorted) {
    uvec4 entry = texelFetch(pm_order, record);
    record = int(entry.x);
    emitter = int(entry.w);
  }
  vec4 place = uintBitsToFloat(texelFetch(pm_records, 4 * record));
  vec4 color = uintBitsToFloat(texelFetch(pm_records, 4 * record + 1));
  vec4 life = uintBitsToFloat(texelFetch(pm_records, 4 * record + 2));  // aspect, frame, age and progress
  uvec4 last = texelFetch(pm_records, 4 * record + 3);
  vec3 orientation = uintBitsToFloat(last.xyz);
  int part = PM_PARTS > 1 ? int(last.w & 255u) : 0;
  vec4 blend = PM_BLEND(part);
  vec4 shape = PM_SHAPE(part);
  float size = place.w;
  float aspect = life.x;
  float age = life.z;
  bool broken = PM_SHADER == 0 && blend.z > 0.0;  // its shader did not compile

#if PM_FLIPBOOK
  vec4 grid = PM_GRID(part);
  ivec2 frames = ivec2(life.y, life.y + 1.0 < grid.z ? int(life.y) + 1 : 0);
  pm_cells = vec4(frames % int(grid.x), frames / int(grid.x)).xzyw;
  pm_grid = vec3(1.0 / grid.xy, fract(life.y) * grid.w);
  pm_texels = PM_CELL(part);
#endif

  vec3 centre = pm_mirrored ? mirror(place.xyz) : place.xyz;
  float pixel = pixel_at(centre);
  // Only a sprite that faces the camera is out of sight whenever its centre is behind it.
  if (shape.x != 0.0) pixel = max(pixel, 0.01 * target_distance * pixel_angle);

  // A sprite that could fall between pixels is drawn wider and fainter, so that it does not twinkle.
  vec2 extent = min(vec2(size, size * abs(aspect)), most_pixels * pixel);
  vec2 drawn = max(extent, least_pixels * pixel);
  vec2 kept = extent / drawn;

  vec2 corner = vec2((gl_VertexID & 1) * 2 - 1, (gl_VertexID & 2) - 1);
  vec2 offset = 0.5 * corner * drawn;
#if PM_PIVOT
  offset -= pm_placings[part].xy * vec2(aspect < 0.0 ? -extent.x : extent.x, extent.y);
#endif
  float fade = pm_mirrored ? reflectance(ray_to(centre)) : 1.0;
  vec3 position;
  float nearer = 0.0;
  float slack = 0.0;  // what rounding may put below the ground, of one that lies on it
  if (PM_VELOCITY != 0 && shape.x == align_velocity) {
    vec3 velocity = orientation;
    broken = broken || !(length(velocity) < 1e18);
    if (pm_mirrored) velocity.y = -velocity.y;
    vec3 ray = ray_to(centre);
    vec3 across = cross(ray, velocity);
    float speed = length(across);
    across = speed > 1e-9 ? across / speed : right;
    // The tail lies where the particle has been, and so no farther back than its birth.
    float seconds = min(min(shape.y, max(age, 0.0)), most_pixels * pixel / max(length(velocity), 1e-9));
    kept.y = (extent.y + speed * seconds) / (drawn.y + speed * seconds);
    position = centre + offset.x * across + offset.y * cross(across, ray) - velocity * (corner.y < 0.0 ? seconds : 0.0);
  } else if (PM_FLAT + PM_ORIENTED != 0 && shape.x >= align_flat) {
    vec3 normal;
    if (PM_ORIENTED != 0 && shape.x == align_oriented) {
      vec4 turn = vec4(orientation, sqrt(max(1.0 - dot(orientation, orientation), 0.0)));
      position = place.xyz + turned(turn, vec3(offset, 0.0));
      normal = turned(turn, vec3(0, 0, 1));
      slack = 2e-3 * length(offset);
    } else {
      offset = turned(orientation.x, offset);
      position = place.xyz + tilted(orientation, vec3(offset.x, 0.0, -offset.y));
      normal = tilted(orientation, vec3(0, 1, 0));
      slack = 1e-5 * length(offset);
    }
    // So that it shows when it lies on a solid, it comes a pixel's depth towards the eye.
    float facing = abs(dot(ray_to(position), normal));
    nearer = max(pixel_at(position), 0.0) / max(facing, 0.05);
    if (pm_mirrored) {
      // What lies on the ground hides its own image.
      if (shape.x == align_flat || abs(normal.y) > 0.99) fade *= clamp(above_ground(place.xyz) / (0.1 * drawn.x), 0.0, 1.0);
      position = mirror(position);
    }
  } else {
    offset = turned(orientation.x, offset);
    if (pm_mirrored) {
      offset.y *= -smear;
      fade /= smear;
    }
    position = centre + offset.x * right + offset.y * up;
  }
  fade *= kept.x * kept.y;

  pm_uv = 0.5 + 0.5 * vec2(aspect < 0.0 ? -corner.x : corner.x, -corner.y);
#if PM_MESH
  position = place_mesh_vertex(place, aspect, orientation, pm_mirrored);
  nearer = slack = 0.0;
  color *= vec4(pm_in_color_space(mesh_color.rgb), mesh_color.a);
  fade = pm_mirrored ? reflectance(ray_to(centre)) : 1.0;
#endif
#if PM_OPAQUE
  pm_cover = pm_mirrored ? reflectance(ray_to(centre)) : 1.0;
  fade = 1.0;
#endif
#if PM_LIT
  pass_for_lighting(place.xyz, position, pm_mirrored, part, shape.x <= align_velocity);
#endif
  pm_tint = vec4(pm_plain(color).rgb * mix(1.0, color.a, blend.y), color.a * blend.x) * fade;
  pm_image = int(blend.w);
#if PM_SOFT || PM_SHADER || PM_BIAS
  Style style = style_at(pm_first_style != 0 ? pm_first_style + emitter : style_index_of(record));
#endif
  vec3 tested = position;  // against the ground and the depth buffer
#if PM_BIAS
  if (!pm_mirrored) tested = biased(position, centre, pm_placings[part].z * style.soft_scale);
#endif
  float height = pm_mirrored ? -above_ground(tested) : above_ground(tested);
#if PM_SOFT
  pm_height = height;
  pm_soft = shape.z * style.soft_scale;
#endif
#if PM_SHADER
  pm_color = color;
  pm_shader_tint = style.tint;
  pm_life = vec3(life.zw, random_of(last.w >> 8));
  pm_weights = vec4(blend.xyz, fade);
#endif
  gl_ClipDistance[0] = height + slack;
  if (PM_FLAT + PM_ORIENTED != 0 && nearer > 0.0) {
    tested -= nearer * (PM_BIAS != 0 ? pixel_at(tested) / pixel_at(position) : 1.0) * ray_to(tested);
  }
  gl_Position = to_clip * vec4(tested, 1.0);
  pass_inputs(ivec2(record), mat2x3(place.xyz, place.xyz), pm_mirrored ? mirror(position) : position);

  bool faint = PM_MESH == 0 && color.a == 0.0 && blend.y > 0.0 && blend.z == 0.0;
  if (broken || faint || !(extent.x > 0.0 && extent.y > 0.0 && pixel > 0.0)) {
    gl_ClipDistance[0] = -1.0;
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  }
}
