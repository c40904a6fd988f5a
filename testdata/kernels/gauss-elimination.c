/* Solves a circuit's nodal equations G v = c by elimination without pivoting. */
#include <stddef.h>

void kernel(size_t n, double *G, double *c, double *v) {
  for (size_t k = 0; k + 1 < n; k++)
    for (size_t i = k + 1; i < n; i++) {
      double factor = G[i * n + k] / G[k * n + k];
      for (size_t j = k + 1; j < n; j++)
        G[i * n + j] -= factor * G[k * n + j];
      c[i] -= factor * c[k];
    }
  for (size_t i = n; i-- > 0;) {
    double sum = c[i];
    for (size_t j = i + 1; j < n; j++)
      sum -= G[i * n + j] * v[j];
    v[i] = sum / G[i * n + i];
  }
}

#ifdef HARNESS
static void bench(void) {
  size_t n = SIZE(13, 160, 1500);
  void *G = dominant(n, n), *c = doubles(n), *v = doubles(n);
  RUN(SIZE(1, 120, 1), n, G, c, v);
}
#endif
