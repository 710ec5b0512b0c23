// Reads the functions that `lua_dump` writes, in the format of Lua 5.4.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "vm/state.hpp"

namespace polymote::lua {

// clang-format off
enum class Opcode : uint8_t {
  move, loadi, loadf, loadk, loadkx, loadfalse, lfalseskip, loadtrue, loadnil, getupval, setupval,
  gettabup, gettable, geti, getfield, settabup, settable, seti, setfield, newtable, self,
  addi, addk, subk, mulk, modk, powk, divk, idivk, bandk, bork, bxork, shri, shli,
  add, sub, mul, mod, pow, div, idiv, band, bor, bxor, shl, shr, mmbin, mmbini, mmbink,
  unm, bnot, not_, len, concat, close, tbc, jmp, eq, lt, le, eqk, eqi, lti, lei, gti, gei, test, testset,
  call, tailcall, return_, return0, return1, forloop, forprep, tforprep, tforcall, tforloop,
  setlist, closure, vararg, varargprep, extraarg
};

/// The operator that an `mmbin` instruction names.
enum class Event : uint8_t { add = 6, sub, mul, mod, pow, div, idiv, band, bor, bxor, shl, shr };
// clang-format on

/// The fields have the names that Lua's own sources give them.
struct Instruction {
  Opcode op() const { return static_cast<Opcode>(bits & 0x7fU); }
  int a() const { return static_cast<int>(bits >> 7U & 0xffU); }
  bool k() const { return (bits >> 15U & 1U) != 0; }
  int b() const { return static_cast<int>(bits >> 16U & 0xffU); }
  int c() const { return static_cast<int>(bits >> 24U); }
  int bx() const { return static_cast<int>(bits >> 15U); }
  int ax() const { return static_cast<int>(bits >> 7U); }
  int sb() const { return b() - 0x7f; }
  int sbx() const { return bx() - 0xffff; }
  int sj() const { return ax() - 0xffffff; }

  /// Whether this is the fast half of a binary operator. An `mmbin` follows, with the operands as they were written.
  bool is_binary() const { return op() >= Opcode::addi && op() <= Opcode::shr; }

  uint32_t bits;
};

using Constant = std::variant<std::monostate, bool, int64_t, double, std::string>;

struct Upvalue {
  std::string name;
  bool in_register = false;  // of the enclosing function; otherwise it is one of that function's upvalues
  int index = 0;
};

struct Local {
  bool alive_at(int pc) const { return begin <= pc && pc < end; }

  std::string name;
  int begin = 0;
  int end = 0;
  int slot = 0;  // its register
};

struct Prototype {
  /// The constant, which must be a string.
  const std::string& text(int constant) const { return std::get<std::string>(constants[constant]); }
  int size() const { return static_cast<int>(code.size()); }
  /// Where control goes from `pc`, if not to the next instruction.
  std::optional<int> jump_target(int pc) const;

  uint64_t hash = 0;  // of all the rest
  std::string chunk_name;
  int first_line = 0;  // 0 for top-level code
  int parameter_count = 0;
  int register_count = 0;
  std::vector<Instruction> code;
  std::vector<int> lines;
  std::vector<Constant> constants;
  std::vector<Upvalue> upvalues;
  std::vector<Local> locals;
  std::vector<Prototype> children;
};

/// The bytes of the function at the top of the stack; none if it is not written in Lua.
std::string dump_function(lua_State* state, bool strip);

/// Reads the function at the top of the stack. Nothing if it is not written in Lua, or the format is another.
std::optional<Prototype> read_prototype(lua_State* state);

}  // namespace polymote::lua
