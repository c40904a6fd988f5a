/* Whitens samples with the Cholesky factor of their covariance: one forward substitution for each. */
#include <stddef.h>

void kernel(size_t samples, size_t d, const double *factor, const double *mean, double *x) {
  for (size_t s = 0; s < samples; s++) {
    double *row = x + s * d;
    for (size_t i = 0; i < d; i++) {
      double v = row[i] - mean[i];
      for (size_t k = 0; k < i; k++)
        v -= factor[i * d + k] * row[k];
      row[i] = v / factor[i * d + i];
    }
  }
}

#ifdef HARNESS
static void bench(void) {
  size_t samples = SIZE(13, 150, 3000), d = SIZE(11, 60, 400);
  double *factor = dominant(d, d), *mean = doubles(d), *x = doubles(samples * d);
  RUN(SIZE(1, 100, 1), samples, d, factor, mean, x);
}
#endif
