// Vectors, pairs and predicates as arguments, and spilled across calls in fixed and dynamic frames.
// targets: hvx
// with: lib/peer.c
#include <stdio.h>

typedef int words __attribute__((vector_size(128)));
typedef int pair __attribute__((vector_size(256)));

words theirs(words a, pair b, int n, words c, pair d, pair e, pair f, pair g, pair h, pair i, words j, pair k);

static union { words singles[24]; pair pairs[12]; int lanes[768]; } in;

__attribute__((noinline)) static void show(words v) {
  unsigned hash = 0;
  for (volatile int i = 0; i < 32; i++) hash = hash * 31 + v[i];
  printf("%x\n", hash);
}

pair ours(words a, pair b, words c) { return b + __builtin_HEXAGON_V6_vcombine_128B(a, c); }

__attribute__((noinline)) void spill(words a, words b, pair p, pair q, int bytes) {
  volatile char *dynamic = __builtin_alloca(bytes);
  words above = a > b, sum = a + b;
  pair product = p * q, difference = p - q;
  words w0 = a ^ 1, w1 = b * 3, w2 = a >> 4, w3 = a - b, w4 = a | b, w5 = b << 2;
  dynamic[bytes - 1] = 3;
  show(w0), show(w1), show(w2), show(w3), show(w4), show(w5);
  show((sum & above | w3 & ~above) + w0 + w1 + w2 + w4 + w5);
  show(__builtin_HEXAGON_V6_hi_128B(product) + __builtin_HEXAGON_V6_lo_128B(difference) + dynamic[bytes - 1]);
}

__attribute__((noinline)) words with_carry(words a, words b) {
  words carry = {0}, low = __builtin_HEXAGON_V6_vaddcarry_128B(a, b, &carry);
  return __builtin_HEXAGON_V6_vaddcarry_128B(low, b, &carry);
}

int main(void) {
  for (volatile unsigned i = 0; i < 768; i++) in.lanes[i] = (i + 1) * 2654435761u;
  words *w = in.singles;
  pair *p = in.pairs;
  show(theirs(w[0], p[1], 3, w[1], p[2], p[3], p[4], p[5], p[6], p[7], w[23], p[8]));
  spill(w[2], w[9], p[9], p[10], 21);
  show(with_carry(w[4], w[5]));
}
