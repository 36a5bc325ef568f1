// targets: msa
// clang: -O0
// contains: clei_u.d
// contains: bnz.w
// contains: fmadd.d
// Unoptimized IR keeps each comparison as it is written. The program counts the lanes that differ from scalar code's.
// prints: 0 wrong, tests 1 0 1
#include <stdio.h>
#define VECTOR(name, lane) typedef lane name __attribute__((vector_size(16)))
VECTOR(i8, signed char); VECTOR(i16, short); VECTOR(i32, int); VECTOR(i64, long long);
VECTOR(u8, unsigned char); VECTOR(u16, unsigned short); VECTOR(u32, unsigned); VECTOR(u64, unsigned long long);
VECTOR(f32, float); VECTOR(f64, double);
#define LANES(v) (int)(sizeof(v) / sizeof((v)[0]))
#define ELEMENTWISE(name) __builtin_elementwise_##name
static int wrong;

#define EXPECT(vector, lane) { __auto_type got = vector; for (int i = 0; i < LANES(got); i++) wrong += got[i] != (typeof(got[0]))(lane); }
#define RELATION(op) EXPECT(x op 3, -(x[i] op 3))
#define INTEGERS(T)                                                                                   \
  for (int start = -9; start < 9; start += 2) {                                                       \
    T x, three = (T){} + 3;                                                                           \
    for (int i = 0; i < LANES(x); i++) x[i] = start + i;                                              \
    RELATION(==) RELATION(<) RELATION(<=) RELATION(>) EXPECT(x | 6, x[i] | 6) EXPECT(x ^ 6, x[i] ^ 6) \
    EXPECT(ELEMENTWISE(max)(x, (T){} + 3), x[i] > 3 ? x[i] : 3)                                       \
    EXPECT(ELEMENTWISE(min)(x, (T){} + 3), x[i] < 3 ? x[i] : 3)                                       \
    EXPECT(ELEMENTWISE(clzg)(three), 8 * sizeof x[0] - 2)                                             \
  }

#define FLOATS(T)                                                                                          \
  for (int start = 0; start < 4; start++) {                                                                \
    const double values[] = {1.25, 3, __builtin_nan(""), 4.75};                                            \
    T x, three = (T){} + 3, plain = (T){} + 1.25f * (float)start;                                          \
    for (int i = 0; i < LANES(x); i++) x[i] = values[(start + i) % 4];                                     \
    EXPECT(~(x >= three), -!(x[i] >= 3)) EXPECT(~(x > three), -!(x[i] > 3)) EXPECT(x != three, -(x[i] != 3)) \
    EXPECT((x < three) | (x > three), -(x[i] < 3 || x[i] > 3)) EXPECT(x == x, -(x[i] == x[i]))             \
    EXPECT(ELEMENTWISE(minnum)(x, three), x[i] < 3 ? x[i] : 3) EXPECT(ELEMENTWISE(maxnum)(x, three), x[i] > 3 ? x[i] : 3) \
    EXPECT(ELEMENTWISE(fma)(plain, three, plain), 5 * start) EXPECT(ELEMENTWISE(rint)(plain), start + (start == 3)) \
  }

int main(int argc, char **argv) {
  INTEGERS(i8) INTEGERS(i16) INTEGERS(i32) INTEGERS(i64) INTEGERS(u8) INTEGERS(u16) INTEGERS(u32) INTEGERS(u64)
  FLOATS(f32) FLOATS(f64)
  i32 full = {argc, 2, 3, 4}, holed = {argc, 0, 3, 4};
  if (!__builtin_msa_bnz_w(full)) wrong++;
  printf("%d wrong, tests %d %d %d\n", wrong, __builtin_msa_bz_w(holed), __builtin_msa_bz_v((u8)holed), __builtin_msa_bnz_v((u8)holed));
}
