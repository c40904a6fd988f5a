__attribute__((noinline)) static void fill(int n, double A[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] *= 2;
}

void double_rows(int n, double *A) { fill(n, (void *)A); }
