#include "runtime/sim/compile/compiled_kernel.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace polymote {
namespace {

using codegen::row_padding;

constexpr size_t max_arrays = max_floats + 2 + internal::count;
constexpr size_t max_columns = max_arrays + temporary::count + compiler::max_deferred_calls * (1 + max_floats);

/// Jobs start on a cache line boundary in every column, the flags included, to avoid false sharing.
constexpr size_t job_alignment = 64;
static_assert(job_alignment % row_padding == 0);

}  // namespace

CompiledKernel::CompiledKernel(compiler::Program program, codegen::KernelCache& cache, codegen::Backend backend)
    : program_(std::move(program)) {
  if (!program_.kernel.code.empty()) executable_ = cache.get(program_.kernel, backend);
  for (const compiler::Instruction& instruction : program_.kernel.code) {
    if (instruction.op != compiler::Op::load && instruction.op != compiler::Op::store) continue;
    const auto column = static_cast<uint16_t>(instruction.immediate);
    if (std::find(used_.begin(), used_.end(), column) == used_.end()) used_.push_back(column);
    if (instruction.op == compiler::Op::store) stored_.push_back(column);
  }
}

void CompiledKernel::prepare(Uniforms& uniforms) const {
  if (uniforms.size() < program_.uniform_count()) uniforms.resize(program_.uniform_count());
  program_.prepare(uniforms);
}

uint8_t CompiledKernel::run(ParticleBuffer& particles, Rows rows, Uniforms& uniforms, const Outputs& outputs) const {
  if (rows.empty()) return 0;
  prepare(uniforms);
  return launch(particles, rows, uniforms, outputs);
}

uint8_t CompiledKernel::run(ParticleBuffer& particles, Rows rows, Uniforms& uniforms, Threads& threads) const {
  const size_t jobs = std::min<size_t>(threads.count(), rows.size() / min_rows_per_job);
  if (jobs < 2) return run(particles, rows, uniforms, Outputs{});
  prepare(uniforms);
  const auto edge = [&](size_t job) {
    return job == jobs ? rows.end : rows.begin + rows.size() * job / jobs / job_alignment * job_alignment;
  };
  std::atomic<uint8_t> raised = 0;
  threads.for_each(jobs, [&](size_t job) { raised |= launch(particles, {edge(job), edge(job + 1)}, uniforms, {}); });
  return raised;
}

uint8_t CompiledKernel::launch(ParticleBuffer& particles, Rows rows, const Uniforms& uniforms,
                               const Outputs& outputs) const {
  if (!executable_) return 0;
  const size_t arrays = particles.array_count();
  std::array<void*, max_columns> columns;  // NOLINT(*-member-init): only those in use are read
  for (const uint16_t column : used_) {
    if (column < arrays) {
      columns[column] = particles.at(column, rows.begin);
    } else {
      const size_t index = column - arrays;
      columns[column] =
          index < temporary::count ? outputs.temporaries[index] : outputs.captures[index - temporary::count];
    }
  }

  // A back end may overrun the last row, so live rows that follow it are put back afterwards.
  const size_t overrun = std::min(-rows.size() % row_padding, particles.size() - rows.end);
  std::array<std::array<float, row_padding>, max_arrays> kept;  // NOLINT(*-member-init)
  const auto for_overrun = [&](auto copy) {
    if (overrun == 0) return;
    for (const uint16_t column : stored_) {
      if (column < arrays) copy(kept[column].data(), particles.at(column, rows.end));
    }
  };

  for_overrun([&](float* saved, void* live) { std::memcpy(saved, live, overrun * sizeof(float)); });
  uint8_t* const flags = outputs.flags != nullptr ? outputs.flags : particles.flags() + rows.begin;
  const uint8_t raised = executable_->run({columns.data(), uniforms.data(), flags, rows.size()});
  for_overrun([&](float* saved, void* live) { std::memcpy(live, saved, overrun * sizeof(float)); });
  return raised;
}

}  // namespace polymote
