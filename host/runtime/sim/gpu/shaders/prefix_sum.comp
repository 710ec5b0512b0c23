// A prefix sum, in one group: turns each block's count of marks into that of the blocks before it, and sizes the compaction.
shared uint sums[GROUP_SIZE];

void main() {
  uint self = gl_LocalInvocationID.x;
  uint blocks = any_marked != 0u ? (count + block_rows - 1u) / block_rows : 0u;
  uint each = (blocks + uint(GROUP_SIZE) - 1u) / uint(GROUP_SIZE);
  uint first = min(self * each, blocks);
  uint end = min(first + each, blocks);

  uint sum = 0u;
  for (uint block = first; block < end; ++block) sum += marks[block];
  sums[self] = sum;
  memoryBarrierShared();
  barrier();

  uint before = 0u;
  for (uint other = 0u; other < min(self, blocks); ++other) before += sums[other];
  for (uint block = first; block < end; ++block) {
    uint own = marks[block];
    marks[block] = before;
    before += own;
  }
  if (self != uint(GROUP_SIZE) - 1u) return;

  removed = before;
  gone += before;
  any_marked = 0u;
  set_count(count - before);
  uvec2 groups = groups_for(before);
  removed_groups[0] = groups.x;
  removed_groups[1] = groups.y;
}
