#include <fcntl.h>
#include <gmock/gmock.h>
#include <stb_image.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "cli/support/program.hpp"
#include "render/fixture.hpp"
#include "support/bytes.hpp"

namespace polymote::test {
namespace {

namespace fs = std::filesystem;
using render::Image;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

/// An orange square that moves right at a metre a second.
const std::string mover = sprite("a", "texture = 'white.png'\nsize = 1\ncolor = '#e08020'\nvelocity = [1, 0, 0]");

std::string cloud(const std::string& name, const std::string& keys) {
  return "[[emitter]]\nname = '" + name + "'\nrate = 40\nvelocity_spread = [9, 9, 2]\nsize = [0.3, 2.5]\n" + keys +
         "\n";
}

/// Every kind of particle, overlapping.
const std::string medley = cloud("smoke", "color = [0.02, 0.02, 0.02, 0.6]\nsort = 'depth'") +
                           cloud("fire", "color = [5, 1, 0.1, 0.7]\nblend = 'additive'") +
                           cloud("paint", "color = [0.1, 0.9, 0.4, 0.5]\ntexture = 'white.png'") +
                           cloud("hot", "color = [0.5, 2, 9, 0.8]") +
                           cloud("faint", "color = [0.1, 0, 0.2]\nblend = 'additive'");

Words split(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

Image from_rgba(render::Size size, const uint8_t* rgba) {
  Image image{size};
  for (size_t index = 0; index < size.area(); ++index, rgba += 4) {
    image.pixels.insert(image.pixels.end(), rgba, rgba + 3);
    image.alpha.push_back(rgba[3]);
  }
  return image;
}

class Export : public testing::Test {
 protected:
  Export() {
    folder.write("white.png", png_of(1, {{255, 255, 255, 255}}));
    write_effect(mover);
  }

  void write_effect(const std::string& emitters, const std::string& view = "background = '#000000'") const {
    folder.write("effect.toml", "steps_per_second = 10\n" + emitters + "[view]\n" + test_camera + view);
  }

  Outcome attempt(const std::string& options, const std::string& output) const {
    Words words = split("render effect.toml --size 100x100 " + options);
    words.push_back("--output=" + output);
    return run_polymote(words, {.folder = folder.path(), .environment = environment});
  }

  void write_out(const std::string& options, const std::string& output) const {
    const Outcome outcome = attempt(options, output);
    if (outcome.status != 0 || !outcome.err.empty()) throw std::runtime_error(options + ": " + outcome.err);
  }

  std::string bytes(const std::string& name) const { return bytes_of(folder.path() / name); }

  std::set<std::string> names_in(const std::string& subfolder = ".") const {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder.path() / subfolder)) names.insert(entry.path().filename());
    return names;
  }

  Image picture(const std::string& name) const {
    render::Size size;
    int channels = 0;
    stbi_uc* rgba = stbi_load((folder.path() / name).c_str(), &size.width, &size.height, &channels, 4);
    if (rgba == nullptr) throw std::runtime_error("cannot read " + name);
    Image image = from_rgba(size, rgba);
    stbi_image_free(rgba);
    return image;
  }

  /// Throws unless it is a whole number of frames of this size.
  std::vector<Image> video(const std::string& name, render::Size size) const {
    Words words = split(name.ends_with(".webm") ? "ffmpeg -v error -c:v libvpx-vp9" : "ffmpeg -v error");
    words.insert(words.end(), {"-i", "file:" + name, "-f", "rawvideo", "-pix_fmt", "rgba", "-"});
    const Outcome decoded = run_polymote(words, {.folder = folder.path(), .program = "/usr/bin/env"});
    if (decoded.status != 0 || decoded.out.size() % (size.area() * 4) != 0)
      throw std::runtime_error(name + decoded.err);
    std::vector<Image> frames;
    for (size_t first = 0; first < decoded.out.size(); first += size.area() * 4) {
      frames.push_back(from_rgba(size, reinterpret_cast<const uint8_t*>(&decoded.out[first])));
    }
    return frames;
  }

