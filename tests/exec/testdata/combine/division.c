// Division by a constant agrees with division by the same number in a variable, at the edges of each range.
// rule: divide-by-constant
// prints: 0 wrong
#include <stdio.h>

typedef unsigned long long u64;
static int wrong;

#define CHECK(type, divisor)                                                       \
  do {                                                                             \
    volatile type variable = (type)(divisor);                                      \
    wrong += (type)((type)x / (type)(divisor)) != (type)((type)x / variable);      \
    wrong += (type)((type)x % (type)(divisor)) != (type)((type)x % variable);      \
  } while (0)
#define EVERY_TYPE(divisor)                                                        \
  do {                                                                             \
    CHECK(unsigned short, divisor); CHECK(short, divisor);                         \
    CHECK(unsigned, divisor); CHECK(int, divisor);                                 \
    CHECK(u64, divisor); CHECK(long long, divisor);                                \
  } while (0)

__attribute__((noinline)) static void check(u64 x) {
  EVERY_TYPE(3); EVERY_TYPE(7); EVERY_TYPE(-7); EVERY_TYPE(14); EVERY_TYPE(16); EVERY_TYPE(-16); EVERY_TYPE(641);
  EVERY_TYPE(1000000007); EVERY_TYPE(0x7ffffffb7ffffffb); EVERY_TYPE(0x8000000180000003);
}

int main(void) {
  for (int bit = 0; bit < 64; bit++)
    for (int near = -7; near <= 7; near++) check((1ull << bit) + near), check(near - (1ull << bit));
  printf("%d wrong\n", wrong);
  return 0;
}
