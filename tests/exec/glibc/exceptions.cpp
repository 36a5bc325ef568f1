// prints: leaving 0 1 2 3
// prints: caught divided 41 by zero, kept 15 7.5
// prints: leaving 0
// prints: ratio 20.5
// prints: rethrown 7 from an aligned frame
// prints: out of range
#include <alloca.h>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <vector>
#define KEEP __attribute__((noinline))

double checked_ratio(double x, int divisor);
volatile int five = 5;

struct Frame {
  int depth;
  ~Frame() { std::printf(depth ? " %d" : "leaving %d", depth); }
};

// Each level overwrites the preserved registers, which unwinding must restore for main.
KEEP double descend(int depth, int divisor) {
  Frame frame{depth};
  asm volatile("li $16, -1\nli $17, -1\nmtc1 $16, $f20\nmthc1 $16, $f20" ::: "$16", "$17", "$f20");
  return depth ? descend(depth - 1, divisor) + 1 : checked_ratio(41, divisor);
}

KEEP void throw_from_dynamic_frame(int size) {
  alignas(64) volatile char aligned[64];
  volatile char *dynamic = static_cast<char *>(alloca(size));
  aligned[0] = 3, dynamic[size - 1] = 4;
  try {
    throw aligned[0] + dynamic[size - 1] + int(reinterpret_cast<std::uintptr_t>(aligned) % 64);
  } catch (long) {
    std::puts("wrong type");
  } catch (...) {
    throw;
  }
}

int main() {
  int word = five * 3;
  double real = five * 1.5;
  try {
    descend(3, five - 5);
  } catch (const std::logic_error &error) {
    std::printf("\ncaught %s, kept %d %g\n", error.what(), word, real);
  }
  std::printf("\nratio %g\n", descend(0, 2));
  try {
    throw_from_dynamic_frame(five * 100);
  } catch (int value) {
    std::printf("rethrown %d from an aligned frame\n", value);
  }
  try {
    return std::vector<int>(3).at(five);
  } catch (const std::out_of_range &) {
    std::puts("out of range");
  }
}
