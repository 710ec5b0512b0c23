// A game plays effects on the GPU, in its own context.
#include "draw/game.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

const std::string cloud =
    "[[emitter]]\nname = 'a'\nrate = 600\nduration = 1\nlifetime = 1\nsize = 0.5\nsort = 'depth'\n"
    "velocity_spread = [4, 4, 4]\ncolor_over_life = [[1, 0, 0], [0, 0, 1]]\n";

using GpuGame = HeadlessGame;

TEST_F(GpuGame, DrawsAndReadsAsTheCpuDoes) {
  const InstanceId on_cpu = host.play(load(cloud), {.seed = 5});
  const InstanceId on_gpu = host.play(load(cloud + "tier = 'gpu'", "gpu.toml"), {.seed = 5});
  ASSERT_TRUE(host.advance(0.21));
  const Picture expected = frame({.instances = std::span(&on_cpu, 1)});
  EXPECT_GT(expected.light(), 100);
  EXPECT_LT(difference(frame({.instances = std::span(&on_gpu, 1)}), expected), level);

  const ParticleView want = host.particles(on_cpu, "a").value();
  const ParticleView got = host.particles(on_gpu, "a").value();
  EXPECT_TRUE(std::ranges::equal(got.ids, want.ids));
  EXPECT_NEAR(got.column("x").back(), want.column("x").back(), 1e-6);
  EXPECT_NEAR(host.bounds(on_gpu).value().max.y, host.bounds(on_cpu).value().max.y, 1e-5);
  EXPECT_EQ(host.statistics(on_gpu).value().emitters[0].alive, want.size());

  for (int frame = 0; frame < 12; ++frame) {
    ASSERT_TRUE(host.advance(0.2));
    glFinish();
  }
  EXPECT_FALSE(host.has(on_gpu));
}

TEST_F(GpuGame, AReloadMovesTheParticlesToTheGpu) {
  const EffectId effect = load(cloud);
  const InstanceId instance = host.play(effect);
  ASSERT_TRUE(host.advance(0.2));
  const Picture expected = frame();
  files["effect.toml"] += "tier = 'gpu'";
  ASSERT_TRUE(host.reload(effect));
  EXPECT_EQ(host.statistics(instance).value().emitters[0].alive, 120);
  EXPECT_LT(difference(frame(), expected), level);
}

TEST_F(GpuGame, AReloadKeepsTheTurnOfFlatParticles) {
  const EffectId effect = load(square("a", "align = 'flat'"));
  host.play(effect, {.transform = {.rotation = {0.6, 0, 0, 0.8}}});
  host.advance(0.05);
  const Picture turned = frame();
  EXPECT_GT(turned.light(), 50) << "a level one would be seen from its edge";
  for (const char* key : {"tier = 'gpu'\n", "capacity = 7\n"}) {
    files["effect.toml"] += key;
    ASSERT_TRUE(host.reload(effect) && host.advance(0.05));
    EXPECT_LT(difference(frame(), turned), level) << key;
  }
}

TEST(GpuHost, MayChangeItsContextOnceItsEffectsAreUnloaded) {
  Host host({.read_file = [](const std::string& /*path*/) { return std::optional(cloud); }});
  for (int i = 0; i < 2; ++i) {
    const render::HeadlessContext context;
    const Renderer renderer(host);
    const EffectId effect = host.load("a.toml", {.tier = TierChoice::gpu});
    const InstanceId instance = host.play(effect);
    ASSERT_TRUE(host.advance(0.2));
    EXPECT_EQ(host.particles(instance, "a").value().size(), 120);
    EXPECT_TRUE(host.unload(effect));
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  }
}

TEST(GpuHost, NeedsARendererAndItsContext) {
  Host host({.read_file = [](const std::string& /*path*/) { return std::optional(cloud); }});
  const LoadOptions on_gpu{.tier = TierChoice::gpu};
  EXPECT_FALSE(host.load("a.toml", on_gpu));
  EXPECT_THAT(host.last_error().text, HasSubstr("make a polymote::Renderer"));

  Renderer renderer(host);
  std::optional<render::HeadlessContext> context(std::in_place);
  const EffectId effect = host.load("a.toml", on_gpu);
  const InstanceId instance = host.play(effect);
  ASSERT_TRUE(host.advance(0.1));

  context.reset();
  EXPECT_FALSE(host.advance(0.1));
  context.emplace();
  renderer.context_lost();
  EXPECT_FALSE(host.advance(0.1));
  EXPECT_EQ(host.last_error().code, ErrorCode::system);
  EXPECT_FALSE(host.statistics(instance).value().emitters[0].failed);
  EXPECT_FALSE(host.particles(instance, "a"));

  EXPECT_TRUE(host.unload(effect));
  EXPECT_TRUE(host.play(host.load("a.toml", on_gpu)));
  EXPECT_TRUE(host.advance(0.1));
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace polymote::test
