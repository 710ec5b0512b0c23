// Enough light overflows float16, and blending can then make NaN of it. Neither may spread.
vec3 finite(vec3 light) {
  const vec3 most = vec3(6e4);
  return mix(most, light, lessThan(light, most));
}
