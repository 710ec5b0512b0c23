// What a user's shader is given, and must define.
struct Particle {
  vec2 uv;
  vec4 color;
  float age;
  float progress;
  float random;
  float time;
};

vec4 image(vec2 uv);
vec4 shade(Particle p);
