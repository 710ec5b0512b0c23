// Owns a libuv loop. Only this folder's source files include it.
#pragma once

#include <fcntl.h>
#include <uv.h>

#include <system_error>

namespace polymote {

/// Throws std::system_error for the result of a libuv call that failed.
inline void check_uv(int result) {
  if (result < 0) throw std::system_error(-result, std::generic_category());
}

inline void close_handle(void* handle) {
  if (auto* const open = static_cast<uv_handle_t*>(handle); uv_is_closing(open) == 0) uv_close(open, nullptr);
}

/// Its destructor closes its handles, so they must outlive it.
struct EventLoop : uv_loop_t {
  /// Callbacks find `owner` in the loop's `data`. Throws std::system_error.
  explicit EventLoop(void* owner) : uv_loop_t{} {
    // libuv aborts if it is given the number of a standard stream that was closed.
    for (int stream = 0; stream < 3; ++stream) {
      if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    }
    check_uv(uv_loop_init(this));
    data = owner;
  }
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() {
    const auto close = [](uv_handle_t* handle, void* /*user*/) { close_handle(handle); };
    uv_walk(this, close, nullptr);
    uv_run(this, UV_RUN_DEFAULT);
    uv_loop_close(this);
  }
};

}  // namespace polymote
