// What a user's shader can read beyond the six members of its Particle.
#include "draw/screens.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

class ShaderInputs : public OnEveryScreen {
 protected:
  void write_shader(const std::string& rgb, const std::string& before = "") {
    files["a.frag"] = before + "\nvec4 shade(Particle p) { return vec4(" + rgb + ", 1); }";
  }

  /// At the middle of the picture.
  glm::vec3 result_of(const std::string& keys = "") {
    const InstanceId instance = show(square("a", "shader = 'a.frag'\n" + keys));
    const glm::vec3 result = frame().at(50, 50);
    host.remove(instance);
    return result;
  }

  static auto is_near(glm::vec3 expected, float tolerance = 0.01F) {
    return testing::Truly([=](glm::vec3 value) { return glm::distance(value, expected) < tolerance; });
  }
};

TEST_F(ShaderInputs, ThePlaceOfTheParticleAndOfTheFragment) {
  write_shader("p.position.x, p.y, p . fragment_position.x");
  EXPECT_THAT(result_of("position = [0.25, 0.125, 0]"), is_near({0.25, 0.125, 0.025}));
  write_shader("p.position.x - 5000.0, p.screen_uv.y, p.depth");
  show(square("a", "shader = 'a.frag'\nsize = 3"), {5000.5, 0, 0});
  EXPECT_THAT(frame({.origin = Vec3{5000, 0, 0}}).at(50, 75), is_near({0.5, 0.245, 10}));
}

TEST_F(ShaderInputs, TheScenesDepthInMetres) {
  write_shader("scene_depth(vec2(0.1, 0.5)), scene_depth(vec2(7, 0.5)), p.depth");
  wall = -2;
  EXPECT_THAT(result_of(), is_near({12, 50, 10}, 0.05F));
  projection = glm::ortho(-2.5F, 2.5F, -2.5F, 2.5F, 1.0F, 50.0F);
  EXPECT_THAT(result_of(), is_near({12, 50, 10}, 0.05F));
}

TEST_F(ShaderInputs, TheScenesDepthHasThePreviewsGround) {
  write_shader("vec3(min(scene_depth() / 100.0, 0.5))");
  load(square("a", "shader = 'a.frag'\nsize = 4"));
  const Picture picture = previewed(glm::vec3(0), render::Backdrop::stage, "ground = { height = -1 }");
  // That pixel's ray falls 0.475 m in 10 m.
  EXPECT_LT(levels_between(picture.at(50, 40), to_srgb(glm::vec3(0.2105))), 1.5);
  EXPECT_LT(levels_between(picture.at(50, 60), to_srgb(glm::vec3(0.5))), 1.5);
}

TEST_F(ShaderInputs, TheScenesColourWithEarlierParticles) {
  write_shader("scene_color().g, scene_color(p.screen_uv + vec2(0, -0.4)).rb");
  show(square("above", "color = [0.3, 0, 0.1]\nposition = [0, 2, 0]") + square("a", "shader = 'a.frag'"));
  everywhere(to_srgb({0, 0.5, 0}), [](const Picture& picture) {
    EXPECT_LT(levels_between(picture.at(50, 50), to_srgb({0.5, 0.3, 0.1})), 1.5);
  });
}

TEST_F(ShaderInputs, AttributesOnEveryTierAndInAnyOrder) {
  write_shader("p.smooth, attributes.color, p.smooth");
  files["set.lua"] = "function init(p) p.x, p.z = p.id - 1, -p.id / 100; p.smooth = (p.id + 1) / 4 end";
  for (const std::string keys : {"", "sort = 'depth'", "tier = 'gpu'", "tier = 'gpu'\nsort_group = 'g'"}) {
    const InstanceId instance =
        show(square("plain", "position = [0, 2, 0]\nsort_group = 'g'") +
             "[[emitter]]\nname = 'a'\nbursts = [{ count = 3 }]\nsize = 0.5\nshader = 'a.frag'\nscript = 'set.lua'\n"
             "attributes = { unread = 9, color = 0.125, smooth = 0 }\n" +
             keys);
    const Picture picture = frame();
    for (int id = 0; id < 3; ++id) {
      const float value = static_cast<float>(id + 1) / 4;
      EXPECT_EQ(picture.at(30 + 20 * id, 50), glm::vec4(value, 0.125, value, 1)) << keys;
    }
    host.remove(instance);
  }
}

TEST_F(ShaderInputs, OnlyTheAttributesThatAreNamedAreCarried) {
  const pm_draw_desc camera{sizeof camera, &view[0].x, &projection[0].x, side, side};
  const std::string emitter = square("a", "shader = 'a.frag'\nattributes = { one = 1, two = 2 }");
  write_shader("p.color.rgb", "// p.one");
  show(emitter);
  EXPECT_EQ(pm_build_draw_list(host.get(), &camera)->sprite_attributes, nullptr);
  write_shader("p.two, p.two, 0");
  show(emitter, {0, 0, 1});
  const pm_draw_list& list = *pm_build_draw_list(host.get(), &camera);
  ASSERT_EQ(list.attribute_stride, 1);
  EXPECT_EQ(list.sprite_attributes[1], 2);
}

TEST_F(ShaderInputs, ABeamInterpolatesItsParticles) {
  write_shader("p.heat, p.position.x + 2.0, p.fragment_position.y");
  files["set.lua"] = "function init(p) p.x = 4 * p.id - 2; p.heat = 8 * p.id end";
  show(
      "[[emitter]]\nbursts = [{ count = 2 }]\nalign = 'beam'\nsize = 1\nshader = 'a.frag'\nscript = 'set.lua'\n"
      "attributes = { heat = 0 }");
  EXPECT_THAT(frame().at(30, 55), is_near({2.05, 1.025, 0.275}));
}

