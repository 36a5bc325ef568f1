// targets: hexagon
// clang: -O2 -fno-unroll-loops
// clang: -O2
// rule: hardware-loop
// rule: software-pipeline
// contains: :endloop0
// contains: :endloop1
#include <stdio.h>
#define KERNEL __attribute__((noinline))

struct node { struct node *next; unsigned key; };

KERNEL void scale(int *restrict out, const int *in, int n, int k) {
  for (int i = 0; i < n; i++) out[i] = (in[i] * k >> 3 ^ k) * 9;
}

// Each iteration reads what the one before stored.
KERNEL void smear(int *out, const int *in, int n) {
  for (int i = 0; i < n; i++) out[i] = (in[i] * in[i] >> 2) + 1;
}

KERNEL int constant_count(const short *p) {
  int sum = 0;
  for (int i = 0; i < 2000; i++) sum += (p[i & 15] * 7 ^ 99) >> 1;
  return sum;
}

// The body runs once even if i starts at or past the bound.
KERNEL int bottom_tested(const int *p, int i, int bound) {
  int sum = 0;
  do sum += p[i] * p[i];
  while (++i < bound);
  return sum;
}

KERNEL unsigned chase(const struct node *n, int steps) {
  unsigned sum = 0;
  for (int i = 0; i < steps; i++) sum += n->key * n->key >> 1, n = n->next;
  return sum;
}

KERNEL unsigned long long carry_pairs(const unsigned *p, int n, unsigned long long *last) {
  unsigned long long sum = 1, before = 0;
  for (int i = 0; i < n; i++) before = sum, sum += ((unsigned long long)p[i] * p[i] << 7) ^ p[i];
  *last = before;
  return sum;
}

KERNEL int three_deep(const int *p, int a, int b, int c) {
  int sum = 0;
  for (int i = 0; i < a; i++)
    for (int j = 0; j < b; j++) {
      for (int k = 0; k < c; k++) sum = sum * 3 + p[i + j + k];
      for (int k = 0; k < b; k++) sum ^= p[k] + sum / 2;
    }
  return sum;
}

int in[40], out[40];
short halves[16];

int main(void) {
  struct node ring[3] = {{ring + 2, 5}, {ring, 60}, {ring + 1, 700}};
  for (int i = 0; i < 40; i++) in[i] = i * 0x9e3779b9u >> 18, halves[i & 15] = i * 1021;
  for (int n = 0; n < 20; n += 1 + n / 4) {
    unsigned long long last, sum = carry_pairs((unsigned *)in, n, &last);
    scale(out, in, n, n + 3);
    printf("%d %d %u %llx %llx\n", out[n ? n - 1 : 0], out[n], chase(ring, n), sum, last);
    out[0] = 1, smear(out + 1, out, n);
    printf("%d %d %d %x\n", out[n], out[n + 1], bottom_tested(in, 5, n), three_deep(in, n & 3, n % 5, n));
  }
  printf("%d\n", constant_count(halves));
}
