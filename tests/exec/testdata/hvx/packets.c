// A load feeds its own packet, whose store takes the result; unaligned vectors use vmemu.
// targets: hvx
// contains: .cur = vmem(
// contains: vmemu(
// contains: .new
// rule: current-vector-load
#include <stdio.h>

typedef short halves __attribute__((vector_size(128)));
typedef halves loose __attribute__((aligned(2)));

static union { halves vectors[9]; short lanes[576]; } x, y;

__attribute__((noinline)) void scale(halves *restrict out, const halves *in, int n, short factor) {
#pragma nounroll
  for (int i = 0; i < n; i++) out[i] = in[i] * factor;
}

__attribute__((noinline)) void differences(loose *restrict out, const short *in, int n) {
#pragma nounroll
  for (int i = 0; i < n; i++) out[i] = *(const loose *)(in + 64 * i + 1) - *(const halves *)(in + 64 * i);
}

int main(void) {
  for (volatile int i = 0; i < 576; i++) x.lanes[i] = i * i;
  scale(y.vectors, x.vectors, 9, 5);
  scale(x.vectors, y.vectors, 7, -3);
  differences((loose *)(y.lanes + 3), x.lanes, 8);
  unsigned hash = 0;
  for (volatile int i = 0; i < 576; i++) hash = hash * 31 + y.lanes[i];
  printf("%x\n", hash);
}
