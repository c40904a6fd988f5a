#include <cstdio>

#include "size.h"

extern "C" void add_rows(double *), double_rows(int, double *);

int main() {
  double *A = new double[SIZE * SIZE]();
  add_rows(A);
  double_rows(SIZE, A);
  std::printf("%g\n", A[SIZE * SIZE - 1]);
  return A[SIZE * SIZE - 1] != 2 * (SIZE - 1);
}
