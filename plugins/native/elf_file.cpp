#include "elf_file.hpp"

#include <link.h>

#include <polymote/script_engine.hpp>

#include <cstring>

namespace polymote::native {
namespace {

[[noreturn]] void fail_cut_short() { throw ScriptError("the library is cut short; build or copy it again"); }

void require_range(const std::string& library, size_t offset, size_t length) {
  if (offset > library.size() || length > library.size() - offset) fail_cut_short();
}

/// An element of the array at `offset`.
template <class Record>
Record record_at(const std::string& library, size_t offset, size_t index = 0) {
  require_range(library, offset, (index + 1) * sizeof(Record));
  Record record{};
  std::memcpy(&record, library.data() + offset + index * sizeof(Record), sizeof(Record));
  return record;
}

void weaken_unique_symbols(std::string& library, const ElfW(Shdr) & symbols) {
  for (size_t index = 0; index < symbols.sh_size / sizeof(ElfW(Sym)); ++index) {
    auto symbol = record_at<ElfW(Sym)>(library, symbols.sh_offset, index);
    if (ELF64_ST_BIND(symbol.st_info) != STB_GNU_UNIQUE) continue;
    symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
    std::memcpy(library.data() + symbols.sh_offset + index * sizeof(symbol), &symbol, sizeof(symbol));
  }
}

}  // namespace

std::string with_private_statics(std::string library) {
  if (!library.starts_with(ELFMAG)) {
    throw ScriptError("this is not a shared library; build one with `cc -shared -fPIC`");
  }
  const auto header = record_at<ElfW(Ehdr)>(library, 0);
  if (header.e_phentsize != sizeof(ElfW(Phdr))) return library;  // Not for this machine, and dlopen will say so.
  for (size_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = record_at<ElfW(Phdr)>(library, header.e_phoff, index);
    require_range(library, segment.p_offset, segment.p_filesz);
  }
  // The table of sections comes last. In a file that got its length before its contents, it is still zeros.
  for (size_t index = 1; index < header.e_shnum; ++index) {
    const auto section = record_at<ElfW(Shdr)>(library, header.e_shoff, index);
    if (section.sh_type == SHT_NULL && index == header.e_shstrndx) fail_cut_short();
    if (section.sh_type == SHT_DYNSYM) weaken_unique_symbols(library, section);
  }
  return library;
}

}  // namespace polymote::native
