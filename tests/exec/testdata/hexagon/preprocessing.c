// targets: hexagon
// rule: or-of-select
// rule: hoist-zero-extend
// rule: mask-as-scaled-index
// rule: factor-address-scale
// rule: fold-offset-into-global
// rule: balance-address
// rule: offset-into-index
// rule: form-post-increment
// pass: hexagon-split-increments
// contains: <<#2+##table+20)
int printf(const char *, ...);
#define KEEP __attribute__((noinline))

int table[256];
char bytes[512];

KEEP int or_if(int flags, int bits, int a, int b) { return flags | (a < b ? bits : 0); }
KEEP int or_unless(int flags, int bits, int a, int b) { return flags | (a == b ? 0 : bits); }
KEEP int count(int n, int a, int b) { return n + (a < b); }
KEEP int uncount(int n, unsigned a, unsigned b) { return (n - (a > b)) ^ (a < 3); }
KEEP int flag(int n, int a, int b) { return (n | (a > b)) + ((a < 2) << 9); }
KEEP int lookup(const char *base, unsigned key) {
  return *(const int *)(base + (key >> 22 & 0x3fc)) + *(const short *)(base + (key >> 3 & 0x3e));
}
KEEP int cell(int i, int j, int k) { return (table + i + 5 + j)[k]; }
KEEP int row(int (*grid)[10], int i, int j) { return grid[i][j]; }
KEEP int deep_global(int i, int j) { return (bytes + i + 7)[j]; }
KEEP int long_sum(const char *p, int a, int b, int c, int d, int e) { return (p + a + b + c + d)[e]; }
KEEP int next_cell(const int *p, int i) { return (p + i)[3]; }
KEEP void set_previous(short *p, int i, int value) { (p + i)[-2] = value; }

#define WALK(name, type, step)                                                                                         \
  KEEP long long name(type *from, type *to, int n) {                                                                   \
    long long sum = 0;                                                                                                 \
    _Pragma("clang loop unroll(disable)") for (; n > 0; n--, from += step, to += step) {                               \
      sum += *from;                                                                                                    \
      *to = sum;                                                                                                       \
    }                                                                                                                  \
    return sum;                                                                                                        \
  }
WALK(signed_bytes, signed char, 1)
WALK(unsigned_bytes, unsigned char, 7)
WALK(signed_halves, short, -8)
WALK(unsigned_halves, unsigned short, 2)
WALK(words, int, 1)
WALK(far_words, int, 9)
WALK(pairs, long long, -1)

KEEP int *around(int *p, int *out) {
  int before = p[-1], here = p[0];
  *out = before * 3 + here;
  *out += p[2];
  return p + 1;
}

const char *cursor;

KEEP const char *skip_escape(const char *p) {
  if (!p)
    return p;
  char c = *p;
  cursor = p + 1;
  if (c == 7)
    printf("%d\n", (int)(p - bytes));
  return cursor;
}

static long long source[64], copy[64];

int main(void) {
  for (int i = 0; i < 512; i++)
    table[i / 2] = i * 0x01234567, bytes[i] = i * 7, source[i / 8] = i * 0x0123456789abcdefULL;
  for (int a = 0; a < 4; a++)
    for (int b = 0; b < 3; b++) {
      printf("%d %d %d %d %d ", or_if(16, 5, a, b), or_unless(16, 5, a, b), count(9, a, b), uncount(9, a, b), flag(8, a, b));
      printf("%d %d %d ", lookup((char *)table, 0x9e3779b9u * (a * 3 + b)), cell(a, b, 9), row((void *)table, a, b));
      set_previous((short *)table + 8, a, b);
      printf("%d %d %d\n", deep_global(a, b), long_sum(bytes, a, b, 3, 4, a), next_cell(table, a - b));
    }
  void *from = source + 16, *to = copy + 16;
  printf("%llx %llx ", signed_bytes(from, to, 9), unsigned_bytes(from, to, 9));
  printf("%llx %llx ", signed_halves(from, to, 7), unsigned_halves(from, to, 9));
  printf("%llx %llx %llx\n", words(from, to, 9), far_words(from, to, 9), pairs(from, to, 5));
  int total;
  printf("%d\n", *skip_escape(skip_escape(bytes)));
  printf("%d ", (int)(around(table + 9, &total) - table));
  printf("%d %llx\n", total, pairs(copy + 63, source + 63, 64));
  return 0;
}
