// Mesh particles, opaque ones and lights in a game's framebuffer.
#include "draw/game.hpp"

namespace polymote::test {
namespace {

class GameMeshes : public HeadlessGame {
 protected:
  /// A square of a metre that faces +Z, and has its left edge at the origin. Its upper half has a texture, twice over.
  GameMeshes() {
    files["card.obj"] =
        "mtllib card.mtl\nv 0 -0.5 0\nv 1 -0.5 0\nv 1 0 0\nv 0 0 0\nv 1 0.5 0\nv 0 0.5 0\nvt 0 0\nvt 2 0\n"
        "usemtl plain\nf 1 2 3 4\nusemtl striped\nf 4/1 3/2 5/2 6/1\n";
    files["card.mtl"] = "newmtl plain\nKd 0 0 0.5\nnewmtl striped\nmap_Kd stripes.png\n";
    files["stripes.png"] = png(2, {255, 0, 0, 255, 0, 255, 0, 100});
  }

  static std::string solid(const std::string& mesh, const std::string& keys, const std::string& name = "solid") {
    return "[[emitter]]\nname = '" + name + "'\nbursts = [{ count = 1 }]\nlifetime = inf\nmesh = '" + mesh + "'\n" +
           keys + "\n";
  }

  static float depth_at(int x, int y) {
    float depth = 0;
    glReadPixels(x, y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    return depth;
  }
};

TEST_F(GameMeshes, EachPartHasItsColourAndTextureOnEveryTier) {
  for (const std::string tier : {"auto", "gpu"}) {
    const InstanceId card = host.play(load(
        solid("card.obj", "size = 2\ncolor = [2, 1, 1]\nfilter = 'nearest'\ntier = '" + tier + "'"), tier + ".toml"));
    host.advance(0.05);
    const Picture picture = frame({.instances = std::span(&card, 1)});
    EXPECT_EQ(picture.at(70, 40), glm::vec4(0, 0, 0.5, 1)) << tier;
    EXPECT_EQ(picture.at(55, 60), glm::vec4(2, 0, 0, 1)) << tier;
    EXPECT_EQ(picture.at(65, 60), glm::vec4(0)) << tier;
    EXPECT_EQ(picture.at(75, 60), glm::vec4(2, 0, 0, 1)) << tier;
    EXPECT_EQ(picture.at(45, 40), glm::vec4(0)) << tier;
  }
}

TEST_F(GameMeshes, OnlyTheFrontShowsHoweverItIsMirrored) {
  show(solid("card.obj", "size = 2"));
  glFrontFace(GL_CW);
  EXPECT_EQ(frame().at(70, 40).b, 0.5);
  host.play(load(solid("card.obj", "size = 2\nspace = 'local'"), "local.toml"), {.mirror = true});
  host.advance(0.05);
  EXPECT_EQ(frame().at(30, 40).b, 0.5);
  projection = glm::scale(glm::mat4(1), {1, -1, 1}) * projection;
  EXPECT_EQ(frame().at(30, 60).b, 0.5);
  view = glm::rotate(view, 3.0F, {0, 1, 0});
  EXPECT_EQ(frame().light(), 0);
}

TEST_F(GameMeshes, AShaderGetsTheMeshsColourAndTheInstancesTint) {
  files["swap.frag"] = "vec4 shade(Particle p) { return vec4(p.color.b, p.uv.x, 0.0, 1.0); }";
  host.play(load(solid("card.obj", "size = 2\nshader = 'swap.frag'")), {.tint = {4, 1, 1, 1}});
  host.advance(0.05);
  const Picture picture = frame();
  EXPECT_EQ(picture.at(70, 40), glm::vec4(2, 0, 0, 1));
  EXPECT_NEAR(picture.at(80, 60).g, 1.525, 0.01);
}

TEST_F(GameMeshes, WhatIsOpaqueHidesOtherParticlesAndWritesDepth) {
  show(square("behind", "size = 3\ncolor = [1, 0, 0]\nposition = [0, 0, -2]\nblend = 'additive'") +
       square("soft", "color = [0, 0, 1]\nposition = [0, 0.9, 0.55]\nsoft = 1\nblend = 'additive'") +
       solid("cube", "size = 1\ncolor = [0, 0.25, 0]\nposition = [0, 0.25, 0]") +
       square("coin", "blend = 'opaque'\ncolor = [0, 0.25, 0, 0.6]\nposition = [-1, 0, 0]") +
       square("ghost", "blend = 'opaque'\ncolor = [0, 1, 0, 0.4]\nposition = [1.1, 0, 0]"));
  for (const Format& format : {Format{}, {GL_RGBA8}, {GL_RGBA8, GL_DEPTH24_STENCIL8, 4}, {GL_RGBA8, GL_NONE}}) {
    SCOPED_TRACE(testing::Message() << std::hex << format.color << " " << format.depth);
    make_screen(format);
    const Picture picture = frame();
    EXPECT_EQ(picture.at(50, 50).r, 0);
    EXPECT_EQ(picture.at(32, 50), picture.at(50, 50));
    EXPECT_GT(picture.at(70, 50).r, 0.8);
    EXPECT_EQ(picture.at(70, 50).g, 0);
    EXPECT_LT(picture.at(50, 62).b, 0.1);
    EXPECT_GT(picture.at(50, 76).b, 0.8);
    if (format.samples > 0 || format.depth == GL_NONE) continue;
    EXPECT_LT(depth_at(50, 50), depth_at(32, 50));
    EXPECT_LT(depth_at(32, 50), 1);
    EXPECT_EQ(depth_at(70, 50), 1);
  }
}

TEST_F(GameMeshes, TheGamesOtherDepthsAndItsStencilStayAsTheyWere) {
  show(solid("cube", "size = 1\nposition = [1.5, 0, 0]"));
  make_screen({GL_RGBA8, GL_DEPTH24_STENCIL8});
  const auto left_half = [] {
    std::vector<uint32_t> values(side * side / 2);
    glReadPixels(0, 0, side / 2, side, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, values.data());
    return values;
  };
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 7);
  view = glm::rotate(view, 0.3F, {0, 1, 0});
  draw_wall(-1);
  const std::vector<uint32_t> before = left_half();
  ASSERT_TRUE(draw());
  EXPECT_LT(depth_at(80, 50), 1);
  EXPECT_TRUE(left_half() == before);
}

TEST_F(GameMeshes, LightsShadeMeshesAndSprites) {
  show(solid("cube", "size = 1\nlit = true") +
       square("ball", "lit = true\nposition = [-1.5, 0, 0]\nangle = 2\nsort_group = 'g'") +
       square("plain", "position = [1.5, 0, 0]\nsort_group = 'g'") +
       square("floor", "lit = true\nalign = 'flat'\nposition = [0, -2, 0]\nsort_group = 'g'"));
  const std::array lights{Light::ambient({0, 0, 0.25}), Light::directional({1, 0, 0}, {0, -2, 0}),
                          Light::point({0, 4, 0}, {0, 0, 2.5}, 0)};
  const Picture picture = frame({.lights = lights});
  EXPECT_LT(glm::distance(picture.at(50, 50), glm::vec4(0, 1, 0.25, 1)), 0.01);
  EXPECT_GT(picture.at(20, 57).r, picture.at(20, 43).r + 0.5);
  EXPECT_EQ(picture.at(80, 50), glm::vec4(1));
  EXPECT_NEAR(picture.at(50, 10).r, 1, 0.01);
  EXPECT_NEAR(frame().at(50, 50).g, 0.578, 0.01);

  // Lights are in the world, whatever the records are relative to.
  view = glm::translate(view, {0, 0, 3});
  EXPECT_NEAR(frame({.origin = Vec3{0, 0, 3}, .lights = lights}).at(50, 50).g, 1, 0.01);

  const std::vector<pm_light> too_many(PM_MAX_LIGHTS + 1, lights[0]);
  EXPECT_FALSE(draw({.lights = too_many}));
  EXPECT_THAT(host.last_error().report, testing::HasSubstr("9 lights are over the limit of 8"));
}

}  // namespace
}  // namespace polymote::test
