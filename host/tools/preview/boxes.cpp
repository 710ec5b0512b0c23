#include "tools/preview/boxes.hpp"

#include "common/camera/viewpoint.hpp"

namespace polymote::render {

Boxes::Boxes() {
  glBindVertexArray(vertex_array_.name());
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  for (GLuint location = 0; location < Attributes().size(); ++location) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes a buffer's offset as a pointer.
    const auto* offset = reinterpret_cast<const void*>(location * sizeof(glm::vec4));
    glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(Attributes), offset);
    glVertexAttribDivisor(location, 1);
    glEnableVertexAttribArray(location);
  }
}

void Boxes::load(std::span<const BoxInstance> boxes) {
  instances_.clear();
  for (const BoxInstance& box : boxes) {
    if (!(box.size[0] > 0 && box.size[1] > 0 && box.size[2] > 0)) continue;
    const auto [x, y, z, w] = box.pose.rotation;
    instances_.push_back({glm::vec4(to_vec3(box.pose.to_outer({0, box.size[1] / 2, 0})), 0),
                          glm::vec4(to_vec3(box.size) / 2.0F, 0), glm::vec4(x, y, z, w),
                          glm::vec4(to_vec3(box.color), 0)});
  }
  if (empty()) return;
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  const auto bytes = std::as_bytes(std::span(instances_));
  glBufferData(GL_ARRAY_BUFFER, std::ssize(bytes), bytes.data(), GL_STREAM_DRAW);
}

void Boxes::draw() const {
  constexpr GLsizei box_vertices = 36;
  glBindVertexArray(vertex_array_.name());
  glDrawArraysInstanced(GL_TRIANGLES, 0, box_vertices, static_cast<GLsizei>(instances_.size()));
}

void Boxes::draw_shadows() const {
  glBindVertexArray(vertex_array_.name());
  glEnable(GL_BLEND);
  glBlendEquation(GL_MIN);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(instances_.size()));
  glBlendEquation(GL_FUNC_ADD);
  glDisable(GL_BLEND);
}

}  // namespace polymote::render
