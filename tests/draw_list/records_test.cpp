// What the sprite records and the ribbon vertices hold, and their order.
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "draw_list/fixture.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Records = DrawListFixture;

static_assert(sizeof(pm_sprite) == 64 && sizeof(pm_ribbon_vertex) == 80);

TEST_F(Records, AreInTheWorldAndBetweenTwoSteps) {
  const std::string keys = "velocity = [2, 0, 0]\nspin = 1\nsize = 0.5\ncolor = [3, 2, 1, 0.5]\nspace = 'local'";
  play_at(load("steps_per_second = 1\n" + burst("a", keys + "\nlifetime = 5")), -3);
  host.advance(2.25);
  const pm_sprite sprite = sprites().at(0);
  EXPECT_THAT(sprite.position, ElementsAre(2.5, 0, -3));
  EXPECT_THAT(sprite.color, ElementsAre(3, 2, 1, 0.5));
  EXPECT_EQ(sprite.size, 0.5);
  EXPECT_EQ(sprite.aspect, 1);
  EXPECT_EQ(sprite.orientation[0], 1.25);
  EXPECT_EQ(sprite.age, 1.25);
  EXPECT_EQ(sprite.progress, 0.25);
}

TEST_F(Records, NeverGoBackInTimeAfterASingleStep) {
  const InstanceId instance = host.play(load("steps_per_second = 1\n" + burst("a")));
  host.advance(1.25);
  host.single_step(instance);
  EXPECT_EQ(sprites().at(0).age, 2);
  host.advance(0.25);
  EXPECT_EQ(sprites().at(0).age, 2);
  host.advance(0.75);
  EXPECT_EQ(sprites().at(0).age, 2.25);
}

TEST_F(Records, HaveTheirCurvesApplied) {
  host.play(load("steps_per_second = 1\n" +
                 burst("a",
                       "lifetime = 8\nsize = 2\ncolor = [2, 1, 1]\nsize_over_life = [1, 3, 0]\n"
                       "color_over_life = [{ at = 0.5, value = [1, 0, 0] }, { at = 0.5, value = [0, 1, 0, 0.5] }]\n"
                       "alpha_over_life = [{ at = 0.25, value = 1 }, { at = 0.75, value = 0 }]")));
  const auto after = [&](double seconds) {
    host.advance(seconds);
    const pm_sprite sprite = sprites().at(0);
    return std::array{sprite.size, sprite.color[0], sprite.color[1], sprite.color[3]};
  };
  EXPECT_THAT(after(2), ElementsAre(3, 2, 0, 1));
  EXPECT_THAT(after(2), ElementsAre(5, 2, 0, 0.75));
  EXPECT_THAT(after(1), ElementsAre(6, 0, 1, 0.25)) << "at a step in a curve, the later value counts";
  EXPECT_THAT(after(2), ElementsAre(3, 0, 1, 0));
}

TEST_F(Records, HaveTheirFlipbookFrameWrapped) {
  const auto book = [](const char* name, const std::string& pace) {
    return burst(name, "lifetime = 4\nflipbook = { columns = 3, rows = 2, frames = 5, " + pace + " }");
  };
  host.play(load("steps_per_second = 1\n" + book("a", "rate = 6.5") + book("b", "rate = -2") +
                 book("c", "over_life = true") + book("d", "over_life = true, blend = true")));
  host.advance(2);
  std::vector<float> frames;
  for (const pm_sprite& sprite : sprites()) frames.push_back(sprite.frame);
  EXPECT_THAT(frames, ElementsAre(1.5, 3, 1.25, 1));
}

TEST_F(Records, AFlatSpriteHasItsEffectsRotationAsAngles) {
  const glm::quat turn = glm::normalize(glm::quat(0.5F, -0.3F, 0.7F, 0.2F));
  host.play(load(burst("a", "align = 'flat'\nspace = 'local'\nangle = 0.4")),
            {.transform = {.rotation = {turn.x, turn.y, turn.z, turn.w}}});
  host.advance(0.1);
  const auto [first, second, third] = sprites().at(0).orientation;
  const glm::vec3 x(1, 0, 0);
  const glm::vec3 y(0, 1, 0);
  const glm::quat given = glm::angleAxis(third, y) * glm::angleAxis(second, x) * glm::angleAxis(first, y);
  EXPECT_NEAR(std::abs(glm::dot(given, turn * glm::angleAxis(0.4F, y))), 1, 1e-6);
}

TEST_F(Records, OneThatIsUnbornOrBrokenHasNoSize) {
  files["a.lua"] =
      "function init(p) if p.id == 0 then p.g = 0/0 elseif p.id == 1 then p.angle = 1/0 elseif p.id == 2 then "
      "p.size = 0/0 else p.r, p.b, p.a = 1e30, -1, 7 end end";
  host.play(load("steps_per_second = 1\n" + burst("a", "script = 'a.lua'\nsize = 1", 4) +
                 "[[emitter]]\nname = 'late'\nbursts = [{ at = 0.5, count = 1 }]\n"));
  host.advance(1.25);
  std::vector<float> sizes;
  for (const pm_sprite& sprite : sprites()) sizes.push_back(sprite.size);
  EXPECT_THAT(sizes, ElementsAre(0, 0, 0, 1, 0));
  EXPECT_THAT(sprites().at(3).color, ElementsAre(1e4, 1, 0, 1));
}