  /// The only program on the PATH.
  void fake_ffmpeg(const std::string& script) {
    fs::permissions(tools.write("ffmpeg", "#!/bin/sh\n" + script), fs::perms::owner_all);
    environment["PATH"] = tools.path();
  }

  Folder folder;
  Folder tools;
  std::map<std::string, std::string> environment{{"DISPLAY", ""}};
};

TEST_F(Export, FramesBetweenStepsAreInterpolated) {
  write_out("--start 0.2 --seconds 0.2 --fps 20", "new/move.png");
  ASSERT_THAT(names_in("new"), ElementsAre("move_00004.png", "move_00005.png", "move_00006.png", "move_00007.png"));
  int left = 44;  // A step is two pixels, and a frame is one.
  for (const std::string& name : names_in("new")) EXPECT_EQ(lit_box(picture("new/" + name))[0], left++) << name;

  write_out("--time 0.25", "one.png");
  EXPECT_TRUE(bytes("one.png") == bytes("new/move_00005.png"));
}

TEST_F(Export, ASplitJobGivesTheFilesOfAWholeOne) {
  write_effect(medley, "bloom = 0.3");
  write_out("--seconds 0.6 --threads 1", "whole");
  // They meet at half a frame, and at a sum that is not exact.
  for (const char* part : {"--seconds 0.1", "--start 0.1 --seconds 0.35", "--start 0.45 --seconds 0.15"}) {
    write_out(part, "parts");
  }
  ASSERT_EQ(names_in("whole").size(), 18);
  ASSERT_EQ(names_in("parts"), names_in("whole"));
  for (const std::string& name : names_in("whole"))
    EXPECT_TRUE(bytes("parts/" + name) == bytes("whole/" + name)) << name;
  EXPECT_FALSE(bytes("whole/00016.png") == bytes("whole/00017.png"));
}

TEST_F(Export, TheSameSeedWritesTheSameBytes) {
  write_effect(medley, "bloom = 0.3");
  for (const std::string name : {"out.png", "out.gif", "out.mp4", "out.webm"}) {
    const auto exported = [&](const std::string& seed) {
      write_out(
          (name == "out.png" ? "--sheet" : "") + std::string(" --size 32x32 --seconds 0.3 --fps 10 --seed ") + seed,
          name);
      return bytes(name);
    };
    const std::string first = exported("7");
    EXPECT_TRUE(exported("7") == first) << name;
    if (name == "out.png") {
      EXPECT_FALSE(exported("8") == first);
    }
  }
}

TEST_F(Export, ASheetsJsonFindsEachFrame) {
  const std::string run = "--start 1 --seconds 0.17 --size 90x50 ";
  write_out(run + "--sheet --columns 2", "a \"b\".png");
  write_out(run + "--alpha straight", "frames");
  const Image sheet = picture("a \"b\".png");
  const auto json = nlohmann::json::parse(bytes("a \"b\".json"));
  EXPECT_EQ(sheet.size, (render::Size{180, 150}));
  EXPECT_EQ(json["meta"], nlohmann::json::parse(R"({"app": "polymote", "image": "a \"b\".png", "format": "RGBA8888",
      "size": {"w": 180, "h": 150}, "scale": "1", "fps": 30, "columns": 2, "rows": 3, "premultipliedAlpha": false,
      "frameTags": [{"name": "a \"b\"", "from": 0, "to": 4, "direction": "forward"}]})"));

  ASSERT_EQ(json["frames"].size(), 5);
  int number = 30;
  int milliseconds = 0;
  for (const auto& frame : json["frames"]) {
    const std::string digits = "000" + std::to_string(number++);
    EXPECT_EQ(frame["filename"], "a \"b\"_" + digits);
    milliseconds += frame["duration"].get<int>();
    const Image alone = picture("frames/" + digits + ".png");
    ASSERT_EQ(alone.size, (render::Size{frame["frame"]["w"], frame["frame"]["h"]}));
    const int left = frame["frame"]["x"];
    const int top = frame["frame"]["y"];
    for (int y = 0; y < 50; ++y) {
      for (int x = 0; x < 90; ++x) {
        ASSERT_EQ(pixel(sheet, left + x, top + y), pixel(alone, x, y));
        ASSERT_EQ(sheet.alpha[(top + y) * 180 + left + x], alone.alpha[y * 90 + x]);
      }
    }
  }
  EXPECT_EQ(milliseconds, 167);
  EXPECT_EQ(sheet.alpha.front(), 0);
  EXPECT_EQ(sheet.alpha[25 * 180 + 55], 255);
}

TEST_F(Export, ASheetsAnimationNamesEachFrameAsPhaserAndPixiLookItUp) {
  write_out("--start 1 --seconds 0.1 --size 8x8 --sheet", "fire.png");
  const auto json = nlohmann::json::parse(bytes("fire.json"));
  // PixiJS names a frame by its key in `frames`, which in an array is the index.
  EXPECT_EQ(json["animations"], nlohmann::json::parse(R"({"fire": ["0", "1", "2"]})"));

  // Phaser takes the names from `textures`, and its animation asks for the tag's range as text.
  std::map<std::string, nlohmann::json> cells;
  for (const auto& frame : json["textures"][0]["frames"]) cells[frame["filename"]] = frame["frame"];
  EXPECT_EQ(cells.size(), 6);
  for (size_t index = 0; index < 3; ++index) {
    EXPECT_EQ(cells[std::to_string(index)], json["frames"][index]["frame"]);
    EXPECT_EQ(cells["fire_0003" + std::to_string(index)], json["frames"][index]["frame"]);
  }
}

TEST_F(Export, ASheetReplacesOnlyItsOwnJson) {
  const std::string options = "--seconds 0.1 --size 8x8 --sheet";
  const std::string nested = R"({"a": )" + std::string(100'000, '[') + std::string(100'000, ']') + R"(, "b": 1})";
  for (const std::string& other : Words{R"({"my": "data"})", "not JSON", "[]", R"({"frames": [], "meta": 1})", nested,
                                        R"({"frames": [], "meta": {"app": "another tool", "image": "fire.png"}})",
                                        R"({"frames": [], "meta": {"app": "polymote", "image": "smoke.png"}})"}) {
    folder.write("fire.json", other);
    const Outcome outcome = attempt(options, "fire.png");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("writing 'fire.json' would destroy a JSON file"));
    EXPECT_TRUE(bytes("fire.json") == other);
    EXPECT_FALSE(fs::exists(folder.path() / "fire.png"));
  }
  folder.write("fire.json", R"({"frames": [], "meta": {"app": "polymote", "image": "fire.png"}})");
  for (int run = 0; run < 2; ++run) write_out(options, "fire.png");
  EXPECT_EQ(nlohmann::json::parse(bytes("fire.json"))["frames"].size(), 3);
}

TEST_F(Export, APremultipliedSheetMatchesTheLivePicture) {
  const std::string run = "--start 0.1 --seconds 0.5 --fps 8 ";
  write_effect(medley);
  write_out(run + "--sheet --columns 1 --alpha premultiplied", "sheet.png");
  const Image sheet = picture("sheet.png");
  EXPECT_GT(std::set(sheet.alpha.begin(), sheet.alpha.end()).size(), 200);

  for (const auto& [color, level] : {std::pair<std::string, int>{"000000", 0}, {"ffffff", 255}}) {
    write_effect(medley, "background = '#" + color + "'");
    write_out(run, color);
    size_t index = 0;
    double worst = 0;
    for (const std::string& name : names_in(color)) {
      for (const uint8_t live : picture(color + "/" + name).pixels) {
        const double blended = sheet.pixels.at(index) + (1 - sheet.alpha.at(index / 3) / 255.0) * level;
        worst = std::max(worst, std::abs(std::min(blended, 255.0) - live));
        ++index;
      }
    }
    EXPECT_EQ(index, sheet.pixels.size());
    EXPECT_LE(worst, 1.001) << color;
  }
}

TEST_F(Export, VideosTakeOddSizesAndAnyName) {
  for (const std::string extension : {".gif", ".mp4", ".webm"}) {
    const std::string name = "-y pipe:%03d $(touch x);'" + extension;
    write_out("--seconds 1 --fps 5 --size 101x99", name);
    const std::vector<Image> frames = video(name, extension == ".mp4" ? render::Size{102, 100} : render::Size{101, 99});
    ASSERT_EQ(frames.size(), 5) << extension;
    const Pixel orange{0xE0, 0x80, 0x20};
    for (size_t channel = 0; channel < 3; ++channel) {
      EXPECT_NEAR(pixel(frames[4], 66, 50)[channel], orange[channel], 6) << extension;
      EXPECT_NEAR(pixel(frames[1], 72, 50)[channel], 0, 6) << extension;
    }
  }
  EXPECT_EQ(names_in().size(), 5);
}

TEST_F(Export, AWebmKeepsItsAlpha) {
  write_out("--start 1 --seconds 0.1 --alpha straight", "out.webm");
  const Image frame = video("out.webm", picture_size).at(0);
  EXPECT_GE(frame.alpha[50 * 100 + 70], 253);
  EXPECT_LE(frame.alpha[50 * 100 + 20], 2);
}

TEST_F(Export, AMissingOrFailingFfmpegKeepsTheOldVideo) {
  folder.write("out.mp4", "old");
  const auto complaint = [&] {
    const Outcome outcome = attempt("--seconds 1", "out.mp4");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(bytes("out.mp4"), "old");
    EXPECT_THAT(names_in(), ElementsAre("effect.toml", "out.mp4", "white.png"));
    return outcome.err;
  };
  environment["PATH"] = tools.path();
  EXPECT_THAT(complaint(), HasSubstr("out.mp4: error: a video needs ffmpeg"));
  fake_ffmpeg("echo half; echo 'Unknown encoder' >&2; exit 3");
  EXPECT_THAT(complaint(), testing::AllOf(HasSubstr("ffmpeg failed with status 3"), HasSubstr("Unknown encoder")));
  fake_ffmpeg("/bin/cat; exit 4");
  EXPECT_THAT(complaint(), HasSubstr("ffmpeg failed with status 4"));
  fake_ffmpeg("/bin/cat > /dev/null");
  EXPECT_THAT(complaint(), HasSubstr("ffmpeg ended before the video was whole"));
}

TEST_F(Export, AScriptsErrorKeepsTheOldVideoAndSheet) {
  folder.write("late.lua", "function tick(e, dt) if e.time > 0.25 then error('too late') end end");
  write_effect(mover + "script = 'late.lua'\n");
  for (const auto& [name, options] : {std::pair{"out.gif", "--seconds 1"}, {"out.png", "--seconds 1 --sheet"}}) {
    folder.write(name, "old");
    const Outcome outcome = attempt(options, name);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("too late"));
    EXPECT_EQ(bytes(name), "old");
  }
  EXPECT_EQ(names_in().size(), 5);
}

