// Measures how long the particles take to draw, on the CPU and on the GPU, without ever waiting for the GPU.
#pragma once

#include <array>
#include <cstddef>
#include <functional>

namespace polymote::render {

/// Milliseconds a frame, averaged over the last few.
struct DrawTime {
  float cpu = 0;  // to build the draw list and submit it
  float gpu = 0;
};

/// One OpenGL context must be current for the whole of its life.
class DrawTimer {
 public:
  DrawTimer();
  DrawTimer(const DrawTimer&) = delete;
  DrawTimer& operator=(const DrawTimer&) = delete;
  ~DrawTimer();

  void begin_frame();
  /// Adds to the frame's time.
  void measure(const std::function<void()>& draw);
  DrawTime time() const { return time_; }

 private:
  void read_finished_queries();

  std::array<unsigned, 8> queries_{};  // a ring
  std::array<bool, 8> starts_frame_{};
  bool frame_is_new_ = false;
  size_t begun_ = 0;
  size_t read_ = 0;
  DrawTime time_;
};

}  // namespace polymote::render
