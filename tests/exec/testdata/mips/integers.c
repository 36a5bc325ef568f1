// targets: mipsel mips mips32 mips32r6
// variant: -relocation-model=pic
// mipsel contains: ext
// mipsel contains: ins
// mipsel contains: seb
// mipsel contains: wsbh
// mipsel contains: rotr
// mipsel contains: movn
// mipsel contains: madd
// mipsel contains: msubu
// mipsel contains: bltz
// mipsel contains: lwl
// mipsel rule: madd msub ins ext shared-hi lo-last split-offset select-difference select-inverse keep-accumulator
// mipsel rule: zero-register exchange-move-arms branch-on-zero shift-masked multiply-by-shift-add
// mips32 lacks: rotr
// mips32 lacks: seb
// mips32r6 lacks: mflo
// mips32r6 lacks: lwl
// mips32r6 contains: seleqz
// mips32r6 rule: compact-branch lsa
#include <stdint.h>
#include <stdio.h>
#define KEEP __attribute__((noinline))
typedef uint32_t u32;
typedef uint64_t u64;

static const int edges[] = {0, 1, -1, 2, 31, 32, 255, -128, 32767, -32768, 32768, 65535, 65536, INT32_MAX, INT32_MIN, 0x12345678, -0x789abcd};
enum { COUNT = sizeof edges / sizeof *edges };
static u32 hash;
static void mix(u64 x) { hash = (hash * 33 ^ x) * 33 ^ x >> 32; }
KEEP void note(u32 x) { mix(x); }

KEEP void fields(u32 x, u32 y) {
  note(x >> 5 & 0x3ff), note(x & 0xfffff), note(x << 3 >> 9), note((x + y) & ~0x00ffff00), note((x & 0x3f000) >> 12);
  note((x & ~0x7f0) | (y << 4 & 0x7f0)), note((x & ~0xff) | (y & 0xff)), note((x & 0xffffff) | y << 24);
  note((int8_t)x), note((int16_t)y), note(__builtin_bswap32(x)), note(__builtin_bswap16(y)), note(__builtin_bitreverse32(x));
  note(__builtin_rotateleft32(x, 7)), note(__builtin_rotateright32(x, y)), note(x << (y & 31)), note(x >> (~y & 31));
  note(x << (~y & 31)), note((int)x >> (y & 31)), note(~(x | y)), note(~y), note(x ^ 0x8001), note(x | 0x8001), note(x * 4 + y);
  note(x * 9), note(x * 31), note(y * -7);
  note(__builtin_clzg(x, 32)), note(__builtin_clzg(~y, 32));
}

KEEP void products(int x, int y, u64 sum) {
  mix(sum + (u64)((int64_t)x * y) + (u64)((int64_t)(y ^ 5) * (x ^ 3))), mix(sum - (u64)(u32)x * (u32)y);
  mix(sum + (u64)(u32)(x | 1) * (u32)y), mix(sum - (u64)((int64_t)(x | 2) * y));
  mix((int64_t)(x | 4) * y), note((u64)(u32)(x | 8) * (u32)y >> 32), note((int64_t)(x | 16) * y >> 32);
  if (y && y != -1) note(x / y), note(x % y), note((u32)x / y), note((u32)(x ^ 1) % y);
}

#define RELATIONS(test, a, b) test(a == b) test(a != b) test(a < b) test(a <= b) test(a > b) test(a >= b)
#define OPERANDS(test, x, y)                                                                                      \
  RELATIONS(test, x, y) RELATIONS(test, x, 0) RELATIONS(test, x, 1) RELATIONS(test, x, -1) RELATIONS(test, x, 255) \
  RELATIONS(test, x, 32767) RELATIONS(test, x, -32768) RELATIONS(test, x, 65535)
#define VALUE(condition) note(condition);
#define SELECT(condition) note(condition ? p : q), note(condition ? 0 : q), note(condition ? p : 0);
#define BRANCH(condition) if (condition) note(__COUNTER__);
// Volatile operands keep the optimizer from deriving one comparison from another.
KEEP void compare(volatile int x, volatile int y, u32 p, u32 q) {
  OPERANDS(VALUE, x, y) OPERANDS(VALUE, (u32)x, (u32)y) OPERANDS(SELECT, x, y) OPERANDS(SELECT, (u32)x, (u32)y)
  OPERANDS(BRANCH, x, y) OPERANDS(BRANCH, (u32)x, (u32)y)
}

KEEP u32 smallest(const int *p, int n) {
  u32 best = -1;
  for (int i = 0; i < n; i++) best = best < (p[i] ^ 77u) ? best : p[i] ^ 77u;
  return best;
}

struct { _Alignas(16) int a; int b, c; } near = {1, 2, 3};
int table[20000];
struct __attribute__((packed)) loose { char tag; u32 word; } loose[2];
KEEP int lookup(int i) { return table[i] + near.b + near.c; }
KEEP void far_store(int *p, int x) { p[19000] = x; }
KEEP void copy_loose(struct loose *to, const struct loose *from, u32 x) { to->word = from->word * 3 + x; }

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    for (int j = 0; j < COUNT; j++) {
      fields(edges[i], edges[j]), products(edges[i], edges[j], (u64)edges[j] * 0x100000001), compare(edges[i], edges[j], i + 1, ~j);
    }
    far_store(table, edges[i]), near.b += i, near.c ^= i, note(lookup(19000)), note(smallest(edges, i));
    copy_loose(&loose[i & 1], &loose[~i & 1], edges[i]), note(loose[i & 1].word);
    printf("%x\n", hash);
  }
}
