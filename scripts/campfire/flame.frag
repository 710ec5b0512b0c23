// A tongue of flame: a teardrop that rising noise bends and eats away. It is yellower where it is hot.

float hash(vec2 cell) { return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5453); }

float noise(vec2 at) {
  vec2 cell = floor(at), t = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), t.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), t.x), t.y);
}

vec4 shade(Particle p) {
  float up = 1.0 - p.uv.y;
  vec2 flow = vec2(p.uv.x * 3.0 + 50.0 * p.random, up * 3.0 - p.age * 3.5);
  float coarse = noise(flow), fine = noise(flow * 2.6);

  float across = 2.0 * p.uv.x - 1.0 + (coarse - 0.5) * 1.1 * up;
  float width = 2.1 * sqrt(up) * (1.0 - up) + 0.01;
  float body = (1.0 - pow(abs(across) / width, 2.0)) * smoothstep(0.0, 0.3, up) * smoothstep(0.0, 0.4, p.uv.y);
  float heat = max(body * (1.0 - 0.55 * p.progress) - 0.4 * fine * (0.4 + up + p.progress), 0.0);

  vec3 light = vec3(0.3, 0.1, 0.02) + heat * heat * vec3(1.2, 1.7, 0.9);
  return vec4(light, smoothstep(0.0, 0.12, heat)) * p.color;
}