TEST_F(Export, NoOutputOverwritesAnInput) {
  fs::create_symlink("effect.toml", folder.path() / "sheet.json");
  fs::create_hard_link(folder.path() / "white.png", folder.path() / "run_00002.png");
  const std::string before = bytes("effect.toml") + bytes("white.png");
  for (const auto& [options, output] :
       {std::pair{"", "./white.png"}, {"--seconds 1 --sheet", "sheet.png"}, {"--seconds 1", "run.png"}}) {
    const Outcome outcome = attempt(options, output);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("which the effect reads"));
  }
  EXPECT_EQ(bytes("effect.toml") + bytes("white.png"), before);
  EXPECT_EQ(names_in().size(), 4);
}

TEST_F(Export, AnUnwritableOutputIsReportedBeforeTheWork) {
  fs::create_directory(folder.path() / "sheet.json");
  EXPECT_THAT(attempt("--seconds 1 --sheet", "sheet.png").err, HasSubstr("cannot write 'sheet.json'"));
  EXPECT_FALSE(fs::exists(folder.path() / "sheet.png"));
  EXPECT_THAT(attempt("--seconds 3000", "absent/out.mp4").err, HasSubstr("cannot write 'absent/out.mp4'"));
  EXPECT_THAT(attempt("--seconds 1", "white.png/out.png").err, HasSubstr("cannot make the folder 'white.png'"));
}

