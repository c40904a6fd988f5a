/* Local alignment of two DNA sequences with a linear gap penalty: the scores and the best one. */
enum { MATCH = 2, MISMATCH = -1, GAP = 2 };

static inline int max(int a, int b) { return a > b ? a : b; }

void kernel(int m, int n, const char *a, const char *b, int *H, int *result) {
  int cols = n + 1, best = 0;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++) {
      int score = H[(i - 1) * cols + j - 1] + (a[i - 1] == b[j - 1] ? MATCH : MISMATCH);
      score = max(score, H[(i - 1) * cols + j] - GAP);
      score = max(score, H[i * cols + j - 1] - GAP);
      score = max(score, 0);
      H[i * cols + j] = score;
      if (score > best)
        best = score;
    }
  *result = best;
}

#ifdef HARNESS
static void bench(void) {
  int m = SIZE(11, 150, 3000), n = SIZE(13, 300, 4000);
  void *a = bytes(m, 0, 3), *b = bytes(n, 0, 3), *H = ints((m + 1) * (n + 1), 0, 0);
  void *result = ints(1, 0, 0);
  RUN(SIZE(1, 500, 8), m, n, a, b, H, result);
}
#endif
