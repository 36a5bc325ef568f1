// Each atomic update of a word gives the old value and leaves the new one.
int printf(const char *, ...);

static unsigned word = 0x12345678;

static void show(unsigned old) { printf("%x %x\n", old, __atomic_load_n(&word, __ATOMIC_RELAXED)); }

int main(void) {
  show(__atomic_fetch_add(&word, 0x0f0f0f0f, __ATOMIC_SEQ_CST));
  show(__atomic_fetch_sub(&word, 0x70000001, __ATOMIC_SEQ_CST));
  show(__atomic_fetch_and(&word, 0xff00fff0, __ATOMIC_SEQ_CST));
  show(__atomic_fetch_or(&word, 0x81810081, __ATOMIC_SEQ_CST));
  show(__atomic_fetch_xor(&word, 0xf0f0f0f0, __ATOMIC_SEQ_CST));
  show(__atomic_exchange_n(&word, 7, __ATOMIC_SEQ_CST));
  return 0;
}
