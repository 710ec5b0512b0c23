#include "bytecode/plain_fields.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

namespace polymote::lua {
namespace {

// The fields pass through registers of the loop that calls the callback, and Lua has 255.
constexpr size_t most_fields = 40;

using Registers = std::bitset<256>;

bool between(Opcode op, Opcode first, Opcode last) { return op >= first && op <= last; }
bool is_float(uint32_t type) { return type == PM_FLOAT32 || type == PM_FLOAT64; }

// Whether the instruction touches the parameter's register, other than to use a field of it by name.
bool lets_escape(Instruction in, int r) {
  using enum Opcode;
  const Opcode op = in.op();
  if (op == jmp || op == extraarg || op == varargprep || op == return0) return false;
  if (op == loadnil) return in.a() <= r;
  const bool uses_a = op != settabup && op != setfield;
  const bool uses_b = op == move || op == gettable || op == geti || op == settable || between(op, self, mmbin) ||
                      between(op, unm, len) || between(op, eq, le) || op == testset;
  const bool uses_c = op == gettable || between(op, add, shr) || (between(op, settabup, setfield) && !in.k());
  return (uses_a && in.a() == r) || (uses_b && in.b() == r) || (uses_c && in.c() == r);
}

/// Which registers are sure to hold floats before each instruction.
class FloatFlow {
 public:
  FloatFlow(const Prototype& function, const pm_callback& callback, int parameter, const pm_record& record)
      : function_(function), parameter_(parameter), record_(record), before_(function.code.size(), ~Registers()) {
    before_[0].reset();
    for (int r = 0; r < function.parameter_count; ++r) before_[0][r] = is_float(callback.parameters[r].type);
    while (propagate()) {
    }
  }

  bool stores_float(int pc) const {
    const Instruction in = function_.code[pc];
    return in.k() ? float_constant(in.c()) : before_[pc][in.c()];
  }

 private:
  bool propagate() {
    bool changed = false;
    for (int pc = 0; pc < function_.size(); ++pc) {
      const Registers floats = after(function_.code[pc], before_[pc]);
      const auto reach = [&](int next) {
        if (next == function_.size() || (before_[next] & floats) == before_[next]) return;
        before_[next] &= floats;
        changed = true;
      };
      if (function_.code[pc].op() != Opcode::jmp) reach(pc + 1);
      if (const auto target = function_.jump_target(pc)) reach(*target);
    }
    return changed;
  }

  Registers after(Instruction in, Registers floats) const {
    using enum Opcode;
    const Opcode op = in.op();
    if (op == setupval || between(op, settabup, setfield) || between(op, mmbin, mmbink) || between(op, close, test) ||
        op == extraarg || op == varargprep) {
      return floats;
    }
    if (op == loadnil || op == self || op == concat || op >= call) return floats & ~(~Registers() << in.a());
    return floats.set(in.a(), gives_float(in, floats));
  }

  bool gives_float(Instruction in, const Registers& floats) const {
    using enum Opcode;
    const Opcode op = in.op();
    if (op == loadf || op == div || op == divk || op == pow || op == powk) return true;
    if (op == loadk) return float_constant(in.bx());
    if (op == move || op == unm || op == addi) return floats[in.b()];
    if (between(op, addk, idivk)) return floats[in.b()] || float_constant(in.c());
    if (between(op, add, idiv)) return floats[in.b()] || floats[in.c()];
    return op == getfield && in.b() == parameter_ &&
           std::any_of(record_.fields, record_.fields + record_.field_count, [&](const pm_field& field) {
             return field.name == function_.text(in.c()) && is_float(field.type);
           });
  }

  bool float_constant(int index) const { return std::holds_alternative<double>(function_.constants[index]); }

  const Prototype& function_;
  int parameter_;
  const pm_record& record_;
  std::vector<Registers> before_;
};

}  // namespace

std::vector<PlainField> find_plain_fields(const Prototype& function, const pm_callback& callback, int parameter,
                                          const pm_record& record) {
  if (parameter >= function.parameter_count || std::cmp_greater(function.parameter_count, callback.parameter_count) ||
      !function.children.empty() ||
      std::any_of(function.code.begin(), function.code.end(), [&](auto in) { return lets_escape(in, parameter); })) {
    return {};
  }
  const FloatFlow flow(function, callback, parameter, record);
  std::vector<PlainField> plain;
  for (size_t index = 0; index < record.field_count; ++index) {
    const pm_field& field = record.fields[index];
    bool read = false;
    bool assigned = false;
    bool safe = is_float(field.type);
    for (int pc = 0; pc < function.size(); ++pc) {
      const Instruction in = function.code[pc];
      read |= in.op() == Opcode::getfield && in.b() == parameter && function.text(in.c()) == field.name;
      if (in.op() != Opcode::setfield || in.a() != parameter || function.text(in.b()) != field.name) continue;
      assigned = true;
      safe &= flow.stores_float(pc) && (field.flags & PM_FIELD_READ_ONLY) == 0;
    }
    if (safe && (read || assigned) && plain.size() < most_fields) plain.push_back({index, assigned});
  }
  return plain;
}

}  // namespace polymote::lua
