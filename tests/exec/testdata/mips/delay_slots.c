// targets: mipsel mips32r6
// mipsel rule: delay-slot-from-before delay-slot-past-step delay-slot-from-target delay-slot-from-fall-through
#include <stdio.h>
#define KEEP __attribute__((noinline))

KEEP void fill(int *p, int *end, int x) {
  do *p++ = x;
  while (p != end);
}

KEEP int scaled(int x, int y) { return __builtin_expect(x, 1) ? putchar(x * 3 + y) : 0; }

struct node { struct node *next; int value; };

// The load after each test of a pointer must not move into the slot of that test.
KEEP int walk(const struct node *n, int limit) {
  int sum = 0;
  for (; n; n = n->next) {
    if (n->value > limit) break;
    sum = sum * 3 + n->value;
  }
  return sum;
}

KEEP int guarded_quotient(int x, int y) { return y ? x / y : -1; }

KEEP int classify(const unsigned char *text) {
  int score = 0;
  for (; *text; text++) {
    if (*text == ' ') putchar('_');
    else if (*text & 1) score += putchar(*text ^ 32);
    else score ^= 0x12345;
  }
  return score;
}

int main(int argc, char **argv) {
  int words[6] = {0};
  scaled(argc, 60);
  fill(words + argc, words + 5, 7);
  struct node last = {0, 9}, middle = {&last, 4}, first = {&middle, 2};
  printf(" %d\n", classify((const unsigned char *)"a delay slot"));
  printf("%d %d %d %d %d %d\n", words[0], words[1], words[4], words[5], walk(&first, 5 * argc), walk(&first, 10 * argc));
  printf("%d %d\n", guarded_quotient(9, argc - 1), guarded_quotient(9, argc + 1));
}
