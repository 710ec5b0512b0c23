-- Runs a behaviour in the conventions of the gameknife engine. Require this, and then the script.
--
-- There angles are in degrees, and one who faces +Z has +X on the right. Here +X is on the left, so X is mirrored,
-- which also reverses turns about Y and Z.

local key_names = {
  RETURN = "enter", BACK = "backspace", CONTROL = "ctrl", MENU = "alt", PRIOR = "page_up", NEXT = "page_down",
}

-- KeyCode.VK_UP is "up". The host reports a key that it does not know when the script uses it.
KeyCode = setmetatable({}, {
  __index = function(known, code)
    local name = code:gsub("^VK_", "")
    known[code] = key_names[name] or name:lower()
    return known[code]
  end,
})

IsKey, IsKeyDown, IsKeyUp = keys.held, keys.pressed, keys.released

local function moving(translate)
  return function(x, y, z, distance) return translate(-x * distance, y * distance, z * distance) end
end

local function turning(rotate)
  return function(x, y, z) return rotate(math.rad(x), -math.rad(y), -math.rad(z)) end
end

GlobalTranslate, LocalTranslate = moving(body.translate), moving(body.translate_local)
GlobalRotate, LocalRotate, SetEuler = turning(body.rotate), turning(body.rotate_local), turning(body.set_euler)

function start()
  if Start then Start() end
end

function update(dt)
  if Update then Update(dt) end
end
