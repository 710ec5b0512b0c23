-- Loads Polymote through LuaJIT's FFI, and draws its particles with a mesh. Copy this file into a game.
local ffi = require("ffi")
local paths = require("paths")

-- The FFI has no preprocessor, so the headers' directives are taken out.
for _, name in ipairs({ "polymote.h", "draw_list.h" }) do
  local file = assert(io.open(paths.include .. "/polymote/" .. name))
  ffi.cdef((file:read("*a"):gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", ""):gsub("PM_API", "")))
  file:close()
end
local C = ffi.load(paths.library)

local polymote = { C = C }

-- A descriptor of the given type, with its `size` set.
function polymote.desc(type, members)
  local desc = ffi.new(type, members)
  desc.size = ffi.sizeof(type)
  return desc
end

local host = ffi.gc(C.pm_create_host(nil), C.pm_destroy_host)
assert(host ~= nil, "cannot start Polymote")
polymote.host = host

-- Returns a call's result, or raises its error if it has failed.
function polymote.check(result)
  if result == nil or result == false or (ffi.istype("uint64_t", result) and result == 0) then
    error(ffi.string(C.pm_last_error(host).report), 2)
  end
  return result
end

-- Images to draw in place of shaders, by the name of the shader's file.
polymote.stand_ins = {}

local images = {} -- by material id

local function image_of(material)
  local id = tonumber(material.id)
  images[id] = images[id] or polymote.stand_ins[ffi.string(material.shader_file):match("[^/]*$")]
  if not images[id] then
    for old in pairs(images) do
      images[old] = C.pm_has_material(host, old) and images[old] or nil
    end
    local texture = material.texture
    local data = love.image.newImageData(texture.width, texture.height)
    local pixels = polymote.check(C.pm_texture_pixels(host, texture.id, C.PM_PIXELS_SRGB8 + material.blend))
    ffi.copy(data:getFFIPointer(), pixels, data:getSize())
    images[id] = love.graphics.newImage(data, { mipmaps = not (texture.smooth or texture.nearest) })
    images[id]:setFilter(texture.nearest and "nearest" or "linear")
  end
  return images[id]
end

local blend_modes = {
  [C.PM_BLEND_ALPHA] = { "alpha", "alphamultiply" },
  [C.PM_BLEND_ADDITIVE] = { "add", "alphamultiply" },
  [C.PM_BLEND_PREMULTIPLIED] = { "alpha", "premultiplied" },
  [C.PM_BLEND_OPAQUE] = { "alpha", "alphamultiply" },
  [C.PM_BLEND_MULTIPLY] = { "multiply", "premultiplied" },
  [C.PM_BLEND_SCREEN] = { "screen", "premultiplied" },
  [C.PM_BLEND_SUBTRACT] = { "subtract", "alphamultiply" },
}

-- LÖVE's "multiply" ignores alpha, so this fades the colour to white instead.
local multiply_shader
local function shader_of(material)
  if material.blend ~= C.PM_BLEND_MULTIPLY then
    return nil
  end
  multiply_shader = multiply_shader or love.graphics.newShader([[
    vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
      vec4 source = Texel(image, uv) * color;
      return source + 1.0 - source.a;
    }]])
  return multiply_shader
end

-- Polymote writes LÖVE's standard vertices. The buffers start empty, and grow until a frame fits.
local buffers = polymote.desc("pm_triangle_desc", { vertex_size = 20, uv_offset = 8, color_offset = 16 })
local vertices, indices, mesh

local function grow(list)
  local vertex_count = math.max(tonumber(buffers.max_vertices), 2 * tonumber(list.vertex_count))
  local index_count = math.max(tonumber(buffers.max_indices), 2 * tonumber(list.index_count))
  vertices, indices = love.data.newByteData(20 * vertex_count), love.data.newByteData(4 * index_count)
  mesh = love.graphics.newMesh(vertex_count, "triangles", "stream")
  buffers.vertices, buffers.max_vertices = vertices:getFFIPointer(), vertex_count
  buffers.indices, buffers.max_indices = indices:getFFIPointer(), index_count
end

-- `camera` is a pm_draw_desc.
function polymote.draw(camera)
  local list = polymote.check(C.pm_build_triangles(host, camera, buffers))
  polymote.check(list.complete)
  if not list.fits then
    grow(list)
    list = polymote.check(C.pm_build_triangles(host, camera, buffers))
  end
  if list.command_count == 0 then
    return
  end

  mesh:setVertices(vertices, 1, tonumber(list.vertex_count))
  mesh:setVertexMap(indices, "uint32", tonumber(list.index_count))
  local own_shader = love.graphics.getShader()
  love.graphics.push("all")
  love.graphics.setColor(1, 1, 1)
  for i = 0, tonumber(list.command_count) - 1 do
    local command = list.commands[i]
    love.graphics.setBlendMode(unpack(blend_modes[command.material.blend]))
    love.graphics.setShader(shader_of(command.material) or own_shader)
    mesh:setTexture(image_of(command.material))
    mesh:setDrawRange(tonumber(command.first_index) + 1, tonumber(command.index_count))
    love.graphics.draw(mesh)
  end
  love.graphics.pop()
end

return polymote
