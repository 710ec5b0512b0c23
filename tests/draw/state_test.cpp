// The renderer draws the same whatever state the game has left, and gives all of it back.
#include <array>
#include <sstream>

#include "draw/game.hpp"
#include "support/gl_hook.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

// clang-format off
constexpr std::array<GLenum, 30> switches{
    GL_BLEND, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE7, GL_COLOR_LOGIC_OP, GL_CULL_FACE, GL_DEPTH_CLAMP,
    GL_DEPTH_TEST, GL_DITHER, GL_FRAMEBUFFER_SRGB, GL_LINE_SMOOTH, GL_MULTISAMPLE, GL_POLYGON_OFFSET_FILL,
    GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART,
    GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_PROGRAM_POINT_SIZE, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_SAMPLE_SHADING, GL_SCISSOR_TEST, GL_STENCIL_TEST,
    GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3};

const std::vector<GLenum> values{
    GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND_COLOR, GL_CLIP_DEPTH_MODE, GL_CLIP_ORIGIN,
    GL_COLOR_CLEAR_VALUE, GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING, GL_CULL_FACE_MODE,
    GL_CURRENT_PROGRAM, GL_DEPTH_CLEAR_VALUE, GL_DEPTH_FUNC, GL_DEPTH_RANGE, GL_DEPTH_WRITEMASK, GL_DRAW_BUFFER0,
    GL_DRAW_BUFFER1, GL_DRAW_FRAMEBUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_FRONT_FACE, GL_LOGIC_OP_MODE,
    GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_POLYGON_MODE, GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_PRIMITIVE_RESTART_INDEX,
    GL_PROGRAM_PIPELINE_BINDING, GL_PROVOKING_VERTEX, GL_READ_BUFFER, GL_READ_FRAMEBUFFER_BINDING,
    GL_RENDERBUFFER_BINDING, GL_SAMPLE_COVERAGE_VALUE, GL_STENCIL_CLEAR_VALUE, GL_STENCIL_FAIL, GL_STENCIL_FUNC,
    GL_STENCIL_WRITEMASK, GL_TEXTURE_BUFFER, GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED,
    GL_UNIFORM_BUFFER_BINDING, GL_UNPACK_ALIGNMENT, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES, GL_VERTEX_ARRAY_BINDING,
    GL_DISPATCH_INDIRECT_BUFFER_BINDING, GL_DRAW_INDIRECT_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_BINDING};

const std::vector<GLenum> indexed_values{
    GL_BLEND_DST_ALPHA, GL_BLEND_DST_RGB, GL_BLEND_EQUATION_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_ALPHA,
    GL_BLEND_SRC_RGB, GL_COLOR_WRITEMASK, GL_SCISSOR_BOX, GL_VIEWPORT, GL_SHADER_STORAGE_BUFFER_BINDING,
    GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE};
// clang-format on

constexpr GLuint units = 20;

/// One line for each piece of state.
std::string snapshot() {
  std::ostringstream text;
  const auto add = [&](GLenum name, GLuint index, const auto& four) {
    text << std::hex << name << '[' << index << "] " << testing::PrintToString(four) << '\n';
  };
  const auto add_value = [&](GLenum name, GLuint index = 0) {
    std::array<double, 4> four{};
    glGetDoublev(name, four.data());
    add(name, index, four);
  };
  for (const GLenum name : switches) add(name, 0, glIsEnabled(name) == GL_TRUE);
  for (const GLenum name : values) add_value(name);
  for (GLuint index = 0; index < 8; ++index) {
    for (const GLenum name : {GL_BLEND, GL_SCISSOR_TEST}) add(name, index, glIsEnabledi(name, index) == GL_TRUE);
    for (const GLenum name : indexed_values) {
      std::array<GLint, 4> four{};
      glGetIntegeri_v(name, index, four.data());
      add(name, index, four);
    }
  }
  GLint active = 0;
  glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
  for (GLuint unit = 0; unit < units; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_BUFFER, GL_SAMPLER_BINDING})
      add_value(name, unit);
  }
  glActiveTexture(active);
  return text.str();
}

template <class Generate>
GLuint made(Generate generate) {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

void bind_odd_objects() {
  for (GLuint unit = 0; unit < units; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, made(glGenTextures));
    glBindTexture(GL_TEXTURE_BUFFER, made(glGenTextures));
    const GLuint sampler = made(glGenSamplers);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindSampler(unit, sampler);
  }
  glActiveTexture(GL_TEXTURE5);
  glBindVertexArray(made(glGenVertexArrays));
  for (const GLenum target : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_TEXTURE_BUFFER,
                              GL_UNIFORM_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER}) {
    glBindBuffer(target, made(glGenBuffers));
  }
  glBindRenderbuffer(GL_RENDERBUFFER, made(glGenRenderbuffers));
  glBindFramebuffer(GL_READ_FRAMEBUFFER, made(glGenFramebuffers));

  glUseProgram(make_program());
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, made(glGenBuffers));
  glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, nullptr, GL_STATIC_READ);
  glBeginTransformFeedback(GL_POINTS);
}

