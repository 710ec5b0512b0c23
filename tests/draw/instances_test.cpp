// Which instances are drawn, in what order and at what moment, as their effects come and go.
#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "draw/game.hpp"
#include "support/count_new.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

using Instances = HeadlessGame;
using testing::HasSubstr;

const glm::vec4 red(1, 0, 0, 1);
const glm::vec4 green(0, 1, 0, 1);
const glm::vec4 blue(0, 0, 1, 1);

/// In the whole context.
int count_of(GLboolean (*is_one)(GLuint)) {
  int count = 0;
  for (GLuint name = 1; name < 2000; ++name) count += is_one(name);
  return count;
}

TEST_F(Instances, AreDrawnFromTheFarthestForEachCamera) {
  show(square("a", "color = [1, 0, 0]"), {0, 0, 1});
  show(square("a", "color = [0, 1, 0]"), {0, 0, -1});
  show(square("a", "color = [0, 0, 1]"), {0, 0, -1});
  EXPECT_EQ(frame().at(50, 50), red);
  view = glm::lookAt(glm::vec3(0, 0, -10), glm::vec3(0), glm::vec3(0, 1, 0));
  EXPECT_EQ(frame().at(50, 50), blue);
}

TEST_F(Instances, ASortGroupSpansEffectsAsTheyComeAndGo) {
  const auto grouped = [](const std::string& name, const std::string& color, int z) {
    return square(name, "sort_group = 'g'\ncolor = " + color + "\nposition = [0, 0, " + std::to_string(z) + "]");
  };
  show(grouped("back", "[1, 0, 0, 0.5]", -1) + grouped("front", "[0, 0, 1, 0.5]", 1));
  const glm::vec4 without(0.25, 0, 0.5, 0.75);
  EXPECT_EQ(frame().at(50, 50), without);
  int textures = 0;
  for (int round = 0; round < 12; ++round) {
    const EffectId middle = load(grouped("middle", "[0, 1, 0, 0.5]", 0) + "size_over_life = [1, 2]\n");
    host.play(middle);
    host.advance(0.1);
    ASSERT_EQ(frame().at(50, 50), glm::vec4(0.125, 0.25, 0.5, 0.875));
    host.unload(middle);
    ASSERT_EQ(frame().at(50, 50), without);
    if (round == 0) textures = count_of(glIsTexture);
  }
  EXPECT_EQ(count_of(glIsTexture), textures);
}

TEST_F(Instances, ASubsetIsDrawnOnceEachAndAStaleHandleIsAnError) {
  const std::string half = square("a", "color = [1, 1, 1, 0.5]");
  const InstanceId left = show(half, {-1, 0, 0});
  const InstanceId right = show(half, {1, 0, 0});
  const Picture picture = frame({.instances = std::array{left, left}});
  EXPECT_EQ(picture.at(30, 50).r, 0.5);
  EXPECT_EQ(picture.at(70, 50).r, 0);
  EXPECT_EQ(frame({.instances = std::vector<InstanceId>()}).light(), 0);

  host.remove(left);
  EXPECT_FALSE(draw({.instances = std::array{left, right}}));
  EXPECT_EQ(host.last_error().code, ErrorCode::stale_handle);
  EXPECT_EQ(read_screen().at(70, 50).r, 0.5);
}

TEST_F(Instances, EachIsShownBetweenItsOwnSteps) {
  const EffectId effect = load("steps_per_second = 1\n" + square("a", "velocity = [1, 0, 0]"));
  host.play(effect, {.transform = {.position = {0, 1, 0}}});
  host.advance(0.5);
  host.play(effect, {.transform = {.position = {0, -1, 0}}});
  host.advance(1.25);
  const Picture picture = frame();
  EXPECT_EQ(picture.part({55, 60}, 20).light(), 3 * 20 * 20);
  EXPECT_EQ(picture.part({45, 20}, 20).light(), 3 * 20 * 20);
}

TEST_F(Instances, AShaderGetsEachOnesParamsAndTimeEvenInOneGroup) {
  files["a.frag"] = "vec4 shade(Particle p) { return vec4(params.heat, p.time, 0, 1); }";
  const EffectId effect =
      load("steps_per_second = 4\n[params]\nheat = 1\n" + square("a", "shader = 'a.frag'\nsort_group = 'g'"));
  host.play(effect, {.transform = {.position = {-1, 0, 0}}});
  host.advance(1);
  host.play(effect);
  host.play(effect, {.transform = {.position = {1, 0, 0}}, .params = {{"heat", 3}}});
  host.advance(0.625);
  const Picture picture = frame();
  EXPECT_EQ(picture.at(30, 50), glm::vec4(1, 1.375, 0, 1));
  EXPECT_EQ(picture.at(50, 50), glm::vec4(1, 0.375, 0, 1));
  EXPECT_EQ(picture.at(70, 50), glm::vec4(3, 0.375, 0, 1));
}

