// Particles on the GPU are drawn as the CPU's are, and never leave it.
#include "gpu/fixture.hpp"
#include "render/player.hpp"
#include "support/gl_hook.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

/// The fraction of the channels that are more than two levels apart.
double difference(const render::Image& one, const render::Image& other) {
  size_t apart = 0;
  for (size_t i = 0; i < one.pixels.size(); ++i) apart += std::abs(one.pixels[i] - other.pixels[i]) > 2 ? 1 : 0;
  return static_cast<double>(apart) / static_cast<double>(one.pixels.size());
}

class Drawing : public OnGpu {
 protected:
  /// Between two steps.
  render::Image draw(const Playground::Files& files, Tier tier, size_t steps, const Pose& pose = {}) {
    Player player(files, tier, pose, &device);
    render::Image image = player.renderer().capture(player.step(steps).frame(0.4), {160, 120});
    for (const Diagnostic& warning : player.warnings) warnings.push_back(warning.message);
    return image;
  }

  /// The picture must also differ from the one without particles.
  void expect_same_picture(const Playground::Files& files, size_t steps, Tier tier = Tier::gpu, const Pose& pose = {}) {
    const render::Image expected = draw(files, Tier::vector, steps, pose);
    EXPECT_LT(difference(draw(files, tier, steps, pose), expected), 0.002);
    Playground::Files empty = files;
    empty["effect.toml"] = "[[emitter]]\n" + empty["effect.toml"].substr(empty["effect.toml"].find("[view]"));
    EXPECT_GT(difference(draw(empty, Tier::vector, steps), expected), 0.05);
  }

  std::vector<std::string> warnings;
};

/// Opaque squares of all hues that overlap, so that a wrong order shows.
Playground::Files squares(const std::vector<std::string>& emitters, const std::string& view = "") {
  std::string effect;
  for (size_t i = 0; i < emitters.size(); ++i) {
    effect += "[[emitter]]\nname = 'e" + std::to_string(i) +
              "'\nscript = 's.lua'\nrate = 1500\nlifetime = [0.1, 0.4]\n"
              "shape = { type = 'box', size = [4, 3, 3] }\nsize = 0.6\nvelocity_spread = [9, 9, 9]\nspin = [-40, 40]\n"
              "shader = 'square.frag'\n" +
              emitters[i] + "\n";
  }
  return {{"effect.toml", effect + "[view]\ncamera = { target = [0, 0, 0], distance = 7, orbit = 0 }\n" + view},
          {"square.frag", "vec4 shade(Particle p) { return p.color * vec4(vec3(0.5 + 0.5 * p.random), 1); }"},
          {"s.lua",
           "function init(p) p.r, p.g, p.b = fx.hsv(fx.rand(), 1, 1) end\n"
           "function update(p, dt) p.size = p.size + dt; p.r = p.r * 0.9 end"}};
}

TEST_F(Drawing, Snow) { expect_same_picture(files_in(EFFECT_FOLDER "/snow", "snow", "lua"), 5); }

TEST_F(Drawing, Galaxy) { expect_same_picture(files_in(EFFECT_FOLDER "/galaxy", "galaxy", "lua"), 5); }

TEST_F(Drawing, EachOrder) {
  for (const char* sort : {"sort = 'none'", "sort = 'depth'", "sort = 'birth'", "sort = 'reverse_birth'"}) {
    SCOPED_TRACE(sort);
    expect_same_picture(squares({sort}), 20);
  }
  EXPECT_GT(
      difference(draw(squares({"sort = 'none'"}), Tier::gpu, 20), draw(squares({"sort = 'depth'"}), Tier::gpu, 20)),
      0.05);
}

TEST_F(Drawing, AlignmentsAndCurvesInATurnedFrame) {
  const Pose pose{{0.5, 0.2, 0}, {0.6, 0, 0, 0.8}};
  expect_same_picture(squares({"space = 'local'\nalign = 'velocity'\nstretch = 0.1\nsize_over_life = [1, 0]",
                               "space = 'local'\nalign = 'flat'\nalpha_over_life = [1, 0]"}),
                      10, Tier::gpu, pose);
}

