// A game's matrices, viewport and depth conventions.
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "draw/game.hpp"

namespace polymote::test {
namespace {

using GameCamera = HeadlessGame;
using testing::HasSubstr;

/// It mends depth, and leaves x, y and w alone.
glm::mat4 with_z(const glm::mat4& projection, float z, float w) {
  return glm::row(projection, 2, z * glm::row(projection, 2) + w * glm::row(projection, 3));
}

const glm::mat4 orthographic = glm::ortho(-2.5F, 2.5F, -2.5F, 2.5F, 1.0F, 50.0F);

TEST_F(GameCamera, PutsASpriteWhereTheMatricesSay) {
  show(square("a"), {1, -1, 0});
  for (const glm::mat4& each : {projection, orthographic}) {
    projection = each;
    const Picture picture = frame();
    EXPECT_EQ(picture.light(), 3 * 20 * 20);
    EXPECT_EQ(picture.at(60, 20), glm::vec4(1));
    EXPECT_EQ(picture.at(79, 39), glm::vec4(1));
  }
  view = glm::lookAt(glm::vec3(10, 0, 0), glm::vec3(0), glm::vec3(0, -1, 0));
  EXPECT_EQ(frame().part({40, 60}, 20).light(), 3 * 20 * 20);
}

TEST_F(GameCamera, DepthHidesParticlesAndIsNotWritten) {
  show(square("a", "size = 2"));
  for (const GLenum color : {GL_RGBA16F, GL_RGBA8}) {
    make_screen({color});
    clear();
    draw_wall(1);
    const auto depths = [] {
      std::vector<float> values(size_t{side} * side);
      glReadPixels(0, 0, side, side, GL_DEPTH_COMPONENT, GL_FLOAT, values.data());
      return values;
    };
    const std::vector<float> before = depths();
    ASSERT_TRUE(draw());
    EXPECT_NEAR(read_screen().at(40, 50).r, 0.2, level);
    EXPECT_NEAR(read_screen().at(60, 50).r, 1, level);
    EXPECT_EQ(depths(), before);
  }
}

TEST_F(GameCamera, SoftEdgesMeasureMetresToTheGamesDepth) {
  show(square("a", "size = 2\nsoft = 2\nblend = 'additive'"));
  for (const glm::mat4& each : {projection, orthographic}) {
    projection = each;
    for (const float gap : {0.5F, 1.0F, 3.0F}) {
      wall = -gap;
      const Picture picture = frame();
      EXPECT_NEAR(picture.at(40, 50).r, 0.2 + glm::smoothstep(0.0F, 2.0F, gap), 0.003);
      EXPECT_EQ(picture.at(60, 50).r, 1);
    }
  }
}

TEST_F(GameCamera, SoftEdgesFadeAtTheNearPlane) {
  show(square("a", "soft = 2"), {0, 0, 8});
  EXPECT_NEAR(frame().at(50, 50).r, 0.5, 0.003);
  projection = with_z(projection, -1, 0);
  EXPECT_NEAR(frame({.reversed_depth = true}).at(50, 50).r, 0.5, 0.003);
}

TEST_F(GameCamera, EveryConventionOfDepthGivesOnePicture) {
  struct Convention {
    const char* name;
    glm::mat4 projection;
    bool reversed = false;
    GLenum mode = GL_NEGATIVE_ONE_TO_ONE;
    glm::dvec2 range{0, 1};
  };
  show_everything();
  make_screen({.depth = GL_DEPTH_COMPONENT32F});
  const glm::mat4 infinite = glm::infinitePerspective(2 * std::atan(0.25F), 1.0F, 1.0F);
  const glm::mat4 oblique = glm::row(projection, 2, glm::row(projection, 2) + glm::vec4(0.01, 0.02, 0, 0));
  const auto conventions_of = [](const glm::mat4& usual) {
    return std::vector<Convention>{{"reversed", with_z(usual, -1, 0), true},
                                   {"0 to 1", with_z(usual, 0.5, 0.5), false, GL_ZERO_TO_ONE},
                                   {"1 to 0", with_z(usual, -0.5, 0.5), true, GL_ZERO_TO_ONE},
                                   {"narrow range", usual, false, GL_NEGATIVE_ONE_TO_ONE, {0.25, 0.5}},
                                   {"reversed range", usual, true, GL_NEGATIVE_ONE_TO_ONE, {1, 0}},
                                   {"scaled", 7.0F * usual}};
  };
  std::vector<Convention> perspectives = conventions_of(projection);
  perspectives.push_back({"infinite", infinite});
  perspectives.push_back({"infinite, 1 to 0", with_z(infinite, -0.5, 0.5), true, GL_ZERO_TO_ONE});
  perspectives.push_back({"oblique", oblique});

  for (const auto& [usual, conventions] :
       {std::pair(projection, perspectives), std::pair(orthographic, conventions_of(orthographic))}) {
    projection = usual;
    const Picture expected = frame();
    for (const Convention& each : conventions) {
      projection = each.projection;
      glClipControl(GL_LOWER_LEFT, each.mode);
      glDepthRange(each.range.x, each.range.y);
      EXPECT_LT(difference(frame({.reversed_depth = each.reversed}), expected), 0.005) << each.name;
      glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
      glDepthRange(0, 1);
    }
  }
}

TEST_F(GameCamera, ARibbonThatPassesTheEyeIsCutAtTheNearPlane) {
  show("[[emitter]]\nrate = 10\nalign = 'beam'\nposition = [0.2, -0.1, -5]\nvelocity = [0, 0, 60]\nsize = 0.05");
  const Picture expected = frame();
  EXPECT_GT(expected.at(85, 32).r, 0.5);
  EXPECT_EQ(expected.at(98, 26).r, 0);
  projection = with_z(projection, -0.5, 0.5);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  EXPECT_LT(difference(frame({.reversed_depth = true}), expected), 0.01);
}

TEST_F(GameCamera, AnOffCentreProjectionShowsAPartOfTheWhole) {
  show_everything();
  const Picture whole = frame();
  glViewport(0, 0, 50, 50);
  for (const glm::ivec2 corner : {glm::ivec2(0, 0), glm::ivec2(50, 40), glm::ivec2(10, 50)}) {
    const glm::vec2 low = glm::vec2(corner) / 200.0F - 0.25F;
    projection = glm::frustum(low.x, low.x + 0.25F, low.y, low.y + 0.25F, 1.0F, 50.0F);
    EXPECT_LT(difference(frame(), whole.part(corner, 50)), 0.01);
  }
}

TEST_F(GameCamera, APictureMayBeUpsideDownByItsMatrixOrByClipControl) {
  show_everything();
  const Picture expected = frame().upside_down();
  const glm::mat4 upright = std::exchange(projection, glm::row(projection, 1, -glm::row(projection, 1)));
  EXPECT_LT(difference(frame(), expected), 0.01);
  projection = upright;
  glClipControl(GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  EXPECT_LT(difference(frame(), expected), 0.01);
}

TEST_F(GameCamera, ALeftHandedProjectionSortsFromItsOwnEye) {
  show(square("near", "color = [1, 0, 0]\nposition = [0, 0, -1]\nsort_group = 'g'") +
       square("far", "color = [0, 1, 0]\nsort_group = 'g'"));
  view = glm::lookAtLH(glm::vec3(0, 0, -10), glm::vec3(0), glm::vec3(0, 1, 0));
  for (const glm::mat4& each :
       {glm::perspectiveLH(0.5F, 1.0F, 1.0F, 50.0F), glm::orthoLH(-2.F, 2.F, -2.F, 2.F, 1.F, 50.F)}) {
    projection = each;
    EXPECT_EQ(frame().at(50, 50), glm::vec4(1, 0, 0, 1));
  }
}

TEST_F(GameCamera, TheViewportMovesThePictureAndTheScissorCutsIt) {
  show_everything();
  for (const GLenum color : {GL_RGBA16F, GL_RGBA8}) {
    make_screen({color});
    glViewport(0, 0, 60, 60);
    const Picture in_corner = frame();
    glViewport(38, 22, 60, 60);
    const Picture moved = frame();
    EXPECT_LT(difference(moved.part({38, 22}, 60), in_corner), level);
    EXPECT_NEAR(moved.light(), in_corner.light(), 1);
    glViewport(-20, -20, 60, 60);
    EXPECT_LT(difference(frame(), in_corner.part({20, 20}, 40)), level);

    glViewport(38, 22, 60, 60);
    clear();
    glEnable(GL_SCISSOR_TEST);
    glScissor(50, 40, 25, 25);
    const Picture cut = frame();
    glDisable(GL_SCISSOR_TEST);
    EXPECT_EQ(difference(cut.part({50, 40}, 25), moved.part({50, 40}, 25)), 0);
    EXPECT_NEAR(cut.light(), cut.part({50, 40}, 25).light(), 1e-3);
  }
}

TEST_F(GameCamera, WhatIsNotACameraIsRefused) {
  show(square("a"));
  clear();
  const auto refusal = [&](const float* one, const float* other, const DrawOptions& options = {}) {
    EXPECT_FALSE(renderer->draw(one, other, options));
    EXPECT_EQ(host.last_error().code, ErrorCode::bad_argument);
    return host.last_error().text;
  };
  using glm::value_ptr;
  EXPECT_THAT(refusal(nullptr, value_ptr(projection)), HasSubstr("view matrix is a null pointer"));
  EXPECT_THAT(refusal(value_ptr(view), value_ptr(glm::mat4(NAN))), HasSubstr("not finite"));
  EXPECT_THAT(refusal(value_ptr(view), value_ptr(glm::mat4(0))), HasSubstr("projection matrix has no inverse"));
  EXPECT_THAT(refusal(value_ptr(projection), value_ptr(view)), HasSubstr("give the view before the projection"));
  EXPECT_THAT(refusal(value_ptr(glm::transpose(view)), value_ptr(projection)), HasSubstr("column by column"));
  EXPECT_THAT(refusal(value_ptr(view), value_ptr(with_z(projection, -1, 0))), HasSubstr("set reversed_depth"));
  EXPECT_THAT(refusal(value_ptr(view), value_ptr(projection), {.reversed_depth = true}), HasSubstr("is set, but"));
  glDepthRange(1, 1);
  EXPECT_THAT(refusal(value_ptr(view), value_ptr(projection)), HasSubstr("glDepthRange"));
  EXPECT_EQ(read_screen().light(), 0);
}

TEST_F(GameCamera, AMinimisedWindowIsNoError) {
  show(square("a"));
  glViewport(0, 0, 0, 0);
  projection[0][0] = NAN;
  EXPECT_TRUE(draw());
}

}  // namespace
}  // namespace polymote::test
