// Register, tied, early-clobber, wide, immediate and memory operands, clobbers, and asm goto with an output.
// prints: 12 47 100000005 9 31
// prints: 101 -8
// clang: -O2
// clang: -O0
#include <stdio.h>
#define APART __attribute__((noinline))

#ifdef __mips__
#define ADD(to, x, y) "addu " to "," x "," y "\n"
#define ADD_IMMEDIATE(to, x, c) "addiu " to "," x "," c "\n"
#define LOAD(to, from) "lw " to "," from "\n"
#define STORE(from, to) "sw " from "," to "\n"
#define JUMP_IF_NEGATIVE(x, label) "bltz " x "," label "\n"
#define INCREMENT_LOW(pair) "addiu %L" pair ",%L" pair ",1\n"
#define SPOIL "li $16,0\nli $2,0\n"
#define SPOILED "$16", "$2"
#else
#define ADD(to, x, y) to "=add(" x "," y ")\n"
#define ADD_IMMEDIATE(to, x, c) to "=add(" x ",#" c ")\n"
#define LOAD(to, from) to "=memw(" from ")\n"
#define STORE(from, to) "memw(" to ")=" from "\n"
#define JUMP_IF_NEGATIVE(x, label) "p0=cmp.gt(" x ",#-1)\nif (!p0) jump " label "\n"
#define INCREMENT_LOW(pair) "%L" pair "=add(%L" pair ",#1)\n"
#define SPOIL "r16=#0\nr0=#0\n"
#define SPOILED "r16", "r0", "p0"
#endif

APART int twiceAndOnce(int x, int y) {
  int sum;
  __asm__(ADD("%0", "%1", "%1") ADD("%0", "%0", "%2") : "=&r"(sum) : "r"(x), "r"(y));
  return sum;
}

APART int tied(int x) {
  int before = x;
  __asm__(ADD_IMMEDIATE("%0", "%0", "%1") : "+r"(x) : "i"(7));
  return x + before;
}

APART long long wide(long long x) {
  __asm__(INCREMENT_LOW("0") : "+r"(x));
  return x;
}

APART int copyThroughMemory(int *cells) {
  int scratch;
  __asm__(LOAD("%0", "%2") STORE("%0", "%1") : "=&r"(scratch), "=m"(cells[2]) : "m"(cells[1]));
  return cells[2];
}

APART int survives(int x) {
  __asm__ volatile(SPOIL ::: SPOILED);
  return x + 1;
}

APART int branches(int x) {
  int next;
  __asm__ goto(ADD_IMMEDIATE("%0", "%1", "1") JUMP_IF_NEGATIVE("%0", "%l[negative]") : "=r"(next) : "r"(x) : SPOILED : negative);
  return next + 100;
negative:
  return next * 2;
}

int main(void) {
  int cells[] = {8, 9, 10};
  printf("%d %d %llx %d %d\n", twiceAndOnce(5, 2), tied(20), wide(0x100000004), copyThroughMemory(cells), survives(30));
  printf("%d %d\n", branches(0), branches(-5));
  return 0;
}
