// The shell bursts on whatever it hits.

const double STAND_OFF = 0.4;  // metres, so that the burst is not half inside the wall

void on_hit(Particle& p, double nx, double ny, double nz) {
  p.x += STAND_OFF * nx;
  p.y += STAND_OFF * ny;
  p.z += STAND_OFF * nz;
  // The burst inherits this, and so spreads away from the wall.
  p.vx = nx;
  p.vy = ny;
  p.vz = nz;
  fx::emit("smoke", 22);
  fx::emit("fire", 18);
  fx::emit("sparks", 70);
  fx::event("hit");
  p.alive = false;
}
