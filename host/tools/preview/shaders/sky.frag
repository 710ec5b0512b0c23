in vec3 towards;
out vec4 color;

void main() { color = vec4(sky(normalize(towards)), 1.0); }
