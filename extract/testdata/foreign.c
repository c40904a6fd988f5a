/* Calls the routines of arrays.f90 or, with -DRUST, those of slices.rs. */
#include <stdio.h>

enum { N = 37, CELLS = N * N };
static double a[CELLS], b[CELLS], c[CELLS];

static void show(void) {
  double sum = 0;
  for (int i = 0; i < CELLS; i++)
    sum = sum * 0.999 + a[i] + 2 * b[i] + 3 * c[i];
  printf("%a\n", sum);
}

#define SLICE double *, long
void whole_product(long, long, long, SLICE, SLICE, SLICE), whole_sum(long, SLICE, SLICE, SLICE);
void whole_stencil(long, long, SLICE, SLICE), whole_line(long, SLICE, SLICE), whole_rows(long, SLICE, SLICE, SLICE);
void whole_inclusive(long, SLICE, SLICE);

#define REF(n) &(int){n}
void whole_product_(int *, int *, int *, double *, double *, double *), whole_sections_(int *, double *, double *);
void whole_leading_(int *, double *, int *, double *, int *, double *, int *);
void whole_stencil_(int *, int *, int *, double *, double *);

int main(void) {
  for (int i = 0; i < CELLS; i++)
    a[i] = i * 7 % 31 / 9.0, b[i] = i * 5 % 29 / 7.0;
#ifdef RUST
  whole_product(N, N - 2, N - 5, a, CELLS, b, CELLS, c, CELLS), show();
  whole_sum(N, a, CELLS, b, CELLS, c, CELLS), show();
  whole_stencil(4, N, a, CELLS, b, CELLS), show();
  whole_line(4, a, CELLS, b, CELLS), show();
  whole_inclusive(N - 2, a, CELLS, b, CELLS), show();
  whole_rows(N, a, CELLS, b, CELLS, c, CELLS), show();
#else
  whole_product_(REF(N), REF(N - 2), REF(N - 5), a, b, c), show();
  whole_leading_(REF(N - 3), a, REF(N), b, REF(N), c, REF(N)), show();
  whole_stencil_(REF(4), REF(N), REF(N - 1), a, b), show();
  whole_sections_(REF(N - 2), a, c), show();
#endif
}
