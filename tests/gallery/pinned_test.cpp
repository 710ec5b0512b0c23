// Pins the results that are promised to stay the same: each bundled effect's particles, and some pictures.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "cli/support/program.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

namespace fs = std::filesystem;

const fs::path pinned_folder = PINNED_FOLDER;

struct PinnedRun {
  std::string effect;
  std::string steps;
  std::string digest;
};

std::vector<PinnedRun> pinned_runs() {
  std::vector<PinnedRun> runs;
  std::ifstream file(pinned_folder / "digests.txt");
  for (PinnedRun run; file >> run.effect >> run.steps >> run.digest;) runs.push_back(run);
  return runs;
}

std::vector<std::string> pinned_pictures() {
  std::vector<std::string> effects;
  for (const fs::path& file : fs::directory_iterator(pinned_folder)) {
    if (file.extension() == ".png") effects.push_back(file.stem());
  }
  return effects;
}

/// Runs a command on a bundled effect. A scene that comes with a file of keys is driven by it.
Outcome run_on(const std::string& effect, std::vector<std::string> command) {
  command.insert(command.begin() + 1, effect);
  for (const fs::path& file : fs::directory_iterator(fs::path(EFFECT_FOLDER) / effect)) {
    if (file.extension() == ".keys") command.insert(command.end(), {"--keys", file});
  }
  return run_polymote(command);
}

std::string fnv1a(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return fmt::format("{:016x}", hash);
}

std::vector<int> rgb_levels(const fs::path& file) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(stbi_load(file.c_str(), &width, &height, nullptr, 3),
                                                         stbi_image_free);
  if (!pixels) throw std::runtime_error("cannot read " + file.string());
  return {pixels.get(), pixels.get() + ptrdiff_t{3} * width * height};
}

class PinnedParticles : public testing::TestWithParam<PinnedRun> {};

// The CSV holds every field of every live particle, with enough digits to tell any two floats apart.
TEST_P(PinnedParticles, HaveTheSameBits) {
  const auto& [effect, steps, digest] = GetParam();
  const Outcome outcome = run_on(effect, {"simulate", "--steps", steps, "--csv", "-"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(std::ranges::count(outcome.out, '\n'), 20) << "too few particles are alive to pin anything";
  EXPECT_EQ(fnv1a(outcome.out), digest);
}

INSTANTIATE_TEST_SUITE_P(Gallery, PinnedParticles, testing::ValuesIn(pinned_runs()),
                         [](const testing::TestParamInfo<PinnedRun>& run) { return run.param.effect; });

TEST(Gallery, EveryEffectIsPinned) {
  std::string pinned;
  for (const PinnedRun& run : pinned_runs()) pinned += run.effect + '\n';
  EXPECT_EQ(pinned, run_polymote({"list"}).out);
}

class PinnedPicture : public testing::TestWithParam<std::string> {};

// Versions of Mesa round a few pixels differently, so the bytes cannot be pinned.
TEST_P(PinnedPicture, LooksTheSame) {
  const Folder scratch;
  const fs::path picture = scratch.path() / "now.png";
  const Outcome outcome = run_on(GetParam(), {"render", "-o", picture, "--time", "1.505", "--size", "320x180"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;

  const std::vector<int> pinned = rgb_levels(pinned_folder / (GetParam() + ".png"));
  const std::vector<int> now = rgb_levels(picture);
  ASSERT_EQ(now.size(), pinned.size());
  double squares = 0;
  for (size_t i = 0; i < now.size(); ++i) squares += std::pow(now[i] - pinned[i], 2);
  EXPECT_LT(std::sqrt(squares / static_cast<double>(now.size())), 0.3) << "levels of 255, as a root mean square";
}

INSTANTIATE_TEST_SUITE_P(Gallery, PinnedPicture, testing::ValuesIn(pinned_pictures()),
                         [](const testing::TestParamInfo<std::string>& effect) { return effect.param; });

}  // namespace
}  // namespace polymote::test
