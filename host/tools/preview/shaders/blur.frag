// A 3x3 tent of filtered samples. A narrower filter leaves square halos, which jump as a spark crosses the texels.
uniform sampler2D image;
uniform vec2 reach;

in vec2 uv;
out vec4 color;

vec4 row(float y) {
  return 0.25 * texture(image, vec2(uv.x - reach.x, y)) + 0.5 * texture(image, vec2(uv.x, y)) +
         0.25 * texture(image, vec2(uv.x + reach.x, y));
}

void main() { color = 0.25 * row(uv.y - reach.y) + 0.5 * row(uv.y) + 0.25 * row(uv.y + reach.y); }
