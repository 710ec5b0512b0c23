// Boids: each bird matches its neighbours' velocity, closes up with them, keeps its distance, and flees the hawk.

const double ALIGN = 4, GATHER = 3, AVOID = 0.9;
const double FLEE = 6, RETURN = 1.2;
const double CRUISE = 5;  // metres a second

void setup(Emitter& e) {
  e.capacity = int(ceil(params.birds));
}

void update(Particle& p, double dt) {
  double ax = 0, ay = 0, az = 0;

  int count = fx::neighbours();
  for (int i = 0; i < count; ++i) {
    double dx = fx::neighbour(i, "x") - p.x, dy = fx::neighbour(i, "y") - p.y, dz = fx::neighbour(i, "z") - p.z;
    double pull = GATHER - AVOID / (dx * dx + dy * dy + dz * dz + 0.01);  // it pushes at close range
    ax += dx * pull + (fx::neighbour(i, "vx") - p.vx) * ALIGN;
    ay += dy * pull + (fx::neighbour(i, "vy") - p.vy) * ALIGN;
    az += dz * pull + (fx::neighbour(i, "vz") - p.vz) * ALIGN;
  }
  double share = 1.0 / max(count, 1);

  double hx = p.x - params.hawk_x, hy = p.y - params.hawk_y, hz = p.z - params.hawk_z;
  double from_hawk = sqrt(hx * hx + hy * hy + hz * hz + 0.01);
  double flee = FLEE * max(params.fear - from_hawk, 0) / from_hawk;

  double from_roost = sqrt(p.x * p.x + p.y * p.y + p.z * p.z + 0.01);
  double back = RETURN * max(from_roost - params.range, 0) / from_roost;

  double speed = sqrt(p.vx * p.vx + p.vy * p.vy + p.vz * p.vz + 0.01);
  double thrust = 2 * (CRUISE - speed) / speed;

  p.vx += (ax * share + hx * flee - p.x * back + p.vx * thrust) * dt;
  p.vy += (ay * share + hy * flee - p.y * back + p.vy * thrust) * dt;
  p.vz += (az * share + hz * flee - p.z * back + p.vz * thrust) * dt;
  p.aspect = 0.9 + 0.75 * sin(18 * p.age + p.id);  // scales the mesh's height, which beats its wings
}
