// Machine code for allocated routines, through Xbyak.
#include <algorithm>
#include <deque>
#include <span>

#include "runtime/codegen/jit/x64/machine.hpp"

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

namespace polymote::codegen::x64 {
namespace {

using Xbyak::Label;
using Xbyak::Reg64;
using Xbyak::Xmm;
using Xbyak::Ymm;

/// Xbyak's buffer is ordinary data, and is never run.
struct PlainMemory : Xbyak::Allocator {
  bool useProtect() const override { return false; }
};

class Encoder : Xbyak::CodeGenerator {
 public:
  Encoder(PlainMemory& memory, size_t expected_bytes) : CodeGenerator(expected_bytes, Xbyak::AutoGrow, &memory) {
    setDefaultJmpNEAR(true);
  }

  std::vector<uint8_t> run(std::span<const Placed> code, size_t group_rows) {
    const auto slow_path =
        std::find_if(code.begin(), code.end(), [](const Placed& i) { return i.code == Code::slow_path; });
    const std::span<const Placed> fast_path(code.begin(), slow_path);

    // An Entry's arguments live in the registers that calls preserve. One more push aligns the stack for those calls.
    const std::array kept{frame_, constants_, columns_, row_, end_, flags_, rax};
    const std::array arguments{rdi, rsi, rdx, rcx, r8, r9};
    for (const Reg64& reg : kept) push(reg);
    for (size_t i = 0; i < arguments.size(); ++i) mov(kept[i], arguments[i]);

    choose_pointers(fast_path);
    load_pointers();

    Label top, next;
    while (getSize() % 64 != 0) nop(std::min<size_t>(9, 64 - getSize() % 64));
    L(top);
    routine(fast_path);
    L(next);
    add(row_, static_cast<uint32_t>(group_rows));
    cmp(row_, end_);
    jb(top);
    vzeroupper();
    std::for_each(kept.rbegin(), kept.rend(), [&](const Reg64& reg) { pop(reg); });
    ret();

    if (slow_path != code.end()) {
      L(slow_path_);
      routine({slow_path, code.end()});
      jmp(next);
    }
    out_of_line();
    ready();
    return {getCode(), getCode() + getSize()};
  }

 private:
  struct Loop {
    Label top, exit;
  };
  struct ColdPath {
    const Placed* instruction = nullptr;
    Label start, back;
  };

  static Ymm reg(Place place) { return Ymm(static_cast<int>(place.offset)); }
  static Xmm half(Place place) { return Xmm(static_cast<int>(place.offset)); }

  /// The columns that are used most get a register for their address, unless calls would overwrite it all the time.
  void choose_pointers(std::span<const Placed> code) {
    if (std::any_of(code.begin(), code.end(), [](const Placed& i) { return i.code == Code::call; })) return;
    std::map<uint16_t, size_t> uses;
    for (const Placed& instruction : code) {
      for (const Place place : {instruction.out, instruction.in[0], instruction.in[1], instruction.in[2]}) {
        if (place.kind == Place::column) ++uses[place.column_index];
      }
    }
    for (const Reg64& candidate : {rcx, rdx, rsi, rdi, r8, r9, r10, r11}) {
      if (uses.empty()) break;
      const auto most = std::max_element(uses.begin(), uses.end(), [](auto a, auto b) { return a.second < b.second; });
      pointers_.emplace(most->first, candidate);
      uses.erase(most);
    }
  }

  void load_pointer(const Reg64& to, uint16_t column) { mov(to, ptr[columns_ + column * sizeof(void*)]); }

  void load_pointers() {
    for (const auto& [column, holder] : pointers_) load_pointer(holder, column);
  }

  /// For a column with no register of its own, this first loads its address into rax.
  Xbyak::Address address(Place place, const Xbyak::AddressFrame& size) {
    if (place.kind != Place::column) return size[(place.kind == Place::frame ? frame_ : constants_) + place.offset];
    const auto held = pointers_.find(place.column_index);
    if (held == pointers_.end()) load_pointer(rax, place.column_index);
    return size[(held == pointers_.end() ? rax : held->second) + row_ * place.element_size + place.offset];
  }

