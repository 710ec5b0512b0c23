#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "render/fixture.hpp"
#include "support/bytes.hpp"

namespace polymote::test {
namespace {

/// The bundled fountain's files, with this script in place of the Lua one.
Playground::Files fountain_in(std::string_view extension) {
  const std::filesystem::path folder = FOUNTAIN_FOLDER;
  const std::string script = "fountain" + std::string(extension);
  const std::string usual = "\"fountain.lua\"";
  std::string effect = bytes_of(folder / "fountain.toml");
  effect.replace(effect.find(usual), usual.size(), '"' + script + '"');
  return {{"effect.toml", effect}, {script, bytes_of(folder / script)}};
}

/// Those of the four languages whose plugins were built.
std::vector<std::string> extensions() {
  Runtime runtime({.plugin_folders = {POLYMOTE_PLUGIN_DIR}});
  std::vector<std::string> found;
  for (const char* language : {"native", "lua", "angelscript", "python"}) {
    if (const Plugin* plugin = runtime.plugins.for_language(language)) found.emplace_back(plugin->file_extension());
  }
  return found;
}

class Fountain : public PreviewFixture {
 protected:
  /// The pedestal as it is drawn, which the scripts must agree with.
  double pedestal_top() { return last_prop().position[1] + last_prop().size[1]; }
  double pedestal_radius() { return last_prop().size[0] / 2; }
  const Prop& last_prop() { return view.props.back(); }

  Playground fountain{fountain_in(extensions().at(0))};
  View view = read_scene(fountain.folder().path() / "effect.toml").view;
};

TEST_F(Fountain, StaysAllButFullAndDropsNone) {
  ASSERT_TRUE(fountain.step(180));
  for (int step = 0; step < 600; ++step) {
    ASSERT_TRUE(fountain.step());
    ASSERT_THAT(fountain.instance().emitter(0).particles.size(), testing::AllOf(testing::Ge(2380), testing::Le(2400)));
  }
  EXPECT_EQ(fountain.instance().emitter(0).dropped, 0);
  EXPECT_EQ(fountain.instance().emitter(0).lost, 0);
}

TEST_F(Fountain, RisesWellAboveThePedestalAndNeverEntersIt) {
  ASSERT_TRUE(fountain.step(240));
  const auto x = fountain.values("x");
  const auto y = fountain.values("y");
  const auto z = fountain.values("z");
  EXPECT_GT(std::count_if(y.begin(), y.end(), [&](float height) { return height > pedestal_top() + 3; }), 300);
  for (size_t row = 0; row < y.size(); ++row) {
    ASSERT_GE(y[row], std::hypot(x[row], z[row]) < pedestal_radius() - 1e-6 ? pedestal_top() - 1e-6 : 0);
  }
}

TEST_F(Fountain, BouncesOnThePedestalAndOnTheFloor) {
  std::map<int64_t, float> last_vy;
  std::map<float, int> bounces_by_height;
  for (int step = 0; step < 200; ++step) {
    ASSERT_TRUE(fountain.step());
    const ParticleBuffer& drops = fountain.instance().emitter(0).particles;
    for (size_t row = 0; row < drops.size(); ++row) {
      const float vy = drops.floats(field::vy)[row];
      if (std::exchange(last_vy[drops.ids()[row]], vy) < -5 && vy > 1.5)
        ++bounces_by_height[drops.floats(field::y)[row]];
    }
  }
  EXPECT_THAT(bounces_by_height,
              testing::ElementsAre(testing::Pair(0, testing::Gt(500)),
                                   testing::Pair(testing::FloatEq(pedestal_top()), testing::Gt(200))));
}

TEST_F(Fountain, ThePlumeDriftsFromGoldToBlue) {
  const auto top_of_plume = [&] {
    const auto y = fountain.values("y");
    const auto row = std::max_element(y.begin(), y.end()) - y.begin();
    return fountain.values("r")[row] / fountain.values("b")[row];
  };
  ASSERT_TRUE(fountain.step(5 * 60));
  EXPECT_GT(top_of_plume(), 5);
  ASSERT_TRUE(fountain.step(8 * 60));
  EXPECT_LT(top_of_plume(), 0.2);
}

TEST_F(Fountain, EveryLanguageAndTierGivesTheSameDropsAndPng) {
  constexpr size_t steps = 170;  // past the first deaths
  constexpr render::Size size{320, 180};
  ASSERT_TRUE(fountain.step(steps));
  const render::Image picture = draw(fountain_in(extensions().at(0)), steps, size);
  EXPECT_GT(total_light(picture), 1000);

  std::vector<Tier> tiers = compiled_tiers();
  tiers.push_back(Tier::interpreted);
  for (const std::string& extension : extensions()) {
    for (const Tier tier : tiers) {
      SCOPED_TRACE(extension + ", " + std::string(name_of(tier)));
      Playground other(fountain_in(extension), tier, 2);
      ASSERT_TRUE(other.step(steps)) << other.error().value_or(Diagnostic{}).message;
      EXPECT_EQ(first_difference(fountain, other), "");
      EXPECT_EQ(other.status("init").replayed + other.status("update").replayed, 0);
      EXPECT_TRUE(render::encode_png(draw(Player(fountain_in(extension), tier).step(steps), size)) ==
                  render::encode_png(picture));
    }
  }
  EXPECT_TRUE(warnings.empty());
}

}  // namespace
}  // namespace polymote::test
