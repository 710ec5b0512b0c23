#include "gl/quads.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace polymote::render {
namespace {

constexpr std::array<uint16_t, 6> corner_indices{0, 1, 3, 0, 3, 2};
constexpr size_t corners = 4;

}  // namespace

Quads::Quads() {
  std::vector<uint16_t> indices;
  for (size_t quad = 0; quad < most_a_call; ++quad) {
    for (const uint16_t corner : corner_indices) indices.push_back(static_cast<uint16_t>(corners * quad + corner));
  }
  glBindVertexArray(vertex_array_.name());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(indices))), indices.data(), GL_STATIC_DRAW);
}

// One long draw is far quicker than an instance a quad, on a GPU and in software alike.
void Quads::draw(size_t first, size_t count) const {
  glBindVertexArray(vertex_array_.name());
  for (size_t done = 0; done < count; done += most_a_call) {
    const size_t indices = corner_indices.size() * std::min(count - done, most_a_call);
    glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(indices), GL_UNSIGNED_SHORT, nullptr,
                             static_cast<GLint>(corners * (first + done)));
  }
}

void Quads::draw_indirect(size_t offset, size_t commands) const {
  glBindVertexArray(vertex_array_.name());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset so
  glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, reinterpret_cast<const void*>(offset),
                              static_cast<GLsizei>(commands), 0);
}

}  // namespace polymote::render
