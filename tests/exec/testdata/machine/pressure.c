// More live values than registers: in loops, across calls, in pairs and in floats.
// rule: split-live-range
// rule: rematerialize
// rule: share-spill-slots
// rule: repeat-constant
// rule: split-phi-edge
// pass: register-coalescer
int printf(const char *, ...);

#define EIGHT(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7)
#define LOAD(x) TYPE x = (TYPE)(source = source * 69069 + 1);
#define STIR(x) x = x * 3 + sum, sum += x;
#define FOLD(x) sum = sum * 5 + x;
#define ALL(f) EIGHT(f, a) EIGHT(f, b) EIGHT(f, c) EIGHT(f, d) EIGHT(f, e)

static volatile unsigned source = 1, trips = 5;

__attribute__((noinline)) static unsigned scramble(unsigned x) { return x * 33 + source; }

#define TYPE unsigned
__attribute__((noinline)) static TYPE phases(void) {
  TYPE sum = 0;
  ALL(LOAD)
  for (unsigned i = trips; i; i--) { EIGHT(STIR, a) EIGHT(STIR, b) }
  for (unsigned i = trips; i; i--) {
    EIGHT(STIR, c)
    if (sum % 4 == 0) sum = scramble(7) + scramble(7);
    if (sum % 16 == 3) break;
    source = 1234;
  }
  ALL(FOLD)
  {
    ALL(LOAD)
    source = 1234;
    sum += scramble(sum);
    ALL(FOLD)
  }
  return sum;
}
#undef TYPE

#define TYPE unsigned long long
__attribute__((noinline)) static TYPE pairs(void) {
  TYPE sum = 0;
  ALL(LOAD)
  for (unsigned i = trips; i; i--) {
    EIGHT(STIR, a) EIGHT(STIR, d)
    a0 = a0 << 32 | scramble(d7 >> 32);
  }
  ALL(FOLD)
  return sum;
}
#undef TYPE

#define TYPE float
#define BLEND(x) sum = sum * 0.5f + x * 0.0001f;
__attribute__((noinline)) static TYPE floats(void) {
  TYPE sum = 0;
  ALL(LOAD)
  for (unsigned i = trips; i; i--) {
    ALL(BLEND)
    source = scramble(i);
  }
  return sum;
}

int main(void) {
  printf("%u\n", phases());
  printf("%llx\n", pairs());
  printf("%u\n", (unsigned)floats());
  return 0;
}
