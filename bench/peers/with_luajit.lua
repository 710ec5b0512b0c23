-- The workloads in LuaJIT, over an FFI array of structs. run.py describes the arguments.
local ffi = require("ffi")
local sin, cos, exp, sqrt, min, max = math.sin, math.cos, math.exp, math.sqrt, math.min, math.max

local DT = 1 / 60
local FIELDS = { "x", "y", "z", "vx", "vy", "vz" }
local Particles = ffi.typeof("struct { double x, y, z, vx, vy, vz; }[?]")
local steps = {}

function steps.bounce(particles, count)
  local PULL, SPRING, TABLE_HEIGHT, TABLE_RADIUS, GROUND = 9.8, 0.75, 3.4, 2, 0.4
  local HUGE = 1e30
  for i = 0, count - 1 do
    local p = particles[i]
    local vy = p.vy - PULL * DT
    local x, y, z = p.x + p.vx * DT, p.y + vy * DT, p.z + p.vz * DT
    -- Few particles hit anything in a step, so one merged test is a branch that the processor predicts.
    local level = max(GROUND, min(TABLE_HEIGHT, (TABLE_RADIUS * TABLE_RADIUS - x * x - z * z) * HUGE))
    if max(vy, y - level) < 0 then
      y, vy = level + SPRING * (level - y), -SPRING * vy
    end
    p.x, p.y, p.z, p.vy = x, y, z, vy
  end
end

local function pull(x, y, z, mass)
  local strength = mass / (x * x + y * y + z * z + 0.5)
  return x * strength, y * strength, z * strength
end

-- The wells are written out, since a short inner loop would cut the trace in pieces.
function steps.swirl(particles, count)
  for i = 0, count - 1 do
    local p = particles[i]
    local x, y, z, vx, vy, vz = p.x, p.y, p.z, p.vx, p.vy, p.vz
    local ax, ay, az = pull(4 - x, 3 - y, 1 - z, 6)
    local bx, by, bz = pull(-3 - x, 6 - y, 2 - z, 4)
    local cx, cy, cz = pull(0.5 - x, 2 - y, -5 - z, 5)
    local kept = exp(-0.1 * DT * sqrt(vx * vx + vy * vy + vz * vz))
    vx = kept * (vx + (sin(0.7 * z) + cos(1.3 * y) + ax + bx + cx) * DT)
    vy = kept * (vy + (-1 + ay + by + cy) * DT)
    vz = kept * (vz + (sin(0.9 * y) + cos(1.1 * x) + az + bz + cz) * DT)
    p.x, p.y, p.z, p.vx, p.vy, p.vz = x + vx * DT, y + vy * DT, z + vz * DT, vx, vy, vz
  end
end

local step, step_count = steps[arg[1]], tonumber(arg[2])
local bytes = assert(io.open(arg[3], "rb")):read("*a")
local count = #bytes / 8 / #FIELDS
local columns, particles = ffi.new("double[?]", #FIELDS * count), Particles(count)
ffi.copy(columns, bytes, #bytes)

local function for_each_value(work)
  for column, field in ipairs(FIELDS) do
    for i = 0, count - 1 do work(particles[i], field, (column - 1) * count + i) end
  end
end
local function load(p, field, index) p[field] = columns[index] end

for_each_value(load)
step(particles, count) -- which compiles it
for_each_value(load)
local before = os.clock()
for _ = 1, step_count do step(particles, count) end
print((os.clock() - before) * 1e9)

for_each_value(function(p, field, index) columns[index] = p[field] end)
local file = assert(io.open(arg[4], "wb"))
assert(file:write(ffi.string(columns, #bytes)))
file:close()
