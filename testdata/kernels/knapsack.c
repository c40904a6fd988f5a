/* The most value that fits each capacity, using the first i items, as the table that textbooks fill. */
void kernel(int items, int capacity, const int *weight, const int *value, int best[items + 1][capacity + 1]) {
  for (int i = 1; i <= items; i++)
    for (int c = 0; c <= capacity; c++) {
      best[i][c] = best[i - 1][c];
      if (c >= weight[i - 1] && best[i - 1][c - weight[i - 1]] + value[i - 1] > best[i][c])
        best[i][c] = best[i - 1][c - weight[i - 1]] + value[i - 1];
    }
}

#ifdef HARNESS
static void bench(void) {
  int items = SIZE(9, 60, 600), capacity = SIZE(40, 500, 10000);
  void *weight = ints(items, 1, capacity / 10), *value = ints(items, 1, 1000), *best = ints((items + 1) * (capacity + 1), 0, 0);
  RUN(SIZE(1, 300, 10), items, capacity, weight, value, best);
}
#endif
