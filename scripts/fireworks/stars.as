// The stars of a shell. They start at the rocket, with its `hue` and `kind`.

const int WILLOW = 1, RING = 2, CRACKLE = 3;  // kind 0 is a plain peony

void init(Particle& p, double t) {
  // A golden spiral covers the sphere evenly, as stars are packed in a real shell.
  int count = int(params.stars);
  double up = 2 * (p.id % count + 0.5) / count - 1;
  double turn = 2.39996 * p.id;
  double speed = params.spread * fx::rand(21, 26);
  double hue = p.hue;

  if (p.kind == WILLOW) {  // slow to fade, so it droops
    p.lifetime *= 1.6;
  } else if (p.id % 3 == 0) {  // a heart of another colour
    hue += 0.5;
    speed *= 0.45;
  } else if (p.kind == RING) {
    up = 0;
  }

  double level = speed * sqrt(1 - up * up);
  p.vx = level * cos(turn);
  p.vy = speed * up;
  p.vz = level * sin(turn);
  if (p.kind == RING) p.vy += 0.4 * p.vx + 0.25 * p.vz;  // tilted, so that it is not seen edge on
  fx::hsv(hue, 0.95, 9, p.r, p.g, p.b);
}

void update(Particle& p, double dt) {
  if (p.progress > 0.55) p.a = fx::rand(0.4, 1);  // they flicker as they burn out
}

void on_death(Particle& p) {
  if (p.kind == CRACKLE) fx::emit("glitter", 12);
}
