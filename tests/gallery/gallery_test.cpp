// Holds every effect that `polymote list` names to the gallery's promises, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <stb_image.h>
#include <toml++/toml.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "cli/support/program.hpp"
#include "common/files/files.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const Words languages{"lua", "angelscript", "python"};

/// Standard output, of a run that must succeed without a note or a warning.
std::string output_of(const Words& arguments) {
  const Outcome outcome = run_polymote(arguments);
  EXPECT_EQ(outcome.status, 0) << testing::PrintToString(arguments);
  EXPECT_EQ(outcome.err, "") << testing::PrintToString(arguments);
  return outcome.out;
}

Words bundled_effects() {
  std::istringstream names(run_polymote({"list"}).out);
  return {std::istream_iterator<std::string>(names), {}};
}

/// The share of pixels in which two PNGs differ plainly.
double share_changed(const fs::path& first, const fs::path& second) {
  const auto read = [](const fs::path& file) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<uint8_t, void (*)(void*)> grey(stbi_load(file.c_str(), &width, &height, nullptr, 1),
                                                         stbi_image_free);
    if (!grey) throw std::runtime_error("cannot read " + file.string());
    return std::vector<int>(grey.get(), grey.get() + ptrdiff_t{width} * height);
  };
  const std::vector<int> before = read(first);
  const std::vector<int> after = read(second);
  double changed = 0;
  for (size_t index = 0; index < before.size(); ++index) changed += std::abs(before[index] - after.at(index)) > 20;
  return changed / static_cast<double>(before.size());
}

class Bundled : public testing::TestWithParam<std::string> {
 protected:
  /// A command on the effect. A scene that comes with a file of keys is driven by it.
  Words command(const std::string& name, Words options) const {
    options.insert(options.begin(), {name, GetParam()});
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      if (file.path().extension() == ".keys") options.insert(options.end(), {"--keys", file.path()});
    }
    return options;
  }

  json emitters_after(int steps, Words options = {}) const {
    options.insert(options.end(), {"--json", "--steps", std::to_string(steps)});
    return json::parse(output_of(command("simulate", options))).at("emitters");
  }

  /// Enough steps for every emitter to have had a birth, children included, and for the newborn to have moved. Only an
  /// effect that starts with a great crowd gets fewer than 60.
  int steps_to_use_every_emitter() const {
    int crowd = 0;
    for (const json& emitter : emitters_after(1)) crowd += emitter.at("alive").get<int>();
    // A loop over neighbours costs an interpreter as much as dozens of particles do.
    if (read_text(folder / (GetParam() + ".toml")).find("neighbours =") != std::string::npos) crowd *= 32;
    for (int steps = crowd > 100'000 ? 4 : 48; steps < 2000; steps += steps / 2) {
      const json emitters = emitters_after(steps);
      if (std::all_of(emitters.begin(), emitters.end(), [](const json& emitter) { return emitter.at("born") > 0; })) {
        return steps + steps / 4;
      }
    }
    throw std::runtime_error("an emitter has no births");
  }

  /// An effect file with the same view and nothing in it.
  std::string empty_stage() const {
    const toml::table effect = toml::parse_file((folder / (GetParam() + ".toml")).string());
    toml::table stage{{"view", *effect.at("view").as_table()}};
    stage.at("view").as_table()->erase("follow");
    if (effect.contains("units")) stage.insert("units", effect.at("units"));
    std::ostringstream text;
    text << stage << "\n[[emitter]]\n";
    return text.str();
  }

  const fs::path folder = fs::path(EFFECT_FOLDER) / GetParam();
};

TEST_P(Bundled, GivesTheSameBitsInEveryLanguageAndOnEveryTier) {
  const std::string steps = std::to_string(steps_to_use_every_emitter());
  const Outcome outcome = run_polymote(command("compare", {"--steps", steps, "--threads", "2"}));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (const std::string& language : languages) EXPECT_THAT(outcome.out, HasSubstr(language));
}

TEST_P(Bundled, StaysCompiledAndDropsNothing) {
  for (const std::string& language : languages) {
    int compiled = 0;
    for (const json& emitter : emitters_after(400, {"--lang", language})) {
      SCOPED_TRACE(emitter.dump());
      EXPECT_EQ(emitter.at("dropped"), 0);
      EXPECT_EQ(emitter.at("lost"), 0);
      for (const auto& [name, callback] : emitter.at("callbacks").items()) {
        if (name == "setup" || name == "tick") continue;
        EXPECT_THAT(callback.at("tier").get<std::string>(), testing::AnyOf("jit", "vector"));
        EXPECT_EQ(callback.at("replayed"), 0);
        ++compiled;
      }
    }
    EXPECT_GT(compiled, 0) << language;
  }
}

TEST_P(Bundled, ShowsSomethingWithinItsFirstSecond) {
  const Folder scratch;
  const auto shoot = [&](const std::string& effect, const std::string& name) {
    output_of({"render", effect, "-o", scratch.path() / name, "--start", "0.5", "--seconds", "1", "--fps", "2",
               "--size", "192x108"});
  };
  shoot(GetParam(), "effect");
  shoot(scratch.write("stage.toml", empty_stage()), "stage");
  for (const char* frame : {"00001.png", "00002.png"}) {
    EXPECT_GT(share_changed(scratch.path() / "stage" / frame, scratch.path() / "effect" / frame), 0.005) << frame;
  }
}

TEST_P(Bundled, IsInTheManual) {
  EXPECT_THAT(read_text(DOCS_FOLDER "/guide/gallery.md"), HasSubstr("polymote render " + GetParam() + " "));
}

INSTANTIATE_TEST_SUITE_P(Gallery, Bundled, testing::ValuesIn(bundled_effects()),
                         [](const testing::TestParamInfo<std::string>& effect) { return effect.param; });

TEST(Gallery, ListNamesEveryEffect) {
  EXPECT_THAT(bundled_effects(),
              testing::IsSupersetOf({"campfire", "confetti", "explosion", "fireworks", "fountain", "galaxy", "laser",
                                     "petals", "polyglot", "rain", "smoke", "snow"}));
}

TEST(Gallery, TheManualsPicturesExist) {
  const std::string page = read_text(DOCS_FOLDER "/guide/gallery.md");
  const std::regex picture(R"(\]\(\.\./(images/[^)]+)\))");
  size_t pictures = 0;
  for (std::sregex_iterator link(page.begin(), page.end(), picture), end; link != end; ++link, ++pictures) {
    EXPECT_TRUE(fs::exists(fs::path(DOCS_FOLDER) / link->str(1))) << link->str(1);
  }
  EXPECT_GE(pictures, bundled_effects().size());
}

}  // namespace
}  // namespace polymote::test
