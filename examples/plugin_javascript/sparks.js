// A spray of sparks, each with a hue of its own.

function init(p, t) {
  p.vx = fx.rand(-1, 1);
  p.vy = fx.rand(4, 6);
  p.vz = fx.rand(-1, 1);
  p.lifetime = 1 + Math.random();

  const colour = fx.hsv(0.1 * t, 0.8, 3);
  p.r = colour[0];
  p.g = colour[1];
  p.b = colour[2];
}

function update(p, dt) {
  p.vy -= 9.8 * dt;
  p.a = 1 - p.progress;
}
