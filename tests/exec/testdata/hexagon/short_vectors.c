// targets: hexagon hvx
// prints: 1daca2bd28ee6d68
// prints: d0e33de531eecbc8
// prints: 102a14a88a8d2aea
// prints: 965cdb261c7b78bc
// prints: 1c3acd5265861c97
// prints: d7076aadfd70401e
// hexagon variant: -mcpu=hexagonv5
// hexagon rule: short-vector-shift-constant
// hexagon rule: short-vector-compare-constant
// contains: vaddub(
// contains: vmux(
// contains: = mask(p
// contains: shuffeb(
// contains: vtrunowh(
// contains: valignb(
int printf(const char *, ...);
#define KEEP __attribute__((noinline))
typedef unsigned long long u64;

static u64 hash;
KEEP static void note(u64 x) { hash = (hash << 9 | hash >> 55) + x; }

#define EXERCISE(name, lane, whole)                                                                                    \
  typedef lane name __attribute__((vector_size(sizeof(whole))));                                                       \
  KEEP void name##_all(whole first, whole second, int index) {                                                         \
    name x = (name)first, y = (name)second, less = x < y, changed = x;                                                 \
    index %= sizeof(whole) / sizeof(lane);                                                                             \
    changed[index] = y[1], changed[0] = x[index] + 1;                                                                  \
    name results[] = {                                                                                                 \
        x + y, x - y, x * y, x & ~y, x << 3, x >> 5, x >> (lane)index, less, x >= 7, (x == y) | (x != 3), changed,     \
        (less & (x + 9)) | (~less & y), x + y[1], index ? x : y, __builtin_elementwise_min(x, y),                      \
        __builtin_elementwise_max(x, y), __builtin_elementwise_add_sat(x, y), __builtin_elementwise_sub_sat(x, y),     \
    };                                                                                                                 \
    for (unsigned i = 0; i < sizeof results / sizeof *results; i++)                                                    \
      note((whole)results[i]);                                                                                         \
    note(__builtin_reduce_or(x > y) ? 3 : 4), note(__builtin_reduce_and(x != y) ? 5 : 6);                              \
  }
EXERCISE(i8x8, signed char, u64)
EXERCISE(u8x8, unsigned char, u64)
EXERCISE(i16x4, short, u64)
EXERCISE(u16x4, unsigned short, u64)
EXERCISE(i32x2, int, u64)
EXERCISE(u32x2, unsigned, u64)
EXERCISE(i8x4, signed char, unsigned)
EXERCISE(u8x4, unsigned char, unsigned)
EXERCISE(i16x2, short, unsigned)
EXERCISE(u16x2, unsigned short, unsigned)

#define SHUFFLE(type, whole, ...) note((whole)__builtin_shufflevector((type)(whole)x, (type)(whole)y, __VA_ARGS__))
KEEP void shuffles(u64 x, u64 y) {
  SHUFFLE(i8x8, u64, 0, 8, 2, 10, 4, 12, 6, 14), SHUFFLE(i8x8, u64, 9, 1, 11, 3, 13, 5, 15, 7);
  SHUFFLE(i8x8, u64, 0, 2, 4, 6, 8, 10, 12, 14), SHUFFLE(i8x8, u64, 1, 3, 5, 7, 9, 11, 13, 15);
  SHUFFLE(i8x8, u64, 3, 4, 5, 6, 7, 8, 9, 10), SHUFFLE(i8x8, u64, 7, 0, 1, 2, 3, 4, 5, 6), SHUFFLE(i8x8, u64, 7, 7, 1, 12, 3, 0, 5, 9);
  SHUFFLE(i16x4, u64, 0, 4, 2, 6), SHUFFLE(i16x4, u64, 1, 5, 3, 7), SHUFFLE(i16x4, u64, 4, 6, 0, 2), SHUFFLE(i16x4, u64, 1, 3, 5, 7);
  SHUFFLE(i32x2, u64, 3, 0), SHUFFLE(i8x4, unsigned, 3, 2, 1, 0), SHUFFLE(i16x2, unsigned, 1, 2), SHUFFLE(i16x2, unsigned, 2, 1);
}

KEEP void resize(u64 x) {
  note((u64)__builtin_convertvector((i8x4)(unsigned)x, i16x4)), note((u64)__builtin_convertvector((u16x2)(unsigned)x, u32x2));
  note((unsigned)__builtin_convertvector((i16x4)x, i8x4)), note((unsigned)__builtin_convertvector((i32x2)x, i16x2));
}

static const u64 samples[] = {0, -1, 0x0123456789abcdef, 0x807f80007fff0703, 0x7fffffff80000000, 0x0303000700030003};

int main(void) {
  for (int i = 0; i < 6; i++) {
    for (int j = 0; j < 6; j++) {
      u64 x = samples[i], y = samples[j];
      i8x8_all(x, y, i + j), u8x8_all(x, y, i + j), i16x4_all(x, y, j), u16x4_all(x, y, j), i32x2_all(x, y, j), u32x2_all(x, y, j);
      i8x4_all(x, y, j), u8x4_all(x, y, j), i16x2_all(x, y, j), u16x2_all(x, y, j);
      shuffles(x, y), resize(x ^ y);
    }
    printf("%llx\n", hash);
  }
  return 0;
}
