// A shared library that is loaded from a copy in memory, so that its file can be replaced while it plays.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace polymote::native {

class Image {
 public:
  /// Loads `bytes`, which the host has read from `file` and checked. Callers with the same bytes of one file share an
  /// image, and so its static data. From any thread. Throws ScriptError.
  static std::shared_ptr<const Image> of(const std::filesystem::path& file, std::string_view bytes);

  Image(std::filesystem::path file, std::string_view bytes);

  /// Null if the library does not export it.
  void* symbol(const char* name) const;

 private:
  /// A file in memory.
  class Copy {
   public:
    Copy(const std::filesystem::path& file, std::string_view bytes);
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy();

    const std::string& path() const { return path_; }

   private:
    int descriptor_;
    std::string path_;
  };

  std::filesystem::path file_;
  std::string bytes_;
  Copy copy_;
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace polymote::native
