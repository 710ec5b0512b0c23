// Moves the picture by the offsets that distorting particles have added up; see pm_blended in blend.glsl.
uniform sampler2D offsets;
uniform sampler2D picture;
uniform sampler2D depths;
uniform float depth_sense;  // -1 if nearer things have greater depths
uniform vec2 first_pixel;   // of the part of the framebuffer that may be read
uniform vec2 last_pixel;

out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 bend = texelFetch(offsets, pixel, 0);
  if (!(dot(bend.xy, bend.xy) > 0.0)) discard;
  vec2 source = clamp(vec2(pixel) + bend.xy, first_pixel, last_pixel);
  float nearest = bend.w + bend.z - 3e-7;
  vec4 own = texelFetch(picture, pixel, 0);

  // Bilinear filtering, without the texels that are in front of the particles.
  color = vec4(0.0);
  for (int corner = 0; corner < 4; ++corner) {
    vec2 texel = floor(source) + vec2(corner & 1, corner >> 1);
    vec2 weights = 1.0 - abs(texel - source);
    ivec2 at = ivec2(min(texel, last_pixel));
    vec4 value = depth_sense * texelFetch(depths, at, 0).r >= nearest ? texelFetch(picture, at, 0) : own;
    color += weights.x * weights.y * vec4(finite(value.rgb), value.a);
  }
}
