#include "image.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <polymote/script_engine.hpp>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <vector>

namespace polymote::native {
namespace {

namespace fs = std::filesystem;

constexpr size_t longest_name = 200;  // of a file in memory

[[noreturn]] void fail_to_load(const std::string& why) { throw ScriptError("cannot load the library: " + why); }

/// GCC makes the statics of inline functions and templates unique in the process, so a new version of the library would
/// use the old one's, and the old one could never be unloaded. In the result they are ordinary weak symbols.
std::string with_private_statics(std::string library) {
  const auto read = [&](auto record, size_t offset) {
    library.copy(reinterpret_cast<char*>(&record), sizeof record, offset);
    return record;
  };
  const auto header = read(ElfW(Ehdr){}, 0);
  for (size_t index = 1; index < header.e_shnum; ++index) {
    const auto section = read(ElfW(Shdr){}, header.e_shoff + index * sizeof(ElfW(Shdr)));
    for (size_t at = 0; section.sh_type == SHT_DYNSYM && at < section.sh_size; at += sizeof(ElfW(Sym))) {
      char& info = library.at(section.sh_offset + at + offsetof(ElfW(Sym), st_info));
      if (ELF64_ST_BIND(info) == STB_GNU_UNIQUE) info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(info));
    }
  }
  return library;
}

void* open_library(const fs::path& path) { return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL); }

/// Loads a temporary copy in the library's folder. If the folder is read-only, nothing can replace the library there,
/// so the file itself is loaded.
void* open_copy_beside(const fs::path& file, const fs::path& copy) {
  std::string name = file.parent_path() / ".polymote-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return open_library(file);
  close(descriptor);
  std::error_code error;
  void* const handle =
      open_library(fs::copy_file(copy, name, fs::copy_options::overwrite_existing, error) ? fs::path(name) : file);
  fs::remove(name, error);
  return handle;
}

}  // namespace

Image::Copy::Copy(const fs::path& file, std::string_view bytes) {
  // A debugger opens the library by this name too, and "self" would mean the debugger.
  const fs::path descriptors = fs::canonical("/proc/self/fd");
  descriptor_ = memfd_create(file.filename().string().substr(0, longest_name).c_str(), MFD_CLOEXEC);
  if (descriptor_ < 0) fail_to_load(std::generic_category().message(errno));
  if (write(descriptor_, bytes.data(), bytes.size()) != static_cast<ssize_t>(bytes.size())) {
    close(descriptor_);
    fail_to_load("there is no room for a copy of it in memory");
  }
  path_ = descriptors / std::to_string(descriptor_);
}

// The dynamic loader knows a library by its path. If this library cannot be unloaded, its descriptor stays open so that
// no other library gets the same path.
Image::Copy::~Copy() {
  const decltype(handle_) still_loaded(dlopen(path_.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose);
  if (!still_loaded) close(descriptor_);
}

Image::Image(fs::path file, std::string_view bytes)
    : file_(std::move(file)), bytes_(bytes), copy_(file_, with_private_statics(bytes_)), handle_(nullptr, dlclose) {
  handle_.reset(open_library(copy_.path()));
  // A copy in memory has no folder, so it cannot find the libraries that it names by $ORIGIN.
  if (!handle_) handle_.reset(open_copy_beside(file_, copy_.path()));
  if (!handle_) fail_to_load(dlerror());
}

std::shared_ptr<const Image> Image::of(const fs::path& file, std::string_view bytes) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const Image>> images;
  // A name without a slash would be looked for among the system's libraries.
  const fs::path path = fs::absolute(file);
  const std::scoped_lock lock(mutex);
  std::erase_if(images, [](const auto& image) { return image.expired(); });
  for (const auto& known : images) {
    std::shared_ptr<const Image> image = known.lock();
    if (image && image->file_.lexically_normal() == path.lexically_normal() && image->bytes_ == bytes) return image;
  }
  auto image = std::make_shared<const Image>(path, bytes);
  images.push_back(image);
  return image;
}

void* Image::symbol(const char* name) const { return dlsym(handle_.get(), name); }

}  // namespace polymote::native
