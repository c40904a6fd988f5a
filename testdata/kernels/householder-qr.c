/* QR by Householder reflections, for least squares. The reflectors replace A's lower part. */
#include <math.h>

void kernel(int m, int n, double A[m][n], double diagonal[n]) {
  for (int k = 0; k < n; k++) {
    double norm = 0.0;
    for (int i = k; i < m; i++)
      norm += A[i][k] * A[i][k];
    norm = sqrt(norm);
    if (A[k][k] < 0)
      norm = -norm;
    for (int i = k; i < m; i++)
      A[i][k] /= norm;
    A[k][k] += 1.0;
    for (int j = k + 1; j < n; j++) {
      double s = 0.0;
      for (int i = k; i < m; i++)
        s += A[i][k] * A[i][j];
      s = -s / A[k][k];
      for (int i = k; i < m; i++)
        A[i][j] += s * A[i][k];
    }
    diagonal[k] = -norm;
  }
}

#ifdef HARNESS
static void bench(void) {
  int m = SIZE(13, 150, 1000), n = SIZE(11, 100, 700);
  void *A = doubles(m * n), *diagonal = doubles(n);
  RUN(SIZE(1, 50, 1), m, n, A, diagonal);
}
#endif
