-- The glare at the muzzle takes the beam's colour.

function init(p, t)
  p.r, p.g, p.b = fx.hsv(params.hue, 0.85, 4 * params.power)
end
