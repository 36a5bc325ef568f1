// clang: -O2 -fstack-protector-strong
// prints: intact
// prints: smashed
int printf(const char *, ...);
void exit(int);
unsigned __stack_chk_guard = 0x12345678;
void __stack_chk_fail(void) {
  printf("smashed\n");
  exit(0);
}

__attribute__((noinline)) void fill(volatile char *p, int n) {
  while (n--) *p++ = 'x';
}

__attribute__((noinline)) void victim(int n) {
  char buffer[16];
  fill(buffer, n);
}

volatile int length = 16;
int main(void) {
  victim(length);
  printf("intact\n");
  victim(length + 8);
  return 1;
}