/// Each setting would spoil the picture, or is one that a careless renderer would lose.
void leave_odd_state() {
  for (const GLenum name : switches) glIsEnabled(name) == GL_TRUE ? glDisable(name) : glEnable(name);
  glScissor(0, 0, side, side);
  glViewportIndexedf(1, 1, 2, 3, 4);
  glDisablei(GL_SCISSOR_TEST, 2);
  glDisablei(GL_BLEND, 0);
  glBlendFuncSeparate(GL_DST_COLOR, GL_ZERO, GL_CONSTANT_ALPHA, GL_SRC_ALPHA);
  glBlendEquationSeparate(GL_MIN, GL_FUNC_SUBTRACT);
  glBlendFunci(1, GL_SRC_COLOR, GL_ONE);
  glBlendEquationi(2, GL_MAX);
  glBlendColor(0.1F, 0.2F, 0.3F, 0.4F);
  glLogicOp(GL_INVERT);
  glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
  glColorMaski(3, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
  glClearColor(1, 0, 1, 1);
  glClearDepth(0.5);
  glDepthFunc(GL_NEVER);
  glStencilFunc(GL_NEVER, 1, 1);
  glCullFace(GL_FRONT_AND_BACK);
  glFrontFace(GL_CW);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glPolygonOffset(0, 1e6);
  glPrimitiveRestartIndex(3);
  glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
  glSampleCoverage(0, GL_FALSE);
  glSampleMaski(0, 0);
  glMinSampleShading(1);
  for (const GLenum name :
       {GL_UNPACK_SWAP_BYTES, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_ROW_LENGTH, GL_UNPACK_ALIGNMENT}) {
    glPixelStorei(name, 1);
  }
  bind_odd_objects();
}

class OddState : public HeadlessGame, public testing::WithParamInterface<Format> {};

TEST_P(OddState, ChangesNoPixelAndIsGivenBack) {
  files["all.frag"] = "vec4 shade(Particle p) { return vec4(scene_color() * p.heat, texture(textures.a, p.uv).a); }";
  const std::string all =
      square("a", "blend = 'subtract'\nshader = 'all.frag'\nattributes = { heat = 1 }\ntextures = { a = 'dot' }") +
      square("b", "blend = 'distort'\ntexture = 'ring'") +
      square("c", "mesh = 'cube'\nlit = true\nrotation = [1, 1, 0]\nposition = [0, 1.2, 0]");
  const std::array effects{load(all), load("color_space = 'srgb'\n" + all)};
  for (const EffectId effect : effects) host.play(effect, {.transform = {.position = {1, 0, 1}}});
  show_everything();
  make_screen(GetParam());
  const Picture expected = frame();
  ASSERT_GT(expected.light(), 4000);
  renderer.reset();
  clear();
  draw_wall(*wall);

  leave_odd_state();
  const std::string before = snapshot();
  ASSERT_EQ(glGetError(), GL_NO_ERROR);
  glDepthFunc(GL_TEXTURE0);  // It leaves an error pending.

  renderer.emplace(host);
  EXPECT_EQ(snapshot(), before);
  EXPECT_TRUE(renderer->prepare(load(files.at("effect.toml"))));
  for (const EffectId effect : effects) EXPECT_TRUE(renderer->prepare(effect));
  EXPECT_EQ(snapshot(), before);
  EXPECT_TRUE(draw());
  EXPECT_EQ(snapshot(), before);
  renderer.reset();
  EXPECT_EQ(snapshot(), before);
  EXPECT_EQ(glGetError(), GL_INVALID_ENUM);

  glEndTransformFeedback();
  for (const GLenum name : switches) glDisable(name);
  glEnable(GL_MULTISAMPLE);
  EXPECT_EQ(difference(read_screen(), expected), 0);
}

INSTANTIATE_TEST_SUITE_P(Formats, OddState,
                         testing::Values(Format{GL_RGBA16F, GL_DEPTH24_STENCIL8}, Format{GL_RGBA8, GL_DEPTH24_STENCIL8},
                                         Format{GL_RGBA16F, GL_DEPTH24_STENCIL8, 4},
                                         Format{GL_RGBA8, GL_DEPTH24_STENCIL8, 4}, Format{GL_RGBA8, GL_NONE}));

using GlState = HeadlessGame;

TEST_F(GlState, TheDefaultIsGivenBack) {
  show_everything();
  make_screen({GL_RGBA8});
  glReadBuffer(GL_NONE);
  const std::string before = snapshot();
  EXPECT_TRUE(draw());
  EXPECT_EQ(snapshot(), before);
}

TEST_F(GlState, IsGivenBackAfterAFailureAndBeforeTheGameHearsOfIt) {
  files["a.frag"] = "vec4 shade(Particle p) { oops }";
  files["a.png"] = "not a picture";
  show(square("a", "shader = 'a.frag'"));
  show(square("a", "texture = 'a.png'"));
  leave_odd_state();
  const std::string before = snapshot();
  on_message = [&] { EXPECT_EQ(snapshot(), before); };

  EXPECT_FALSE(draw());
  EXPECT_FALSE(draw({.reversed_depth = true}));
  EXPECT_FALSE(renderer->prepare({}));
  EXPECT_EQ(messages.size(), 4);
  EXPECT_EQ(snapshot(), before);
  glEndTransformFeedback();
}

TEST_F(GlState, IsGivenBackByEveryCallThatUsesTheGpuTier) {
  const std::string effect = square("a", "tier = 'gpu'\nsort = 'depth'");
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  for (const GLenum target :
       {GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_DISPATCH_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER}) {
    glBindBuffer(target, buffer);
  }
  glBufferData(GL_COPY_READ_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  for (const GLuint binding : {1, 3, 4}) glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer, 256, 64);
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, 0);
  leave_odd_state();
  const std::string before = snapshot();

  const InstanceId instance = show(effect);
  EXPECT_EQ(snapshot(), before);
  EXPECT_TRUE(draw());
  EXPECT_EQ(snapshot(), before);
  EXPECT_EQ(host.particles(instance, "a").value().size(), 1);
  EXPECT_TRUE(host.clear(instance) && host.remove(instance));
  EXPECT_EQ(snapshot(), before);
  glEndTransformFeedback();
}

