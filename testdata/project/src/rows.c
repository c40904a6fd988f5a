#include "size.h"

/* other/rows.c has a function of the same name. */
__attribute__((noinline)) static void fill(int n, double A[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] += i;
}

void add_rows(double *A) { fill(SIZE, (void *)A); }
