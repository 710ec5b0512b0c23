#include "gl/base/mesh_buffers.hpp"

#include <array>
#include <cstddef>

namespace polymote::gl {
namespace {

void fill_buffer(GLenum target, const Object& buffer, std::span<const std::byte> bytes) {
  glBindBuffer(target, buffer.name());
  glBufferData(target, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer.
const void* buffer_offset(size_t bytes) { return reinterpret_cast<const void*>(bytes); }

}  // namespace

MeshBuffers::MeshBuffers(std::span<const pm_mesh_vertex> vertices, std::span<const uint32_t> indices,
                         const Context* context)
    : vertex_array_(Kind::vertex_array, context), vertices_(Kind::buffer, context), indices_(Kind::buffer, context) {
  const GLint earlier_array = integer(GL_VERTEX_ARRAY_BINDING);
  const GLint earlier_buffer = integer(GL_ARRAY_BUFFER_BINDING);
  bind();
  fill_buffer(GL_ARRAY_BUFFER, vertices_, std::as_bytes(vertices));
  fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices_, std::as_bytes(indices));
  std::array<GLint, 2> granted{};
  glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, granted.data());
  glGetBufferParameteriv(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE, &granted[1]);
  size_t offset = 0;
  for (GLuint location = 0; const GLint floats : {3, 3, 2, 4}) {
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(pm_mesh_vertex), buffer_offset(offset));
    glEnableVertexAttribArray(location++);
    offset += floats * sizeof(float);
  }
  glBindVertexArray(earlier_array);
  glBindBuffer(GL_ARRAY_BUFFER, earlier_buffer);
  require_memory(granted[0] > 0 && granted[1] > 0, "loading a mesh");
}

void MeshBuffers::draw(const pm_mesh_part& part, size_t instances) {
  glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(part.index_count), GL_UNSIGNED_INT,
                          buffer_offset(part.first_index * sizeof(uint32_t)), static_cast<GLsizei>(instances));
}

Object upload_texture(const pm_texture& texture, const void* pixels, const Context* context) {
  Object made = make_texture(context);
  const glm::ivec2 size(texture.width, texture.height);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_SHORT, pixels);
  GLint granted = 0;
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &granted);
  require_memory(pixels != nullptr && granted == size.x, "loading a texture");
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(texture.mip_levels) - 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                  texture.nearest  ? GL_NEAREST
                  : texture.smooth ? GL_LINEAR_MIPMAP_NEAREST
                                   : GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, texture.nearest ? GL_NEAREST : GL_LINEAR);
  constexpr std::array<GLint, 3> wraps{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps.at(texture.wrap[0]));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps.at(texture.wrap[1]));
  return made;
}

}  // namespace polymote::gl
