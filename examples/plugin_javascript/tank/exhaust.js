// A pale wisp while the engine idles, and thick dark smoke at full throttle.

function tick(e, dt) {
  e.rate = fx.mix(14, 150, params.throttle);
}

function init(p, t) {
  p.r = p.g = p.b = fx.mix(0.55, 0.05, params.throttle) * fx.rand(0.7, 1.3);
  p.size *= 1 + params.throttle;
}
