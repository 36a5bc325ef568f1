// clang: -O1
// prints: 1 1 1 1
// prints: 45a00000 c6300000 45a0000000000000
// prints: 1 1
int printf(const char *, ...);
typedef _BitInt(128) wide;
typedef unsigned _BitInt(100) odd;
volatile wide big = ((wide)0x123456789abcdef << 60) + 5, divisor = -((wide)1 << 70) - 3, power = (wide)1 << 91;
volatile double fraction = -0x1.8p100;
volatile float small = 5120.75f;

int main(void) {
  wide quotient = big / divisor, remainder = big % divisor;
  odd x = big, y = 1000003;
  printf("%d %d %d %d\n", quotient * divisor + remainder == big, remainder >= 0 && remainder < -divisor, x / y * y + x % y == x, x % y < y);
  union { float f; unsigned bits; } a = {(wide)small}, b = {(power >> 81) * -11};
  union { double f; unsigned long long bits; } c = {power + 1};
  printf("%x %x %llx\n", a.bits, b.bits, c.bits);
  printf("%d %d\n", (wide)fraction == -3 * ((wide)1 << 99), (odd)(fraction / -2) == (odd)3 << 98);
}