TEST_F(Drawing, RotationsHeadingsAndMirrorsInATurnedFrame) {
  const std::string tumbling = "rotation = [[0, 0, 0], [6, 6, 6]]\ntumble = [[-30, -30, -30], [30, 30, 30]]\n";
  const std::string floor = "colliders = [{ type = 'plane', bounce = 0, friction = 1 }]\n";
  const Pose pose{{0.5, 0.2, 0}, {0.48, 0, 0.36, 0.8}};
  expect_same_picture(squares({tumbling + "align = 'oriented'\npivot = [0, 0.2]", tumbling + "align = 'flat'",
                               floor + "align = 'velocity'", "space = 'local'\nsize_over_life = [-1, 1]"}),
                      8, Tier::gpu, pose);
}

TEST_F(Drawing, MeshesInEachAlignment) {
  const std::string cubes = "mesh = 'cube'\nlit = true\nrotation = [[0, 0, 0], [1, 1, 1]]\nalign = ";
  expect_same_picture(squares({cubes + "'velocity'", cubes + "'camera'", cubes + "'flat'"}), 3, Tier::gpu,
                      {{}, {0.48, 0, 0.36, 0.8}});
}

TEST_F(Drawing, MeshesInPixelsFromEitherSide) {
  const std::string cubes =
      "mesh = 'cube'\nlit = true\nrotation = [[0, 0, 0], [1, 1, 1]]\nspace = 'local'\nsize = 20\n"
      "bursts = [{ count = 12 }]\nshape = { type = 'box', size = [140, 100] }\n";
  const Playground::Files files{{"effect.toml", "units = 'pixels'\n[[emitter]]\nname = 'a'\n" + cubes +
                                                    "[[emitter]]\nname = 'b'\n" + cubes +
                                                    "align = 'velocity'\nvelocity_spread = [0, 9]\n[view]\n"}};
  const render::Image front = draw(files, Tier::vector, 2);
  const Pose reversed{{}, {0, 1, 0, 0}};
  const render::Image back = draw(files, Tier::vector, 2, reversed);
  EXPECT_GT(difference(front, back), 0.05);
  EXPECT_LT(difference(draw(files, Tier::gpu, 2), front), 0.002);
  EXPECT_LT(difference(draw(files, Tier::gpu, 2, reversed), back), 0.002);
}

TEST_F(Drawing, MarksOfCpuParentsAndWrappedParticles) {
  Playground::Files files = squares({"tier = 'gpu'"});
  files["effect.toml"].insert(
      0,
      "[[emitter]]\nname = 'ball'\nscript = 'ball.lua'\nbursts = [{ count = 60 }]\nspeed = 30\ncone = 3.14\n"
      "position = [0, 0, 2]\ncolliders = [{ type = 'sphere', radius = 1.7 }]\n"
      "[[emitter]]\nname = 'mark'\ntier = 'gpu'\nalign = 'flat'\nsize = 2\nshader = 'square.frag'\n");
  files["ball.lua"] = "function on_hit(p) fx.emit('mark', 1) end";
  files["s.lua"] =
      "function update(p, dt) if p.id % 4 == 0 then p.x = p.x + (p.vx > 0 and -3 or 3); p.vx = -p.vx else p.y = p.y - "
      "(p.vy > 0 and 3 or -3) end end";
  expect_same_picture(files, 3, Tier::automatic);
}