TEST_F(Records, AChildThatIsNotBornYetWaitsWhereItWillBe) {
  files["a.lua"] = "function init(p) p.x = 2 fx.emit('child', 1) end";
  host.play(load(burst("a", "script = 'a.lua'\nsize = 1", 1) + "[[emitter]]\nname = 'child'\n"));
  host.advance(1.0 / 60);
  ASSERT_EQ(sprites().size(), 2);
  EXPECT_EQ(sprites().at(1).size, 0);
  EXPECT_THAT(sprites().at(1).position, ElementsAre(2, 0, 0));
}

TEST_F(Records, AreSortedByDepthForEachCameraOrByBirth) {
  const std::string cloud = "[[emitter]]\nrate = 20000\nlifetime = [0.1, 0.5]\nvelocity_spread = [5, 5, 5]\n";
  const InstanceId by_depth = host.play(load(cloud + "sort = 'depth'"));
  host.advance(0.61);
  const auto z_of = [](const pm_sprite& sprite) { return sprite.position[2]; };
  ASSERT_GT(sprites().size(), 5000);
  for (const float side : {1.0F, -1.0F}) {
    view = glm::lookAt(glm::vec3(0, 0, 10 * side), glm::vec3(0), glm::vec3(0, 1, 0));
    EXPECT_TRUE(std::ranges::is_sorted(sprites(), {}, [&](const pm_sprite& each) { return side * z_of(each) - 10; }));
  }

  host.remove(by_depth);
  host.play(load(cloud + "sort = 'birth'"));
  host.advance(0.61);
  const std::vector<pm_sprite> all = sprites();
  EXPECT_TRUE(std::ranges::is_sorted(all, std::greater(), &pm_sprite::age));
  EXPECT_EQ(std::ranges::adjacent_find(all, {}, &pm_sprite::tag), all.end());
}

TEST_F(Records, InstancesGoFromTheFarthestAndThenInTheOrderOfPlay) {
  play_at(load(burst("a", "size = 1")), 1);
  play_at(load(burst("a", "size = 2") + burst("b", "size = 3")), -1);
  play_at(load(burst("a", "size = 4")), -1);
  host.advance(0.1);
  std::vector<float> sizes;
  for (const pm_sprite& sprite : sprites()) sizes.push_back(sprite.size);
  EXPECT_THAT(sizes, ElementsAre(2, 3, 4, 1));
}

TEST_F(Records, ATrailRunsFromItsOldEndToItsParticle) {
  host.play(load(burst("a", "velocity = [2, 0, 0]\nsize = 0.5\ntrail = { length = 0.5 }")));
  host.advance(1 + frame);
  ASSERT_THAT(commands(), ElementsAre(testing::Field(&pm_draw_command::kind, PM_DRAW_RIBBONS),
                                      testing::Field(&pm_draw_command::kind, PM_DRAW_SPRITES)));
  const pm_draw_list& list = build();
  const pm_ribbon_vertex& tail = list.ribbon_vertices[0];
  const pm_ribbon_vertex& head = list.ribbon_vertices[list.ribbon_vertex_count - 1];
  const auto about = [](float value) { return FloatNear(value, 1e-3F); };
  EXPECT_THAT((std::array{tail.position[0], tail.width, tail.u, tail.opacity, tail.joined}),
              ElementsAre(about(1), about(0), about(0), about(0), 1));
  EXPECT_THAT((std::array{head.position[0], head.width, head.u, head.opacity, head.joined}),
              ElementsAre(about(2), about(0.5), about(1), about(1), 0));
  EXPECT_THAT((std::array{head.pixel[0], head.pixel[1], head.radius}), ElementsAre(about(90), about(50), about(5)));
  EXPECT_TRUE(list.commands[0]->material->cross_section);
}

TEST_F(Records, ThosePastALimitAreLeftOutWithOneWarning) {
  host.play(load(burst("fog", "size = 1e9", 1000) + burst("many", "sort = 'depth'\nsize = 0.1", 30)));
  host.advance(0.1);
  desc.max_sprites = 1021;
  build();
  const std::vector<pm_sprite> all = sprites();
  EXPECT_EQ(all.size(), 1021);
  EXPECT_EQ(std::ranges::count(all, 1e9F, &pm_sprite::size), 256);
  EXPECT_EQ(std::ranges::count(all, 0.1F, &pm_sprite::size), 21);
  EXPECT_THAT(log, testing::AllOf(HasSubstr("only 256 of 1000"), HasSubstr("limit of 1021 a frame, so only 21 of 30")));
  EXPECT_EQ(log.find("only 256"), log.rfind("only 256"));
}

TEST_F(Records, GoIntoTheCallersMemoryAndNoFurther) {
  host.play(load(burst("a", "size = 1", 3) + burst("b", "size = 1\nsort = 'depth'", 2)));
  host.advance(0.1);
  alignas(16) std::array<pm_sprite, 8> memory{};
  desc.allocate_sprites = [](void* user, size_t count) { return count == 5 ? static_cast<pm_sprite*>(user) : nullptr; };
  desc.user = memory.data();
  EXPECT_EQ(build().sprites, memory.data());
  EXPECT_THAT(std::vector(memory.begin(), memory.begin() + 5), Each(testing::Field(&pm_sprite::size, 1)));
  EXPECT_THAT(std::vector(memory.begin() + 5, memory.end()), Each(testing::Field(&pm_sprite::aspect, 0)));

  desc.user = &memory[0].position[1];
  EXPECT_EQ(pm_build_draw_list(host.get(), &desc), nullptr);
  EXPECT_EQ(code(), ErrorCode::bad_argument);
  desc.user = nullptr;
  EXPECT_EQ(pm_build_draw_list(host.get(), &desc), nullptr);
  EXPECT_EQ(code(), ErrorCode::system);
}

}  // namespace
}  // namespace polymote::test
