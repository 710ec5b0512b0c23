// A small game for the renderer to draw into: files in memory, a framebuffer, a camera and a wall.
#pragma once

#include <epoxy/gl.h>
#include <gmock/gmock.h>
#include <polymote/renderer.hpp>

#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <string>
#include <vector>

#include "tools/preview/headless.hpp"

namespace polymote::test {

inline constexpr int side = 100;

/// The values in a framebuffer, from the bottom left.
struct Picture {
  glm::vec4 at(int x, int y) const { return pixels.at(y * side + x); }
  /// The square of this size whose bottom left is there, moved to the corner of a black picture.
  Picture part(glm::ivec2 corner, int size) const;
  Picture upside_down() const;
  /// The sum of its red, green and blue.
  double light() const;

  std::vector<glm::vec4> pixels;
};

/// The largest in any channel of any pixel.
float difference(const Picture& one, const Picture& other);

struct Format {
  GLenum color = GL_RGBA16F;
  GLenum depth = GL_DEPTH_COMPONENT24;
  int samples = 0;
};

/// Binds a new framebuffer and sets the viewport. It lasts as long as the context.
GLuint make_screen(const Format& format = {});
/// Of the framebuffer that is bound for drawing.
Picture read_screen();

/// Rows of sRGB red, green, blue and alpha, from the top.
std::string png(int width, const std::vector<uint8_t>& channels);

/// An [[emitter]] with one white particle that stands still. It is a metre wide unless the keys give a `size`.
std::string square(const std::string& name, const std::string& keys = "");

/// Its camera looks along -Z at the origin, where a metre is 20 pixels. It needs a context.
class Game {
 public:
  Game();

  EffectId load(const std::string& text, const std::string& name = "effect.toml");
  /// Loads it, plays it, and advances far enough to see it.
  InstanceId show(const std::string& text, Vec3 position = {});
  /// Sprites of each alignment, a soft one, a trail, a beam, a texture, a shader and a sort group, round the origin.
  void show_everything();

  /// Fills colour with `background`, and depth with the farthest.
  void clear(const DrawOptions& options = {}) const;
  /// A grey one that faces +Z, on the left of a line through the Z axis that leans a little.
  void draw_wall(float z, const DrawOptions& options = {}) const;
  bool draw(const DrawOptions& options = {});
  /// All three and the result, with the wall if it has a place.
  Picture frame(const DrawOptions& options = {});

  std::map<std::string, std::string> files;
  size_t reads = 0;
  std::vector<Message> messages;
  std::function<void()> on_message;
  Host host;
  std::optional<Renderer> renderer;

  glm::mat4 view = glm::translate(glm::mat4(1), glm::vec3(0, 0, -10));
  glm::mat4 projection = glm::frustum(-0.25F, 0.25F, -0.25F, 0.25F, 1.0F, 50.0F);
  glm::vec4 background{0};
  std::optional<float> wall;
};

/// It makes the wall's kind of program, which has the uniforms `to_clip` and `z`.
GLuint make_program();

struct WithContext {
  render::HeadlessContext context;
};

/// With a float framebuffer bound. No test may leave an error in OpenGL.
class HeadlessGame : public testing::Test, public WithContext, public Game {
 protected:
  HeadlessGame() { make_screen(); }
  void TearDown() override { EXPECT_EQ(glGetError(), GL_NO_ERROR); }
};

/// One level of eight bits, and a little.
inline constexpr float level = 1.1F / 255;

}  // namespace polymote::test
