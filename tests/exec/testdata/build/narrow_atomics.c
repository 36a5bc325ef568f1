// Signed atomic minimum and maximum on bytes compare with the sign, and leave their neighbours alone.
// prints: -100 100 -5 -5 7
// prints: -5 -5 5 -5 7
// prints: 5 -5 5 -128 7
// prints: 5 -128 127 -128 7
#include <stdio.h>

__attribute__((noinline)) static void extremes(signed char *cell, signed char operand) {
  printf("%d ", __atomic_fetch_max(cell, operand, __ATOMIC_SEQ_CST));
  printf("%d ", __atomic_fetch_min(cell + 1, operand, __ATOMIC_SEQ_CST));
  printf("%d %d %d\n", cell[0], cell[1], cell[2]);
}

int main(void) {
  static _Alignas(4) signed char cells[4] = {9, -100, 100, 7};
  static const signed char operands[] = {-5, 5, -128, 127};
  for (int i = 0; i < 4; i++) extremes(cells + 1, operands[i]);
  return 0;
}
