// targets: hexagon
#include <stdio.h>
#define KERNEL __attribute__((noinline))

KERNEL long long swap_words(long long x) {
  long long swapped;
  __asm__("%0 = combine(%L1,%H1)" : "=r"(swapped) : "r"(x));
  return swapped;
}

KERNEL int through_memory(int x) {
  int cells[4] = {0, 0, x, 0}, loaded;
  __asm__("%0 = memw(%1)" : "=r"(loaded) : "m"(cells[2]));
  __asm__("memw(%0) = %1" : "=m"(cells[1]) : "r"(loaded + 1));
  return cells[1];
}

KERNEL int with_modifier(int *p, int step) {
  int first;
  __asm__("%0 = memw(%1++%2)" : "=&r"(first), "+r"(p) : "a"(step) : "memory");
  return first + *p;
}

KERNEL int fixed_registers(int x, int y) {
  register int seven __asm__("r7") = x;
  __asm__("r16 = add(r7,#%2)\n\tp0 = cmp.gt(r16,%1)\n\tr7 = mux(p0,r16,%1)" : "+r"(seven) : "r"(y), "i"(40) : "r16", "p0");
  return seven;
}

int main(void) {
  int words[3] = {1, 20, 300};
  printf("%llx %d %d\n", swap_words(0x1122334455667788), through_memory(41), with_modifier(words, 8));
  printf("%d %d\n", fixed_registers(2, 7), fixed_registers(2, 700));
}
