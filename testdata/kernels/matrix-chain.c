/* The fewest multiplications for a chain of matrices, by increasing length of the subchain. */
#include <limits.h>

void kernel(int n, const int dims[n + 1], int cost[n][n]) {
  for (int i = 0; i < n; i++)
    cost[i][i] = 0;
  for (int length = 2; length <= n; length++)
    for (int i = 0; i <= n - length; i++) {
      int j = i + length - 1, best = INT_MAX;
      for (int k = i; k < j; k++) {
        int total = cost[i][k] + cost[k + 1][j] + dims[i] * dims[k + 1] * dims[j + 1];
        if (total < best)
          best = total;
      }
      cost[i][j] = best;
    }
}

#ifdef HARNESS
static void bench(void) {
  int n = SIZE(13, 150, 1300);
  void *dims = ints(n + 1, 2, 60), *cost = ints(n * n, 0, 0);
  RUN(SIZE(1, 60, 1), n, dims, cost);
}
#endif
