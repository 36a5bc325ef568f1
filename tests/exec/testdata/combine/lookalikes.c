// Shapes that are a byte swap, a rotation or one wide access, next to shapes that only resemble one.
// clang: -O0 -Xclang -disable-O0-optnone
// clang: -O1
#include <stdio.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
#define APART __attribute__((noinline))

APART u32 swap(u32 x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
APART u32 swapWithHole(u32 x) { return x << 24 | (x & 0x7f00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
APART u32 swapWithSign(int x) { return (u32)x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
APART u32 swapLowHalf(u32 x) { return (x & 0xff) << 8 | (x >> 8 & 0xff); }
APART u32 swapLowHalfUnmasked(u32 x) { return x << 8 | (x >> 8 & 0xff); }
APART u32 rotate(u32 x, u32 n) { return x << (n & 31) | x >> (-n & 31); }
APART u32 rotateByAdding(u32 x, u32 n) { return (x << (n & 31)) + (x >> (-n & 31)); }
APART u32 rotateShort(u32 x) { return x << 7 | x >> 24; }
APART u32 rotateWithSign(int x) { return (u32)x << 7 | x >> 25; }
APART u64 shiftMasked(u64 x, u32 n) { return (x << (n & 63)) ^ (x >> (n & 31)) ^ ((long long)x >> (n & 47)); }

APART u32 readLittle(const u8 *p) { return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[3] << 24; }
APART u32 readBig(const u8 *p) { return p[3] | p[2] << 8 | p[1] << 16 | (u32)p[0] << 24; }
APART u32 readWithGap(const u8 *p) { return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[4] << 24; }

struct __attribute__((aligned(4))) Bytes { u8 at[8]; };

APART void writeLittle(struct Bytes *b, u32 x) { b->at[0] = x, b->at[1] = x >> 8, b->at[2] = x >> 16, b->at[3] = x >> 24; }
APART void writeBig(struct Bytes *b, u32 x) { b->at[3] = x, b->at[2] = x >> 8, b->at[1] = x >> 16, b->at[0] = x >> 24; }
APART void writeTruncated(struct Bytes *b, u32 x) {
  short half = x;
  b->at[0] = x, b->at[1] = half >> 8, b->at[2] = half >> 15, b->at[3] = (u16)x >> 12;
}

int main(void) {
  static volatile u32 inputs[] = {0, 0x80f1e2d3, 0x12345678, 0xffffffff, 32, 63};
  struct Bytes b = {{1, 2, 3, 4, 5, 6, 7, 8}};
  for (int i = 0; i < 36; i++) {
    u32 x = inputs[i / 6], n = inputs[i % 6];
    printf("%x %x %x %x %x\n", swap(x), swapWithHole(x), swapWithSign(x), swapLowHalf(x), swapLowHalfUnmasked(x));
    printf("%x %x %x %x %llx\n", rotate(x, n % 32), rotateByAdding(x, n), rotateShort(x), rotateWithSign(x), shiftMasked((u64)x << 32 | ~n, n));
    (i % 3 == 0 ? writeLittle : i % 3 == 1 ? writeBig : writeTruncated)(&b, x);
    printf("%x %x %x\n", readLittle(b.at + (i & 1)), readBig(b.at), readWithGap(b.at));
  }
  return 0;
}
