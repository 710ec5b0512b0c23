// Runs a Program over a launch's rows, block by block.
#include <algorithm>
#include <memory>

#include "runtime/codegen/vector/program.hpp"
#include "runtime/platform/processor.hpp"

namespace polymote::codegen {
namespace vector {

Splat splat(compiler::Bits bits, compiler::Type type) {
  Splat result;
  result.words.fill(compiler::size_of(type) == 4 ? bits << 32 | static_cast<uint32_t>(bits) : bits);
  return result;
}

namespace {

class Interpreter final : public Executable {
 public:
  explicit Interpreter(Program program) : program_(std::move(program)) {}

  uint8_t run(const Launch& launch) const noexcept override {
    size_t space = program_.scratch_bytes + alignof(Splat);
    void* scratch = alloca(space);
    std::align(alignof(Splat), program_.scratch_bytes, scratch, space);
    auto* uniform = static_cast<Splat*>(scratch);
    for (const auto& [slot, type] : program_.uniforms) *uniform++ = splat(launch.uniforms[slot], type);

    auto* bases = static_cast<std::byte**>(alloca((first_column_base + program_.columns.size()) * sizeof(std::byte*)));
    bases[scratch_base] = static_cast<std::byte*>(scratch);
    bases[constant_base] = reinterpret_cast<std::byte*>(const_cast<Splat*>(program_.constants.data()));

    Block block{.bases = bases, .uniforms = launch.uniforms};
    for (size_t row = 0; row < launch.count; row += program_.block_rows) {
      std::byte** base = bases + first_column_base;
      for (const auto& [index, size] : program_.columns) {
        *base++ = static_cast<std::byte*>(launch.columns[index]) + row * size;
      }
      block.flags = launch.flags == nullptr ? nullptr : launch.flags + row;
      block.rows = std::min(program_.block_rows, launch.count - row);
      block.chunks = (block.rows + chunk_rows - 1) / chunk_rows;
      run_steps(block);
    }
    return block.raised;
  }

 private:
  void run_steps(Block& block) const {
    const Step* step = program_.steps.data();
    const Step* const end = step + program_.steps.size();
    while (step != end) step = step->handler(*step, block);
  }

  Program program_;
};

}  // namespace
}  // namespace vector

std::unique_ptr<Executable> compile_vector(const compiler::Kernel& kernel) {
  return std::make_unique<vector::Interpreter>(vector::assemble(kernel));
}

}  // namespace polymote::codegen
