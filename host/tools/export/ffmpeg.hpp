// Runs ffmpeg as a filter from bytes to bytes. No shell takes part, and no name of the user's reaches it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/diagnostic.hpp"

namespace polymote::bake {

/// The members throw Error, at `where` and with ffmpeg's own last words. Destroying it ends the process.
class Ffmpeg {
 public:
  /// `input` and `output` are the options of each.
  Ffmpeg(const std::vector<std::string>& input, const std::vector<std::string>& output, Location where);
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg();

  void feed(std::span<const uint8_t> bytes);

  /// Ends the input, and waits for the output.
  std::string finish();

 private:
  /// Owns a file descriptor.
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    int get() const { return number_; }
    void reset(int number = -1);

   private:
    int number_ = -1;
  };

  int checked(int result) const;
  int wait();
  [[noreturn]] void fail(int status) const;

  Location where_;
  Descriptor input_;
  // These files have no name, so nothing is left behind, however the program ends.
  Descriptor output_;
  Descriptor log_;
  pid_t process_ = 0;
};

}  // namespace polymote::bake
