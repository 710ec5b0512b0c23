#include "draw/game.hpp"

#include <stb_image_write.h>

#include <glm/gtc/type_ptr.hpp>
#include <glm/gtx/component_wise.hpp>

namespace polymote::test {

Picture Picture::part(glm::ivec2 corner, int size) const {
  Picture moved{std::vector<glm::vec4>(pixels.size())};
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) moved.pixels.at(y * side + x) = at(corner.x + x, corner.y + y);
  }
  return moved;
}

Picture Picture::upside_down() const {
  Picture turned;
  for (int y = side - 1; y >= 0; --y) {
    for (int x = 0; x < side; ++x) turned.pixels.push_back(at(x, y));
  }
  return turned;
}

double Picture::light() const {
  double sum = 0;
  for (const glm::vec4& pixel : pixels) sum += pixel.r + pixel.g + pixel.b;
  return sum;
}

float difference(const Picture& one, const Picture& other) {
  float largest = 0;
  for (size_t index = 0; index < one.pixels.size(); ++index) {
    const glm::vec4 gap = glm::abs(one.pixels[index] - other.pixels.at(index));
    largest = glm::any(glm::isnan(gap)) ? INFINITY : std::max(largest, glm::compMax(gap));
  }
  return largest;
}

GLuint make_screen(const Format& format) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const auto attach = [&](GLenum attachment, GLenum kind) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, format.samples, kind, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  };
  attach(GL_COLOR_ATTACHMENT0, format.color);
  const bool stencil = format.depth == GL_DEPTH24_STENCIL8 || format.depth == GL_DEPTH32F_STENCIL8;
  if (format.depth != GL_NONE) attach(stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, format.depth);
  glViewport(0, 0, side, side);
  return framebuffer;
}

Picture read_screen() {
  GLint screen = 0;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &screen);
  GLint samples = 0;
  glGetIntegerv(GL_SAMPLES, &samples);
  if (samples > 0) {
    make_screen({GL_RGBA32F, GL_NONE});
    glBindFramebuffer(GL_READ_FRAMEBUFFER, screen);
    glBlitFramebuffer(0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  GLint plain = 0;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &plain);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, plain);
  Picture picture{std::vector<glm::vec4>(size_t{side} * side)};
  glReadPixels(0, 0, side, side, GL_RGBA, GL_FLOAT, picture.pixels.data());
  glBindFramebuffer(GL_FRAMEBUFFER, screen);
  return picture;
}

std::string png(int width, const std::vector<uint8_t>& channels) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
  };
  stbi_write_png_to_func(append, &bytes, width, static_cast<int>(channels.size()) / 4 / width, 4, channels.data(), 0);
  return bytes;
}

std::string square(const std::string& name, const std::string& keys) {
  const auto unless_given = [&](const std::string& key, const std::string& value) {
    return keys.find(key + " =") == std::string::npos ? key + " = " + value + "\n" : "";
  };
  return "[[emitter]]\nname = '" + name + "'\nbursts = [{ at = 0, count = 1 }]\nlifetime = 100\n" +
         unless_given("texture", "'white.png'") + unless_given("size", "1") + keys + "\n";
}

Game::Game()
    : files{{"white.png", png(1, {255, 255, 255, 255})}},
      host({.on_message =
                [this](const Message& message) {
                  messages.push_back(message);
                  if (on_message) on_message();
                },
            .read_file = [this](const std::string& path) -> std::optional<std::string> {
              ++reads;
              return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
            },
            .threads = 1,
            .plugin_folders = {POLYMOTE_PLUGIN_DIR},
            .max_advance = 10}),
      renderer(std::in_place, host) {}

EffectId Game::load(const std::string& text, const std::string& name) {
  files[name] = text;
  const EffectId effect = host.load(name);
  EXPECT_TRUE(effect) << host.last_error().report;
  return effect;
}

InstanceId Game::show(const std::string& text, Vec3 position) {
  const InstanceId instance = host.play(load(text), {.transform = {.position = position}});
  host.advance(0.5);
  return instance;
}

void Game::show_everything() {
  files["stripes.png"] =
      png(2, {255, 0, 0, 255, 0, 255, 0, 200, 0, 0, 255, 150, 255, 255, 0, 255, 0, 255, 255, 255, 9, 9, 9, 99});
  files["tint.frag"] = "vec4 shade(Particle p) { return image(p.uv) * p.color * vec4(params.red, p.uv.y, 1, 1); }";
  show(
      "[params]\nred = 0.5\n" +
      square("soft",
             "texture = 'smoke'\nsize = 3\nsoft = 2\nsort_group = 'g'\ncolor_over_life = [[1, 0.5, 0.2], [0, 0, 0]]") +
      square("striped", "texture = 'stripes.png'\nposition = [1, 1, 0]\nsort_group = 'g'\nshader = 'tint.frag'") +
      square("flat", "texture = 'dot'\nsize = 2\nposition = [1, -2, 0]\nalign = 'flat'") +
      square("hidden", "texture = 'dot'\nposition = [0, 2, -3]\nblend = 'additive'\ncolor = [0, 2, 0]") +
      square("spark",
             "texture = 'dot'\nsize = 0.4\nposition = [-2, -2, 0]\nvelocity = [3, 5, 0]\ngravity = [0, -9, 0]\n"
             "align = 'velocity'\nstretch = 0.1\ntrail = { length = 0.4 }\nblend = 'additive'\nsoft = 1.5") +
      "[[emitter]]\nname = 'beam'\nrate = 10\nalign = 'beam'\nsize = 0.3\nposition = [-2, 1, 0]\nvelocity = [5, 2, 1]\n"
      "shader = 'tint.frag'\n");
  wall = -1;
}

void Game::clear(const DrawOptions& options) const {
  const float farthest = options.reversed_depth ? 0 : 1;
  glClearBufferfv(GL_COLOR, 0, glm::value_ptr(background));
  glClearBufferfv(GL_DEPTH, 0, &farthest);
}

GLuint make_program() {
  const GLuint program = glCreateProgram();
  const auto attach = [&](GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  };
  attach(GL_VERTEX_SHADER,
         "#version 330 core\nuniform mat4 to_clip; uniform float z;\n"
         "void main() { gl_Position = to_clip * vec4(vec2[](vec2(-0.91, -9), vec2(0.91, 9), vec2(-9, 0))[gl_VertexID], "
         "z, 1); }");
  attach(GL_FRAGMENT_SHADER, "#version 330 core\nout vec4 color; void main() { color = vec4(0.2, 0.2, 0.2, 1); }");
  const char* const recorded = "gl_Position";
  glTransformFeedbackVaryings(program, 1, &recorded, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  return program;
}

void Game::draw_wall(float z, const DrawOptions& options) const {
  const GLuint program = make_program();
  glUseProgram(program);
  glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, glm::value_ptr(projection * view));
  glUniform1f(glGetUniformLocation(program, "z"), z);
  GLuint vertex_array = 0;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(options.reversed_depth ? GL_GREATER : GL_LESS);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDisable(GL_DEPTH_TEST);
  glDepthFunc(GL_LESS);
  glUseProgram(0);
  glDeleteVertexArrays(1, &vertex_array);
}

bool Game::draw(const DrawOptions& options) {
  return renderer->draw(glm::value_ptr(view), glm::value_ptr(projection), options);
}

Picture Game::frame(const DrawOptions& options) {
  clear(options);
  if (wall) draw_wall(*wall, options);
  EXPECT_TRUE(draw(options)) << host.last_error().report;
  return read_screen();
}

}  // namespace polymote::test
