// The camera, and the ground as a mirror.
uniform vec3 eye;
uniform vec3 right;
uniform vec3 up;
uniform vec3 forward;
uniform vec2 half_view;
uniform mat4 to_clip;
uniform float pixel_angle;  // a pixel's height, a metre in front of the eye
uniform bool orthographic;
uniform float target_distance;

uniform bool has_ground;
uniform float ground_height;
uniform float ground_reflection;

float depth_of(vec3 point) { return dot(point - eye, forward); }

// The metres that a pixel spans at a point. It is not positive behind a perspective camera.
float pixel_at(vec3 point) { return (orthographic ? target_distance : depth_of(point)) * pixel_angle; }

// The ray along which a point is seen: its direction, and where it starts.
vec3 ray_to(vec3 point) { return orthographic ? forward : normalize(point - eye); }
vec3 origin_of(vec3 point) { return orthographic ? point - depth_of(point) * forward : eye; }

// A place where the point looks the same, and is as much nearer as `bias` makes `centre`. That stops short of the near plane.
vec3 biased(vec3 point, vec3 centre, float bias) {
  if (orthographic) return point - bias * forward;
  float depth = depth_of(centre);
  float nearest = 0.02 * target_distance;
  return depth > nearest ? point + (eye - point) * (min(bias, depth - nearest) / depth) : point;
}

// For gl_ClipDistance, which llvmpipe obeys whether or not it is enabled.
float above_ground(vec3 point) { return has_ground ? point.y - ground_height : 1e9; }

vec3 turned(vec4 quaternion, vec3 vector) {
  vec3 twice = 2.0 * cross(quaternion.xyz, vector);
  return vector + quaternion.w * twice + cross(quaternion.xyz, twice);
}

vec3 mirror(vec3 point) { return vec3(point.x, 2.0 * ground_height - point.y, point.z); }

// How much of the mirror image a ray from the eye sees: more at a glancing angle.
float reflectance(vec3 ray) {
  float glancing = 1.0 - abs(ray.y);
  return ground_reflection * mix(0.35, 1.0, glancing * glancing * glancing);
}
