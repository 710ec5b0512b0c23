// Removes every row.
void main() {
  if (invocation() != 0u) return;
  gone += count;
  set_count(0u);
}
