// rule: switch-jump-table
// rule: switch-bit-tests
int printf(const char *, ...);
#define KEEP __attribute__((noinline))
volatile unsigned seen;
KEEP void note(unsigned x) { seen = seen * 31 + x; }

KEEP void dense(int x) {
  switch (x) {
  case -2: note(1);
  case -1: note(2); break;
  case 1: note(3); note(4); break;
  case 2: note(5); note(6); note(7);
  case 4: note(8); break;
  case 1000: note(9); note(x); break;
  case -2147483647 - 1: note(10); note(11); break;
  }
}

KEEP void letters(unsigned char c) {
  switch (c) {
  case 'a': case 'e': case 'i': case 'o': case 'u': note(c); break;
  case 'w': case 'y': note(1); note(2); break;
  case 251 ... 255: note(3); note(c); note(4); break;
  }
}

KEEP void wide(long long x) {
  switch (x) {
  case 1LL << 32: note(1);
  case (1LL << 32) + 1: note(2);
  case (1LL << 32) + 2: note(3);
  case (1LL << 32) + 4: note(4);
  case 3: note(5);
  }
}

int main(void) {
  for (int i = -4; i < 1003; i++) dense(i), dense(i << 31), letters(i), wide(i), wide((1LL << 32) + i);
  printf("%x\n", seen);
}
