-- Polymote in LÖVE: the fireworks on the left, and the confetti on the right.
--
--     love GAME [FRAMES PICTURE.png]
--
-- It runs until its window is closed. With arguments, it runs FRAMES frames of 1/60 s and saves the last.

-- An error ends the program, in place of LÖVE's error screen, which would keep a test waiting.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

local ffi = require("ffi")
local paths = require("paths")
local polymote = require("polymote")
local C, host, check = polymote.C, polymote.host, polymote.check

local WIDTH, HEIGHT = 640, 540 -- of each half of the window
local panels, frames_left, picture_file

-- Plays a bundled effect. The panel keeps the arrays that its camera points to, so that they are not collected.
local function new_panel(name, background, view, projection)
  local effect = check(C.pm_load(host, ("%s/%s/%s.toml"):format(paths.effects, name, name), nil))
  local instance = check(C.pm_play(host, effect, polymote.desc("pm_play_desc", { has_seed = true, keep = true })))
  local members = {
    view = ffi.new("float[16]", view),
    projection = ffi.new("float[16]", projection),
    width = WIDTH,
    height = HEIGHT,
    instances = ffi.new("pm_instance_id[1]", instance),
    instance_count = 1,
  }
  return { background = background, members = members, camera = polymote.desc("pm_draw_desc", members) }
end

function love.load(args)
  frames_left, picture_file = tonumber(args[1]), args[2]
  assert(#args == 0 or (picture_file and frames_left and frames_left >= 1), "usage: love GAME [FRAMES PICTURE.png]")
  love.window.setMode(2 * WIDTH, HEIGHT, { vsync = frames_left and 0 or 1 })
  love.window.setTitle("Polymote in LÖVE")

  -- Triangles do not run the shader that cuts the confetti to shape, so a white strip stands in for it.
  local strip = love.image.newImageData(1, 16)
  strip:mapPixel(function(_, y) return 1, 1, 1, (y >= 4 and y < 12) and 1 or 0 end)
  polymote.stand_ins["paper.frag"] = love.graphics.newImage(strip)

  -- The matrices are column by column.
  local c, s, zoom = math.cos(-0.22), math.sin(-0.22), 1 / math.tan(0.72 / 2)
  panels = {
    -- In perspective: from 82 m away, looking up at a point 23 m above the ground.
    new_panel("fireworks", { 4, 6, 20 },
      { 1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, -23 * c, -23 * s - 82, 1 },
      { zoom * HEIGHT / WIDTH, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0 }),
    -- In 2D: the picture is 6 m high, with the origin at its centre.
    new_panel("confetti", { 36, 26, 74 },
      { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 },
      { 2 / 6 * HEIGHT / WIDTH, 0, 0, 0, 0, 2 / 6, 0, 0, 0, 0, -0.01, 0, 0, 0, 0, 1 }),
  }
end

function love.update(seconds)
  check(C.pm_advance(host, frames_left and 1 / 60 or seconds))
end

local function save_and_quit(picture)
  local file = assert(io.open(picture_file, "wb"))
  assert(file:write(picture:encode("png"):getString()))
  assert(file:close())
  love.event.quit()
end

function love.draw()
  for _, panel in ipairs(panels) do
    love.graphics.setColor(love.math.colorFromBytes(panel.background))
    love.graphics.rectangle("fill", 0, 0, WIDTH, HEIGHT)
    polymote.draw(panel.camera)
    love.graphics.translate(WIDTH, 0)
  end
  if frames_left then
    frames_left = frames_left - 1
    if frames_left == 0 then
      love.graphics.captureScreenshot(save_and_quit)
    end
  end
end
