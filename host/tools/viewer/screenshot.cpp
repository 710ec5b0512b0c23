#include "tools/viewer/screenshot.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/diagnostic.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::viewer {

std::filesystem::path save_screenshot(const render::Image& image, const std::filesystem::path& name) {
  const std::string bytes = render::encode_png(image);
  for (unsigned number = 1;; ++number) {
    std::string file = fmt::format("{}-{:03}.png", name.string(), number);
    // Creating it claims the name, even against another viewer in the same folder.
    std::FILE* const claim = std::fopen(file.c_str(), "wbx");
    if (claim == nullptr && errno == EEXIST) continue;
    if (claim == nullptr)
      throw Error({}, fmt::format("cannot write '{}': {}", file, std::generic_category().message(errno)));
    std::fclose(claim);
    try {
      write_file(file, bytes);
    } catch (const Error&) {
      std::remove(file.c_str());
      throw;
    }
    return file;
  }
}

}  // namespace polymote::viewer
