#include "library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <polymote/script_engine.hpp>

#include <cstring>
#include <fstream>
#include <span>
#include <string>

namespace polymote::native {
namespace {

constexpr const char* entry_name = "pm_native_effect_entry";

/// The members that every version of the ABI has.
constexpr size_t least_effect_size = offsetof(pm_native_effect, callback_count) + sizeof(size_t);

template <class Header>
bool read_at(std::ifstream& stream, uintmax_t offset, Header& header) {
  stream.seekg(static_cast<std::streamoff>(offset));
  return static_cast<bool>(stream.read(reinterpret_cast<char*>(&header), sizeof(header)));
}

/// The dynamic loader maps segments without comparing them with the file's length, so a library that is half copied or
/// still being linked would end the process with SIGBUS.
void check_whole(const std::filesystem::path& file) {
  std::error_code failure;
  const uintmax_t length = std::filesystem::file_size(file, failure);
  if (failure) throw ScriptError("cannot read the library: " + failure.message());
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw ScriptError("cannot read the library; check its permissions");

  ElfW(Ehdr) header{};
  if (!read_at(stream, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    throw ScriptError("this is not a shared library; build one with `cc -shared -fPIC`");
  }
  if (header.e_phentsize != sizeof(ElfW(Phdr))) return;  // Not for this machine, and dlopen will say so.
  for (size_t index = 0; index < header.e_phnum; ++index) {
    ElfW(Phdr) segment{};
    if (!read_at(stream, header.e_phoff + index * sizeof(segment), segment) || segment.p_offset > length ||
        segment.p_filesz > length - segment.p_offset) {
      throw ScriptError("the library is cut short; build or copy it again");
    }
  }
}

void check_table(const pm_native_effect* effect) {
  if (effect == nullptr) throw ScriptError(std::string(entry_name) + " returned NULL");
  if (effect->size < least_effect_size) throw ScriptError("the effect's `size` must be sizeof(pm_native_effect)");
  if (effect->abi_major != PM_ABI_MAJOR) {
    throw ScriptError("the library was built for ABI " + std::to_string(effect->abi_major) + ", and this is ABI " +
                      std::to_string(PM_ABI_MAJOR) + "; build it again with this version's native_effect.h");
  }
  if (effect->create == nullptr || effect->destroy == nullptr) {
    throw ScriptError("the effect needs both `create` and `destroy`");
  }
  if (effect->callbacks == nullptr && effect->callback_count > 0) {
    throw ScriptError("the effect has a `callback_count` but no `callbacks`");
  }
  for (const pm_native_callback& callback : std::span(effect->callbacks, effect->callback_count)) {
    if (callback.name == nullptr || callback.run == nullptr) {
      throw ScriptError("each callback needs a `name` and a `run`; check `callback_count`");
    }
  }
}

}  // namespace

Library::Library(const std::filesystem::path& file) {
  // A name without a slash would be looked for among the system's libraries.
  const std::filesystem::path path = std::filesystem::absolute(file);
  handle_.reset(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD));
  if (!handle_) {
    check_whole(file);
    handle_.reset(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  }
  if (!handle_) throw ScriptError(std::string("cannot load the library: ") + dlerror());

  const auto entry = reinterpret_cast<decltype(&pm_native_effect_entry)>(dlsym(handle_.get(), entry_name));
  if (entry == nullptr) {
    throw ScriptError(std::string("the library does not export ") + entry_name +
                      "; include <polymote/native_effect.h> and define it");
  }
  effect_ = entry();
  check_table(effect_);
}

void Library::Close::operator()(void* handle) const { dlclose(handle); }

}  // namespace polymote::native
