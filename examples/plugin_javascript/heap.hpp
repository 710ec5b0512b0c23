// One script's Duktape heap: its limits, calls in both directions, and errors that say where.
#pragma once

#include <duktape.h>
#include <malloc.h>
#include <polymote/script_engine.hpp>

#include <atomic>
#include <cstdlib>
#include <deque>
#include <functional>
#include <set>

namespace javascript {

using polymote::ScriptError;
using Work = std::function<void()>;

/// A value as UTF-8. Duktape keeps a character above U+FFFF as two surrogates of three bytes each.
inline std::string text_of(duk_context* duk, duk_idx_t index) {
  size_t length = 0;
  const char* const given = duk_safe_to_lstring(duk, index, &length);
  std::string text(given, length);
  for (size_t i = 0; i + 6 <= text.size(); ++i) {
    if (text[i] != '\xED' || (text[i + 1] & 0xF0) != 0xA0 || text[i + 3] != '\xED') continue;
    const int top = ((text[i + 1] & 0x0F) + 1) << 10 | (text[i + 2] & 0x3F) << 4 | (text[i + 4] & 0x0F);
    text.replace(i, 5, {char(0xF0 | top >> 12), char(0x80 | (top >> 6 & 0x3F)), char(0x80 | (top & 0x3F))});
  }
  return text;
}

class Heap {
 public:
  explicit Heap(pm_context& context) : context_(context) {
    if (!duk_) throw std::bad_alloc();
    const auto interrupt = [](void* self) { static_cast<Heap*>(self)->stopped_ = true; };
    polymote::set_interrupt(context_, interrupt, this);
  }
  ~Heap() { polymote::set_interrupt(context_, nullptr, nullptr); }

  operator duk_context*() const { return duk_.get(); }
  bool stopped() const { return stopped_; }

  /// Every use of Duktape goes inside this, which throws what the script does not catch as a ScriptError.
  void protect(Work work) {
    const auto call = [](duk_context* duk, void* task) { return raising(duk, *static_cast<Work*>(task), 0); };
    const bool failed = duk_safe_call(*this, call, &work, 0, 1) != DUK_EXEC_SUCCESS;
    const Place at = std::exchange(thrown_at_, {});
    std::string message = failed ? text_of(*this, -1) : "";
    duk_pop(*this);
    if (message.starts_with("Error: ")) message.erase(0, message.find(' ') + 1);
    if (message.starts_with("SyntaxError: ")) message = message.substr(0, message.rfind(" (line "));
    if (full_) message = "the script needs more than 64 MiB of memory; look for something that grows without end";
    if (failed) throw ScriptError(message, at.file, at.line, at.stack);
  }

  /// Pushes a function. Its arguments are the whole stack when `body` starts, and its result is what `body` leaves on
  /// top. What `body` throws becomes an error in the script.
  void push_function(Work body) {
    const auto call = [](duk_context* duk) {
      duk_memory_functions memory;
      duk_get_memory_functions(duk, &memory);
      return raising(duk, static_cast<Heap*>(memory.udata)->bodies_[duk_get_current_magic(duk)], 1);
    };
    duk_push_c_function(*this, call, DUK_VARARGS);
    duk_set_magic(*this, -1, static_cast<duk_int_t>(bodies_.size()));
    bodies_.push_back(std::move(body));
  }

  /// Pops an object, and keeps it from the collector for good. duk_push_heapptr takes the result.
  void* keep() {
    void* const object = duk_get_heapptr(*this, -1);
    duk_push_heap_stash(*this);
    duk_pull(*this, -2);
    duk_put_prop_index(*this, -2, kept_++);
    duk_pop(*this);
    return object;
  }

