// Scopes, recursion and a dispatch loop, for the optional machine passes.
// pass: stack-coloring
// pass: early-machinelicm
// pass: branch-folder
// pass: block-placement
// pass: tailduplication
// pass: postra-machine-sink
// pass: early-tailduplication
// rule: shrink-wrap
// mipsel pass: delay-updates
// mipsel pass: machine-cp
int printf(const char *, ...);

#define APART __attribute__((noinline))
static volatile unsigned seed = 12345;

APART unsigned fill(unsigned *to, int count) {
  unsigned sum = 0;
  while (count--) sum += *to++ = seed = seed * 69069 + 1;
  return sum;
}

APART unsigned scopes(int which) {
  unsigned kept[4], sum = fill(kept, 4);
  if (which & 1) {
    unsigned first[50];
    sum += fill(first, 50) + first[7];
  }
  if (which & 2) {
    unsigned second[30];
    sum += fill(second, 30) + second[9];
  }
  return sum + kept[2];
}

APART unsigned depth(unsigned n, unsigned weight) {
  if (n < 2) return 0;
  unsigned left = depth(n / 2, weight + 1);
  return depth(n / 3, left) * weight + n;
}

APART unsigned interpret(const unsigned char *code, unsigned *top) {
  for (;;) {
    switch (*code++) {
    case 0: return *top;
    case 1: top[1] = *code++, top++; break;
    case 2: top[-1] += *top, top--; break;
    case 3: top[-1] *= *top, top--; break;
    case 4: *top ^= 0x12345678; break;
    case 5: *top = depth(*top & 63, 0x12345678); break;
    }
  }
}

int main(void) {
  static const unsigned char code[] = {1, 6, 1, 7, 3, 4, 1, 9, 2, 5, 0};
  unsigned stack[8];
  for (unsigned i = 0; i < 4; i++) printf("%u %u\n", scopes(i), depth(i * 20, i));
  printf("%u\n", interpret(code, stack));
  return 0;
}
