// In one group: adds an emitter to the sums and works the lamp out again, as particle_light.cpp does on the CPU.
layout(std430, binding = 3) buffer Light {
  vec4 centre_and_radius;
  vec4 power;
  double sums[8];  // the light's red, green and blue; its weight; the weighted x, y and z; and their squares
};

uniform uint max_whole;
uniform uint samples;
uniform float strength;

shared double parts[GROUP_SIZE][8];

void add(uint row, float stands_for, inout double own[8]) {
  float progress = progress_of(row);
  vec4 color = COLOR * color_over_life(progress);
  float width = SIZE * scale * size_over_life(progress);
  float opacity = min(min(color.a, 1.0) * tint.a, 1.0);
  vec3 light = max(color.rgb, 0.0) * tint.rgb * (opacity * stands_for * width * width * abs(ASPECT));
  float weight = light.r + light.g + light.b;
  if (!(weight > 0.0) || any(isnan(color)) || isinf(weight + ANGLE) || isnan(weight + ANGLE)) return;

  dvec3 at = dvec3(outward(POSITION) + origin);
  double terms[8] = double[](light.r, light.g, light.b, weight, weight * at.x, weight * at.y, weight * at.z,
                             weight * dot(at, at));
  for (int i = 0; i < 8; ++i) own[i] += terms[i];
}

void main() {
  uint self = gl_LocalInvocationID.x;
  uint gap = count <= max_whole ? 1u : count / samples;
  double own[8] = double[](0.0lf, 0.0lf, 0.0lf, 0.0lf, 0.0lf, 0.0lf, 0.0lf, 0.0lf);
  for (uint row = self * gap; row < count; row += uint(GROUP_SIZE) * gap) add(row, float(gap), own);
  for (int i = 0; i < 8; ++i) parts[self][i] = own[i];
  memoryBarrierShared();
  barrier();
  if (self != 0u) return;

  for (int i = 0; i < 8; ++i) own[i] = sums[i];
  for (int other = 0; other < GROUP_SIZE; ++other) {
    for (int i = 0; i < 8; ++i) own[i] += parts[other][i];
  }
  for (int i = 0; i < 8; ++i) sums[i] = own[i];
  if (own[3] == 0.0lf) return;
  dvec3 centre = dvec3(own[4], own[5], own[6]) / own[3];
  float variance = float(own[7] / own[3] - dot(centre, centre));
  centre_and_radius = vec4(clamp(vec3(centre), -1e9, 1e9), sqrt(clamp(variance, 1e-4, 1e9)));
  power.rgb = min(strength * vec3(own[0], own[1], own[2]), 1e9);
}
