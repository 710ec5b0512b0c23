-- A vector class with every kind of metamethod, for the scripts in classes.txt.
local Vec = {}
Vec.__index = Vec

local function new(x, y) return setmetatable({ x = x or 0, y = y or 0 }, Vec) end
setmetatable(Vec, { __call = function(_, ...) return new(...) end })

function Vec.is(value) return getmetatable(value) == Vec end
function Vec.__add(a, b) return new(a.x + b.x, a.y + b.y) end
function Vec.__sub(a, b) return a + -b end
function Vec.__unm(a) return new(-a.x, -a.y) end
function Vec.__div(a, k) return new(a.x / k, a.y / k) end
function Vec.__eq(a, b) return a.x == b.x and a.y == b.y end
function Vec.__lt(a, b) return #a < #b end
function Vec.__le(a, b) return #a <= #b end
function Vec.__len(a) return math.sqrt(a * a) end

function Vec.__mul(a, b)
  if type(a) == "number" then return new(a * b.x, a * b.y) end
  if not Vec.is(b) then return b * a end
  return a.x * b.x + a.y * b.y
end

function Vec:unpack() return self.x, self.y end

function Vec:normalize()
  local length = #self
  if length > 0 then self.x, self.y = self.x / length, self.y / length end
  return self
end

return Vec
