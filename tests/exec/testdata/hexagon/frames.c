// targets: hexagon
// clang: -O2
// clang: -O2 -fomit-frame-pointer -funwind-tables
// variant: -mattr=+long-calls,+reserved-r19
// prints: 108 75 145
// prints: 15 0
// prints: 615
// prints: 1 1
#include <stdio.h>
#define KERNEL __attribute__((noinline))

KERNEL int touch(volatile int *p, int x) { return *p += x; }

// More predicates than there are registers for them live across a call.
KERNEL int predicates(int a, int b, int n) {
  int sum = 0, cell = 0;
  for (int i = 0; i < n; i++) {
    sum += touch(&cell, a > b ? i : 1) + touch(&cell, a > 2 ? sum : 2) + touch(&cell, b > 2 ? i : 3);
    sum &= 255;
  }
  return sum;
}

// Constants are stored further from the stack pointer than a store-immediate reaches.
KERNEL int far_constants(int i) {
  volatile int small[4], large[6000], other[4];
  small[1] = 5, large[1] = 6, other[1] = 7, small[2] = 8, large[2] = 9, other[2] = 10;
  return small[i] + large[i] * other[i];
}

KERNEL int aligned_and_dynamic(int n, int b, int c, int d, int e, int f, int on_stack) {
  int aligned[4] __attribute__((aligned(128))) = {0}, dynamic[n];
  dynamic[n - 1] = on_stack;
  printf("%d %d\n", touch(aligned + 1, b + c + d + e + f), (int)aligned & 127);
  return touch(dynamic + n - 1, aligned[1]);
}

KERNEL void *where(void) { return __builtin_return_address(0); }

KERNEL void *callers_frame(void) { return *(void **)__builtin_frame_address(0); }

int main(void) {
  printf("%d %d %d\n", predicates(1, 5, 7), predicates(5, 1, 7), far_constants(1) + far_constants(2));
  printf("%d\n", aligned_and_dynamic(9, 1, 2, 3, 4, 5, 600));
  printf("%d %d\n", (unsigned)((char *)where() - (char *)main) < 4096, callers_frame() == __builtin_frame_address(0));
}