TEST_F(Instances, ATrailIsDrawnAfterItsParticleHasDied) {
  const InstanceId instance = show(
      "[[emitter]]\nname = 'a'\nbursts = [{ at = 0, count = 1 }]\nlifetime = 0.4\nvelocity = [4, 0, 0]\ntrail = { "
      "length = 1 }");
  ASSERT_EQ(host.particles(instance, "a").value().size(), 0);
  EXPECT_GT(frame().light(), 10);
}

TEST_F(Instances, AReloadTakesUpTexturesAndShadersForThatEffectAlone) {
  files["a.png"] = png(1, {255, 0, 0, 255});
  files["a.frag"] = "vec4 shade(Particle p) { return image(p.uv); }";
  const std::string text = square("a", "texture = 'a.png'\nshader = 'a.frag'");
  const EffectId effect = load(text);
  host.play(effect);
  show(text, {1, 0, 0});
  files["a.png"] = png(1, {0, 255, 0, 255});
  EXPECT_EQ(frame().at(50, 50), red);

  ASSERT_TRUE(host.reload(effect));
  EXPECT_EQ(frame().at(50, 50), green);
  files["a.frag"] = "vec4 shade(Particle p) { return image(p.uv).rbga; }";
  ASSERT_TRUE(host.reload(effect));
  ASSERT_TRUE(host.reload(effect));
  EXPECT_EQ(frame().at(50, 50), blue);
  EXPECT_EQ(frame().at(70, 50), red);
}

TEST_F(Instances, ABrokenFileGivesOneLocatedErrorAndTheRestAreDrawn) {
  files["a.frag"] = "vec4 shade(Particle p) {\n  return oops;\n}";
  files["a.png"] = "not a picture";
  show(square("a", "sort_group = 'g'\ncolor = [0, 1, 0]"), {-1, 0, 0});
  const EffectId shaded = load(square("a", "sort_group = 'g'\nshader = 'a.frag'"), "shaded.toml");
  const EffectId trailed = load(square("a", "trail = { texture = 'a.png' }"), "trailed.toml");
  for (const EffectId effect : {shaded, shaded, trailed}) host.play(effect);
  host.advance(0.1);

  clear();
  EXPECT_FALSE(draw());
  EXPECT_EQ(read_screen().light(), 20 * 20);
  EXPECT_EQ(frame().light(), 20 * 20);
  ASSERT_EQ(messages.size(), 2);
  EXPECT_EQ(messages[1].code, ErrorCode::bad_effect);
  EXPECT_THAT(messages[1].report, testing::AllOf(HasSubstr("a.frag:2: error: "), HasSubstr("return oops;")));
  EXPECT_THAT(messages[0].report, HasSubstr("trailed.toml:6: error: cannot read the texture 'a.png'"));
  EXPECT_FALSE(renderer->prepare(shaded));
  EXPECT_EQ(host.last_error().line, 2);

  files["a.frag"] = "vec4 shade(Particle p) { return vec4(1, 0, 0, 1); }";
  ASSERT_TRUE(host.reload(shaded));
  EXPECT_EQ(frame().at(50, 50), red);
}

TEST_F(Instances, AWarningComesOnceAndQuotesTheGamesOwnFile) {
  show("[[emitter]] # crowded\nbursts = [{ at = 0, count = 400 }]\nsize = 100\n");
  glViewport(0, 0, 8, 8);
  EXPECT_TRUE(draw());
  EXPECT_TRUE(draw());
  ASSERT_EQ(messages.size(), 1);
  EXPECT_EQ(messages[0].kind, Message::Kind::warning);
  EXPECT_THAT(messages[0].report, testing::AllOf(HasSubstr("cover the picture"), HasSubstr("# crowded")));
}

TEST_F(Instances, UnloadingFreesTexturesAndShaders) {
  const EffectId plain = load(square("a"));
  ASSERT_TRUE(renderer->prepare(plain));
  const std::array before{count_of(glIsTexture), count_of(glIsProgram)};
  files["a.frag"] = "vec4 shade(Particle p) { return p.color; }";
  const EffectId effect = load(square("a", "texture = 'ring'\nshader = 'a.frag'"));
  ASSERT_TRUE(renderer->prepare(effect));
  EXPECT_GT(count_of(glIsProgram), before[1]);
  host.unload(effect);
  EXPECT_TRUE(draw());
  EXPECT_EQ((std::array{count_of(glIsTexture), count_of(glIsProgram)}), before);
  EXPECT_FALSE(renderer->prepare(effect));
  EXPECT_EQ(host.last_error().code, ErrorCode::stale_handle);
}