TEST_F(Export, WhatIsAbsurdOrContradictoryIsRefused) {
  const std::vector<std::array<const char*, 3>> cases{
      {"--seconds nan", "o.png", "--seconds: 'nan' is not a finite number"},
      {"--seconds 1e9", "o.png", "is not from 0 to 3600"},
      {"--seconds 0", "o.png", "gives 0 frames"},
      {"--seconds 3600 --fps 1000", "o.mp4", "gives 3600000 frames; ask for 1 to 100000"},
      {"--seconds 1 --fps 0", "o.png", "--fps: '0' is not from 0.1 to 1000"},
      {"--seconds 1 --start -1", "o.png", "--start: '-1' is not from 0"},
      {"--seconds 2 --start 3599", "o.png", "past the limit of 3600 seconds"},
      {"--seconds 300 --sheet", "o.png", "the limit is 8192 a side"},
      {"--seconds 3 --sheet --columns 1", "o.png", "need 100x9000 pixels"},
      {"--seconds 100 --size 4000x4000", "o.gif", "may have 62 frames, not 3000"},
      {"--seconds 1 --fps 60", "o.gif", "at most 50 frames a second"},
      {"--seconds 1 --alpha straight", "o.mp4", "cannot hold it"},
      {"--seconds 1 --alpha yes", "o.png", "is not straight, premultiplied or none"},
      {"--seconds 1 --sheet", "o.webm", "a --sheet is a .png file"},
      {"--seconds 1 --columns 2", "o.png", "--columns needs --sheet"},
      {"--seconds 1 --time 1", "o.png", "use --start"},
      {"--seconds 1", "o.avi", "is not a .png, .gif, .mp4 or .webm file"},
      {"--start 1", "o.png", "--start needs --seconds"},
      {"--sheet", "o.png", "--sheet needs --seconds"},
      {"", "o.gif", "a video needs --seconds"},
  };
  for (const auto& [options, output, message] : cases) {
    const Outcome outcome = attempt(options, output);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(names_in(), ElementsAre("effect.toml", "white.png"));
}

TEST_F(Export, OnlyATerminalGetsAProgressBar) {
  // The frames are more than the socket holds, so the work lasts as long as this sleeps.
  fake_ffmpeg("/bin/sleep 0.8; /bin/cat");
  write_out("--seconds 1", "quiet.mp4");

  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  ASSERT_GE(terminal, 0);
  ASSERT_EQ(unlockpt(terminal), 0);
  const int held = open(ptsname(terminal), O_RDWR | O_NOCTTY | O_CLOEXEC);
  const Outcome outcome = run_polymote({"-c", R"("$0" render effect.toml --size 100x100 --seconds 1 -o out.mp4 2>"$1")",
                                        program_path(), ptsname(terminal)},
                                       {.folder = folder.path(), .environment = environment, .program = "/bin/sh"});
  std::string shown(4096, '\0');
  shown.resize(std::max<ssize_t>(read(terminal, shown.data(), shown.size()), 0));
  close(held);
  close(terminal);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(shown, testing::ContainsRegex(R"(\[#*\.*\] +[0-9]+% frame [0-9]+ of 30)"));
  EXPECT_THAT(shown, testing::EndsWith("\r" + std::string(60, ' ') + "\r"));
}

}  // namespace
}  // namespace polymote::test
