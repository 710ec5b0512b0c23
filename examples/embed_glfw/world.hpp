// The game's own world of boxes, in plain OpenGL. It knows nothing of Polymote.
#pragma once

// Any loader, such as glad or GLEW, would do in place of these three lines.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

class World {
 public:
  /// It sets OpenGL's state once, and relies on it from then on.
  World();

  void draw(const glm::mat4& to_clip, glm::vec3 cart) const;

 private:
  void draw_box(glm::vec3 base, glm::vec3 size, glm::vec3 color) const;
  GLint uniform(const char* name) const { return glGetUniformLocation(program_, name); }

  GLuint program_ = glCreateProgram();
};
