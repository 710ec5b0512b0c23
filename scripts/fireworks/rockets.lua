-- Rockets. Each picks the colour and the kind of its shell, which its stars inherit.

local HUES = { 0.99, 0.055, 0.55, 0.83, 0.36, 0.055, 0.64, 0.02 } -- in turns; willows get the golds

function tick(e, dt)
  e.rate = params.pace
end

function init(p, t)
  p.x = 66 * (p.id * 0.618 % 1 - 0.5) -- golden steps keep one rocket well away from the last
  p.hue = HUES[p.id % #HUES + 1]
  p.kind = p.id % 4
end

function update(p, dt)
  fx.emit("glitter", 2)
end

function on_death(p)
  fx.emit("stars", params.stars)
  fx.emit("flash", 1)
  fx.event("boom") -- a game plays the sound here
end
