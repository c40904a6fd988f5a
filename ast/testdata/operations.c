/* Operations that C and LLVM spell differently, and code on both sides of the loops. */
#include <math.h>

float kernel(unsigned n, int shift, float scale, unsigned char *restrict bytes, int *restrict ints, float *restrict x,
             double *restrict y) {
  float top = x[1] * expf(scale);
  for (int i = 0; i < (int)n; i++) {
    unsigned u = (unsigned)ints[i] * 2654435761u + i;
    bytes[i] = (bytes[i] * 251 + (u >> shift)) ^ (signed char)u / 3;
    ints[i] = u % 1000u < 500u ? -(ints[i] % 7) : (int)(u / 9u) - (bytes[i] << 3);
    if (x[i] > top)
      top = x[i];
    if (!(y[i] <= 0.25) && ints[i] != 0)
      y[i] = fmax(fabs(y[i]) / ints[i], -0.1) + sqrt(u & 255) + (float)u * 1e-9f;
    else
      y[i] = (double)(y[i] * 0.1L) - (x[i] < 0);
  }
  x[n - 1] = top;
  return top;
}

#ifdef HARNESS
static void bench(void) {
  int n = SIZE(100, 1000, 10000);
  void *b = bytes(n, 0, 255), *i = ints(n, -99, 99), *x = floats(n), *y = doubles(n);
  RUN(1, n, 5, 0.5f, b, i, x, y);
}
#endif
