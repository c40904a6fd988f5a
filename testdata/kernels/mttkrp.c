/* The main step of a CP tensor decomposition: a tensor times the Khatri-Rao product of two factors. */
#include <stddef.h>

void kernel(size_t ni, size_t nj, size_t nk, size_t rank, const float *x, const float *b, const float *c, float *a) {
  for (size_t i = 0; i < ni; i++)
    for (size_t r = 0; r < rank; r++) {
      float sum = 0;
      for (size_t j = 0; j < nj; j++)
        for (size_t k = 0; k < nk; k++)
          sum += x[(i * nj + j) * nk + k] * b[j * rank + r] * c[k * rank + r];
      a[i * rank + r] = sum;
    }
}

#ifdef HARNESS
static void bench(void) {
  size_t ni = SIZE(9, 40, 180), nj = SIZE(5, 30, 150), nk = SIZE(7, 36, 160), rank = SIZE(3, 24, 48);
  float *x = floats(ni * nj * nk), *b = floats(nj * rank), *c = floats(nk * rank), *a = floats(ni * rank);
  RUN(SIZE(1, 30, 1), ni, nj, nk, rank, x, b, c, a);
}
#endif
