// The outline extension, for plugins in C++.
#pragma once

#include <polymote/ext/draft/outline.h>

#include <exception>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace polymote {

struct OutlineEntry {
  std::string name;
  std::string file;
  uint32_t line = 0;
};

/// The table for a function that lists the entries.
class Outline {
 public:
  explicit Outline(std::function<std::vector<OutlineEntry>()> entries) : entries_(std::move(entries)) {}
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  const pm_outline* table() const { return &table_; }

 private:
  static void functions(void* self, void (*visit)(void*, const char*, const char*, uint32_t), void* list) noexcept {
    try {
      for (const OutlineEntry& entry : static_cast<Outline*>(self)->entries_()) {
        visit(list, entry.name.c_str(), entry.file.c_str(), entry.line);
      }
    } catch (const std::exception&) {
      return;  // the outline serves advice only
    }
  }

  std::function<std::vector<OutlineEntry>()> entries_;
  pm_outline table_{sizeof(pm_outline), this, functions};
};

}  // namespace polymote
