// Adds an emitter's records to the total, or as many of them as cover the picture no more often than they may.
uniform uint room;
uniform uint max_overdraw;

void main() {
  if (invocation() != 0u) return;
  uint rows = min(count, room - total);
  if (covered > max_overdraw * parts_a_picture) {
    rows = uint(float(rows) * (float(max_overdraw * parts_a_picture) / float(covered)));
    overdrawn = 1u;
  }
  total += rows;
  covered = 0u;
}
