// 64-bit integers, as a low and a high word. Nothing here loops, since a driver may ration a shader's rounds.

// Keeps a mask from being a literal. On AVX-512, Mesa's software driver gets `c ? a & M | b & ~M : a` wrong for a
// literal M, since LLVM gives its masked vpternlog the wrong table.
uniform uint pm_no_bits = 0u;

uvec2 pm_add(uvec2 a, uvec2 b) {
  uint carry;
  uint low = uaddCarry(a.x, b.x, carry);
  return uvec2(low, a.y + b.y + carry);
}

uvec2 pm_sub(uvec2 a, uvec2 b) { return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x)); }

uvec2 pm_mul(uvec2 a, uvec2 b) {
  uint high, low;
  umulExtended(a.x, b.x, high, low);
  return uvec2(low, high + a.x * b.y + a.y * b.x);
}

bool pm_less(uvec2 a, uvec2 b) { return int(a.y) < int(b.y) || (a.y == b.y && a.x < b.x); }

uvec2 pm_negated_if(bool negate, uvec2 a) { return negate ? pm_sub(uvec2(0u), a) : a; }

uvec2 pm_shift_left(uvec2 a, uint count) {
  uint bits = count & 31u;
  return (count & 32u) != 0u ? uvec2(0u, a.x << bits) : uvec2(a.x << bits, a.y << bits | a.x >> 1 >> (31u - bits));
}

uvec2 pm_shift_right(uvec2 a, uint count) {
  uint bits = count & 31u;
  return (count & 32u) != 0u ? uvec2(a.y >> bits, 0u) : uvec2(a.x >> bits | a.y << 1 << (31u - bits), a.y >> bits);
}

uvec2 pm_shift_signed(uvec2 a, uint count) {
  uint sign = uint(int(a.y) >> 31);
  return pm_shift_right(a ^ sign, count) ^ sign;
}

double pm_double(uvec2 a) { return double(int(a.y)) * 4294967296.0lf + double(a.x); }

// Of a number from 0 up to 2^64, without its fraction.
uvec2 pm_words(float x) {
  precise float high = floor(x * (1.0 / 4294967296.0));
  precise float low = x - high * 4294967296.0;
  return uvec2(uint(low), uint(high));
}
uvec2 pm_words(double x) {
  precise double high = floor(x * (1.0lf / 4294967296.0lf));
  precise double low = x - high * 4294967296.0lf;
  return uvec2(uint(low), uint(high));
}

uvec2 pm_integer(float x) { return pm_negated_if(x < 0.0, pm_words(abs(x))); }
uvec2 pm_integer(double x) { return pm_negated_if(x < 0.0lf, pm_words(abs(x))); }

// A step of unsigned long division, on the quotient so far and what is left. Its guess is a little low, and gains 17 bits.
uvec4 pm_divide_further(uvec4 so_far, uvec2 divisor) {
  const vec2 weights = vec2(1.0, 4294967296.0);
  uvec2 guess = pm_words(dot(vec2(so_far.zw), weights) / dot(vec2(divisor), weights) * (1.0 - 1.0 / 262144.0));
  bool fits_once = so_far.w > divisor.y || (so_far.w == divisor.y && so_far.z >= divisor.x);
  if (guess == uvec2(0u)) guess.x = uint(fits_once);
  return uvec4(pm_add(so_far.xy, guess), pm_sub(so_far.zw, pm_mul(guess, divisor)));
}

// The quotient, towards zero, and the remainder. Both are 0 for a divisor of 0.
uvec4 pm_divide(uvec2 a, uvec2 b) {
  if (b == uvec2(0u)) return uvec4(0u);
  bool a_negative = int(a.y) < 0;
  bool b_negative = int(b.y) < 0;
  a = pm_negated_if(a_negative, a);
  b = pm_negated_if(b_negative, b);
  uvec4 both = uvec4(0u, 0u, a);
  if ((a.y | b.y) == 0u) {
    both.xz = uvec2(a.x / b.x, a.x % b.x);
  } else {
    both = pm_divide_further(pm_divide_further(pm_divide_further(both, b), b), b);
    both = pm_divide_further(pm_divide_further(both, b), b);
  }
  return uvec4(pm_negated_if(a_negative != b_negative, both.xy), pm_negated_if(a_negative, both.zw));
}
