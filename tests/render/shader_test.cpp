#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "render/squares.hpp"
#include "runtime/asset/user_shader.hpp"

namespace polymote::test::squares {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class Shaders : public SquareStudio {
 protected:
  static Playground::Files shaded(const std::string& source, const std::string& keys = "") {
    auto files = effect("[params]\nsmooth = 0.25\nunused = 9\nup = 0.5\n" + square("a", "shader = 'my.frag'\n" + keys));
    files["my.frag"] = source;
    return files;
  }

  static std::string returning(const std::string& value) { return "vec4 shade(Particle p) { return " + value + "; }"; }

  Diagnostic error_of(const std::string& source) {
    try {
      draw(shaded(source));
    } catch (const Error& error) {
      return error.diagnostic();
    }
    return {.message = "it was drawn"};
  }
};

TEST_F(Shaders, SeeTheParticle) {
  const render::Image corners = draw(shaded(returning("vec4(0.5 * step(0.5, p.uv), 0, 1)")));
  EXPECT_THAT(pixel(corners, 55, 45), is_about(188, 0, 0));
  EXPECT_THAT(pixel(corners, 45, 55), is_about(0, 188, 0));
  EXPECT_THAT(pixel(draw(shaded(returning("vec4(p.age, 50 * p.progress, 0.25 * p.time, 1)")), 30), 50, 50),
              is_about(188, 137, 99));
  EXPECT_THAT(pixel(draw(shaded(returning("p.color.bgra"), "color = [1, 0, 0]\nalpha_over_life = [0.5]")), 50, 50),
              is_about(0, 0, 188));
}

TEST_F(Shaders, OneThatOnlyTintsTheImageChangesNothing) {
  for (const char* blend : {"alpha", "additive", "premultiplied"}) {
    auto files = effect(
        square("behind", "color = [0, 0, 0.4]") +
        sprite("a", "size = 3\ncolor = [2, 0.5, 0, 0.7]\nblend = '" + std::string(blend) + "'\n#shader = 'my.frag'"));
    files["my.frag"] = returning("image(p.uv) * p.color");
    const render::Image plain = draw(files);
    std::erase(files["effect.toml"], '#');
    EXPECT_LE(largest_difference(draw(files), plain), 1) << blend;
  }
}

TEST_F(Shaders, ParamsMayHaveAnyNameAndFollowTheInstance) {
  Playground playground(
      shaded("// params.absent\nvec3 up, eye; float mirror(float x) { return x; } /* params.too */\n" +
             returning("vec4(params.up, mirror(params . smooth), 0, 1)")));
  ASSERT_TRUE(playground.step());
  EXPECT_THAT(pixel(draw(playground), 50, 50), is_about(188, 137, 0));
  playground.instance().set_param(0, 0.125);
  EXPECT_THAT(pixel(draw(playground), 50, 50), is_about(188, 99, 0));
}

TEST_F(Shaders, EachParticleKeepsItsOwnRandomNumber) {
  Playground playground(
      {{"effect.toml",
        std::string(
            "[[emitter]]\nname = 'a'\nbursts = [{ at = 0, count = 9 }]\nsize = 0.4\nshader = 'my.frag'\n[view]\n") +
            test_camera},
       {"my.frag", returning("vec4(0.5 * p.random, 0, 0, 1)")}});
  ASSERT_TRUE(playground.step());
  for (int row = 0; row < 9; ++row)
    set_field(playground.instance(), 0, row, field::x, 0.5F * static_cast<float>(row - 4));
  const render::Image image = draw(playground);
  std::set<int> levels;
  for (int x = 10; x < 100; x += 10) levels.insert(pixel(image, x, 50)[0]);
  EXPECT_GE(levels.size(), 8);
  ASSERT_TRUE(playground.step(5));
  EXPECT_EQ(largest_difference(draw(playground), image), 0);
}

TEST_F(Shaders, TimeIsSmoothAfterAWeekAndWhereItWraps) {
  const std::string waves =
      returning("vec4(0.25 + 0.25 * sin(p.time * 3.0), 0.5 * fract(p.time), 0.5 * float(p.time < 60.0), 1)");
  const std::string beam = "[[emitter]]\nalign = 'beam'\nbursts = [{ count = 2 }]\nsize = 1\nshader = 'my.frag'\n";
  auto files = effect(beam);
  files["my.frag"] = waves;
  for (const auto& [each, is_beam] : {std::pair(shaded(waves), false), std::pair(files, true)}) {
    Playground playground(each);
    ASSERT_TRUE(playground.step());
    for (int row = 0; is_beam && row < 2; ++row) set_field(playground.instance(), 0, row, field::x, row == 0 ? -2 : 2);
    const EffectDescription& description = playground.effect().description();
    render::Renderer renderer(description, {});
    const std::array<const Instance*, 1> instances{&playground.instance()};
    const auto at = [&](double time) {
      const render::Shot shot{.instances = instances, .camera = description.view.camera, .time = time};
      return pixel(renderer.capture(shot, picture_size), 50, 50);
    };
    for (const double time : {604'800.11, 604'800.12, 604'800.13, 16'383.99, 16'384.1, 30'584.2}) {
      const Pixel early = at(std::fmod(time, 1));
      EXPECT_THAT(at(time), testing::ElementsAre(
                                testing::_, testing::AllOf(testing::Ge(early[1] - 1), testing::Le(early[1] + 1)), 0))
          << time;
    }
    for (const double wrap : {16'384.0, 16'384.0 + 42 * 14'200}) {
      EXPECT_NEAR(at(wrap - 0.001)[0], at(wrap + 0.001)[0], 2) << wrap;
    }
  }
}

TEST_F(Shaders, AgeIsSmoothAfterAWeek) {
  auto files = effect(
      "steps_per_second = 1\n[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = inf\nshader = 'my.frag'\nsize = 1\n");
  files["my.frag"] = returning("vec4(0.5 * fract(10.0 * p.age), 0, 0, 1)");
  Playground playground(files);
  const std::array<const Instance*, 1> instances{&playground.restart({.interpolate = true})};
  const EffectDescription& description = playground.effect().description();
  render::Renderer renderer(description, {});
  const auto red = [&] {
    const render::Shot shot{.instances = instances, .camera = description.view.camera, .share = 0.04};
    return pixel(renderer.capture(shot, picture_size), 50, 50)[0];
  };
  ASSERT_TRUE(playground.step(2));
  EXPECT_NEAR(red(), 124, 1);
  ASSERT_TRUE(playground.step(604'800));
  EXPECT_NEAR(red(), 124, 2);
}

TEST_F(Shaders, NotANumberDrawsNothing) {
  auto files = shaded(returning("vec4(sqrt(-params.up), 1, 1, 1)"));
  files["effect.toml"] += "bloom = 0.5\n";
  EXPECT_EQ(total_light(draw(files)), 0);
}

TEST_F(Shaders, AnErrorIsAtTheUsersLine) {
  struct Case {
    std::string source;
    uint32_t line;
    const char* message;
  };
  const std::vector<Case> cases{
      {"// One.\r\n\r\nvec4 shade(Particle p) {\r\n  return glow * params.up;\r\n}", 4, "glow"},
      {"vec4 shade(Particle p) {\n  float x;\n  float y = x;\n  return p.colour;\n}", 4, "colour"},
      {"/* One,\n two. */\nvec4 shade(Particle p) { return 1 +; }", 3, "syntax error"},
      {"\n#error stop here\n", 2, "stop here"},
      {"\n\n" + returning("vec4(params.smoth)"), 3, "no param 'smoth'; did you mean 'smooth'?"},
      {"void paint() {}", 0, "must define vec4 shade(Particle p)"},
      {"", 0, "must define vec4 shade(Particle p)"},
      {returning("p.color") + "\nvoid main() {}", 0, "main"},
      {std::string(300'000, ' '), 0, "over the limit"},
  };
  for (const auto& [source, line, message] : cases) {
    const Diagnostic error = error_of(source);
    EXPECT_THAT(error.where.file, EndsWith("my.frag")) << message;
    EXPECT_EQ(error.where.line, line) << error.message;
    EXPECT_THAT(error.message, HasSubstr(message));
  }
}

TEST(ShaderLogs, OfOtherDriversAreUnderstood) {
  const Folder folder;
  FileSystem files;
  const UserShader shader(files, folder.write("my.frag", ""), {});
  for (const char* log : {"0(3) : warning C7050: error might be unset\n0(12) : error C1008: undefined variable\n",
                          "ERROR: 0:12: undefined variable\nERROR: 1 compilation errors.\n"}) {
    const Error error = shader.error_from(log);
    EXPECT_EQ(error.diagnostic().where.line, 12) << log;
    EXPECT_STREQ(error.what(), "undefined variable");
  }
}

}  // namespace
}  // namespace polymote::test::squares
