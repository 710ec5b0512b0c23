// Linear light to the sRGB of the screen.
uniform sampler2D scene;
uniform sampler2D halo;
uniform float bloom;

in vec2 uv;
out vec4 color;

// Colours up to the knee are shown as they are. Brighter ones ease towards white, as on film.
vec3 tone(vec3 light) {
  const float knee = 0.6;
  float excess = max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
  light += 0.05 * excess;
  vec3 over = max(light - knee, 0.0) / (1.0 - knee);
  return min(light, knee) + (1.0 - knee) * over * inversesqrt(1.0 + over * over);
}

vec3 encode(vec3 linear) {
  return mix(1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// An ordered pattern of under half a level: it breaks up bands, and leaves a colour that eight bits hold as it is.
float dither() {
  ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
  return (float(2 * (odd.x ^ odd.y) + odd.y) - 1.5) / (4.0 * 255.0);
}

void main() {
  vec3 light = finite(texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb);
  if (bloom > 0.0) light = mix(light, texture(halo, uv).rgb, bloom);
  color = vec4(encode(tone(light)) + dither(), 1.0);
}
