// Particles that bend what is behind them.
#include <glm/gtc/type_ptr.hpp>

#include "draw/screens.hpp"
#include "draw_list/triangles.hpp"
#include "support/gl_hook.hpp"

namespace polymote::test {
namespace {

class Distortion : public OnEveryScreen {
 protected:
  Distortion() {
    files["right.png"] = png(1, {255, 128, 128, 255});
    files["level.png"] = png(1, {128, 128, 255, 255});
  }

  /// It is 80 pixels wide, and moves the picture 8 to the right, unless the keys say otherwise.
  static std::string lens(const std::string& keys = "", const std::string& texture = "right.png") {
    return square("lens", "blend = 'distort'\ndistortion = 0.1\nsize = 4\ntexture = '" + texture + "'\n" + keys);
  }

  /// The bottom left of the white square in the middle, which is (40, 40) until it is moved.
  static glm::ivec2 corner_of(const Picture& picture) {
    for (int i = 0; i < side * side; ++i) {
      if (picture.pixels[i].r > 1 - level) return {i % side, i / side};
    }
    return {-1, -1};
  }

  glm::ivec2 corner_after(const std::string& emitters) {
    const InstanceId instance = show(square("white") + emitters);
    const glm::ivec2 corner = corner_of(frame());
    host.remove(instance);
    return corner;
  }
};

TEST_F(Distortion, MovesEarlierParticlesAndNotLaterOnes) {
  show(square("white") + lens() + square("later", "color = [0, 1, 0]\nposition = [0, -1.25, 0]"));
  everywhere(glm::vec3(0.2), [&](const Picture& picture) {
    EXPECT_EQ(corner_of(picture), glm::ivec2(48, 40));
    EXPECT_LT(levels_between(picture.at(43, 50), glm::vec3(0.2)), 1);
    EXPECT_LT(levels_between(picture.at(41, 25), {0, 1, 0}), 1);
  });
  const Picture cut = previewed(glm::vec3(0), render::Backdrop::straight);
  EXPECT_EQ(cut.at(43, 50).a, 0);
  EXPECT_EQ(cut.at(65, 50), glm::vec4(1));
}

TEST_F(Distortion, FollowsItsMapItsAngleItsAlphaAndItsShader) {
  files["up.png"] = png(1, {128, 255, 128, 255});
  files["left.frag"] = "vec4 shade(Particle p) { return vec4(-2.0 * image(p.uv).x, 0.5, 0, p.color.a); }";
  EXPECT_EQ(corner_after(lens("", "level.png")), glm::ivec2(40, 40));
  EXPECT_EQ(corner_after(lens("", "up.png")), glm::ivec2(40, 48));
  EXPECT_EQ(corner_after(lens("angle = 1.5707963")), glm::ivec2(40, 48));
  EXPECT_EQ(corner_after(lens("color = [0, 3, 0, 0.5]")), glm::ivec2(44, 40));
  EXPECT_EQ(corner_after(lens("shader = 'left.frag'")), glm::ivec2(24, 44));
  EXPECT_EQ(corner_after(lens("tier = 'gpu'")), glm::ivec2(48, 40));
  EXPECT_EQ(corner_after(lens() + square("more", "blend = 'distort'\ndistortion = 0.05\nsize = 4\ntexture = 'up.png'")),
            glm::ivec2(48, 44));
}

TEST_F(Distortion, ABeamMovesThePictureByItsWidth) {
  files["down.frag"] = "vec4 shade(Particle p) { return vec4(1, 0, 0, 1); }";
  show(square("white") + level_beam("beam", 0, "blend = 'distort'\ndistortion = 0.25\nshader = 'down.frag'"));
  const Picture picture = frame();
  // Its texture runs from its old end, which is on the right.
  EXPECT_NEAR(picture.at(36, 50).r, 1, 0.01);
  EXPECT_NEAR(picture.at(56, 50).r, 0, 0.01);
}

TEST_F(Distortion, AGreyTextureIsALensThatMagnifies) {
  for (const std::string texture : {"dot", "smoke", "ring"}) {
    const InstanceId instance =
        show(square("white", "size = 2") +
             square("lens", "blend = 'distort'\ndistortion = 0.05\nsize = 3\ntexture = '" + texture + "'"));
    const Picture bent = frame();
    host.remove(instance);
    EXPECT_GT(std::abs(bent.light() - 3 * 40 * 40), 30) << texture;
    if (texture == "dot") {
      EXPECT_GT(bent.at(70, 50).r, 0.5);
    }
  }
}

TEST_F(Distortion, ASphereIsALensOverOpaqueMeshes) {
  files["heat.frag"] = "vec4 shade(Particle p) { return vec4(p.heat, p.fragment_position.z, 0, 1); }";
  show(square("lens", "mesh = 'sphere'\nsize = 3\nblend = 'distort'\ndistortion = 0.2\nposition = [0, 0, 2]") +
       square("cube", "mesh = 'cube'\nlit = false\nshader = 'heat.frag'\nattributes = { heat = 1 }"));
  everywhere(glm::vec3(0), [](const Picture& picture) {
    EXPECT_LT(levels_between(picture.at(63, 50), to_srgb({1, 0.5, 0})), 1.5);
    EXPECT_LT(levels_between(picture.at(75, 50), glm::vec3(0)), 1);
  });
}

TEST_F(Distortion, BendsASolidBehindItAndNotOneInFront) {
  show(lens());
  for (const Screen& screen : screens) {
    wall = -1;
    const Picture behind = shown_on(screen, glm::vec3(1));
    EXPECT_LT(levels_between(behind.at(55, 50), behind.at(5, 50)), 1) << screen.name;
    wall = 1;
    const Picture before = shown_on(screen, glm::vec3(1));
    EXPECT_LT(levels_between(before.at(55, 50), glm::vec3(1)), 1) << screen.name;
    EXPECT_LT(levels_between(before.at(45, 50), before.at(5, 50)), 1) << screen.name;
  }
}

TEST_F(Distortion, BendsTheSlantingSurfaceThatItLiesOn) {
  view = glm::lookAt(glm::vec3(-7, 0, 7), glm::vec3(0), glm::vec3(0, 1, 0));
  wall = 0;
  background = glm::vec4(1);
  host.play(load(lens("align = 'flat'")), {.transform = {.rotation = {0.70710678, 0, 0, 0.70710678}}});
  host.advance(0.1);
  EXPECT_NEAR(frame().at(53, 50).r, 0.2, 0.01);
}

TEST_F(Distortion, ReadsNothingOutsideTheViewport) {
  show(square("lens", "blend = 'distort'\ndistortion = 0.5\nsize = 9\ntexture = 'right.png'"));
  background = {1, 0, 0, 1};
  clear();
  glViewport(30, 30, 40, 40);
  glScissor(30, 30, 40, 40);
  glEnable(GL_SCISSOR_TEST);
  background = {0, 1, 0, 1};
  clear();
  glDisable(GL_SCISSOR_TEST);
  const Picture expected = read_screen();
  ASSERT_TRUE(draw());
  EXPECT_LT(difference(read_screen(), expected), 1e-3);
}

TEST_F(Distortion, AThousandInstancesCopyThePictureAFewTimes) {
  files["see.frag"] = "vec4 shade(Particle p) { return vec4(scene_color(), params.cover); }";
  const std::string small = "size = 0.3\nsort_group = 'g'\n";
  const EffectId haze = load("[params]\ncover = 1\n" + square("smoke", "size = 0.3") +
                             square("haze", small + "blend = 'distort'\ntexture = 'smoke'") +
                             square("glass", "size = 0.3\nshader = 'see.frag'"));
  const EffectId flat = load("color_space = 'srgb'\n" + square("a", "size = 0.3"), "flat.toml");
  for (int i = 0; i < 1000; ++i) host.play(i % 10 == 0 ? flat : haze, {.transform = {.position = {0, 0, i * 1e-3}}});
  host.advance(0.1);
  int copies = 0;
  GL_COUNT(glBlitFramebuffer, copies);
  EXPECT_TRUE(draw());
  EXPECT_GT(copies, 2);
  EXPECT_LT(copies, 30);
}

TEST_F(Distortion, TrianglesLeaveItOut) {
  show(lens() + square("white"));
  const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
  EXPECT_EQ(Triangles(host.get(), camera).indices.size(), 6);
}

TEST_F(Distortion, ItsStrengthNeedsItsBlend) {
  files["a.toml"] = square("a", "distortion = 0.2");
  EXPECT_FALSE(host.load("a.toml"));
  EXPECT_THAT(host.last_error().report, testing::HasSubstr("a.toml:7: error: 'distortion' is the strength"));
}

TEST_F(Distortion, CannotBeLit) {
  files["a.toml"] = square("a", "lit = true\nblend = 'distort'");
  EXPECT_FALSE(host.load("a.toml"));
  EXPECT_THAT(host.last_error().report, testing::HasSubstr("a.toml:7: error: a distorting particle has no colour"));
}

}  // namespace
}  // namespace polymote::test
