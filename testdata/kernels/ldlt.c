/* K = L D L' for a stiffness matrix, column by column; L replaces the strict lower triangle. */
void kernel(int n, double *K, double *d) {
  for (int j = 0; j < n; j++) {
    double pivot = K[j * n + j];
    for (int k = 0; k < j; k++)
      pivot -= K[j * n + k] * K[j * n + k] * d[k];
    d[j] = pivot;
    for (int i = j + 1; i < n; i++) {
      double s = K[i * n + j];
      for (int k = 0; k < j; k++)
        s -= K[i * n + k] * K[j * n + k] * d[k];
      K[i * n + j] = s / pivot;
    }
  }
}

#ifdef HARNESS
static void bench(void) {
  int n = SIZE(13, 170, 1400);
  void *K = dominant(n, n), *d = doubles(n);
  RUN(SIZE(1, 50, 1), n, K, d);
}
#endif
