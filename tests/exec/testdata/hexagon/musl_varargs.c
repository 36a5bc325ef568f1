// targets: hexagon
// clang: -O2 --target=hexagon-unknown-linux-musl
// flags: -mtriple=hexagon-unknown-linux-musl
// prints: ok
#include <stdarg.h>
#include <stdio.h>
#define KERNEL __attribute__((noinline))

// Reads one argument for each letter, first from a copy of the list and then from the list itself.
KERNEL long long weigh(int unused, int skipped, const char *kinds, ...) {
  va_list lists[2];
  long long sum = unused + skipped;
  va_start(lists[1], kinds);
  va_copy(lists[0], lists[1]);
  for (int i = 0; i < 2; i++)
    for (const char *kind = kinds; *kind; kind++) sum = sum * 2 + (*kind == 'i' ? va_arg(lists[i], int) : va_arg(lists[i], long long));
  return sum;
}

int main(void) {
  long long big = 1ll << 33;
  int right = weigh(0, 0, "iiii", 1, 2, 3, 4) == 26 * 17 && weigh(0, 0, "lil", big, 1, big) == (5 * big + 2) * 9 &&
              weigh(0, 0, "iil", 1, 1, big) == (6 + big) * 9;
  puts(right ? "ok" : "wrong");
}
