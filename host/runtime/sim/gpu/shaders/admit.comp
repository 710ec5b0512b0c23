// Gives rows to as many births as there is room for.
uniform uint births;
uniform uint capacity;

void main() {
  if (invocation() != 0u) return;
  uint taken = min(births, max(capacity, count) - count);
  uint carry;
  dropped[0] = uaddCarry(dropped[0], births - taken, carry);
  dropped[1] += carry;
  gone += births - taken;
  first_newborn = count;
  set_count(count + taken);
}
