uniform sampler2D image;

in vec2 uv;
flat in vec4 tint;
out vec4 color;

void main() { color = texture(image, uv) * tint; }
