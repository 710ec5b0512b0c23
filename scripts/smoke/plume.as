// A plume of smoke. Sprites are not lit, so each puff is shaded by the side of the plume that it is thrown to.

void init(Particle& p, double t) {
  double sunny = fx::smoothstep(-0.4, 0.4, -p.vx);  // the sun is to the left
  double light = fx::mix(0.22, 1.15, sunny);
  p.r *= light;
  p.g *= light;
  p.b *= light;
  p.a = params.density;
  p.aspect = fx::rand() < 0.5 ? -1 : 1;          // half are mirrored, to hide that there is one texture
  p.vy *= 1 + 0.6 * fx::noise(t * 3, 0.5, 0.5);  // the canister splutters
}

// The jet gives way to the air, which is faster and rougher higher up.
void update(Particle& p, double dt) {
  double x, y, z;
  fx::curl(p.x * 0.7, p.y * 0.7 - p.age * 0.3, p.z * 0.7, x, y, z);
  double height = fx::smoothstep(0, 2.5, p.y);
  double stir = 0.5 * params.billow * height;
  double grip = 1.2 * dt;
  p.vx = fx::mix(p.vx, stir * x + params.wind * height, grip);
  p.vy = fx::mix(p.vy, stir * y + 0.25, grip);
  p.vz = fx::mix(p.vz, stir * z, grip);
}
