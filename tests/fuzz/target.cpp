#include "target.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

namespace polymote::test {
namespace {

namespace fs = std::filesystem;

class Scratch {
 public:
  Scratch() { fs::create_directory(path); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  const fs::path path = fs::temp_directory_path() / fmt::format("polymote-fuzz-{}", getpid());
};

}  // namespace

void insist(bool holds, std::string_view claim) {
  if (holds) return;
  fmt::print(stderr, "it is not true that {}\n", claim);
  std::abort();
}

fs::path scratch_file(std::string_view name, std::string_view bytes) {
  static const Scratch scratch;
  fs::path file = scratch.path / name;
  // Truncating a file makes some file systems flush it.
  fs::remove(file);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

bool is_utf8(std::string_view text) {
  static iconv_t to_utf16 = iconv_open("UTF-16LE", "UTF-8");
  std::string from(text);
  std::string to(2 * text.size(), '\0');
  char* in = from.data();
  char* out = to.data();
  size_t in_left = from.size();
  size_t out_left = to.size();
  iconv(to_utf16, &in, &in_left, &out, &out_left);
  return in_left == 0;
}

}  // namespace polymote::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  polymote::test::fuzz({data, size});
  return 0;
}
