// render --loop and --trim, and the pictures of 2D effects, through the real program.
#include <gmock/gmock.h>
#include <stb_image.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <sstream>

#include "cli/support/program.hpp"
#include "render/fixture.hpp"
#include "support/bytes.hpp"

namespace polymote::test {
namespace {

struct Rgba8Picture {
  using Color = std::array<uint8_t, 4>;

  static Rgba8Picture read(const std::filesystem::path& file) {
    Rgba8Picture picture;
    stbi_uc* rgba = stbi_load(file.c_str(), &picture.size.width, &picture.size.height, nullptr, 4);
    if (rgba == nullptr) throw std::runtime_error("cannot read " + file.string());
    const auto* const colors = reinterpret_cast<const Color*>(rgba);
    picture.pixels.assign(colors, colors + picture.size.area());
    stbi_image_free(rgba);
    return picture;
  }

  const Color& at(int x, int y) const { return pixels.at(y * size.width + x); }

  std::set<Color> visible_colors() const {
    std::set<Color> colors(pixels.begin(), pixels.end());
    std::erase_if(colors, [](const Color& color) { return color[3] == 0; });
    return colors;
  }

  /// The sum of the differences in green over black.
  double change_to(const Rgba8Picture& next) const {
    const auto apart = [](const Color& a, const Color& b) { return std::abs(a[1] * a[3] - b[1] * b[3]) / 65025.0; };
    return std::inner_product(pixels.begin(), pixels.end(), next.pixels.begin(), 0.0, std::plus(), apart);
  }
  double light() const { return change_to({size, std::vector<Color>(pixels.size())}); }

  render::Size size;
  std::vector<Color> pixels;
};

class Baking : public testing::Test {
 protected:
  Outcome attempt(const std::string& command) const {
    std::istringstream words(command);
    return run_polymote({std::istream_iterator<std::string>(words), {}}, {.folder = folder.path()});
  }

  /// The frames of a sheet, put together from its JSON as an importer would.
  std::vector<Rgba8Picture> bake(const std::string& options, const std::string& effect = "effect.toml") {
    const Outcome outcome = attempt("render " + effect + " -o sheet.png --sheet " + options);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    notes = outcome.err;
    sheet = Rgba8Picture::read(folder.path() / "sheet.png");
    json = nlohmann::json::parse(bytes_of(folder.path() / "sheet.json"));
    std::vector<Rgba8Picture> frames;
    for (const nlohmann::json& entry : json.at("frames")) {
      const render::Size size{entry["sourceSize"]["w"], entry["sourceSize"]["h"]};
      Rgba8Picture& frame = frames.emplace_back(Rgba8Picture{size, std::vector<Rgba8Picture::Color>(size.area())});
      const auto rect = [&](const char* key) {
        return std::array<int, 4>{entry[key]["x"], entry[key]["y"], entry[key]["w"], entry[key]["h"]};
      };
      const auto [left, top, width, height] = rect("frame");
      const std::array<int, 4> offset = rect("spriteSourceSize");
      for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
          frame.pixels.at((offset[1] + y) * size.width + offset[0] + x) = sheet.at(left + x, top + y);
      }
    }
    return frames;
  }

  /// The change from the last frame to the first, over the median of the others.
  static double seam_of(const std::vector<Rgba8Picture>& frames) {
    std::vector<double> changes;
    for (size_t i = 1; i < frames.size(); ++i) changes.push_back(frames[i - 1].change_to(frames[i]));
    std::ranges::sort(changes);
    return frames.back().change_to(frames.front()) / changes[changes.size() / 2];
  }

  void write_2d(const std::string& keys) const {
    folder.write("effect.toml", "units = 'pixels'\n[[emitter]]\n" + keys);
  }

