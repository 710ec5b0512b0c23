-- The example's test: each half of its picture must have many small things, of several colours.
--
--     love check PICTURE.png

local function check_half(picture, left, name)
  local width, height = picture:getWidth() / 2, picture:getHeight()
  local lit, runs, colours, by_colour = 0, 0, 0, {}
  for y = 0, height - 1 do
    local in_run = false
    for x = left, left + width - 1 do
      local r, g, b = picture:getPixel(x, y)
      local peak = math.max(r, g, b)
      if peak > 0.6 then
        local strong = 0.75 * peak
        local colour = (r > strong and "r" or "") .. (g > strong and "g" or "") .. (b > strong and "b" or "")
        by_colour[colour] = (by_colour[colour] or 0) + 1
        colours = colours + (by_colour[colour] == 50 and colour ~= "rgb" and 1 or 0)
        lit, runs = lit + 1, runs + (in_run and 0 or 1)
      end
      in_run = peak > 0.6
    end
  end
  print(("%s: %d lit pixels, in %d runs and %d colours"):format(name, lit, runs, colours))
  return lit > 2000 and lit < width * height / 8 and lit < 12 * runs and colours >= 3
end

function love.load(args)
  local bytes = assert(io.open(args[1], "rb")):read("*a")
  local picture = love.image.newImageData(love.filesystem.newFileData(bytes, "picture.png"))
  local good = check_half(picture, 0, "fireworks") and check_half(picture, picture:getWidth() / 2, "confetti")
  love.event.quit(good and 0 or 1)
end
