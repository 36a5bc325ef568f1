// The other side of the calling convention.
typedef int words __attribute__((vector_size(128)));
typedef int pair __attribute__((vector_size(256)));

pair ours(words a, pair b, words c);

// A pair skips v1, which a later vector takes; the last arguments go on the stack.
words theirs(words a, pair b, int n, words c, pair d, pair e, pair f, pair g, pair h, pair i, words j, pair k) {
  pair sum = ours(a, b, c) + d + (e ^ f) - g + (h & i) + k;
  return (__builtin_HEXAGON_V6_lo_128B(sum) - __builtin_HEXAGON_V6_hi_128B(sum) + j) << n;
}
