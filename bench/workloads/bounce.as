const double PULL = 9.8, SPRING = 0.75;
const double TABLE_HEIGHT = 3.4, TABLE_RADIUS = 2, GROUND = 0.4;

void rebound(Particle& p, double level) {
  p.y = level + SPRING * (level - p.y);
  p.vy *= -SPRING;
}

void init(Particle& p, double t) {
  p.x = fx::rand(-4, 4);
  p.y = fx::rand(GROUND, 8);
  p.z = fx::rand(-4, 4);
  p.vx = fx::rand(-0.1, 0.1);
  p.vy = fx::rand(-5, 5);
  p.vz = fx::rand(-0.1, 0.1);
}

void update(Particle& p, double dt) {
  p.vy -= PULL * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  bool falling = p.vy < 0;
  bool overTable = p.x * p.x + p.z * p.z < TABLE_RADIUS * TABLE_RADIUS;
  if (falling && overTable && p.y < TABLE_HEIGHT) {
    rebound(p, TABLE_HEIGHT);
  } else if (falling && p.y < GROUND) {
    rebound(p, GROUND);
  }
}
