// The steps that are the same on every processor: masks, flags, control, and whatever is done a lane at a time.
#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/codegen/vector/program.hpp"
#include "runtime/compiler/ir/scalar.hpp"

namespace polymote::codegen::vector {
namespace {

using compiler::Bits;
using compiler::Op;
using compiler::Type;

template <class T>
T* lane_of(const Block& block, Operand operand, size_t row) {
  return reinterpret_cast<T*>(block.at<std::byte>(operand) + row / chunk_rows * operand.stride) + row % chunk_rows;
}

Bits read_lane(const Block& block, Operand operand, Type type, size_t row) {
  if (compiler::size_of(type) == 4) {
    uint32_t half = 0;
    std::memcpy(&half, lane_of<uint32_t>(block, operand, row), sizeof half);
    return half;
  }
  Bits bits = 0;
  std::memcpy(&bits, lane_of<Bits>(block, operand, row), sizeof bits);
  return bits;
}

void write_lane(const Block& block, Operand operand, Type type, size_t row, Bits bits) {
  if (compiler::size_of(type) == 4) {
    const auto half = static_cast<uint32_t>(bits);
    std::memcpy(lane_of<uint32_t>(block, operand, row), &half, sizeof half);
  } else {
    std::memcpy(lane_of<Bits>(block, operand, row), &bits, sizeof bits);
  }
}

const Step* by_lane(const Step& step, Block& block) {
  const compiler::Instruction instruction{.op = step.op, .type = step.type, .immediate = step.immediate};
  for (size_t row = 0; row < block.chunks * chunk_rows; ++row) {
    const Bits x = read_lane(block, step.in[0], step.from, row);
    const Bits y = read_lane(block, step.in[1], step.from, row);
    write_lane(block, step.out, step.type, row, compiler::compute(instruction, step.from, {x, y, 0}));
  }
  return &step + 1;
}

const Step* gather(const Step& step, Block& block) {
  const Bits* table = block.uniforms + static_cast<uint32_t>(step.immediate);
  const Bits size = step.immediate >> 32;
  BlockMask mask{};
  for (size_t row = 0; row < block.chunks * chunk_rows; ++row) {
    const Bits index = read_lane(block, step.in[0], Type::i64, row);
    const Bits bits = index < size ? table[index] : 0;
    if (step.type == Type::mask) {
      mask[row / chunk_rows] |= static_cast<ChunkMask>((bits & 1) << row % chunk_rows);
    } else {
      write_lane(block, step.out, step.type, row, bits);
    }
  }
  if (step.type == Type::mask) std::memcpy(block.at<std::byte>(step.out), mask.data(), sizeof mask);
  return &step + 1;
}

template <Op op>
const Step* combine_masks(const Step& step, Block& block) {
  std::array<uint64_t, sizeof(BlockMask) / sizeof(uint64_t)> a, b, c;
  std::memcpy(a.data(), block.at<std::byte>(step.in[0]), sizeof a);
  std::memcpy(b.data(), block.at<std::byte>(step.in[1]), sizeof b);
  std::memcpy(c.data(), block.at<std::byte>(step.in[2]), sizeof c);
  for (size_t i = 0; i < a.size(); ++i) {
    if constexpr (op == Op::bit_and) a[i] &= b[i];
    if constexpr (op == Op::bit_or) a[i] |= b[i];
    if constexpr (op == Op::bit_xor) a[i] ^= b[i];
    if constexpr (op == Op::bit_not) a[i] = ~a[i];
    if constexpr (op == Op::select) a[i] = (a[i] & b[i]) | (~a[i] & c[i]);
  }
  std::memcpy(block.at<std::byte>(step.out), a.data(), sizeof a);
  return &step + 1;
}

ChunkMask rows_in_range(const Block& block, size_t chunk) {
  return static_cast<ChunkMask>((1U << std::min(block.rows - chunk * chunk_rows, chunk_rows)) - 1);
}

const Step* in_range(const Step& step, Block& block) {
  auto* mask = block.at<ChunkMask>(step.out);
  std::memset(mask, 0xff, sizeof(BlockMask));
  mask[block.chunks - 1] = rows_in_range(block, block.chunks - 1);
  return &step + 1;
}

bool any_set(const Block& block, const ChunkMask* mask) {
  unsigned any = 0;
  if (block.rows == max_block_rows) {
    for (size_t chunk = 0; chunk < max_block_rows / chunk_rows; ++chunk) any |= mask[chunk];
    return any != 0;
  }
  const size_t last = block.chunks - 1;
  for (size_t chunk = 0; chunk < last; ++chunk) any |= mask[chunk];
  return (any | (mask[last] & rows_in_range(block, last))) != 0;
}

const Step* flag(const Step& step, Block& block) {
  const auto* mask = block.at<const ChunkMask>(step.in[0]);
  if (!any_set(block, mask)) return &step + 1;
  const auto bits = static_cast<uint8_t>(step.immediate);
  block.raised |= bits;
  for (size_t chunk = 0; chunk < block.chunks; ++chunk) {
    for (unsigned rest = mask[chunk] & rows_in_range(block, chunk); rest != 0; rest &= rest - 1) {
      block.flags[chunk * chunk_rows + std::countr_zero(rest)] |= bits;
    }
  }
  return &step + 1;
}

const Step* leave_unless_any(const Step& step, Block& block) {
  return &step + (any_set(block, block.at<const ChunkMask>(step.in[0])) ? 1 : step.immediate);
}

const Step* jump_back(const Step& step, Block& /*block*/) { return &step - step.immediate; }

}  // namespace

Handler plain_handler(const Step& step) {
  switch (step.op) {
    case Op::in_range: return in_range;
    case Op::gather: return gather;
    case Op::flag: return flag;
    case Op::loop: return leave_unless_any;
    case Op::repeat: return jump_back;
    default: break;
  }
  if (step.type != Type::mask) return by_lane;
  switch (step.op) {
    case Op::bit_and: return combine_masks<Op::bit_and>;
    case Op::bit_or: return combine_masks<Op::bit_or>;
    case Op::bit_xor: return combine_masks<Op::bit_xor>;
    case Op::bit_not: return combine_masks<Op::bit_not>;
    case Op::select: return combine_masks<Op::select>;
    default: return combine_masks<Op::carry>;
  }
}

}  // namespace polymote::codegen::vector
