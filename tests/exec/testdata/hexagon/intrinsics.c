// targets: hexagon
// variant: -disable-rule=forward-memory
// rule: forward-memory
// rule: test-predicate-bits
// contains: :circ(m0))
// contains: :brev)
int printf(const char *, ...);
#define KEEP __attribute__((noinline))
#define Q(name) __builtin_HEXAGON_##name

static short ring[8] __attribute__((aligned(32))) = {1, -2, 3, -4, 5, -6, 7, -8};
static int words[8] __attribute__((aligned(64)));
static unsigned char page[0x10000] __attribute__((aligned(0x10000)));

KEEP int new_circular(int n) {
  void *from = ring + 5, *to = words;
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum = sum * 3 + Q(L2_loadrh_pci)(&from, 4, sizeof ring, ring);
    sum += Q(L2_loadruh_pcr)(&from, 1 << 17 | sizeof ring, ring);
    Q(S2_storeri_pci)(&to, -4, sizeof words, sum, words);
    Q(S2_storerf_pcr)(&to, 2 << 17 | sizeof words, sum, words);
  }
  return sum;
}

// The old forms take the buffer's alignment from the modifier, in bits 24 and up.
KEEP int old_circular(int n) {
  short *from = ring + 6, value;
  int *to = words + 7, sum = 0;
  for (int i = 0; i < n; i++) {
    from = __builtin_circ_ldh(from, &value, 3 << 24 | sizeof ring, 2);
    sum = sum * 3 + value;
    to = __builtin_circ_stw(to, sum, 4 << 24 | sizeof words, 4);
  }
  return sum;
}

KEEP int reversed(void) {
  unsigned char *at = page, value;
  int sum = 0;
  for (int i = 0; i < 8; i++)
    at = (void *)__builtin_brev_stb((char *)at, i + 1, 1 << 13);
  at = page;
  for (int i = 0; i < 4; i++) {
    at = __builtin_brev_ldub(at, &value, 1 << 14);
    sum = sum * 10 + value;
  }
  return sum * 10 + page[1];
}

int load_locked(int *) __asm__("llvm.hexagon.L2.loadw.locked");
int store_locked(int *, int) __asm__("llvm.hexagon.S2.storew.locked");

KEEP int locked_add(int *p, int x) {
  int old;
  do
    old = load_locked(p);
  while (!store_locked(p, old + x));
  return old;
}

KEEP long long predicates(long long a, long long b, int bits) {
  int either = Q(C2_or)(Q(A2_vcmpbgtu)(a, b), Q(C2_not)(bits));
  if (Q(A2_vcmpheq)(a, b) || Q(A2_vcmpwgt)(a, b) == 0xff)
    return bits;
  return Q(C2_vmux)(either, a, b) + either + Q(C2_cmpgeui)(bits, 0) + Q(C2_cmplt)(bits, 7) + Q(C2_cmpgei)(bits, 4);
}

KEEP long long arithmetic(long long a, int b) {
  Q(Y2_dcfetch)(words);
  return Q(M2_mpyd_nac_hl_s1)(a, b, b) ^ Q(S2_asr_i_r_rnd_goodsyntax)(b, 3) ^ Q(M2_mpysmi)(b, -9) ^ Q(A2_addi)(b, 100000) ^
         Q(S2_asr_i_p_rnd_goodsyntax)(a, 0) << 1 ^ Q(A2_addsp)(b, a) ^ Q(S2_insert)(b, a, 7, 9);
}

KEEP int cache(int *line) {
  line[1] = 5, line[8] = 6;
  __builtin_prefetch(line), __builtin_prefetch(line + 8);
  Q(Y2_dccleana)(line), Q(Y4_l2fetch)(line, 0x200101), Q(Y2_dczeroa)(line);
  return line[1] * 10 + line[8];
}

int main(void) {
  printf("%d %d ", cache((int *)(page + 64)), new_circular(11));
  printf("%d ", old_circular(5));
  printf("%d ", locked_add(words + 2, 5));
  printf("%llx %llx ", predicates(0x10002, 0x30002, 1), predicates(0x500050005, 0x100010001, 2));
  for (int i = 0; i < 8; i++)
    printf("%x ", words[i]);
  printf("%d %llx %llx\n", reversed(), predicates(0x0123456789abcdef, 0x1122334499aabbcc, 0x5c), arithmetic(-0x123456789, 0x7654fedc));
  return 0;
}
