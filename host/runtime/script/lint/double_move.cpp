#include "runtime/script/lint/double_move.hpp"

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "common/text/code_text.hpp"
#include "runtime/script/lint/lint.hpp"

namespace polymote {
namespace {

using compiler::Builder;
using compiler::Id;
using compiler::Instruction;
using compiler::no_id;
using compiler::Op;

constexpr uint64_t dt_input = compiler::first_argument_input + 1;
constexpr size_t first_velocity = 3;  // among the fields

/// The constant multiples of v, dt and v * dt that are terms of a value. Its other terms are left out.
struct Terms {
  double v = 0;
  double dt = 0;
  double v_dt = 0;

  Terms operator+(const Terms& other) const { return {v + other.v, dt + other.dt, v_dt + other.v_dt}; }
  Terms operator*(double factor) const { return {v * factor, dt * factor, v_dt * factor}; }
  bool operator==(const Terms&) const = default;
};

/// Marks `last`, and the values that were added to, wrapped or chosen on the way to it.
std::vector<bool> contributors(const Builder& code, Id last) {
  std::vector<bool> marked(code.size());
  marked[last] = true;
  for (Id id = last + 1; id-- > 0;) {
    if (!marked[id]) continue;
    const Instruction& instruction = code[id];
    const bool chooses = instruction.op == Op::select || instruction.op == Op::latch;
    if (instruction.op == Op::add || instruction.op == Op::sub || instruction.op == Op::rem ||
        instruction.op == Op::convert) {
      marked[instruction.in[0]] = true;
    }
    if (instruction.op == Op::add || chooses) marked[instruction.in[1]] = true;
    if (instruction.op == Op::select) marked[instruction.in[2]] = true;
  }
  return marked;
}

/// Marks the values that a velocity field holds at some time: the first, the last, and those between them.
std::vector<bool> velocities(const Builder& code, size_t field, Id last) {
  std::vector<bool> marked = last == no_id ? std::vector<bool>(code.size()) : contributors(code, last);
  std::vector<bool> from_first(code.size());
  for (Id id = 0; id < code.size(); ++id) {
    const bool is_first = code[id].op == Op::input && code[id].immediate == field;
    from_first[id] = is_first;
    for (const Id operand : code[id].in) from_first[id] = from_first[id] || (operand < id && from_first[operand]);
    marked[id] = is_first || id == last || (marked[id] && from_first[id]);
  }
  return marked;
}

Terms terms_of(const Builder& code, Id id, const std::vector<Terms>& known) {
  const auto [a, b, c] = code[id].in;
  switch (code[id].op) {
    case Op::input: return {.dt = code[id].immediate == dt_input ? 1.0 : 0.0};
    case Op::convert: return known[a];
    case Op::neg: return known[a] * -1;
    case Op::add: return known[a] + known[b];
    case Op::sub: return known[a] + known[b] * -1;
    case Op::select: return known[b] == known[c] ? known[b] : Terms{};
    case Op::div: return known[a] * (1 / code.constant_number(b).value_or(INFINITY));
    case Op::mul:
      if (const auto factor = code.constant_number(a)) return known[b] * *factor;
      if (const auto factor = code.constant_number(b)) return known[a] * *factor;
      return {.v_dt = known[a].v * known[b].dt + known[a].dt * known[b].v};
    default: return {};
  }
}

/// Only the whole velocity counts: a fraction of it, such as a tenth, is likely to be deliberate.
bool moves_by_velocity(const compiler::SpecialisedFunction& specialised, size_t axis) {
  const Builder& code = specialised.code;
  const Id last_velocity = specialised.fields[first_velocity + axis];
  if (specialised.fields[axis] == no_id) return false;
  if (last_velocity != no_id && code.constant_number(last_velocity) == 0.0) return false;

  const std::vector<bool> is_velocity = velocities(code, first_velocity + axis, last_velocity);
  const std::vector<bool> is_in_position = contributors(code, specialised.fields[axis]);
  std::vector<Terms> terms(code.size());
  for (Id id = 0; id < code.size(); ++id) {
    if (!is_float(code.type(id))) continue;
    terms[id] = is_velocity[id] ? Terms{.v = 1} : terms_of(code, id, terms);
    if (is_in_position[id] && std::abs(terms[id].v_dt - 1) < 1e-6) return true;
  }
  return false;
}

/// For a callback that cannot be compiled: the usual spellings, in the script's own file.
bool spells_a_move(const Script& script, size_t axis) {
  const auto source = script.sources().find(script.file());
  if (source == script.sources().end()) return false;
  std::string code = code_of(source->second) + "\n";
  std::erase(code, ' ');
  for (const char* spelling : {"p.{0}+=p.v{0}*dt", "p.{0}=p.{0}+p.v{0}*dt"}) {
    const std::string move = fmt::format(fmt::runtime(spelling), stored_fields[axis]);
    if (code.find(move + "\n") != std::string::npos || code.find(move + ";") != std::string::npos) return true;
  }
  return false;
}

}  // namespace

void warn_of_double_move(Script& script, const compiler::SpecialisedFunction* specialised) {
  const bool compiled = specialised != nullptr && !specialised->refusal;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (!(compiled ? moves_by_velocity(*specialised, axis) : spells_a_move(script, axis))) continue;
    script.diagnose(
        {Severity::warning, definition_of(script, "update"),
         fmt::format("update adds p.v{0} * dt to p.{0}, and so does the host, so particles move twice as far; remove "
                     "that, or set integrate = false in the effect file, or e.integrate in setup",
                     stored_fields[axis])});
    return;
  }
}

}  // namespace polymote
