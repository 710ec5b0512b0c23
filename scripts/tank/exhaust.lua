-- A pale wisp while the engine idles, and thick dark smoke at full throttle.

function tick(e, dt)
  e.rate = fx.mix(14, 150, params.throttle)
end

function init(p, t)
  local shade = fx.mix(0.55, 0.05, params.throttle) * fx.rand(0.7, 1.3)
  p.r, p.g, p.b = shade, shade, shade
  p.size = p.size * (1 + params.throttle)
end
