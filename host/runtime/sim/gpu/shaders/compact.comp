// Fills the nth marked row with the nth unmarked one from the end, which is the order that the CPU leaves too.

uint rows_before(uint block, bool marked) { return marked ? marks[block] : block * block_rows - marks[block]; }

// The row that has `rank` marked, or unmarked, rows before it, and is one itself.
uint row_of(uint rank, bool marked) {
  uint low = 0u;
  for (uint high = (count + removed + block_rows - 1u) / block_rows; high - low > 1u;) {
    uint middle = (low + high) / 2u;
    if (rows_before(middle, marked) <= rank) {
      low = middle;
    } else {
      high = middle;
    }
  }
  rank -= rows_before(low, marked);

  uint row = low * block_rows;
  uint bits = marked ? MARKS_OF(row) : ~MARKS_OF(row);
  for (uint end = row + block_rows - 32u; row < end && rank >= uint(bitCount(bits));) {
    rank -= uint(bitCount(bits));
    row += 32u;
    bits = marked ? MARKS_OF(row) : ~MARKS_OF(row);
  }
  for (rank = min(rank, 31u); rank > 0u; --rank) bits &= bits - 1u;
  return row + uint(findLSB(bits));
}

#define MOVE(column) WORD(column, hole) = WORD(column, last);

void main() {
  if (invocation() >= removed) return;
  uint hole = row_of(invocation(), true);
  if (hole >= count) return;
  uint last = row_of(count - 1u - invocation(), false);
  EACH_WORD(MOVE)
}
