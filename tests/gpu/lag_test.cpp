// The software driver finishes each command at once. Here its readbacks arrive steps late, as a real GPU's do.
#include <map>

#include "gpu/fixture.hpp"
#include "support/gl_hook.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

/// A fence is signalled once `lag` later ones have been flushed. glFinish works as ever.
class Lagging : public OnGpu {
 protected:
  size_t lag = 3;

 private:
  std::map<GLsync, size_t> numbers_;
  size_t made_ = 0;
  size_t flushed_ = 0;

  GL_HOOK(glFenceSync, [this](auto real, GLenum condition, GLbitfield flags) {
    GLsync fence = real(condition, flags);
    numbers_[fence] = ++made_;
    return fence;
  });
  GL_HOOK(glFlush, [this](auto /*real*/) {
    glFinish();
    flushed_ = made_;
  });
  GL_HOOK(glGetSynciv, [this](auto, GLsync fence, GLenum, GLsizei, GLsizei*, GLint* status) {
    *status = numbers_.at(fence) + lag <= flushed_ ? GL_SIGNALED : GL_UNSIGNALED;
  });
};

TEST_F(Lagging, CountsKeepArrivingFromAGpuThatIsFarBehind) {
  lag = 20;
  const auto gpu = play({{"effect.toml", "[[emitter]]\nrate = 60\nlifetime = 100"}});
  ASSERT_TRUE(gpu->step(100));
  EXPECT_THAT(gpu->instance().emitter(0, Readback::none).alive, testing::AllOf(testing::Ge(60), testing::Le(80)));
  EXPECT_EQ(gpu->instance().emitter(0, Readback::counts).alive, 100);
}

TEST_F(Lagging, TheParticlesAreTheSameAndOnlyACountThatDoesNotWaitIsLate) {
  const Playground::Files files{{"effect.toml", "[[emitter]]\nrate = 600\ncapacity = 95\nlifetime = [0.1, 0.3]"}};
  const auto gpu = play(files);
  ASSERT_TRUE(gpu->step(5));
  EXPECT_EQ(gpu->instance().emitter(0, Readback::none).alive, 20);
  EXPECT_EQ(gpu->instance().emitter(0, Readback::counts).alive, 50);
  expect_agreement(files, 40);
}

TEST_F(Lagging, TickStillSeesTheExactCount) {
  expect_agreement({{"effect.toml", "[[emitter]]\nscript = 's.lua'\nlifetime = [0.05, 0.2]"},
                    {"s.lua", "function tick(e) e.rate = 9000 // (1 + e.alive) end"}},
                   30);
}

TEST_F(Lagging, AnEffectIsNotSpentBeforeItsFaultIsReported) {
  const auto gpu = play(scripted("lua", "function init(p) p.x = 1 // (p.id // 99) end"));
  Instance& instance = gpu->instance();
  ASSERT_TRUE(instance.step());
  EXPECT_FALSE(instance.finished());
  EXPECT_EQ(instance.emitter(0).alive, 0);
  EXPECT_FALSE(instance.finished());
  EXPECT_FALSE(instance.step());
  EXPECT_THAT(gpu->error().value().message, HasSubstr("init stopped on the gpu tier: it divides by zero"));
}

TEST_F(Lagging, AFaultInThePrewarmFailsTheStart) {
  Playground::Files files = scripted("lua", "function update(p) p.x = 1 // p.id end");
  files["effect.toml"].insert(0, "prewarm = 0.02\n");
  EXPECT_TRUE(play(files)->instance().failed());
}

}  // namespace
}  // namespace polymote::test
