// C's maths in float32. GLSL leaves its own functions undefined outside their domains, and some are coarse.

#define pm_nan uintBitsToFloat(0x7fc00000u)

#define pm_infinity uintBitsToFloat(0x7f800000u)

// Mesa's software driver takes a product with a literal zero to be zero, and a sum with one to change nothing.
uniform float pm_zero = 0.0;

// By their bits, which no optimiser doubts.
bool pm_is_nan(float x) { return floatBitsToUint(x) << 1 > 0xff000000u; }

bool pm_is_finite(float x) { return floatBitsToUint(x) << 1 < 0xff000000u; }

float pm_copysign(float x, float y) {
  uint sign = 0x80000000u ^ pm_no_bits;
  return uintBitsToFloat(floatBitsToUint(x) & ~sign | floatBitsToUint(y) & sign);
}
double pm_copysign(double x, double y) {
  uvec2 sign = uvec2(0u, 0x80000000u ^ pm_no_bits);
  return packDouble2x32(unpackDouble2x32(x) & ~sign | unpackDouble2x32(y) & sign);
}

float pm_sqrt(float x) { return x < 0.0 ? pm_nan : sqrt(x); }
double pm_sqrt(double x) { return x < 0.0lf ? double(pm_nan) : sqrt(x); }

// Takes away a near multiple of the divisor. The product has 48 bits, so nothing is rounded.
double pm_nearer_zero(double x, float divisor) {
  precise double rest = x - double(trunc(float(x) / divisor)) * double(divisor);
  return rest;
}

// It is exact while the quotient is below 2^60, and 0 beyond that.
float pm_fmod(float x, float y) {
  if (!pm_is_finite(x) || pm_is_nan(y) || y == 0.0) return pm_nan;
  float divisor = abs(y);
  if (abs(x) < divisor) return x;
  if (abs(x) * (1.0 / 1152921504606846976.0) >= divisor) return pm_copysign(0.0, x);
  precise double rest = pm_nearer_zero(double(abs(x)), divisor);
  if (abs(x) * (1.0 / 1048576.0) > divisor) rest = pm_nearer_zero(pm_nearer_zero(rest, divisor), divisor);
  if (rest < 0.0lf) rest += double(divisor);
  if (rest < 0.0lf) rest += double(divisor);
  if (rest >= double(divisor)) rest -= double(divisor);
  return pm_copysign(float(rest), x);
}

// The turns in any angle, less whole ones. One over a circle is in parts of 28 bits, so that each product is exact.
float pm_part_turns(float angle) {
  precise dvec3 high = double(angle) * dvec3(0.15915494039654732lf, 2.6953480142255515e-9lf, 4.038449450981451e-18lf);
  precise dvec3 low = double(angle) * dvec3(1.9241762118391763e-26lf, 4.1707168783816406e-35lf, 3.8770419007437455e-43lf);
  precise dvec3 parts = fract(high) + fract(low);
  return float(fract(parts.x + parts.y + parts.z + 0.5lf) - 0.5lf);
}

// The same angle within about half a circle of zero. The circle is in three parts, the first two so short that their
// products are exact.
float pm_reduced(float angle) {
  if (abs(angle) > 65536.0) return 6.28318531 * pm_part_turns(angle);
  precise float turns = roundEven(angle * 0.159154943);
  precise float rest = angle - turns * 6.28125 - turns * 0.0019359588623046875 - turns * -6.51682718e-7;
  return rest;
}

// Hardware keeps only the absolute error small, which is not enough near zero.
float pm_sin(float x) {
  if (!pm_is_finite(x)) return pm_nan;
  return abs(x) < 0.125 ? x * (1.0 + x * x * (x * x / 120.0 - 1.0 / 6.0)) : sin(pm_reduced(x));
}

float pm_cos(float x) { return pm_is_finite(x) ? cos(pm_reduced(x)) : pm_nan; }

float pm_tan(float x) { return pm_sin(x) / pm_cos(x); }

// A Taylor series, about 0 or 1 for the smaller coordinate over the larger.
float pm_atan2(float y, float x) {
  if (pm_is_nan(x) || pm_is_nan(y)) return pm_nan;
  float larger = max(abs(x), abs(y));
  float ratio = larger == 0.0 ? 0.0 : abs(x) == abs(y) ? 1.0 : min(abs(x), abs(y)) / larger;
  bool near_one = ratio > 0.414213562;
  float t = near_one ? (ratio - 1.0) / (ratio + 1.0) : ratio;
  float s = t * t;
  float tail = 1.0 / 9.0 - s * (1.0 / 11.0 - s * (1.0 / 13.0 - s / 15.0));
  float angle = t - t * s * (1.0 / 3.0 - s * (1.0 / 5.0 - s * (1.0 / 7.0 - s * tail)));
  if (near_one) angle += 0.785398163;
  if (abs(y) > abs(x)) angle = 1.57079633 - angle;
  if (floatBitsToInt(x) < 0) angle = 3.14159265 - angle;
  return pm_copysign(angle, y);
}

