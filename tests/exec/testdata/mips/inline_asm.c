// targets: mipsel mips
// clang: -O2
// clang: -O0
#include <stdint.h>
#include <stdio.h>

register char *stack asm("$sp");
int words[3] = {10, 20, 30};

int main(int argc, char **argv) {
  int sum, low, high, local[100] = {[99] = 77};
  asm("addiu %0, %1, %2\nori %0, %0, %x3\naddiu %0, %0, %m4\nsll %0, %0, %y5" : "=r"(sum) : "d"(argc), "I"(-5), "K"(0x8000), "N"(-7), "P"(8));
  printf("%x\n", sum);
  asm("addu %0, %z1, %z2\nlui $1, %X3 >> 16\naddu %0, $1\naddiu %0, %d4" : "=&r"(sum) : "Jr"(0), "Jr"(argc), "L"(0x30000), "O"(-9));
  printf("%x\n", sum);
  asm("multu %2, %3\nmfhi %1" : "=l"(low), "=r"(high) : "r"(argc << 20), "r"(0x12345) : "hi");
  printf("%x %x\n", low, high);

  uint64_t wide = 0x1122334455667788 * argc, swapped;
  asm("move %L0, %M1\nmove %M0, %L1" : "=&r"(swapped) : "r"(wide));
  asm("lw %0, %L2\nlw %1, %D2" : "=&r"(low), "=&r"(high) : "m"(wide));
  printf("%llx %x %x\n", swapped, low, high);

  asm("lw %0, %1\nlw $1, %2\naddu %0, $1\nlw $1, %3\naddu %0, $1" : "=&r"(sum) : "R"(local[99]), "ZC"(words[2]), "o"(words[1]));
  asm("sw %1, %0" : "=m"(words[0]) : "c"(sum));
  printf("%d\n", words[0]);

  double real = 1.5 * argc;
  float single;
  asm("add.d %0, %0, %0\ncvt.s.d %1, %0" : "+f"(real), "=f"(single));
  register int pinned asm("$18") = argc + 4;
  asm volatile("li $16, 0\nli $17, 0\nmtc1 $0, $f20\nsll %0, %0, 1" : "+r"(pinned) : : "$16", "$17", "$f20");
  printf("%d %d %d %d\n", (int)real, (int)single, pinned, stack <= (char *)local);
}
