// The environment's functions as Python built-ins.
#pragma once

#include <polymote/plugin_abi.h>

#include <memory>
#include <span>

#include "interpreter.hpp"
#include "records.hpp"

namespace polymote::python {

/// A script's way to the host. Python objects share it, since they may outlive the script.
class HostLink {
 public:
  /// Opens the link to this thread, for one call from the host, whose callback is passed these records.
  class Call {
   public:
    Call(HostLink& link, pm_context& context, std::span<RecordView* const> records) : link_(link) {
      link.context_ = &context;
      link.records_ = records;
      link.thread_ = PyThreadState_Get();
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { link_.thread_ = nullptr; }

   private:
    HostLink& link_;
  };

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
