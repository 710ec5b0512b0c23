#include <gmock/gmock.h>
#include <stb_image.h>

#include "cli/support/program.hpp"
#include "render/fixture.hpp"
#include "support/bytes.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

class Commands : public testing::Test {
 protected:
  /// A square that moves right at a metre a second, and lives for two.
  Commands() {
    folder.write("white.png", png_of(1, {{255, 255, 255, 255}}));
    write_effect("lifetime = 2");
  }

  void write_effect(const std::string& keys) const {
    folder.write("effect.toml",
                 "[[emitter]]\nname = 'a'\ntexture = 'white.png'\nsize = 1\nvelocity = [1, 0, 0]\n"
                 "bursts = [{ at = 0, count = 1 }]\n" +
                     keys + "\n[view]\nbackground = [0, 0, 0]\n" + test_camera);
  }

  /// Rendering must not need a display.
  Outcome render(std::vector<std::string> options) const {
    options.insert(options.begin(), {"render", "effect.toml"});
    return run_polymote(options, {.folder = folder.path(), .environment = {{"DISPLAY", ""}}});
  }

  render::Image written() const {
    render::Image image;
    int channels = 0;
    stbi_uc* pixels = stbi_load(output.c_str(), &image.size.width, &image.size.height, &channels, 3);
    if (pixels != nullptr) image.pixels.assign(pixels, pixels + image.size.area() * 3);
    stbi_image_free(pixels);
    return image;
  }

  Folder folder;
  std::filesystem::path output = folder.path() / "out.png";
};

TEST_F(Commands, RenderDrawsTheMomentAndSizeAskedFor) {
  const Outcome outcome = render({"-o", "out.png", "--time", "1.5", "--size", "121x100"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(written().size, (render::Size{121, 100}));
  EXPECT_NEAR(lit_box(written())[0], 80.5, 0.5);
  EXPECT_EQ(lit_box(written())[1], 40);
}

TEST_F(Commands, RenderWaitsUntilTheEffectIsUnderWay) {
  const auto metres_moved = [&](const std::string& lifetime) {
    write_effect("lifetime = " + lifetime);
    EXPECT_EQ(render({"-o", "out.png", "--size", "300x100"}).status, 0);
    return (lit_box(written())[0] - 140) / 20.0;
  };
  EXPECT_NEAR(metres_moved("0.4"), 0.18, 0.05);
  EXPECT_NEAR(metres_moved("4"), 1.8, 0.05);
  EXPECT_NEAR(metres_moved("inf"), 5, 0.05);
}

TEST_F(Commands, RenderRefusesAbsurdOptions) {
  const std::vector<std::pair<std::string, std::string>> options{
      {"--size", "0x10"}, {"--size", "10x8193"}, {"--size", "640"}, {"--size", "x"},    {"--size", "1x2x3"},
      {"--time", "-1"},   {"--time", "1e9"},     {"--time", "nan"}, {"--time", "soon"}, {"--output", "out.jpg"}};
  for (const auto& [name, value] : options) {
    const Outcome outcome = render({"-o", "out.png", name, value});
    EXPECT_EQ(outcome.status, 2) << value;
    EXPECT_THAT(outcome.err, HasSubstr(name));
  }
  EXPECT_EQ(render({}).status, 2);
  EXPECT_FALSE(std::filesystem::exists(output));
}

TEST_F(Commands, AFailedRenderKeepsTheOldPicture) {
  folder.write("out.png", "old");
  folder.write("white.png", "damaged");
  const Outcome outcome = render({"-o", "out.png"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("effect.toml:3: error: cannot read the texture"));
  EXPECT_EQ(bytes_of(output), "old");
}

TEST_F(Commands, CheckFindsABadTextureWithoutOpenGL) {
  const auto check = [&] {
    return run_polymote({"check", "effect.toml"},
                        {.folder = folder.path(), .environment = {{"__EGL_VENDOR_LIBRARY_FILENAMES", "none"}}});
  };
  write_effect("trail = { texture = 'band.png' }");
  const std::string png = png_of(1, {{1, 2, 3, 4}});
  folder.write("band.png", png);
  EXPECT_EQ(check().status, 0);

  folder.write("band.png", png.substr(0, 50));
  const Outcome outcome = check();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("effect.toml:7: error: cannot read the texture"));
  folder.write("white.png", "");
  EXPECT_THAT(check().err, HasSubstr("effect.toml:3: error: cannot read the texture"));
}

TEST_F(Commands, CheckFindsErrorsInShadersWithoutADisplay) {
  const auto check = [&](const char* variable, const char* value) {
    return run_polymote({"check", "effect.toml"}, {.folder = folder.path(), .environment = {{variable, value}}});
  };
  for (const std::string look : {"", "align = 'beam'"}) {
    write_effect("shader = 'my.frag'\n" + look);
    folder.write("my.frag", "vec4 shade(Particle p) {\n  return p.color;\n}");
    EXPECT_EQ(check("DISPLAY", "").status, 0);
    for (const std::string value : {"p.colour", "vec4(params.absent)"}) {
      folder.write("my.frag", "vec4 shade(Particle p) {\n  return " + value + ";\n}");
      const Outcome outcome = check("DISPLAY", "");
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err, HasSubstr("my.frag:2: error: "));
    }
  }
  EXPECT_THAT(check("__EGL_VENDOR_LIBRARY_FILENAMES", "none").err, HasSubstr("no param 'absent'"));
  folder.write("my.frag", "vec4 shade(Particle p) { return p.colour; }");
  EXPECT_THAT(check("__EGL_VENDOR_LIBRARY_FILENAMES", "none").err, HasSubstr("warning: the shaders were not checked"));
}

TEST_F(Commands, VideosAreTaggedAsSrgb) {
  for (const std::string name : {"out.mp4", "out.webm"}) {
    ASSERT_EQ(render({"-o", name, "--seconds", "0.1", "--size", "16x16"}).status, 0);
    const Outcome probed = run_polymote({"ffprobe", "-v", "error", "-show_streams", name},
                                        {.folder = folder.path(), .program = "/usr/bin/env"});
    EXPECT_THAT(probed.out,
                HasSubstr("color_range=tv\ncolor_space=bt709\ncolor_transfer=iec61966-2-1\ncolor_primaries=bt709"));
  }
}

TEST_F(Commands, RenderSaysWhenItCannotWrite) {
  const Outcome outcome = render({"-o", "absent/out.png", "--size", "8x8"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write 'absent/out.png'"));
}

TEST_F(Commands, RunOpensAWindowAndClosesIt) {
  const Outcome outcome = run_polymote({"run", "effect.toml", "--frames", "3"}, {.folder = folder.path()});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Commands, RunWithoutADisplayPointsToRender) {
  const Outcome outcome =
      run_polymote({"run", "effect.toml"}, {.folder = folder.path(), .environment = {{"DISPLAY", ""}}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("cannot open a window"), HasSubstr("polymote render")));
}

}  // namespace
}  // namespace polymote::test