float pm_atan(float x) { return pm_atan2(x, 1.0); }

float pm_asin(float x) { return pm_atan2(x, pm_sqrt((1.0 - x) * (1.0 + x))); }

float pm_acos(float x) { return pm_atan2(pm_sqrt((1.0 - x) * (1.0 + x)), x); }

// Drivers differ at the ends of the range, so the power of two is applied in halves.
float pm_exp2(float x) {
  if (pm_is_nan(x)) return x;
  precise float bounded = clamp(x, -200.0, 200.0);
  precise float part = floor(0.5 * bounded);
  precise float power = exp2(bounded - part) * intBitsToFloat((int(part) + 127) << 23);
  return power;
}

float pm_exp(float x) { return pm_exp2(x * 1.44269504); }

float pm_log2(float x) {
  if (x < 0.0 || pm_is_nan(x)) return pm_nan;
  return x == 0.0 ? -pm_infinity : pm_is_finite(x) ? log2(x) : x;
}

float pm_log(float x) { return pm_log2(x) * 0.693147181; }

// By squaring, so that a result which a float can hold is exact.
float pm_small_power(float x, uint times) {
  precise float second = x * x;
  precise float fourth = second * second;
  precise float eighth = fourth * fourth;
  precise float power = ((times & 1u) != 0u ? x : 1.0) * ((times & 2u) != 0u ? second : 1.0) *
                        ((times & 4u) != 0u ? fourth : 1.0) * ((times & 8u) != 0u ? eighth : 1.0) *
                        ((times & 16u) != 0u ? eighth * eighth : 1.0);
  return power;
}

// A power of ten gives a whole number.
float pm_log10(float x) {
  float near = pm_log2(x) * 0.301029996;
  float whole = clamp(roundEven(near), 0.0, 10.0);
  return pm_is_finite(near) && pm_small_power(10.0, uint(whole)) == x ? whole : near;
}

float pm_pow(float x, float y) {
  if (y == 0.0 || x == 1.0 || (x == -1.0 && isinf(y))) return 1.0;
  if (pm_is_nan(x) || pm_is_nan(y)) return pm_nan;
  bool whole = y == floor(y);
  if (whole && abs(y) < 32.0) return y < 0.0 ? 1.0 / pm_small_power(x, uint(-y)) : pm_small_power(x, uint(y));
  if (!whole && x < 0.0 && pm_is_finite(x)) return pm_nan;
  float size = pm_exp2(y * pm_log2(abs(x)));
  return whole && 0.5 * y != floor(0.5 * y) ? pm_copysign(size, x) : size;
}

float pm_sinh(float x) {
  float s = x * x;
  if (s < 0.25) return x * (1.0 + s / 6.0 * (1.0 + s / 20.0 * (1.0 + s / 42.0)));
  float half_rise = pm_exp2(abs(x) * 1.44269504 - 1.0);
  return pm_copysign(half_rise - 0.25 / half_rise, x);
}

float pm_cosh(float x) {
  float half_rise = pm_exp2(abs(x) * 1.44269504 - 1.0);
  return half_rise + 0.25 / half_rise;
}

float pm_tanh(float x) { return abs(x) > 10.0 ? pm_copysign(1.0, x) : pm_sinh(x) / pm_cosh(x); }

// One step of Newton's method follows the guess.
float pm_cbrt(float x) {
  if (x == 0.0 || !pm_is_finite(x)) return x;
  precise float root = pm_copysign(exp2(log2(abs(x)) / 3.0), x);
  root += (x / (root * root) - root) / 3.0;
  return root;
}

float pm_hypot(float x, float y) {
  if (isinf(x) || isinf(y)) return pm_infinity;
  float larger = max(abs(x), abs(y));
  float scale = larger > 1e18 ? exp2(-80.0) : larger < 1e-18 ? exp2(80.0) : 1.0;
  precise vec2 scaled = vec2(x, y) * scale;
  precise float length = sqrt(scaled.x * scaled.x + scaled.y * scaled.y) / scale;
  return length;
}
