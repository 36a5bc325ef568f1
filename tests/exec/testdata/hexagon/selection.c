// targets: hexagon
// variant: -mcpu=hexagonv5
// rule: memory-operation
// rule: store-immediate
// rule: load-indexed
// rule: load-scaled
// rule: load-absolute
// rule: multiply-words
// rule: multiply-words-add
// rule: multiply-halves
// rule: multiply-add
// rule: shift-accumulate
// rule: add-halves
// rule: compare-low-bits
// rule: combine-halves
// rule: extract-field
// rule: insert-field
// rule: mux-constant
// rule: saturate
// rule: count-ones
// rule: shift-and-round
// rule: load-with-valign
// contains: memw(r0+#4) += #1
// contains: memb(r0+#1) = clrbit(#7)
// contains: :carry
// contains: sfrecipa
// contains: = sat(r
// contains: = satub(r
int printf(const char *, ...);
#define KEEP __attribute__((noinline))
typedef unsigned long long u64;
typedef unsigned _BitInt(128) u128;

struct record { unsigned char flags[4]; int count; short level; unsigned kind : 3, size : 9; } records[3];
int total, table[8];

KEEP void bump(struct record *r) { r->count++; }
KEEP void clear_top(struct record *r) { r->flags[1] &= 0x7f; }
KEEP void update(struct record *r, int x) { r->level -= 31; r->flags[0] |= 4; r->flags[2] += x; r->count -= x; total &= ~x; }
KEEP void update_far(int *p, int x) { p[-1] |= x; p[100 - x % 1] += 32; }
KEEP int update_stack(int x) {
  struct record local[40] = {0};
  bump(&local[39]), local[39].count += x, bump(&local[39]);
  return local[39].count;
}
KEEP void reset(struct record *r) { r->count = -3; }
KEEP int element(const int *p, int i) { return p[i] + table[i] + total; }
KEEP void set_size(struct record *r, unsigned x) { r->size = x; }
KEEP u64 set_wide(u64 x, u64 y) { return (x & ~0xfff0000000ULL) | (y & 0xfff) << 28; }
KEEP unsigned get_field(unsigned x) { return x >> 7 & 0x3f; }
KEEP long long wide_product(int a, int b) { return (long long)a * b; }
KEEP long long wide_sum(long long s, long long a, int b) { return s - (a >> 32) * b; }
KEEP int halves(int a, int b) { return (short)a * (b >> 16) ^ (a >> 16) * (b >> 16); }
KEEP unsigned unsigned_halves(unsigned s, unsigned a, unsigned b) { return s - (a >> 16) * (b & 0xffff); }
KEEP int accumulate(int s, int a, int b) { return (s + a * b) ^ (unsigned)a >> 9; }
KEEP int short_sum(int a, int b) { return (short)(a + b); }
KEEP unsigned high_difference(unsigned a, unsigned b) { return (a - b) << 16; }
KEEP int narrow_less(int a, int b) { return (short)a < (short)b ? 3 : (unsigned char)a > (unsigned char)b ? 5 : 9; }
KEEP unsigned joined(unsigned a, unsigned b) { return (a << 16 | (b & 0xffff)) * ((a & 0xffff0000) | b >> 16); }
KEEP int clamp_byte(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }
KEEP int clamp_half(int x) { return x > 32767 ? 32767 : x < -32768 ? -32768 : x; }
KEEP int clamp_word(long long x) { return x > 0x7fffffff ? 0x7fffffff : x < -0x80000000LL ? -0x80000000LL : x; }
KEEP int ones(unsigned x) { return __builtin_clzg(~x, 32); }
KEEP int rounded(int x) { return ((x >> 3) + 1) >> 1; }
KEEP u64 unaligned(const char *p) { u64 x; __builtin_memcpy(&x, p, 8); return x; }
KEEP void wide_add(u128 *sum, u128 *difference, const u128 *a, const u128 *b) { *sum = *a + *b, *difference = *a - *b; }
KEEP float quotient(float a, float b) { return a / b; }

static const int samples[] = {0, 1, -1, 255, 0x8000, -40000, 0x7fffffff, -0x7fffffff - 1, 0x12345678, 0x9abcdef0};
int far[104];

int main(void) {
  for (int i = 0; i < 10; i++) {
    u64 hash = 0;
    for (int j = 0; j < 10; j++) {
      int a = samples[i], b = samples[j];
      u64 wide = (u64)a << 32 | (unsigned)b;
      struct record *r = &records[j % 3];
      total += a, r->flags[1] += b, table[j % 8] = a;
      bump(r), clear_top(r), update(r, b), update_far(far + 1, a), set_size(r, a);
      u128 x = (u128)(long long)a << 64 | wide, y = (long long)b, sum, difference;
      wide_add(&sum, &difference, &x, &y);
      u64 results[] = {
          unaligned((char *)r + j % 5), r->size, r->level, far[0] + far[101], update_stack(b >> 1), element(samples, j % 8),
          set_wide(wide, b), get_field(a), wide_product(a, b), wide_sum(5, wide, b), halves(a, b), unsigned_halves(7, a, b),
          accumulate(j, a, b), short_sum(a, b), high_difference(a, b), narrow_less(a, b), joined(a, b), clamp_byte(a),
          clamp_half(a), clamp_word(wide), clamp_word(b), ones(a), rounded(a), sum, sum >> 64, difference,
          difference >> 64, (long long)(quotient(a, b | 1) * 64),
      };
      for (unsigned k = 0; k < sizeof results / sizeof *results; k++)
        hash = (hash << 7 | hash >> 57) + results[k];
    }
    reset(records);
    printf("%llx\n", hash);
  }
  return 0;
}
