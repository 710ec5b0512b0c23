// The shell bursts on whatever it hits.

const STAND_OFF = 0.4; // metres, so that the burst is not half inside the wall

function on_hit(p, nx, ny, nz) {
  p.x += STAND_OFF * nx;
  p.y += STAND_OFF * ny;
  p.z += STAND_OFF * nz;
  p.vx = nx; // the burst inherits this, and so spreads away from the wall
  p.vy = ny;
  p.vz = nz;
  fx.emit("smoke", 22);
  fx.emit("fire", 18);
  fx.emit("sparks", 70);
  fx.event("hit");
  p.alive = false;
}