TEST_F(GlState, ADeletedProgramInUseCausesNoError) {
  show(square("a"));
  const GLuint program = make_program();
  glUseProgram(program);
  glDeleteProgram(program);
  EXPECT_EQ(frame().at(50, 50), glm::vec4(1));
}

TEST_F(GlState, TheDestructorDeletesItsObjects) {
  const auto objects = [] {
    int count = 0;
    for (GLuint name = 1; name < 200; ++name) {
      count += glIsTexture(name) + glIsBuffer(name) + glIsFramebuffer(name) + glIsRenderbuffer(name) +
               glIsProgram(name) + glIsVertexArray(name);
    }
    return count;
  };
  show_everything();
  make_screen({.color = GL_RGBA8, .samples = 4});
  const int before = objects();
  EXPECT_TRUE(draw());
  EXPECT_GT(objects(), before + 10);
  renderer.reset();
  EXPECT_EQ(objects(), before);
}

TEST(GlContext, NoneIsAnErrorUntilThereIsOne) {
  Game game;
  game.show(square("a"));
  EXPECT_FALSE(game.draw());
  EXPECT_EQ(game.host.last_error().code, ErrorCode::system);
  EXPECT_THAT(game.host.last_error().text, HasSubstr("no OpenGL context is current"));
  const render::HeadlessContext context;  // It goes before the renderer does.
  make_screen();
  EXPECT_EQ(game.frame().at(50, 50), glm::vec4(1));
}

TEST(GlContext, AGameMayDrawAndEndAfterItsContextHasGone) {
  std::optional<render::HeadlessContext> context(std::in_place);
  std::optional<Game> game(std::in_place);
  game->show_everything();
  game->show(square("a", "tier = 'gpu'\nsort = 'depth'"));
  make_screen({GL_RGBA8});
  EXPECT_TRUE(game->draw());

  context.reset();
  size_t deletions = 0;
  GL_COUNT(glDeleteBuffers, deletions);
  GL_COUNT(glDeleteProgram, deletions);
  GL_COUNT(glDeleteTextures, deletions);
  EXPECT_FALSE(game->draw());
  EXPECT_THAT(game->host.last_error().text, HasSubstr("no OpenGL context is current"));
  EXPECT_FALSE(game->host.advance(0.1));
  game.reset();
  EXPECT_EQ(deletions, 0);
}

TEST(GlContext, AfterOneIsLostAnothersObjectsAreLeftAloneAndThePictureIsTheSame) {
  std::optional<render::HeadlessContext> context(std::in_place);
  Game game;
  game.show_everything();
  const EffectId on_gpu = game.load(square("a", "tier = 'gpu'\nsort = 'depth'\ncolor = [0, 0, 0, 0]"), "gpu.toml");
  game.host.play(on_gpu);
  game.host.advance(0.1);
  const auto picture = [&] {
    make_screen({.color = GL_RGBA8, .samples = 4});
    return game.frame();
  };
  const Picture expected = picture();

  context.emplace();
  {
    size_t deletions = 0;
    GL_COUNT(glDeleteBuffers, deletions);
    GL_COUNT(glDeleteFramebuffers, deletions);
    GL_COUNT(glDeleteProgram, deletions);
    GL_COUNT(glDeleteRenderbuffers, deletions);
    GL_COUNT(glDeleteSync, deletions);
    GL_COUNT(glDeleteTextures, deletions);
    GL_COUNT(glDeleteVertexArrays, deletions);
    game.renderer->context_lost();
    EXPECT_TRUE(game.host.unload(on_gpu));
    EXPECT_EQ(deletions, 0);
  }
  EXPECT_EQ(difference(picture(), expected), 0);

  game.show(square("a", "tier = 'gpu'\nsort = 'depth'\ncolor = [0, 1, 0]"), {2, 2, 1});
  EXPECT_NEAR(picture().at(95, 95).g, 1, level);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace polymote::test
