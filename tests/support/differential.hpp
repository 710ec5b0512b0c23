// Runs one script in its interpreter and as a kernel on every back end, and compares float64 results.
// Particle fields are float32, which would hide a difference in the low bits; these records hide nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runtime/compiler/ir/ir.hpp"

namespace polymote::test {

/// Runs the kernel on the first rows of the columns, and gives each row's flags.
using ShaderRunner =
    std::function<std::vector<uint8_t>(const compiler::Kernel&, std::span<std::vector<compiler::Bits>> columns,
                                       std::span<const compiler::Bits> uniforms, size_t rows)>;

/// GLSL's maths is approximate, and a test of one wrong bit can go any way. So this puts exact operations in its place.
void replace_maths(compiler::Kernel& kernel);

/// The script defines `update(p, dt)`, where `p` is a `Sample`, with
///   a, b, c, d   read-only float64 inputs: ordinary numbers, zeros of both signs, NaN, infinities, huge and tiny ones
///   m, n         read-only integer inputs: small ones of both signs, zero, and the edges of 32, 53 and 64 bits
///   x, y, z      float64 outputs, which start at 0
/// It has the usual `fx` and maths functions, and `params.k`, which is 0.75. `fx.emit` and `fx.event` take any name and
/// count, and are compared too: their order, their arguments, and the outputs as each call finds them.
struct Differential {
  std::string file_name;  // its extension picks the plugin
  std::string source;
  uint64_t seed = 0;  // of the inputs
  size_t rows = 48;
  /// Changes the kernel before the back ends see it, to prove that a miscompile would be caught.
  std::function<void(compiler::Kernel&)> tamper = {};
  /// Tests the gpu tier instead, with this to run its shaders. The script is specialised for the GPU, with calls that
  /// send nothing. In float64, that function must match the interpreter; and in float32, its shader must match
  /// `vector`.
  ShaderRunner run_shader = {};
};

struct DifferentialResult {
  std::string load_error;  // the script did not load, and nothing else here is set
  std::string refusal;     // why it did not compile; empty if it did
  /// The first row that a kernel committed with other bits than the interpreter's (all NaNs being equal), or
  /// committed though the interpreter raised an error. Empty if there is none.
  std::string difference;
  size_t compared = 0;   // rows that the kernel committed
  size_t bailed = 0;     // rows that it handed back
  size_t sent = 0;       // calls of `fx.emit` and `fx.event` in the rows that it committed
  bool ordered = false;  // as SpecialisedFunction::ordered
};

DifferentialResult run_differential(const Differential& test);

}  // namespace polymote::test