TEST_F(ShaderInputs, MoreTexturesRepeatAndReload) {
  files["two.png"] = png(2, {128, 0, 0, 0, 255, 0, 0, 255});
  const std::string keys = "textures = { flat = 'two.png', raw = { image = 'two.png', srgb = false }, noise = 'dot' }";
  write_shader("texture(textures.flat, vec2(3.25, 0)).r, texture(raw, vec2(-0.75, 0)).r, texture(noise, vec2(0.5)).a",
               "uniform sampler2D noise;");
  const EffectId effect = load(square("a", "shader = 'a.frag'\n" + keys));
  host.play(effect);
  host.advance(0.1);
  EXPECT_THAT(frame().at(50, 50), is_near({0.216, 0.502, 1}));
  size_t count = 0;
  const char* const* const names = pm_files(host.get(), effect.id(), &count);
  EXPECT_THAT(std::vector<std::string>(names, names + count), testing::Contains(testing::EndsWith("two.png")));
  files["two.png"] = png(1, {255, 0, 0, 255});
  ASSERT_TRUE(host.reload(effect));
  EXPECT_THAT(frame().at(50, 50), is_near({1, 1, 1}));
}

TEST_F(ShaderInputs, NoiseIsThatOfScripts) {
  files["set.lua"] =
      "function init(p) p.x = p.id / 2 - 2; p.n = fx.noise(p.x * 3, 1.7, -p.x)\n"
      "  local x, y, z = fx.curl(p.x, -4, 0.3); p.c = x + 2 * y + 3 * z end";
  write_shader(
      "abs(noise(p.x * 3.0, 1.7, -p.x) - p.n), abs(dot(curl(vec3(p.x, -4, 0.3)), vec3(1, 2, 3)) - p.c), abs(p.n)");
  show(
      "[[emitter]]\nbursts = [{ count = 9 }]\nsize = 0.4\nshader = 'a.frag'\nscript = 'set.lua'\nattributes = { n = 0, "
      "c = 0 }");
  const Picture picture = frame();
  float total = 0;
  for (int x = 10; x < side; x += 10) {
    EXPECT_LT(picture.at(x, 50).r + picture.at(x, 50).g, 1e-4) << x;
    total += picture.at(x, 50).b;
  }
  EXPECT_GT(total, 1);
}

TEST_F(ShaderInputs, AShadersOwnNamesWin) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"float noise(vec3 at) { return 0.5; }", "noise(vec3(1))"},
      {"#define noise(at) 0.5", "noise(1)"},
      {"#define MAKE(T) T curl(T x) { return x; }\nMAKE(float)", "curl(0.5)"},
      {"float scene_depth() { return 0.5; }", "scene_depth()"},
      {"const float scene_color = 0.25, noise = 0.25;", "scene_color + noise"},
      {"const vec2 unused = vec2(0), textures = vec2(0.5), attributes = vec2(1);", "textures.x * attributes.y"},
      {"float age(Particle q) { return q.age; }", "age(Particle(p.uv, p.color, 0.5, 0.0, 0.0, 0.0))"},
      {"float first(vec2 p) { return p.x; }", "first(vec2(0.5, 0))"},
      {"struct Ray { float position, heat; };\nfloat of(Ray p) { return p.position * p.heat; }", "of(Ray(0.25, 2.0))"},
      {"const vec2 q = vec2(0.5);\nfloat a(Particle q) { return q.x; }\nfloat b() { return q.x; }", "b()"},
      {"float a(Particle p) { return p.age; }\n#define FIRST(p) p.x", "FIRST(vec2(0.5))"},
      {"float a(Particle p) { { vec2 o = vec2(0.5, 0), p = o; return p.x; } }", "a(p)"},
      {"float a(Particle p) { for (vec2 p = vec2(0); p.x < 1.0; ++p.x) {} return p.x + 0.5; }", "a(p)"},
      {"#define HEAT p.heat", "HEAT / 8.0"}};
  for (const auto& [before, red] : cases) {
    write_shader(red + ", 0, 0", before);
    EXPECT_EQ(result_of("attributes = { heat = 4 }\ntextures = { x = 'dot' }").r, 0.5) << before;
  }
}

TEST_F(ShaderInputs, AnErrorKeepsItsLine) {
  files["b.glsl"] = "\n\n\nfloat f() { return attributes.haet; }";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\nfloat f() { return texture(textures.nois, vec2(0)).r; }",
       "a.frag:2: error: this emitter has no texture 'nois'; did you mean 'noise'?"},
      {"#include \"b.glsl\"", "b.glsl:4: error: this emitter has no attribute 'haet'"},
      {"float f(Particle p) { return p\n.heat + noise(p.position) + scene_depth(); }\nfloat g() { return glow; }",
       "a.frag:3: error:"}};
  for (const auto& [before, message] : cases) {
    write_shader("0, 0, 0", before);
    EXPECT_FALSE(renderer->prepare(
        load(square("a", "shader = 'a.frag'\nattributes = { heat = 1 }\ntextures = { noise = 'dot' }"))));
    EXPECT_THAT(host.last_error().report, HasSubstr(message));
  }
}

}  // namespace
}  // namespace polymote::test
