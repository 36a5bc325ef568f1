// Narrow values cross blocks extended as their users want, whichever way their inputs were made.
// rule: known-bits-across-blocks
// clang: -O1
// clang: -O2
#include <stdio.h>
#define APART __attribute__((noinline))

APART int longestRun(const signed char *text, int length) {
  signed char least = 127;
  unsigned char previous = 0, run = 250;
  _Bool rising = 0;
  int score = 0;
  for (int i = 0; i < length; i++) {
    signed char c = text[i];
    if (c < least) least = c, printf("%d ", least);
    if ((unsigned char)c > previous) rising = !rising, run += 3, printf("%u ", previous);
    if (rising) score += run / 7, printf("%d ", c >> 1);
    previous = c;
  }
  return score + least;
}

APART unsigned long long halves(unsigned short a, short b, int rounds) {
  unsigned long long wide = a;
  while (rounds--) {
    if (rounds & 1) printf("%llx ", wide), wide = (unsigned short)(b * rounds);
    else printf("%d ", b), b = b * 77 + a;
  }
  return wide + b;
}

int main(void) {
  static const signed char text[] = {5, -3, 120, -128, 127, 0, -1, 64, 65, -64};
  printf("%d\n", longestRun(text, sizeof text));
  printf("%llx\n", halves(0xfedc, -1234, 7));
  return 0;
}
