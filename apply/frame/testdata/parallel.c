/* Parallel loops must see what the calling thread sees: its modes, its errno, its variables. */
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#define KERNEL __attribute__((noinline))
enum { N = 420 };
typedef double Grid[N][N];

static _Thread_local double scale[N];

KERNEL void divide(int n, Grid out, Grid in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) out[i][j] = in[i][j] / scale[i];
}

KERNEL void roots(int n, Grid out, Grid in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) out[i][j] = fmax(0, sqrt(in[i][j]));
}

KERNEL void triangle(int n, Grid c, Grid a, Grid b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

static unsigned long hash(Grid g, unsigned long h) {
  for (const volatile unsigned long *p = (void *)g; p < (unsigned long *)(g + N); p++) h = h * 31 + *p + (h >> 40);
  return h;
}

static void *work(void *result) {
  Grid *g = calloc(3, sizeof(Grid));
  unsigned long h = 0;
  for (volatile int i = 0; i < N * N; i++) g[1][i / N][i % N] = g[2][i % N][i / N] = i % 19 + 0.1;
  for (volatile int i = 0; i < N; i++) scale[i] = i % 2 ? 3 + i : 1e308;
  divide(N, g[0], g[1]), h = hash(g[0], h);
  fesetround(FE_UPWARD);
  divide(N, g[0], g[1]), h = hash(g[0], h);
  fesetround(FE_TONEAREST);
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  divide(N, g[0], g[1]), h = hash(g[0], h);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
#endif
  errno = 42;
  roots(N, g[0], g[1]), h = hash(g[0], h) + errno;
  g[1][N / 4 + 9][5] = -1; /* in the second thread's block */
  roots(N, g[0], g[1]), h = hash(g[0], h) + errno;
  for (volatile int n = 0; n < N; n = n * 4 + 1) triangle(n, g[0], g[1], g[2]), h = hash(g[0], h);
  free(g);
  *(unsigned long *)result = h;
  return NULL;
}

int main(void) {
  unsigned long own, other;
  pthread_t thread;
  pthread_create(&thread, NULL, work, &other);
  work(&own);
  pthread_join(thread, NULL);
  printf("%lx %lx\n", own, other);
  return 0;
}
