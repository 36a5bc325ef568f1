// The runtime's conversions for half and bfloat, which travel as 16-bit integers. Subnormal halves are left out.
typedef union { float value; unsigned bits; } Single;

static unsigned round_off(unsigned bits, int dropped) { return (bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped; }

float __extendhfsf2(unsigned half) {
  unsigned magnitude = half & 0x7fff, bias = magnitude >= 0x7c00 ? 224 : magnitude ? 112 : 0;
  return (Single){.bits = (half & 0x8000) << 16 | ((magnitude << 13) + (bias << 23))}.value;
}

unsigned __truncsfhf2(float x) {
  unsigned bits = (Single){x}.bits, magnitude = bits & 0x7fffffff, sign = bits >> 16 & 0x8000;
  if (magnitude > 0x7f800000) return sign | 0x7e00;
  if (magnitude >= 143u << 23) return sign | 0x7c00;
  return magnitude < 113u << 23 ? sign : sign | round_off(magnitude - (112u << 23), 13);
}

unsigned __truncdfhf2(double x) { return __truncsfhf2(x); }

unsigned __truncsfbf2(float x) { return round_off((Single){x}.bits, 16); }

/* The bits that a float lacks become one sticky bit, so that only the last step rounds. */
unsigned __truncdfbf2(double x) {
  unsigned long long bits = __builtin_bit_cast(unsigned long long, x), lost = (1 << 29) - 1;
  return __truncsfbf2(__builtin_bit_cast(double, (bits | ((bits & lost) + lost)) & ~lost));
}
