/* A fixed number of conjugate-gradient steps on a dense system, as in boundary-element codes. */
#include <stddef.h>

void kernel(size_t n, int steps, const double *A, double *x, double *r, double *p, double *q) {
  double rho = 0.0;
  for (size_t i = 0; i < n; i++) {
    p[i] = r[i];
    rho += r[i] * r[i];
  }
  for (int step = 0; step < steps; step++) {
    for (size_t i = 0; i < n; i++) {
      double sum = 0.0;
      for (size_t j = 0; j < n; j++)
        sum += A[i * n + j] * p[j];
      q[i] = sum;
    }
    double curvature = 0.0;
    for (size_t i = 0; i < n; i++)
      curvature += p[i] * q[i];
    double alpha = rho / curvature, next = 0.0;
    for (size_t i = 0; i < n; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next += r[i] * r[i];
    }
    double beta = next / rho;
    rho = next;
    for (size_t i = 0; i < n; i++)
      p[i] = r[i] + beta * p[i];
  }
}

#ifdef HARNESS
static void bench(void) {
  size_t n = SIZE(13, 200, 3000);
  double *A = dominant(n, n);
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < i; j++)
      A[i * n + j] = A[j * n + i];
  void *x = doubles(n), *r = doubles(n), *p = doubles(n), *q = doubles(n);
  RUN(SIZE(1, 200, 3), n, SIZE(3, 8, 12), A, x, r, p, q);
}
#endif
