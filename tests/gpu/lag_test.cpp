// The software driver finishes each command at once. Here its posts arrive steps late, as a real GPU's do.
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <deque>

#include "gpu/twins.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

/// Holds back the copies by which tallies are posted, until three more have been made or glFinish is called.
class Lagging : public OnGpu {
 protected:
  Lagging() {
    copy = reinterpret_cast<decltype(copy)>(eglGetProcAddress("glCopyBufferSubData"));
    finish = reinterpret_cast<decltype(finish)>(eglGetProcAddress("glFinish"));
    epoxy_glCopyBufferSubData = [](GLenum from, GLenum to, GLintptr /*offset*/, GLintptr /*place*/, GLsizeiptr bytes) {
      Post& post = posts.emplace_back(Post{.bytes = bytes});
      glGetIntegerv(to, &post.mailbox);
      glCreateBuffers(1, &post.held);
      glNamedBufferData(post.held, bytes, nullptr, GL_STREAM_COPY);
      glBindBuffer(to, post.held);
      copy(from, to, 0, 0, bytes);
      deliver_all_but(3);
    };
    epoxy_glFinish = [] {
      deliver_all_but(0);
      finish();
    };
  }

  ~Lagging() override {
    epoxy_glCopyBufferSubData = copy;
    epoxy_glFinish = finish;
    posts.clear();
  }

 private:
  struct Post {
    GLint mailbox = 0;
    GLuint held = 0;
    GLsizeiptr bytes = 0;
  };

  static void deliver_all_but(size_t latest) {
    for (; posts.size() > latest; posts.pop_front()) {
      glCopyNamedBufferSubData(posts.front().held, posts.front().mailbox, 0, 0, posts.front().bytes);
    }
  }

  static inline PFNGLCOPYBUFFERSUBDATAPROC copy = nullptr;
  static inline PFNGLFINISHPROC finish = nullptr;
  static inline std::deque<Post> posts;
};

TEST_F(Lagging, TheParticlesAreTheSameAndOnlyAGlanceIsLate) {
  const Playground::Files files{{"effect.toml", "[[emitter]]\nrate = 600\ncapacity = 95\nlifetime = [0.1, 0.3]"}};
  const auto gpu = play(files);
  ASSERT_TRUE(gpu->step(5));
  EXPECT_EQ(gpu->instance().emitter(0, Detail::glance).alive, 20);
  EXPECT_EQ(gpu->instance().emitter(0, Detail::counts).alive, 50);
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
  EXPECT_FALSE(instance.spent());
  EXPECT_EQ(instance.emitter(0).alive, 0);
  EXPECT_FALSE(instance.spent());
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
