// The noise and the curl of script/noise.hpp, in float32.
const mat3 pm_lattice = mat3(5880, 4616, 6612, -8020, 4200, 4200, -840, -7788, 6184) / 9980.0;

// The four corners round a point: each one's hash, the point's offset from it, and its reach in w.
void pm_corners(vec3 point, uint salt, out uvec4 hashes, out mat4 offsets) {
  vec3 turned = pm_lattice * point;
  vec3 place = 0.8 * (turned + dot(turned, vec3(1.0 / 3.0))) + vec3(0.71, 0.19, 0.43);
  vec3 cube = floor(place);
  vec3 part = place - cube;
  vec3 wins = vec3(part.y < part.x, part.z < part.y, part.z >= part.x);
  vec3 steps[4] = vec3[](vec3(0.0), min(wins, 1.0 - wins.zxy), max(wins, 1.0 - wins.zxy), vec3(1.0));
  for (int i = 0; i < 4; ++i) {
    uvec3 keys = uvec3(ivec3(cube + steps[i])) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    hashes[i] = keys.x + keys.y + keys.z + salt;
    vec3 offset = part - steps[i];
    offset -= dot(offset, vec3(1.0 / 6.0));
    offsets[i] = vec4(offset, max(0.5 - dot(offset, offset), 0.0));
  }
  hashes = (hashes ^ (hashes >> 16)) * 0x7feb352du;
  hashes = (hashes ^ (hashes >> 15)) * 0x846ca68bu;
  hashes ^= hashes >> 16;
}

vec3 pm_vector_in(uint hash, uint skipped) {
  return vec3(ivec3(uvec3(hash) << (uvec3(0u, 10u, 20u) + skipped))) / 2147483648.0;
}

float pm_noise(vec3 point) {
  uvec4 hashes;
  mat4 offsets;
  pm_corners(point, 0x27d4eb2fu, hashes, offsets);
  float raw = 0.0;
  for (int i = 0; i < 4; ++i) {
    float reach = offsets[i].w;
    raw += reach * reach * reach * dot(pm_vector_in(hashes[i], 0u), offsets[i].xyz) / 0.0458;
  }
  return raw * (1.5 - 0.5 * raw * raw);
}

vec3 pm_curl(vec3 point) {
  uvec4 hashes;
  mat4 offsets;
  pm_corners(point, 0x165667b1u, hashes, offsets);
  vec3 flow = vec3(0.0);
  for (int i = 0; i < 4; ++i) {
    float reach = offsets[i].w;
    vec3 slope = pm_vector_in(hashes[i], 0u);
    vec3 gradient = slope * reach - offsets[i].xyz * (2.0 + 6.0 * dot(slope, offsets[i].xyz));
    flow += cross(gradient, pm_vector_in(hashes[i], 5u)) * reach * reach;
  }
  return flow * pm_lattice / 0.0862;
}

float pm_noise(float x) { return pm_noise(vec3(x, 0.0, 0.0)); }
float pm_noise(vec2 point) { return pm_noise(vec3(point, 0.0)); }
float pm_noise(float x, float y, float z) { return pm_noise(vec3(x, y, z)); }
vec3 pm_curl(float x, float y, float z) { return pm_curl(vec3(x, y, z)); }
