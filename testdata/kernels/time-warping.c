/* Dynamic time warping of two series: the table of accumulated costs. */
#include <math.h>
#include <stddef.h>

void kernel(size_t n, size_t m, const float *a, const float *b, float *cost) {
  cost[0] = fabsf(a[0] - b[0]);
  for (size_t j = 1; j < m; j++)
    cost[j] = cost[j - 1] + fabsf(a[0] - b[j]);
  for (size_t i = 1; i < n; i++) {
    cost[i * m] = cost[(i - 1) * m] + fabsf(a[i] - b[0]);
    for (size_t j = 1; j < m; j++) {
      float up = cost[(i - 1) * m + j], left = cost[i * m + j - 1];
      float diagonal = cost[(i - 1) * m + j - 1];
      cost[i * m + j] = fabsf(a[i] - b[j]) + fminf(diagonal, fminf(up, left));
    }
  }
}

#ifdef HARNESS
static void bench(void) {
  size_t n = SIZE(11, 200, 3000), m = SIZE(13, 220, 3300);
  void *a = floats(n), *b = floats(m), *cost = floats(n * m);
  RUN(SIZE(1, 200, 5), n, m, a, b, cost);
}
#endif
