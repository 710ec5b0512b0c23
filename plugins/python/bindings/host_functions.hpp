// The environment's functions as Python built-ins.
#pragma once

#include <polymote/draft/plugin_support.hpp>

#include <memory>
#include <span>

#include "bindings/records.hpp"
#include "interpreter/interpreter.hpp"

namespace polymote::python {

/// Connects a script to its context. Python objects share it, since they may outlive the script.
class HostLink {
 public:
  /// Opens the link to this thread until the result is destroyed. The running callback was passed these records.
  auto open(pm_context& context, std::span<RecordView* const> records) {
    context_ = &context;
    records_ = records;
    thread_ = PyThreadState_Get();
    return ScopeExit([this] { thread_ = nullptr; });
  }

  /// Null unless the host is calling the script, on this thread. Only then is the environment sure to exist.
  pm_context* context() const { return thread_ == PyThreadState_Get() ? context_ : nullptr; }

  /// Brings the columns up to date with what the running callback has assigned. Call it only if there is a context.
  void store_records() const {
    for (RecordView* record : records_) record->store(context_->row);
  }

 private:
  pm_context* context_ = nullptr;
  std::span<RecordView* const> records_;
  PyThreadState* thread_ = nullptr;
};

/// 96 bits that follow from the effect's seed, or 0 if the environment has no "math.random". Call it in `load`, before
/// the top-level code, whose own draws it leaves as they were.
py::object draw_seed(const pm_environment& environment, pm_context& context);

/// The environment's functions and constants, as {module: {name: value}}.
py::dict bind_modules(const pm_environment& environment, const std::shared_ptr<HostLink>& link);

}  // namespace polymote::python
