// The environment's functions as Python built-ins.
#pragma once

#include <polymote/plugin_abi.h>

#include <memory>

#include "interpreter.hpp"

namespace polymote::python {

/// A script's way to the host. Python objects share it, since they may outlive the script.
class HostLink {
 public:
  /// Opens the link to this thread, for one call from the host.
  class Call {
   public:
    Call(HostLink& link, pm_context& context) : link_(link) {
      link.context_ = &context;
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

 private:
  pm_context* context_ = nullptr;
  PyThreadState* thread_ = nullptr;
};

/// The environment's functions and constants, as {module: {name: value}}.
py::dict bind_modules(const pm_environment& environment, const std::shared_ptr<HostLink>& link);

}  // namespace polymote::python
