// The mean of four filtered samples around the pixel.
uniform sampler2D image;
uniform vec2 reach;

in vec2 uv;
out vec4 color;

void main() {
  vec2 other = vec2(reach.x, -reach.y);
  vec4 sum = texture(image, uv + reach) + texture(image, uv - reach) + texture(image, uv + other) +
             texture(image, uv - other);
  color = vec4(finite(0.25 * sum.rgb), 1.0);
}
