// A forked process that works when asked, so that a crash or a hang in it costs only that work.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>

namespace polymote {

/// Make it only while the process has one thread. The child ends with this object, or with its parent.
class Fork {
 public:
  /// The child runs `work` once for each `call`. Throws Error if there can be no child.
  explicit Fork(const std::function<void()>& work);
  Fork(const Fork&) = delete;
  Fork& operator=(const Fork&) = delete;
  ~Fork();

  /// Waits for the work. Gives nothing if it returned, and otherwise how the process ended.
  std::string call(double time_limit);

  /// The start of what it has written to its standard output and error.
  const std::string& output() const { return output_; }

 private:
  bool read_output();
  std::string await_answer(double time_limit);
  void kill();

  pid_t pid_ = -1;
  int line_ = -1;  // carries one byte each way for a call
  int pipe_ = -1;
  std::string output_;
  std::string mishap_;
};

/// Zeroed pages that children share with their parent. Throws std::bad_alloc.
std::shared_ptr<void> share_pages(size_t bytes);

template <class Data>
std::shared_ptr<Data> share_with_children() {
  static_assert(std::is_trivially_copyable_v<Data>);
  const std::shared_ptr<void> pages = share_pages(sizeof(Data));
  return {pages, new (pages.get()) Data};
}

/// Text that can lie in shared pages. What does not fit is cut off.
class SharedText {
 public:
  SharedText& operator=(std::string_view text) {
    length_ = text.copy(bytes_.data(), bytes_.size());
    return *this;
  }
  std::string text() const { return {bytes_.data(), std::min(length_, bytes_.size())}; }

 private:
  std::array<char, 2048> bytes_{};
  size_t length_ = 0;
};

}  // namespace polymote
