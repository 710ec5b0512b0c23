-- Sparks fly off the rim. Some free a wisp as they die.

function init(p, t)
  local luck = fx.rand()
  p.lifetime = 0.1 + 1.3 * luck * luck * luck -- most die young, which keeps the rim crisp
  p.vx, p.vy, p.vz = fx.rand(-0.6, 0.6), fx.rand(-0.6, 0.6), fx.rand(-0.8, 0.8)
end

function on_death(p)
  if p.age < 0.3 and fx.rand() < 0.2 then
    fx.emit("wisps", 1)
  end
end
