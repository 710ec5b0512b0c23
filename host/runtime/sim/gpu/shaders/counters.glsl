// An emitter's counts, as GpuCounters. A pair of words is a low and a high one.
layout(std430, binding = 0) buffer Counters {
  uint dropped[2];
  uint lost[2];
  uint lost_id[2];
  uint count;
  uint gone;  // dropped or removed so far, wrapping round
  uint fault;
  uint overdrawn;
  uint first_newborn;
  uint any_marked;
  uint removed;  // rows, by the latest compaction
  uint all_groups[3];
  uint removed_groups[3];
  uint padding;
  uint marks[];  // how many rows of each block are to be removed, and then a bit for each row
};

uniform uint stride;  // the rows that there is room for

const uint block_rows = 1024u;

#define MARKS_OF(row) marks[stride / block_rows + (row) / 32u]

void set_count(uint rows) {
  count = rows;
  uvec2 groups = groups_for(rows);
  all_groups[0] = groups.x;
  all_groups[1] = groups.y;
}
