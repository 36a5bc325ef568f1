// targets: hexagon
// rule: flatten-branch
// rule: predicate-mux-arm
// rule: mux-to-transfer
// rule: positive-compare
// rule: conditional-return
// contains: dealloc_return
#include <stdio.h>
#define KERNEL __attribute__((noinline))

KERNEL int load_if(const int *p, int x) { return (p ? *p : x) * 3; }

KERNEL int store_either(int *p, int *q, int x) {
  int r;
  if (x > 3) *p = x, r = x + 1;
  else q[1] = 7, r = x ^ 9;
  return r * 5;
}

KERNEL long long pair_if(const long long *p, long long x, long long y) { return (x != y ? *p : x) + 1; }

KERNEL int pick(int a, int b, int c, int d) { return (a * b != c ? c * d : b * d) + 1; }

KERNEL int step(int x, int k) { return x & 0x80 ? x << 1 ^ k : x << 1; }

KERNEL void clear(int *p, int n) {
  if (n == 0) return;
  do *p++ = 0;
  while (*p > n);
}

KERNEL int early(int x, int *p) {
  if (x == 0) return 4;
  for (int i = 0; i < x; i++) p[i] = printf("%d\n", i);
  return x;
}

KERNEL int last_above(const int *p, int n, int bound) {
  int found = -1;
  for (int i = 0; i < n; i++) {
    if (p[i] < 0) return found;
    if (p[i] > bound) found = p[i], bound = printf("%d\n", i);
  }
  return found + bound;
}

int main(void) {
  int words[4] = {1, 20, 3, -4};
  long long wide = 0x123456789;
  printf("%d %d\n", load_if(0, 5), load_if(words, 5));
  printf("%d %d\n", last_above(words, 4, 2), last_above(words, 0, 2));
  printf("%d %d\n", store_either(words, 0, 8), store_either(0, words, 2));
  printf("%llx %llx\n", pair_if(0, 4, 4), pair_if(&wide, 4, 4 + (1ll << 32)));
  printf("%d %d %d %d\n", pick(2, 3, 6, 7), pick(2, 3, 5, 7), step(0x81, 27), step(0x41, 27));
  clear(0, 0), clear(words, 10);
  printf("%d %d %d\n", early(0, 0), early(2, words + 2), words[0] + words[1]);
}
