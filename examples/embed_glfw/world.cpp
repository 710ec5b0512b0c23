#include "world.hpp"

#include <cmath>
#include <glm/gtc/type_ptr.hpp>

namespace {

// Six faces of two triangles each, from the vertex's number alone.
constexpr const char* vertex_shader = R"(#version 330 core
uniform mat4 to_clip;
uniform vec3 base, size;
out vec3 position;
flat out vec3 normal;
void main() {
  int face = gl_VertexID / 6, corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6];
  mat3 axes = mat3(1.0);
  normal = axes[face % 3] * (face < 3 ? 1.0 : -1.0);
  vec3 point = 0.5 * normal + axes[(face + 1) % 3] * (float(corner & 1) - 0.5) + axes[(face + 2) % 3] * (float(corner >> 1) - 0.5);
  position = base + size * (point + vec3(0.0, 0.5, 0.0));
  gl_Position = to_clip * vec4(position, 1.0);
})";

constexpr const char* fragment_shader = R"(#version 330 core
uniform vec3 color;
in vec3 position;
flat in vec3 normal;
out vec4 result;
void main() {
  float tile = normal.y > 0.0 ? mod(floor(position.x) + floor(position.z), 2.0) : 0.0;
  result = vec4(color * (0.7 + 0.3 * dot(normal, vec3(0.5, 0.8, 0.3)) - 0.1 * tile), 1.0);
})";

void attach(GLuint program, GLenum stage, const char* source) {
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

}  // namespace

World::World() {
  attach(program_, GL_VERTEX_SHADER, vertex_shader);
  attach(program_, GL_FRAGMENT_SHADER, fragment_shader);
  glLinkProgram(program_);
  glUseProgram(program_);
  GLuint vertex_array = 0;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  glEnable(GL_DEPTH_TEST);
  glClearColor(0.12F, 0.16F, 0.26F, 1);
}

void World::draw(const glm::mat4& to_clip, glm::vec3 cart) const {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUniformMatrix4fv(uniform("to_clip"), 1, GL_FALSE, glm::value_ptr(to_clip));
  draw_box({0, -0.2, 0}, {10, 0.2, 10}, {0.26, 0.3, 0.32});
  for (int pillar = 0; pillar < 6; ++pillar) {
    const double angle = 0.3 + pillar * 1.047;
    draw_box({3.5 * std::sin(angle), 0, 3.5 * std::cos(angle)}, {0.45, 2.4, 0.45}, {0.6, 0.56, 0.5});
  }
  draw_box(cart, {0.5, 0.4, 0.5}, {0.2, 0.5, 0.6});
}

void World::draw_box(glm::vec3 base, glm::vec3 size, glm::vec3 color) const {
  glUniform3fv(uniform("base"), 1, glm::value_ptr(base));
  glUniform3fv(uniform("size"), 1, glm::value_ptr(size));
  glUniform3fv(uniform("color"), 1, glm::value_ptr(color));
  glDrawArrays(GL_TRIANGLES, 0, 36);
}
