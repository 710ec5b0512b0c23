// Plays one effect on the CPU and on the GPU, in a real context.
#pragma once

#include <gmock/gmock.h>
#include <polymote/draft/drawing.h>

#include "runtime/sim/gpu/gpu.hpp"
#include "support/playground.hpp"
#include "tools/preview/headless.hpp"

namespace polymote::test {

/// The files of a folder, with `name`.toml as the effect, and its scripts in the language of `extension`.
Playground::Files files_in(const std::filesystem::path& folder, const std::string& name, const std::string& extension);

/// Whether each emitter has the same ids in the same rows and the same counts, and each value is within `tolerance` of
/// the CPU's, relative to at least 1. There must be particles.
testing::AssertionResult agree(Playground& cpu, Playground& gpu, double tolerance = 1e-4);

/// Of the current context. Throws Error.
pm_device open_gl_device();

class OnGpu : public testing::Test {
 protected:
  void TearDown() override;

  /// `auto` leaves the choice to the file.
  std::unique_ptr<Playground> play(const Playground::Files& files, Tier tier = Tier::gpu) const;
  /// Plays both, and expects them to agree.
  void expect_agreement(const Playground::Files& files, size_t steps, Tier tier = Tier::gpu) const;
  /// "file:line: message" of the first error in some steps, or nothing.
  std::string error_of(const Playground::Files& files, size_t steps = 2) const;

  render::HeadlessContext context;
  pm_device device = open_gl_device();  // a test may lower its limits
};

/// An effect whose `count` particles have this script, which is named "s" and this extension.
Playground::Files scripted(const std::string& extension, const std::string& script, size_t count = 40,
                           const std::string& more = "");

}  // namespace polymote::test
