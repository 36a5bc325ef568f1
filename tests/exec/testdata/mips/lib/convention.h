/* Compiled once by Dagbolt and once by llc; each side calls the other's functions. */
#include <stdarg.h>
#include <stdio.h>

struct tail { char bytes[7]; };
struct big { double d; int words[20]; };
typedef float pair __attribute__((vector_size(8)));

#define BOTH(result, name, ...) result PEER(name)(__VA_ARGS__); result SIDE(name)(__VA_ARGS__)

BOTH(double, leading_floats, float a, double b, float c, double d) { return a + b * 2 + c * 4 + d * 8; }
BOTH(float, after_word, int a, float b, double c) { return a + b * 2 + c * 4; }
BOTH(long long, even_pair, char a, long long b, short c, long long d) { return a + b * 2 + c * 4 + d * 8; }
BOTH(_Complex double, two_results, _Complex double z) { return z + z; }
BOTH(pair, vectors, int a, pair b) { return b + b * (float)a; }
BOTH(struct tail, tails, struct tail a, int b, struct tail c) { return a.bytes[6] += c.bytes[5] + b, a; }
BOTH(int, by_value, int a, struct big b, int c) { return a + b.d + b.words[1] + b.words[19] + c; }
BOTH(double, unnamed, double first, ...) {
  va_list list;
  va_start(list, first);
  first += va_arg(list, int), first *= va_arg(list, double), first += va_arg(list, long long);
  first += va_arg(list, struct tail).bytes[6];
  va_end(list);
  return first;
}

void PEER(call_all)(void);
void SIDE(call_all)(void) {
  struct tail t = {{1, 2, 3, 4, 5, 6, 7}};
  struct big b = {100, {[1] = 20, [19] = 3}};
  printf("%d %d\n", (int)PEER(leading_floats)(1, 2, 3, 4), (int)PEER(after_word)(1, 2, 3));
  printf("%llx %d\n", PEER(even_pair)(-1, 1LL << 40, -3, 5), (int)__imag__ PEER(two_results)(1 + 4i));
  printf("%d %d\n", (int)PEER(vectors)(3, (pair){1, 2})[1], PEER(tails)(t, 10, t).bytes[6]);
  printf("%d %d\n", PEER(by_value)(4000, b, 50000), (int)PEER(unnamed)(1, 2, 3.0, 4LL, t));
}
