/* Solves A X = B by Gauss-Jordan elimination on the augmented matrix, without pivoting. */
void kernel(int n, int columns, double *m) {
  for (int p = 0; p < n; p++) {
    double scale = 1.0 / m[p * columns + p];
    for (int j = p; j < columns; j++)
      m[p * columns + j] *= scale;
    for (int i = 0; i < n; i++) {
      if (i == p)
        continue;
      double factor = m[i * columns + p];
      for (int j = p; j < columns; j++)
        m[i * columns + j] -= factor * m[p * columns + j];
    }
  }
}

#ifdef HARNESS
static void bench(void) {
  int n = SIZE(11, 100, 900), columns = n + SIZE(2, 20, 200);
  double *m = dominant(n, columns);
  RUN(SIZE(1, 100, 1), n, columns, m);
}
#endif
