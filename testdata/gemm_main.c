/* Calls the kernel of gemm.c and prints 200. With an argument, C is one row too short. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 200 };
void kernel(int, int, int, double, double, void *, void *, void *);

int main(int argc, char **argv) {
  double(*A)[N] = calloc(N, sizeof *A), (*B)[N] = calloc(N, sizeof *B);
  double(*C)[N] = calloc(N + 1 - argc, sizeof *C);
  for (int i = 0; i < N; i++)
    A[7][i] = B[i][9] = 1;
  kernel(N, N, N, 1, 1, C, A, B);
  printf("%g\n", C[7][9]);
  free(A), free(B), free(C);
}
