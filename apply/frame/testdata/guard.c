/* Each case, chosen by the first argument, calls one kernel and prints a hash of all memory. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline))

KERNEL void smooth(long n, double *out, const double *in) {
  for (long i = 1; i < n - 1; i++) out[i] = in[i - 1] + in[i + 1];
}

KERNEL void shift(long from, long to, double *out) {
  for (long i = from; i < to; i++) out[i - from] = (double)i;
}

KERNEL double rows(int m, int n, int ld, double *out, const double *in) {
  double last = -1;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) out[i * ld + j] = last = in[i * ld + j] * 2;
  return last;
}

KERNEL void counted(int m, const int *n, int *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < *n; j++) out[i * 8 + j] = 3;
}

KERNEL void product(int n, double c[n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

enum { N = 200 };
static double x[3 * N * N];
static int counts[64];
static volatile int exhausted, allocated;

/* The test links with --wrap=malloc,--wrap=free. */
void *__real_malloc(size_t);
void __real_free(void *);
void *__wrap_malloc(size_t size) {
  errno = ENOMEM;
  return exhausted ? NULL : (allocated++, __real_malloc(size));
}
void __wrap_free(void *block) {
  errno = EINVAL;
  allocated--;
  __real_free(block);
}

#define CASE(name) if (strcmp(argv[1], name) == 0)

int main(int argc, char **argv) {
  double result = 0;
  for (volatile int i = 0; i < 3 * N * N; i++) x[i] = i % 17 / 3.0;
  counts[0] = counts[63] = 5;
  errno = 42;
  CASE("touching before") smooth(50, x, x + 49);
  CASE("touching after") smooth(50, x + 49, x);
  CASE("last cell shared") smooth(50, x, x + 48);
  CASE("first cell shared") smooth(50, x + 48, x);
  CASE("no trips") smooth(2, NULL, NULL);
  CASE("twice each") for (volatile int i = 0; i < 4; i++) smooth(50, x, x + i % 2 * 100);
  CASE("huge bounds") shift(0x7ffffffffffffff0, 0x7fffffffffffffff, x);
  CASE("padded rows touching") result = rows(4, 5, 9, x, x + 32);
  CASE("padded rows shared") result = rows(4, 5, 9, x, x + 31);
  CASE("rows run over") result = rows(4, 5, 3, x, x + 100);
  CASE("no rows") result = rows(4, 0, 9, x, x + 100);
  CASE("bound in memory") counted(4, &counts[63], counts);
  CASE("bound overwritten") counted(4, &counts[0], counts);
  CASE("bound never read") counted(0, NULL, counts);
  CASE("no memory") exhausted = 1, product(N, (void *)x, (void *)(x + N * N), (void *)(x + 2 * N * N));
  CASE("buffers") product(N, (void *)x, (void *)(x + N * N), (void *)(x + 2 * N * N));
  int error = errno;
  unsigned long hash = 0;
  for (const volatile unsigned char *p = (void *)x; p < (unsigned char *)x + sizeof x; p++) hash = hash * 31 + *p;
  for (const volatile int *p = counts; p < counts + 64; p++) hash = hash * 31 + *p;
  printf("%lx %a errno %d, %d blocks not freed\n", hash, result, error, allocated);
  return 0;
}
