#include "runtime/platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <fstream>
#include <string>

#include "common/diagnostic.hpp"

namespace polymote {
namespace {

/// `read(destination, length, offset)` copies bytes of the file, which is `size` bytes long.
template <class Read>
void check_elf(const Location& file, uintmax_t size, Read read) {
  const auto require = [&](bool complete) {
    if (!complete) throw Error(file, "the library is cut short; build or copy it again");
  };
  const auto holds = [&](uintmax_t offset, uintmax_t length) { return offset <= size && length <= size - offset; };
  const auto fill = [&](auto& record, uintmax_t offset) {
    if (holds(offset, sizeof record)) read(reinterpret_cast<char*>(&record), sizeof record, offset);
    return holds(offset, sizeof record);
  };

  ElfW(Ehdr) header{};
  if (!fill(header, 0) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    throw Error(file, "this is not a shared library; build one with `cc -shared -fPIC`");
  }
  if (header.e_ehsize != sizeof header) throw Error(file, "the library was built for another kind of processor");
  for (size_t i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment{};
    require(fill(segment, header.e_phoff + i * sizeof segment) && holds(segment.p_offset, segment.p_filesz));
  }
  // The section table comes last. In a file that got its length before its contents, it is still zeros.
  for (size_t i = 1; i < header.e_shnum; ++i) {
    ElfW(Shdr) section{};
    require(fill(section, header.e_shoff + i * sizeof section));
    require(section.sh_type != SHT_NULL || i != header.e_shstrndx);
  }
}

}  // namespace

constexpr std::string_view shared_library_suffix = ".so";

void check_shared_library(const std::filesystem::path& file, std::string_view bytes) {
  check_elf({file.string()}, bytes.size(), [&](char* to, size_t length, size_t at) { bytes.copy(to, length, at); });
}

void* load_symbol(const std::filesystem::path& library, const char* name) {
  std::error_code error;
  const uintmax_t size = file_size(library, error);
  if (error) throw Error({}, "it cannot be read: " + error.message());
  std::ifstream stream(library, std::ios::binary);
  if (!stream) throw Error({}, "it cannot be opened; check its permissions");
  check_elf({}, size, [&](char* to, size_t length, size_t at) {
    stream.seekg(static_cast<std::streamoff>(at)).read(to, static_cast<std::streamsize>(length));
  });

  // It is never closed, since a language runtime may have left threads and exit handlers that point into it.
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (handle == nullptr) throw Error({}, std::string("it cannot be loaded: ") + dlerror());
  return dlsym(handle, name);
}

std::filesystem::path own_library_folder() {
  Dl_info library{};
  if (dladdr(&shared_library_suffix, &library) == 0) return {};
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored).parent_path();
}

}  // namespace polymote
