// Sets some columns of a run of newborns.
layout(std430, binding = 1) readonly buffer Upload { uint given[]; };

uniform int starts[WORDS];  // of each column in the upload, or -1
uniform uint first;
uniform uint rows;

#define TAKE(column) if (starts[column] >= 0) WORD(column, row) = given[uint(starts[column]) + invocation()];

void main() {
  uint row = first_newborn + first + invocation();
  if (invocation() >= rows || row >= count) return;
  EACH_WORD(TAKE)
}
