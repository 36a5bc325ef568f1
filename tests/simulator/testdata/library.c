/* Calls the built-in routines. It declares them itself, so that it compiles for the host and without a C library alike. */
typedef __SIZE_TYPE__ size_t;
int printf(const char *, ...), sprintf(char *, const char *, ...), snprintf(char *, size_t, const char *, ...);
int vprintf(const char *, __builtin_va_list), puts(const char *), putchar(int), atexit(void (*)(void)), atoi(const char *);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), *aligned_alloc(size_t, size_t), free(void *), exit(int);
void *memmove(void *, const void *, size_t), *memset(void *, int, size_t), *memchr(const void *, int, size_t);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t), *strcat(char *, const char *), *strdup(const char *);
char *strncat(char *, const char *, size_t), *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strpbrk(const char *, const char *);
size_t strlen(const char *), strspn(const char *, const char *), strcspn(const char *, const char *);
double sin(double), exp(double), log(double), pow(double, double), atan2(double, double), fmod(double, double), round(double);
double ldexp(double, int), frexp(double, int *), modf(double, double *), fma(double, double, double), fmin(double, double);
float sqrtf(float), powf(float, float), floorf(float);
long long llround(double), strtoll(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
double strtod(const char *, char **);
char *strtok(char *, const char *);
int strcasecmp(const char *, const char *), toupper(int), isalnum(int);

static void through_list(const char *format, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, format);
  vprintf(format, list);
  __builtin_va_end(list);
}

static void formats(void) {
  static const char *const flags[] = {"", "-", "+", " ", "#", "0", "+0", "-#", "#0"};
  static const char *const sizes[] = {"", "12", ".0", ".3", "14.9"};
  static const int integers[] = {0, 7, -42, 0x7fffffff, -0x7fffffff - 1};
  static const double reals[] = {0, -0.0, 0.5, 2.5, 100000, 999999.5, 1e-5, 123456.789, -1e100, 1 / 3.0, 1 / 0.0};
  char format[32];
  for (int f = 0; f < 9; f++)
    for (int s = 0; s < 5; s++) {
      for (const char *verb = "diuoxX"; *verb; verb++) {
        sprintf(format, "[%%%s%s%c]", flags[f], sizes[s], *verb);
        for (int i = 0; i < 5; i++) printf(format, integers[i]);
        puts(format);
      }
      for (const char *verb = s == 2 || s == 3 ? "feEG" : "feEGaF"; *verb; verb++) {
        sprintf(format, "[%%%s%s%c]", flags[f], sizes[s], *verb);
        /* glibc drops the zeros of 999999.5 under %#g, which C keeps. */
        for (int i = 0; i < 11; i++) printf(format, i == 5 && *verb == 'G' && strchr(flags[f], '#') ? 1.0 : reals[i]);
        puts(format);
      }
    }
  int written;
  printf("%hhd %hu %lld %llx %zu %c|%5c|%-5s|%.2s|%*d|%-*d|%.*f|%*d|%%%n\n", 200, 70000, -1234567890123LL, 0xfedcba9876543210ULL,
         (size_t)9, 'a', 'b', "cd", "efg", 4, 1, 3, 2, 2, 3.14159, -3, 5, &written);
  printf("%d %d %s\n", written, snprintf(format, 5, "%s%d", "abc", 1234), format);
  through_list("%d %f %lld %d %s %g %d\n", 1, 2.0, 3LL, 4, "five", 6.0, 7);
}

static void strings(void) {
  char text[40];
  memset(text, 'x', sizeof text);
  strncpy(text, "ab", 5);
  printf("%d %c\n", text[4], text[5]);
  puts(strncat(strcat(strcpy(text, "one"), ", two"), ", three", 4));
  memmove(text + 2, text, 6);
  memmove(text, text + 1, 4);
  puts(text);
  printf("%s|%s|%s|%s|%d\n", strchr(text, 'e'), strrchr(text, ','), strstr(text, ", t"), strpbrk(text, "te"), !strchr(text, 'z'));
  printf("%zu %zu %zu %d\n", strlen(text), strspn(text, "no"), strcspn(text, " "), (int)((char *)memchr(text, ',', 40) - text));
  printf("%d %d %d %d\n", strcmp("a", "\xff") < 0, strncmp("abc", "abd", 2), memcmp("\0b", "\0a", 2) > 0, atoi("  -12x"));
}

static void conversions(void) {
  char words[] = " -0x1Fz,,077 99999999999999999999,+1.5e3x -inf 0x .e,0x1p-2 --1 1e999", *end;
  for (char *word = strtok(words, ", "); word; word = strtok(0, ", ")) {
    long long whole = strtoll(word, &end, 0);
    printf("%s: %lld %s", word, whole, end);
    unsigned long long digits = strtoull(word, &end, 36);
    printf(" %llu %s", digits, end);
    double real = strtod(word, &end);
    printf(" %g %s\n", real, end);
  }
  printf("%d %c %d %d\n", strcasecmp("aB", "Ab"), toupper('q'), !isalnum('7'), !isalnum(-1));
}

static void heap(void) {
  char *block = strdup("kept");
  for (size_t size = 8; size < 300000; size *= 3) block = realloc(block, size);
  memset(block + 5, 1, 150000);
  memmove(block + 70000, block, 80000);
  puts(block + 70000);
  free(block);
  char *zeros = calloc(1000, 150), *aligned = aligned_alloc(256, 256);
  printf("%d %d %d\n", zeros[70000] | zeros[149999], (int)((size_t)aligned & 255), !calloc((size_t)-1, 2));
  for (int i = 0; i < 1000; i++) free(memset(malloc(1 << 20), 0, 1));
}

static void numbers(void) {
  volatile double x = 2.75;
  volatile long long big = -9000000000000000001LL;
  int exponent;
  double whole, fraction = frexp(x, &exponent), rest = modf(-x, &whole);
  printf("%.12g %.12g %.12g %.12g %.12g\n", sin(x), exp(x), log(x), pow(x, -x), atan2(-1, x));
  printf("%g %g %g %g %d %g %g %g\n", fmod(x, 0.5), round(-2.5), ldexp(x, 3), fraction, exponent, whole, rest, fma(x, x, 1));
  printf("%g %g %g %g %lld\n", sqrtf(x), powf(x, 2), floorf(-x), fmin(x, 0.0 / 0.0), llround(x * 1e10));
  printf("%lld %lld %llu %.17g %g %lld %d\n", big / 7, big % 7, (unsigned long long)big / 7, (double)big, (float)big / x,
         (long long)(x * -1e15), x < big);
}

static void farewell(void) { puts("farewell"); }

int main(void) {
  atexit(farewell);
  formats();
  strings();
  conversions();
  heap();
  numbers();
  exit(0);
}
