-- A burst lights the haze round it, in its own colour.

function init(p, t)
  p.r, p.g, p.b = fx.hsv(p.hue, 0.85, 0.15)
end
