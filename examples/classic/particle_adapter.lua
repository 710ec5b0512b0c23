-- Runs a particle script in the conventions of the Gaimo engine. Require this, and then the script.
--
-- There Z is up, so (x, y, z) there is (x, z, -y) here. Settings and results are globals, and `life` falls from 1 to
-- 0: it is kept in the particle's alpha, which also fades the particle. `batch_particles` only tuned drawing.

function setup(e)
  e.capacity = max_particles
  e.rate = max_particles / particle_life
  e.integrate = false
  if InitRand then InitRand() end
end

function init(p, t)
  p.x, p.y, p.z = particle_pos_x, particle_pos_z, -particle_pos_y
  p.r, p.g, p.b = InitColorRed(t), InitColorGreen(t), InitColorBlue(t)
  p.vx, p.vz, p.vy = InitXVel(t), -InitYVel(t), InitZVel(t)
  p.size = particle_size
  p.lifetime = math.huge -- the script decides
end

-- The engine reads back no sideways velocity, whatever the script leaves in `new_xvel` and `new_yvel`.
function update(p, dt)
  UpdateParticles(p.a, p.x, -p.z, p.y, p.vx, -p.vz, p.vy, dt)
  p.x, p.y, p.z = new_xpos, new_zpos, -new_ypos
  p.vy = new_zvel
  p.a = new_life
  p.alive = new_life > 0
end
