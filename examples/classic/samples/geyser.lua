-- A geyser that surges, written for an engine in which Z is up. It knows nothing of Polymote.

max_particles = 3000
batch_particles = 100
particle_life = 3
particle_size = 0.16
particle_pos_x, particle_pos_y, particle_pos_z = 0, 0, 0.1

local gravity, bounce, spread = 9.8, 0.3, 1.2

function InitRand() math.randomseed(os.time()) end

function InitColorRed(t) return 0.25 + 0.2 * math.sin(t) end
function InitColorGreen(t) return 0.6 + 0.1 * math.sin(0.7 * t) end
function InitColorBlue(t) return 1 end

local function scatter() return spread * (math.random() + math.random() - 1) end

function InitXVel(t) return scatter() end
function InitYVel(t) return scatter() end
function InitZVel(t) return 8 + 1.5 * math.sin(3 * t) + math.random() end

function UpdateParticles(life, x, y, z, vx, vy, vz, dt)
  new_life = life - dt / particle_life
  new_zvel = vz - gravity * dt
  new_xpos, new_ypos, new_zpos = x + vx * dt, y + vy * dt, z + new_zvel * dt
  if new_zpos < 0 then
    new_zpos, new_zvel = 0, -bounce * new_zvel
  end
end