  /// Calls `write` with a register or an address.
  template <class Function>
  void with(Place place, Function&& write, bool low_half = false) {
    if (place.kind != Place::ymm) return write(address(place, low_half ? xword : yword));
    low_half ? write(half(place)) : write(reg(place));
  }

  void routine(std::span<const Placed> code) {
    for (const Placed& instruction : code) {
      instruction.code < Code::move ? regular(instruction) : special(instruction);
    }
  }

  void regular(const Placed& instruction) {
    const OperandShape shape = traits_of(instruction.code).shape;
    const bool two = instruction.in[1].kind != Place::nowhere;
    with(
        instruction.in[two ? 1 : 0], [&](const Xbyak::Operand& last) { regular(instruction, last); },
        shape == OperandShape::widening);
  }

  void regular(const Placed& instruction, const Xbyak::Operand& last) {
    const Ymm out = reg(instruction.out);
    const auto immediate = static_cast<uint8_t>(instruction.immediate);
    switch (instruction.code) {
#define POLYMOTE_OPERANDS_binary (out, reg(instruction.in[0]), last)
#define POLYMOTE_OPERANDS_commutative POLYMOTE_OPERANDS_binary
#define POLYMOTE_OPERANDS_binary_immediate (out, reg(instruction.in[0]), last, immediate)
#define POLYMOTE_OPERANDS_unary (out, last)
#define POLYMOTE_OPERANDS_widening POLYMOTE_OPERANDS_unary
#define POLYMOTE_OPERANDS_unary_immediate (out, last, immediate)
#define POLYMOTE_OPERANDS_shift POLYMOTE_OPERANDS_unary_immediate
#define POLYMOTE_ENCODE(mnemonic, shape, latency) \
  case Code::mnemonic: return mnemonic POLYMOTE_OPERANDS_##shape;
      POLYMOTE_X86_REGULAR(POLYMOTE_ENCODE)
#undef POLYMOTE_ENCODE
      default: break;
    }
  }

  void special(const Placed& instruction) {
    const Place out = instruction.out;
    const std::array<Place, 4>& in = instruction.in;
    switch (instruction.code) {
      case Code::move:
      case Code::store: return copy(out, in[0]);
      case Code::narrow: return with(in[0], [&](const auto& x) { vcvtpd2ps(half(out), x); });
      case Code::high_half: return vextractf128(half(out), reg(in[0]), 1);
      case Code::join:
        return with(
            in[1], [&](const auto& x) { vinsertf128(reg(out), reg(in[0]), x, 1); }, true);
      case Code::blend: return with(in[1], [&](const auto& x) { vblendvps(reg(out), reg(in[0]), x, reg(in[2])); });
      case Code::fma_f32:
      case Code::fma_f64: return multiply_add(instruction);
      case Code::gather:
        mov(rax, ptr[frame_ + offsetof(StackFrame, uniforms)]);
        vpcmpeqd(reg(in[1]), reg(in[1]), reg(in[1]));
        vxorps(reg(out), reg(out), reg(out));  // breaks the dependency on the register's old value
        return vgatherqpd(reg(out), ptr[rax + reg(in[0]) * 8 + instruction.immediate * 8], reg(in[1]));
      case Code::call: mov(rax, instruction.immediate); return call(rax);
      case Code::patch: vtestps(reg(in[1]), reg(in[1])); return branch_cold_unless_zero(instruction);
      case Code::flag:
        vmovmskps(eax, reg(in[0]));
        and_(al, byte[frame_ + offsetof(StackFrame, range_bits) + first_row(instruction) / 8]);
        return branch_cold_unless_zero(instruction);
      case Code::branch_slow:
        with(in[1], [&](const auto& ones) { vtestps(reg(in[0]), ones); });
        return instruction.immediate == 0 ? jnz(slow_path_) : jnc(slow_path_);
      case Code::begin: return L(loops_.emplace_back().top);
      case Code::leave: vtestps(reg(in[0]), reg(in[0])); return jz(loops_.back().exit);
      case Code::repeat:
        jmp(loops_.back().top);
        L(loops_.back().exit);
        return loops_.pop_back();
      default: break;
    }
  }

