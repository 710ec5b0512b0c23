// Runs the kernel on one row, and acts on its flags: first `bailed`, then `dead`, then `lost`.
uniform uint first_fault;

const uint dead_flag = 1u;
const uint lost_flag = 2u;
const uint bailed_flag = 4u;

void main() {
  row = invocation() + (newborns ? first_newborn : 0u);
  if (row >= count) return;
  uint flags = kernel();
  if ((flags & bailed_flag) != 0u) {
    atomicMin(fault, first_fault + cause.x);
    flags = newborns ? dead_flag : 0u;
  }
  if (flags == 0u) return;

  uint bit = 1u << (row & 31u);
  if ((atomicOr(MARKS_OF(row), bit) & bit) != 0u) return;
  atomicAdd(marks[row / block_rows], 1u);
  any_marked = 1u;
  if (flags != lost_flag) return;
  uint earlier = atomicAdd(lost[0], 1u);
  if (earlier == ~0u) atomicAdd(lost[1], 1u);
  if (earlier == 0u) {
    lost_id[0] = WORD(ID, row);
    lost_id[1] = WORD(ID + 1u, row);
  }
}
