#include "tools/preview/draw_timer.hpp"

#include <polymote/draft/plugin_support.hpp>
#include <utility>

#include "gl/base/objects.hpp"
#include "tools/platform/system.hpp"

namespace polymote::render {
namespace {

/// The average decays at each frame, and each of the frame's parts then adds its share.
constexpr float latest_weight = 0.15F;

}  // namespace

DrawTimer::DrawTimer() { glGenQueries(static_cast<GLsizei>(queries_.size()), queries_.data()); }

DrawTimer::~DrawTimer() { glDeleteQueries(static_cast<GLsizei>(queries_.size()), queries_.data()); }

void DrawTimer::read_finished_queries() {
  for (; read_ < begun_; ++read_) {
    const GLuint query = queries_[read_ % queries_.size()];
    GLuint available = GL_FALSE;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    if (available == GL_FALSE) return;
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
    if (starts_frame_[read_ % queries_.size()]) time_.gpu *= 1 - latest_weight;
    time_.gpu += latest_weight * 1e-6F * static_cast<float>(nanoseconds);
  }
}

void DrawTimer::begin_frame() {
  read_finished_queries();
  time_.cpu *= 1 - latest_weight;
  frame_is_new_ = true;
}

// While the GPU is so far behind that every query is in use, frames go unmeasured there.
void DrawTimer::measure(const std::function<void()>& draw) {
  const bool has_query = begun_ - read_ < queries_.size();
  if (has_query) starts_frame_[begun_ % queries_.size()] = std::exchange(frame_is_new_, false);
  if (has_query) glBeginQuery(GL_TIME_ELAPSED, queries_[begun_++ % queries_.size()]);
  const ScopeExit end_query([&] {
    if (has_query) glEndQuery(GL_TIME_ELAPSED);
  });
  time_.cpu += latest_weight * static_cast<float>(1000 * seconds_of(draw));
}

}  // namespace polymote::render