  void copy(Place to, Place from) {
    if (to.kind != Place::ymm) return vmovups(address(to, yword), reg(from));
    with(from, [&](const auto& x) { vmovups(reg(to), x); });
  }

  /// The immediate says which operand the result overwrites. Of the three forms, one fits any operand in memory.
  void multiply_add(const Placed& instruction) {
    const bool single = instruction.code == Code::fma_f32;
    const Ymm out = reg(instruction.out);
    const std::array<Place, 4>& in = instruction.in;
    if (instruction.immediate == 2) {
      const size_t held = in[0].kind == Place::ymm ? 0 : 1;
      return with(in[1 - held], [&](const auto& x) {
        single ? vfmadd231ps(out, reg(in[held]), x) : vfmadd231pd(out, reg(in[held]), x);
      });
    }
    const Place factor = in[1 - instruction.immediate];
    if (factor.kind == Place::ymm) {
      return with(in[2],
                  [&](const auto& x) { single ? vfmadd213ps(out, reg(factor), x) : vfmadd213pd(out, reg(factor), x); });
    }
    with(factor, [&](const auto& x) { single ? vfmadd132ps(out, reg(in[2]), x) : vfmadd132pd(out, reg(in[2]), x); });
  }

  // ---- Cold paths, kept out of the loop ----

  static size_t first_row(const Placed& flag) { return flag.immediate >> 8; }

  void branch_cold_unless_zero(const Placed& instruction) {
    ColdPath& cold = cold_paths_.emplace_back();
    cold.instruction = &instruction;
    jnz(cold.start);
    L(cold.back);
  }

  void out_of_line() {
    Label save, restore;
    for (ColdPath& cold : cold_paths_) {
      L(cold.start);
      cold.instruction->code == Code::flag ? raise_flags(*cold.instruction) : patch(*cold.instruction, save, restore);
      jmp(cold.back);
    }
    L(save);
    for (uint32_t number = 0; number < register_count; ++number) copy(saved(number), in_ymm(number));
    ret();
    L(restore);
    load_pointers();
    for (uint32_t number = 0; number < register_count; ++number) copy(in_ymm(number), saved(number));
    ret();
  }

  static Place saved(uint32_t number) {
    return {.kind = Place::frame, .offset = static_cast<uint32_t>(offsetof(StackFrame, saved) + number * vector_bytes)};
  }

  /// eax holds a bit for each row to flag.
  void raise_flags(const Placed& instruction) {
    const auto bits = static_cast<uint8_t>(instruction.immediate);
    or_(byte[frame_ + offsetof(StackFrame, raised)], bits);
    push(rcx);
    Label again;
    L(again);
    bsf(ecx, eax);
    add(rcx, row_);
    or_(byte[flags_ + rcx + first_row(instruction)], bits);
    lea(ecx, ptr[rax - 1]);
    and_(eax, ecx);
    jnz(again);
    pop(rcx);
  }

  void patch(const Placed& instruction, const Label& save, const Label& restore) {
    call(save);
    for (uint32_t i = 0; i < 2; ++i) {
      const Place argument = instruction.in[2 + i];
      if (argument.kind == Place::nowhere) continue;
      copy(in_ymm(i), argument.kind == Place::ymm ? saved(argument.offset) : argument);
    }
    mov(rax, instruction.immediate);
    call(rax);
    const Xbyak::Address result = yword[frame_ + offsetof(StackFrame, exchange)];
    vmovups(result, ymm0);
    call(restore);
    vblendvps(reg(instruction.out), reg(instruction.out), result, reg(instruction.in[1]));
  }

  const Reg64 frame_ = rbx, constants_ = rbp, columns_ = r12, row_ = r13, end_ = r14, flags_ = r15;
  std::map<uint16_t, Reg64> pointers_;  // by column
  Label slow_path_;
  std::deque<Loop> loops_;
  std::deque<ColdPath> cold_paths_;
};

}  // namespace

std::vector<uint8_t> encode(const Allocation& allocation, size_t group_rows) {
  PlainMemory memory;
  return Encoder(memory, 1024 + 12 * allocation.code.size()).run(allocation.code, group_rows);
}

}  // namespace polymote::codegen::x64