  /// Runs a file in strict mode, with some text round it, and pushes the value of its last statement.
  void run(const std::string& path, const std::string& before = "", const std::string& after = "") {
    std::string source = before + std::string(polymote::read_source(context_, path.c_str())) + after;
    // Bytes that were not UTF-8 become an invalid escape, which is a syntax error everywhere but in a comment.
    for (size_t at = 0; (at = source.find(PM_NOT_UTF8, at)) != std::string::npos;) source.replace(at, 3, "_\\xx");
    files_.insert(path);
    duk_push_string(*this, path.c_str());
    duk_compile_lstring_filename(*this, DUK_COMPILE_STRICT, source.data(), source.size());
    duk_call(*this, 0);
  }

  /// The body of Duktape.errThrow, which sees every `throw` while the stack is still there.
  void note_throw() {
    if (thrown_at_.stopped_here) return;
    thrown_at_ = {.stopped_here = stopped_};
    if (duk_get_error_code(*this, 0) == DUK_ERR_SYNTAX_ERROR) {
      locate(property(0, "fileName"), property(0, "lineNumber"));
    }
    for (int level = -1, frames = 0; frames < most_frames; --level) {
      duk_inspect_callstack_entry(*this, level);
      if (duk_is_undefined(*this, -1)) break;
      duk_get_prop_string(*this, -1, "function");
      const std::string file = property(-1, "fileName"), line = property(-2, "lineNumber"), name = property(-1, "name");
      duk_pop_2(*this);
      if (!locate(file, line)) continue;
      ++frames;
      thrown_at_.stack += file + ":" + line + ": in " + (name.empty() ? "a function" : name) + "\n";
    }
    duk_set_top(*this, 1);
  }

 private:
  struct Place {
    std::string file;
    uint32_t line = 0;
    std::string stack;
    bool stopped_here = false;
  };

  static constexpr int most_frames = 20;
  static constexpr size_t memory_cap = size_t{64} << 20U;

  static duk_ret_t raising(duk_context* duk, const Work& work, duk_ret_t results) {
    try {
      work();
    } catch (const std::exception& fault) {  // Duktape's own exception is not one of these, and passes through
      return duk_generic_error(duk, "%s", fault.what());
    }
    return results;
  }

  std::string property(duk_idx_t object, const char* name) {
    duk_get_prop_string(*this, object, name);
    std::string text = text_of(*this, -1);
    duk_pop(*this);
    return text;
  }

  /// False for the library's functions and for code from `eval`. Of the others, the first is the error's place.
  bool locate(const std::string& file, const std::string& line) {
    if (!files_.contains(file)) return false;
    if (thrown_at_.file.empty()) std::tie(thrown_at_.file, thrown_at_.line) = std::pair(file, std::atoi(line.c_str()));
    return true;
  }

  /// A refusal makes Duktape collect its garbage and ask again. If that did not help, the script is stopped, and it may
  /// have some more for making the error.
  static void* reallocate(void* self, void* block, size_t size) {
    Heap& heap = *static_cast<Heap*>(self);
    const size_t others = heap.used_ - malloc_usable_size(block);
    const bool too_much = size > 0 && others + size > memory_cap;
    if (size > 0 && std::exchange(heap.refused_, too_much) && too_much) heap.stopped_ = heap.full_ = true;
    if (too_much && (!heap.full_ || others + size > 2 * memory_cap)) return nullptr;
    void* const moved = size > 0 ? std::realloc(block, size) : (std::free(block), nullptr);
    if (moved != nullptr || size == 0) heap.used_ = others + malloc_usable_size(moved);
    return moved;
  }

  pm_context& context_;
  std::atomic<bool> stopped_ = false;
  size_t used_ = 0;
  bool refused_ = false, full_ = false;
  duk_uarridx_t kept_ = 0;
  std::set<std::string> files_;
  std::deque<Work> bodies_;
  Place thrown_at_;
  std::unique_ptr<duk_context, decltype(&duk_destroy_heap)> duk_{
      duk_create_heap([](void* self, size_t size) { return reallocate(self, nullptr, size); }, reallocate,
                      [](void* self, void* block) { reallocate(self, block, 0); }, this, nullptr),
      duk_destroy_heap};
};

}  // namespace javascript
