#include "gl/renderer/quads.hpp"

#include <polymote/draft/drawing.h>

#include <algorithm>
#include <array>
#include <vector>

#include "gl/renderer/state_guard.hpp"

namespace polymote::renderer {
namespace {

constexpr std::array<uint16_t, 6> corner_indices{0, 1, 3, 0, 3, 2};
constexpr size_t corners = 4;
constexpr size_t quads_a_call = PM_DRAFT_QUADS_A_DRAW;  // as many as 16-bit indices reach

}  // namespace

Quads::Quads(const gl::Context* context)
    : vertex_array_(gl::Kind::vertex_array, context), indices_(gl::Kind::buffer, context) {
  std::vector<uint16_t> indices;
  for (size_t quad = 0; quad < quads_a_call; ++quad) {
    for (const uint16_t corner : corner_indices) indices.push_back(static_cast<uint16_t>(corners * quad + corner));
  }
  StateGuard guard;
  guard.restore(glBindVertexArray, integer(GL_VERTEX_ARRAY_BINDING));
  glBindVertexArray(vertex_array_.name());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(indices))), indices.data(), GL_STATIC_DRAW);
}

// One long draw is far quicker than an instance a quad, on a GPU and in software alike.
void Quads::draw(size_t first, size_t count) const {
  glBindVertexArray(vertex_array_.name());
  for (size_t done = 0; done < count; done += quads_a_call) {
    const size_t indices = corner_indices.size() * std::min(count - done, quads_a_call);
    glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(indices), GL_UNSIGNED_SHORT, nullptr,
                             static_cast<GLint>(corners * (first + done)));
  }
}

void Quads::draw_indirect(GLuint buffer, size_t commands) const {
  StateGuard guard;
  guard.bind_buffer(GL_DRAW_INDIRECT_BUFFER, buffer);
  glBindVertexArray(vertex_array_.name());
  glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr, static_cast<GLsizei>(commands), 0);
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);  // before the next frame writes to the buffers that this reads
}

}  // namespace polymote::renderer
