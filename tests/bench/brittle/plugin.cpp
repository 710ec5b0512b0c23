// A language whose scripts are one word, which says what `update` does besides adding 1 to x.
#include <unistd.h>

#include <polymote/script_engine.hpp>

#include <cstdlib>
#include <vector>

namespace {

using namespace polymote;

class Script final : public IScript {
 public:
  Script(std::string_view word, const pm_environment& environment) : word_(word), environment_(environment) {
    if (word_ == "crash_on_load") std::abort();
    if (word_ == "hoard") hoard_.assign(50'000'000, 1);
  }

  bool defines(size_t callback) override { return environment_.callbacks[callback].name == std::string_view("update"); }

  void call(const pm_batch& batch) override {
    if (word_ == "fail") throw ScriptError("it is brittle", {}, 1);
    if (word_ == "exit") _exit(0);
    if (word_ == "crash_when_timed" && ++calls_ > 121) std::abort();  // past its probe and its check
    while (word_ == "hang") pause();
    for (size_t row = 0; row < batch.count; ++row) cell<float>(batch.arguments[0][0], row) += 1;
  }

 private:
  std::string word_;
  const pm_environment& environment_;
  std::vector<char> hoard_;
  static inline size_t calls_ = 0;
};

class Engine final : public IScriptEngine {
 public:
  std::unique_ptr<IScript> load(const char* path, const pm_environment& environment, pm_context& context) override {
    return std::make_unique<Script>(read_source(context, path), environment);
  }
};

const char* language() {
  if (std::getenv("CRASH_ON_ENTRY") != nullptr) std::abort();
  return "brittle";
}

}  // namespace

POLYMOTE_PLUGIN(Engine, language(), ".brittle", "Brittle 1", 0)
