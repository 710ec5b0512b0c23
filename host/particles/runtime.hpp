// What all the effects of one host share: plugins, threads, compiled kernels and where messages go.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "backends/kernel_cache.hpp"
#include "base/diagnostic.hpp"
#include "base/threads.hpp"
#include "loader/plugins.hpp"

namespace polymote {

struct RuntimeOptions {
  std::vector<std::filesystem::path> plugin_folders;
  unsigned threads = 0;       // 0 means one for each core
  bool allow_trusted = true;  // false refuses plugins whose scripts can reach the system
  DiagnosticSink report = [](const Diagnostic&) {};
  std::function<void(std::string_view)> print = [](std::string_view) {};
};

/// It outlives its effects. One thread at a time may use it and them.
struct Runtime {
  explicit Runtime(RuntimeOptions settings)
      : options(std::move(settings)), plugins(options.plugin_folders), threads(options.threads) {}

  RuntimeOptions options;
  Plugins plugins;
  Threads threads;
  backends::KernelCache kernels;
};

}  // namespace polymote