TEST_F(Instances, AfterPrepareTheFirstFrameMakesNothingAndNoPixelHasChanged) {
  show_everything();
  const EffectId effect = load(files.at("effect.toml"));
  make_screen({GL_RGBA8});
  background = {0.2, 0.4, 0.6, 0.8};
  clear();
  const Picture blank = read_screen();
  ASSERT_TRUE(renderer->prepare(effect));
  EXPECT_EQ(difference(read_screen(), blank), 0);

  const auto counts = [] {
    return std::array{count_of(glIsTexture), count_of(glIsProgram), count_of(glIsFramebuffer)};
  };
  const auto before = counts();
  const std::array instances{host.play(effect)};
  host.advance(0.5);
  EXPECT_TRUE(draw({.instances = instances}));
  EXPECT_EQ(counts(), before);
  EXPECT_GT(difference(read_screen(), blank), 0.5);
}

TEST_F(Instances, ASteadyFrameReadsNoFileAndAllocatesNothing) {
  show_everything();
  make_screen({GL_RGBA8});
  const size_t allocations_at_first = allocations;
  ASSERT_TRUE(draw());
  if (allocations == allocations_at_first) GTEST_SKIP() << "a sanitizer has the allocator";
  const std::array before{allocations, reads};
  const bool drawn = draw();
  EXPECT_EQ((std::array{allocations, reads}), before);
  EXPECT_TRUE(drawn);
}

TEST_F(Instances, ASteadyFrameOnTheGpuTierAllocatesNothing) {
  host.play(load("[[emitter]]\nname = 'a'\nrate = 600\nlifetime = 0.1\nsort = 'depth'\ntier = 'gpu'"));
  size_t made = 0;
  for (int i = 0; i < 30; ++i) {
    const size_t before = allocations;
    ASSERT_TRUE(host.advance(1.0 / 60) && draw());
    made += i < 20 ? 0 : allocations - before;
  }
  EXPECT_EQ(made, 0);
}

TEST_F(Instances, ComeFromTheDiskWithoutAReaderAndOutliveASwapOfLanguage) {
  const Folder folder;
  folder.write("a.png", png(1, {255, 0, 0, 255}));
  folder.write("a.lua", "function update(p, dt) p.x = -1 end");
  folder.write("a.as", "void update(Particle& p, double dt) { p.x = 1; }");
  auto other = std::make_unique<Host>();
  Renderer its_own(*other);  // It may be destroyed after its host.
  const EffectId effect = other->load(folder.write("effect.toml", square("a", "texture = 'a.png'\nscript = 'a.lua'")));
  ASSERT_TRUE(effect) << other->last_error().text;
  other->play(effect);
  const auto next_frame = [&] {
    other->advance(0.1);
    clear();
    EXPECT_TRUE(its_own.draw(glm::value_ptr(view), glm::value_ptr(projection)));
    return read_screen();
  };
  EXPECT_EQ(next_frame().at(30, 50), red);
  folder.write("a.png", png(1, {0, 255, 0, 255}));
  ASSERT_TRUE(other->swap_language(effect, "angelscript")) << other->last_error().text;
  EXPECT_EQ(next_frame().at(70, 50), red);
  ASSERT_TRUE(other->reload(effect));
  EXPECT_EQ(next_frame().at(70, 50), green);
  other.reset();
}

TEST_F(Instances, AreDrawnThroughTheCApi) {
  const pm_instance_id left = show(square("a"), {-1, 0, 0}).id();
  show(square("a"), {1, 0, 0});
  pm_renderer* const own = pm_create_renderer(host.get());
  pm_render_desc desc{offsetof(pm_render_desc, instances), glm::value_ptr(view), glm::value_ptr(projection), &left, 1};
  const auto light = [&] {
    clear();
    return pm_renderer_draw(own, &desc) ? read_screen().light() : -1;
  };
  EXPECT_EQ(light(), 2 * 3 * 20 * 20) << "the members past its size are not read";
  desc.size = sizeof desc;
  EXPECT_EQ(light(), 3 * 20 * 20);
  desc.colors = 9;
  EXPECT_EQ(light(), -1);
  desc = {};
  EXPECT_EQ(light(), -1);
  EXPECT_THAT(host.last_error().text, HasSubstr("no size"));
  EXPECT_FALSE(pm_renderer_draw(own, nullptr) || pm_renderer_draw(nullptr, &desc));
  EXPECT_EQ(host.last_error().code, ErrorCode::bad_argument);
  pm_destroy_renderer(own);
  pm_destroy_renderer(nullptr);
}

TEST_F(Instances, ADrawFromAWarningOfAnotherIsRefusedAndSpoilsNothing) {
  show("[[emitter]]\nbursts = [{ at = 0, count = 400 }]\nsize = 100\ncolor = [0, 0, 0]\n" + square("a"));
  on_message = [&] { EXPECT_FALSE(draw()); };
  EXPECT_EQ(frame().at(50, 50), glm::vec4(1));
  EXPECT_EQ(messages.size(), 1);
}

TEST_F(Instances, CannotBeDrawnFromOneOfTheHostsCallbacks) {
  on_message = [&] { EXPECT_FALSE(draw()); };
  EXPECT_FALSE(host.remove({}));
  EXPECT_EQ(messages.size(), 1);
}

}  // namespace
}  // namespace polymote::test