TEST_F(Drawing, FlatParticlesGetTheirAxesWhenTheFirstIsTurned) {
  const Playground::Files files{
      {"effect.toml", "[[emitter]]\nalign = 'flat'\nrate = 600\nlifetime = [0.05, 0.3]\ncapacity = 50\nspeed = 3"}};
  const auto cpu = play(files, Tier::vector), gpu = play(files);
  const auto rows_of = [](Playground& one) -> const ParticleBuffer& { return one.instance().emitter(0).particles; };
  ASSERT_TRUE(cpu->step(12) && gpu->step(12));
  EXPECT_FALSE(rows_of(*gpu).has(internal::axes));
  for (Playground* one : {cpu.get(), gpu.get()}) {
    one->instance().move_to({{}, {0.6, 0, 0, 0.8}});
    ASSERT_TRUE(one->step(3));
  }
  ASSERT_TRUE(agree(*cpu, *gpu));
  const auto tilts_of = [&](Playground& one) {
    const ParticleBuffer& rows = rows_of(one);
    std::vector<float> tilts(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) tilts[row] = rows.drawn(internal::axes)[row];
    return tilts;
  };
  EXPECT_THAT(tilts_of(*cpu), testing::IsSupersetOf({0.0F, 0.6F}));
  EXPECT_EQ(tilts_of(*gpu), tilts_of(*cpu));
}

TEST_F(Drawing, FlipbooksAndSteppedColourCurves) {
  Playground::Files files =
      squares({"texture = 'ring'\nflipbook = { columns = 2, rows = 2, rate = -30, blend = true }\n"
               "color_over_life = [{ at = 0.5, value = [2, 0, 0] }, { at = 0.5, value = [0, 2, 2, 0.5] }]"});
  files["square.frag"] = "vec4 shade(Particle p) { return p.color * image(p.uv); }";
  expect_same_picture(files, 20);
}

TEST_F(Drawing, ThePublicDrawListReadsTheParticlesBack) {
  const auto sprites_on = [&](Tier tier) {
    Player player(squares({"sort = 'birth'\nsize_over_life = [1, 3]"}), tier, {}, &device);
    pm_tool_set_alpha(player.step(9).client.host(), player.instances[0], 0.5);
    const std::array<float, 16> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const pm_draw_desc desc{sizeof desc, identity.data(), identity.data(), 9, 9};
    const pm_draw_list& list = *player.client.call(pm_build_draw_list, &desc);
    EXPECT_EQ(list.commands[0]->kind, PM_DRAW_SPRITES);
    std::vector<float> values;
    for (const pm_sprite& sprite : std::span(list.sprites, list.sprite_count))
      values.insert(values.end(), {sprite.position[0], sprite.size});
    return values;
  };
  const std::vector<float> expected = sprites_on(Tier::vector);
  EXPECT_GT(expected.size(), 200);
  EXPECT_THAT(sprites_on(Tier::gpu), testing::Pointwise(testing::FloatNear(1e-4F), expected));
}

TEST_F(Drawing, ASortGroupMixesCpuAndGpuEmitters) {
  for (const std::string sort : {"sort_group = 'g'\nsort = 'depth'", "sort_group = 'g'\nsort = 'birth'"}) {
    Playground::Files files =
        squares({sort + "\ntier = 'gpu'", sort + "\nposition = [0.1, 0, 0]", sort + "\ntier = 'gpu'"});
    // Without their shaders they are one draw. Their births tie.
    std::string& effect = files["effect.toml"];
    for (int emitter = 0; emitter < 3; ++emitter) effect.replace(effect.find("shader ="), 1, "#");
    expect_same_picture(files, 30, Tier::automatic);
  }
}

TEST_F(Drawing, GpuParticlesLightTheStage) {
  const std::string stage = "ground = { height = -3, color = [0.5, 0.5, 0.5] }\n";
  const auto lit = [&](const char* glow) {
    return squares({"blend = 'additive'\nalpha_over_life = [0, 1, 0]"}, stage + glow);
  };
  expect_same_picture(lit("glow = 1"), 20);
  EXPECT_GT(difference(draw(lit("glow = 1"), Tier::gpu, 20), draw(lit("glow = 0"), Tier::gpu, 20)), 0.05);
}