  Folder folder;
  std::string notes;
  Rgba8Picture sheet;
  nlohmann::json json;
};

const std::string slow_dots = "shape = { type = 'disc', radius = 20 }\nspeed = 5\ncone = 3.2\nsize = 6\n";
const std::string fading = "alpha_over_life = [0, 1, 1, 0]\n";

TEST_F(Baking, AStreamLoopsWithAsMuchInItAsItHasWhenItPlays) {
  write_2d(slow_dots + fading + "rate = 16\nlifetime = 2.5\nblend = 'additive'");
  const auto plain = bake("--size 64x64 --seconds 1 --fps 24 --start 3");
  const auto looped = bake("--size 64x64 --seconds 1 --fps 24 --loop");
  EXPECT_GT(seam_of(plain), 5);
  EXPECT_NEAR(seam_of(looped), 1, 0.25);
  EXPECT_NEAR(looped[0].light() / plain[0].light(), 1, 0.2);
  EXPECT_EQ(notes, "");
}

TEST_F(Baking, ChildrenTrailsAndAScriptWithStateLoop) {
  folder.write(
      "turn.lua",
      "local angle = 0\n"
      "function tick(e, dt) angle = angle + dt * 1.7; e.x = 9 * math.cos(angle); fx.emit('b', fx.rand(0, 1.2)) end\n"
      "function on_death(p) fx.emit('b', 1) end\n"
      "function on_stop(e) error('a loop does not stop the effect') end");
  write_2d(slow_dots + fading + "script = 'turn.lua'\nrate = 15\nlifetime = 1.3\ntrail = { length = 0.4 }\n" +
           "[[emitter]]\nname = 'b'\nlifetime = 1.5\n" + slow_dots + fading);
  // The period is not a whole number of steps.
  EXPECT_NEAR(seam_of(bake("--size 64x64 --seconds 0.71 --fps 24 --start 2 --loop")), 1, 0.25);
  EXPECT_EQ(notes, "");
}

TEST_F(Baking, AOneShotIsWholeAndItsTailComesRoundToItsStart) {
  write_2d(slow_dots + fading + "bursts = [{ count = 20 }]\nlifetime = 0.75");
  const auto plain = bake("--size 64x64 --seconds 1 --fps 20");
  const auto later = bake("--size 64x64 --seconds 1 --fps 20 --start 0.5 --loop");
  EXPECT_GT(plain[5].light(), 20);
  for (size_t i = 0; i < 20; ++i) EXPECT_LT(later[i].change_to(plain[(i + 10) % 20]), 0.5) << i;
  const auto shorter = bake("--size 64x64 --seconds 0.5 --fps 20 --loop");
  EXPECT_LT(shorter[0].change_to(plain[10]), 0.5);
}

TEST_F(Baking, AnEmitterThatBeginsAfterThePeriodIsNamed) {
  write_2d("name = 'flash'\nbursts = [{ count = 1 }]\n[[emitter]]\nname = 'smoke'\nbursts = [{ count = 1, at = 1.5 }]");
  bake("--size 16x16 --seconds 0.5 --fps 4 --loop");
  EXPECT_THAT(notes, testing::HasSubstr("the births of smoke begin after"));
  bake("--size 16x16 --seconds 2 --fps 1 --loop");
  EXPECT_EQ(notes, "");
}

TEST_F(Baking, EmittersKeepTheirOrderAcrossThePeriods) {
  folder.write("white.png", png_of(1, {{255, 255, 255, 255}}));
  const std::string keys = "texture = 'white.png'\nsize = 8\nbursts = [{ count = 1, every = 0.25, at = ";
  write_2d(keys + "0 }]\nlifetime = 1\nname = 'under'\ncolor = '#ff0000'\n[[emitter]]\n" + keys +
           "0.2 }]\nlifetime = 0.4");
  for (const Rgba8Picture& frame : bake("--size 16x16 --seconds 0.25 --fps 20 --loop"))
    EXPECT_EQ(frame.at(8, 8)[1], 255);
}

TEST_F(Baking, ParticlesThatNeverDieFadeBackAndTheCameraKeepsStill) {
  folder.write("effect.toml",
               "prewarm = 1\n[[emitter]]\nname = 'stars'\nbursts = [{ count = 40 }]\nlifetime = inf\nsize = 0.6\n"
               "shape = { type = 'sphere', radius = 2 }\nvelocity_spread = [1, 1, 1]\n");
  const auto plain = bake("--size 64x64 --seconds 1 --fps 20");
  const auto looped = bake("--size 64x64 --seconds 1 --fps 20 --loop");
  EXPECT_GT(seam_of(plain), 4);
  EXPECT_LT(seam_of(looped), 1.5);
  EXPECT_NEAR(looped[0].light() / plain[0].light(), 1, 0.25);
  EXPECT_THAT(notes, testing::HasSubstr("the particles of stars live too long"));
}

TEST_F(Baking, PixelArtThatNeverDiesIsNotGhosted) {
  folder.write("dot.png", png_of(1, {{10, 200, 30, 255}}));
  write_2d(slow_dots + "bursts = [{ count = 20 }]\nlifetime = inf\ntexture = 'dot.png'\nfilter = 'nearest'");
  EXPECT_LT(seam_of(bake("--size 64x64 --seconds 1 --fps 10 --loop")), 1.5);
  EXPECT_THAT(sheet.visible_colors(), testing::ElementsAre(Rgba8Picture::Color{10, 200, 30, 255}));
}

TEST_F(Baking, TrimmedFramesAreTheSameFramesInLessRoom) {
  write_2d(slow_dots + "rate = 10\nlifetime = 0.5");
  for (const std::string alpha : {"straight", "premultiplied"}) {
    const auto whole = bake("--size 96x80 --seconds 1 --fps 10 --alpha " + alpha);
    const size_t area = sheet.size.area();
    const auto trimmed = bake("--size 96x80 --seconds 1 --fps 10 --trim --alpha " + alpha);
    EXPECT_LT(sheet.size.area(), area / 4);
    EXPECT_GT(whole.at(9).light(), 1);
    for (size_t i = 0; i < whole.size(); ++i) EXPECT_EQ(trimmed.at(i).change_to(whole[i]), 0) << i;
  }
  EXPECT_EQ(json["frames"][3]["trimmed"], true);
  EXPECT_EQ(json["textures"][0]["frames"][7]["spriteSourceSize"], json["frames"][3]["spriteSourceSize"]);
  EXPECT_EQ(json["meta"]["size"]["w"], sheet.size.width);
}

TEST_F(Baking, OptionsThatDoNotGoTogetherAreRefused) {
  write_2d("");
  for (const auto& [options, message] :
       std::map<std::string, std::string>{{"--loop", "--loop needs --seconds"},
                                          {"--seconds 1 --trim", "--trim needs --sheet"},
                                          {"--seconds 1 --sheet --trim --columns 2", "remove --columns"},
                                          {"--seconds 1 --sheet --trim --alpha none", "remove --alpha none"}}) {
    EXPECT_THAT(attempt("render effect.toml -o a.png " + options).err, testing::HasSubstr(message));
  }
}

TEST_F(Baking, A2dEffectIsShownPixelForPixelOrAtAWholeZoom) {
  std::vector<Rgba8Picture::Color> texels;
  for (int i = 0; i < 24; ++i) texels.push_back({static_cast<uint8_t>(10 * i), 99, 7, 255});
  folder.write("art.png", png_of(6, texels));
  const std::string keys =
      "bursts = [{ count = 1 }]\nposition = '$at'\ntexture = 'art.png'\nfilter = 'nearest'\n[params]\nat = { vector = "
      "[0, 0] }\n";
  for (const auto& [view, zoom] : std::map<std::string, int>{{"", 1}, {"[view]\ncamera = { height = 20 }", 3}}) {
    write_2d(keys + view);
    const Rgba8Picture frame = bake("--size 65x67 --seconds 0.1 --fps 10 --start 0.1 --set at=5,7").at(0);
    for (int y = 0; y < 4 * zoom; ++y) {
      for (int x = 0; x < 6 * zoom; ++x)
        ASSERT_EQ(frame.at(32 + 2 * zoom + x, 33 + 5 * zoom + y), texels[y / zoom * 6 + x / zoom]) << x << ", " << y;
    }
    EXPECT_NEAR(frame.light(), 24 * zoom * zoom * 99.0 / 255, 1e-9);
  }
}

TEST_F(Baking, AnImageShapeIsUprightIn2d) {
  folder.write("top.png", png_of(1, {{255, 255, 255, 255}, {0, 0, 0, 0}}));
  write_2d(
      "bursts = [{ count = 300 }]\nsize = 4\nshape = { type = 'image', data = 'a', size = [20, 40] }\n[data]\na = { "
      "image = 'top.png' }");
  const Rgba8Picture frame = bake("--size 64x64 --seconds 0.1 --fps 10 --start 0.1").at(0);
  EXPECT_GT(frame.at(32, 22)[3], 100);
  EXPECT_EQ(frame.at(32, 42)[3], 0);
}

TEST_F(Baking, TheStarterOfA2dEffectPlaysInEveryLanguage) {
  for (const std::string language : {"lua", "angelscript", "python"}) {
    ASSERT_EQ(attempt("new " + language + " --2d --lang " + language).status, 0);
    EXPECT_GT(
        bake("--size 64x64 --seconds 0.1 --fps 10 --start 0.3", language + "/" + language + ".toml").at(0).light(), 20);
    EXPECT_EQ(notes, "");
  }
}

TEST_F(Baking, TheGallerysCoinsHaveExactlyTheirSourcesColours) {
  std::set<Rgba8Picture::Color> palette;
  for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(FOUNTAIN_FOLDER) / "../coins")) {
    if (file.path().extension() == ".png") palette.merge(Rgba8Picture::read(file).visible_colors());
  }
  const auto frames = bake("--loop --trim --seconds 2 --size 192x120", "coins");
  EXPECT_EQ(palette.size(), 9);
  EXPECT_EQ(sheet.visible_colors(), palette);
  EXPECT_LT(seam_of(frames), 1);
  EXPECT_EQ(notes, "");
}

}  // namespace
}  // namespace polymote::test
