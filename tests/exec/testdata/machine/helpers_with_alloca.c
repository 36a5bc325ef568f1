// With a dynamic alloca, each call opens and closes its own space on the stack. So must calls that legalization makes.
#include <stdio.h>
#include <string.h>

volatile float numbers[3] = {1.5e10f, -2.5e11f, 7e12f};

__attribute__((noinline)) long long sum(int length) {
  char text[length];
  memset(text, 'x', length - 1);
  text[length - 1] = 0;
  float a = numbers[0], b = numbers[1], c = numbers[2];
  long long total = (long long)a + (long long)b * 3 + (long long)c * 5;
  printf("%s %llx\n", text, total);
  return total;
}

int main(void) { return sum(40) == 0; }