TEST_F(Drawing, SpritesPastALimitAreLeftOutWithAWarning) {
  draw({{"effect.toml", "[[emitter]]\nbursts = [{ count = 3000 }]\nsize = 900"}}, Tier::gpu, 2);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("cover the picture more than 256 times over")));
  device.max_buffer_bytes = 128 << 10;
  draw({{"effect.toml", "[[emitter]]\ncapacity = 3000\nbursts = [{ count = 3000 }]\nsize = 0.01\nsort = 'depth'"}},
       Tier::gpu, 2);
  EXPECT_THAT(warnings.back(), HasSubstr("pass the renderer's limit of 2048 a frame"));
}

TEST_F(Drawing, AnOldParticlesAgeIsWrappedAsOnTheCpu) {
  Playground::Files files = squares({});
  files["effect.toml"].insert(0,
                              "steps_per_second = 1\n[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = inf\nsize = 4\n"
                              "shader = 'square.frag'\n");
  files["square.frag"] = "vec4 shade(Particle p) { return vec4(p.age / 5000.0, fract(p.age), 0, 1); }";
  expect_same_picture(files, 16'390);
}

TEST_F(Drawing, ABarrierSeparatesADrawFromTheNextWritesToItsBuffers) {
  Player gpu(squares({"sort = 'depth'"}), Tier::gpu, {}, &device);
  gpu.step(2);
  bool reading = false;
  size_t draws = 0;
  GL_HOOK(glMultiDrawElementsIndirect, [&](auto real, auto... arguments) {
    reading = true;
    ++draws;
    real(arguments...);
  });
  GL_HOOK(glMemoryBarrier, [&](auto real, GLbitfield bits) {
    if ((bits & GL_SHADER_STORAGE_BARRIER_BIT) != 0) reading = false;
    real(bits);
  });
  GL_HOOK(glDispatchCompute, [&](auto real, auto... arguments) {
    EXPECT_FALSE(reading);
    real(arguments...);
  });
  for (int view = 0; view < 2; ++view) gpu.renderer().capture(gpu.frame(), {16, 16});
  EXPECT_EQ(draws, 2);
}

TEST_F(Drawing, ASteadyFrameReadsNothingBackAndNeverWaits) {
  Playground::Files files =
      squares({"sort = 'depth'", "blend = 'additive'"}, "glow = 1\nground = { reflection = 0.5 }");
  files["s.lua"] += "\nfunction tick(e) e.rate = 1500 + e.time end";
  Player gpu(files, Tier::gpu, {}, &device);
  GLuint framebuffer = 0;
  GLuint colors = 0;
  glGenFramebuffers(1, &framebuffer);
  glGenRenderbuffers(1, &colors);
  glBindRenderbuffer(GL_RENDERBUFFER, colors);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 64, 64);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colors);
  const auto frames = [&](int count) {
    for (int frame = 0; frame < count; ++frame) {
      EXPECT_FALSE(gpu.step().status().finished);
      gpu.renderer().draw(gpu.frame(0.5), {64, 64}, framebuffer);
    }
  };
  frames(10);

  size_t reads = 0;
  size_t waits = 0;
  size_t maps = 0;
  size_t draws = 0;
  GL_COUNT(glGetBufferSubData, reads);
  GL_COUNT(glGetNamedBufferSubData, reads);
  GL_COUNT(glMapBuffer, reads);
  GL_COUNT(glReadPixels, reads);
  GL_COUNT(glGetTexImage, reads);
  GL_COUNT(glMapBufferRange, maps);
  GL_COUNT(glFinish, waits);
  GL_COUNT(glClientWaitSync, waits);
  GL_COUNT(glMultiDrawElementsIndirect, draws);
  frames(10);
  EXPECT_EQ(reads, 0);
  EXPECT_EQ(waits, 0);
  EXPECT_EQ(maps, 0);
  EXPECT_EQ(draws, 10 * 2 * 2);  // each emitter, and its mirror image

  EXPECT_GT(gpu.particles().size(), 100);
  EXPECT_GT(reads, 0);
  EXPECT_GT(waits, 0);
}

}  // namespace
}  // namespace polymote::test
