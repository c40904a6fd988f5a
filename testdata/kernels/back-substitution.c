/* Solves U X = B for many right-hand sides, in column-major storage with leading dimensions. */
#define U(i, j) u[(i) + (j) * ldu]
#define B(i, j) b[(i) + (j) * ldb]

void kernel(int n, int nrhs, const double *u, int ldu, double *b, int ldb) {
  for (int j = 0; j < nrhs; j++)
    for (int k = n - 1; k >= 0; k--) {
      B(k, j) /= U(k, k);
      for (int i = 0; i < k; i++)
        B(i, j) -= B(k, j) * U(i, k);
    }
}

#ifdef HARNESS
static void bench(void) {
  int n = SIZE(13, 150, 1200), nrhs = SIZE(7, 90, 800), ldu = n + 4, ldb = n + 2;
  void *u = dominant(n, ldu), *b = doubles(nrhs * ldb);
  RUN(SIZE(1, 120, 1), n, nrhs, u, ldu, b, ldb);
}
#endif
