// Small copies, moves and fills at every alignment; objects passed by value; packed structs on the stack.
// rule: inline-memory-call
// clang: -O2
// clang: -O0
#include <stdio.h>
#define APART __attribute__((noinline))

static _Alignas(8) unsigned char area[96];

APART static unsigned digest(const void *start, unsigned size) {
  unsigned sum = 0;
  for (const unsigned char *p = start; size--; p++) sum = sum * 31 + *p;
  return sum;
}

APART static void report(void) {
  printf("%x\n", digest(area, sizeof area));
  for (unsigned i = 0; i < sizeof area; i++) area[i] = i * 7 + 1;
}

#define BLOCKS(size, at)                                      \
  __builtin_memcpy(area + at, area + 48, size), report();     \
  __builtin_memmove(area + at + 4, area + at, size), report(); \
  __builtin_memset(area + at, fill, size), report();          \
  __builtin_memset(area + at, 0xa5, size), report();

APART static void blocks(int fill) { BLOCKS(3, 0) BLOCKS(7, 1) BLOCKS(14, 2) BLOCKS(15, 4) BLOCKS(31, 8) }

APART void copyLast(void *to, const void *from, unsigned size) { __builtin_memcpy(to, from, size); }

struct __attribute__((packed)) Packed { char tag; int count; short kind; long long total; double mean; };
struct Tail { unsigned char bytes[11]; };
struct Large { int words[100]; };

APART static struct Packed grow(char pad, struct Packed p) {
  p.count += pad, p.kind -= 2, p.total <<= 9, p.mean *= 2;
  return p;
}

APART unsigned objects(int first, struct Tail tail, struct Large large, int last) {
  large.words[99] += first + last;
  return digest(&tail, sizeof tail) ^ digest(&large, sizeof large);
}

int main(void) {
  report();
  blocks(0x1c3);
  copyLast(area, area + 50, 41), report();

  volatile struct Packed local = {1, 0x11223344, -5, 0x0102030405060708, 1.25};
  struct Packed grown = grow(3, local);
  printf("%x %d %llx %d\n", grown.count, grown.kind, grown.total, (int)(grown.mean * 4));

  struct Tail tail = {"0123456789"};
  struct Large large;
  for (int i = 0; i < 100; i++) large.words[i] = i * i;
  printf("%x %d\n", objects(1, tail, large, 2), large.words[99]);
  return 0;
}
