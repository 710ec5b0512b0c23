// What all the effects of one host share: plugins, threads, the watchdog, compiled kernels and where messages go.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "backends/kernel_cache.hpp"
#include "base/diagnostic.hpp"
#include "base/threads.hpp"
#include "base/watchdog.hpp"
#include "loader/plugins.hpp"
#include "particles/function_table.hpp"

namespace polymote {

class Gpu;

/// Is called when an emitter wants the gpu tier, and none is open and current. Throws Error, with the reason why there
/// is none.
using GpuOpener = std::function<std::shared_ptr<Gpu>()>;

struct RuntimeOptions {
  std::vector<std::filesystem::path> plugin_folders;
  unsigned threads = 0;       // 0 means one for each core
  bool allow_trusted = true;  // false refuses plugins whose scripts can reach the system, and links out of a folder
  DiagnosticSink report = [](const Diagnostic&) {};
  std::function<void(std::string_view)> print = [](std::string_view) {};
  double time_limit = 2;  // seconds that a script may spend on one particle, or on any other one call
  /// A script is past a limit and cannot be stopped, so its call may never return. This runs on another thread.
  DiagnosticSink stuck = [](const Diagnostic&) {};
  Threads::Lent parallel_for;
  std::vector<LentFunction> functions;
  std::vector<std::filesystem::path> plugin_files;  // beside those in `plugin_folders`
  GpuOpener open_gpu;
  /// False lets a named tier interpret, with a note, for as long as a callback does not compile.
  bool strict_tiers = true;
};

/// It outlives its effects. One thread at a time may use it and them.
struct Runtime {
  explicit Runtime(RuntimeOptions settings)
      : options(std::move(settings)),
        plugins(options.plugin_folders, options.plugin_files),
        threads(options.threads, options.parallel_for),
        functions(options.functions),
        watchdog({.seconds = options.time_limit}, options.stuck) {}

  RuntimeOptions options;
  Plugins plugins;
  Threads threads;
  FunctionTable functions;
  Watchdog watchdog;
  backends::KernelCache kernels;
  std::shared_ptr<Gpu> gpu;  // the latest that was opened
};

}  // namespace polymote
