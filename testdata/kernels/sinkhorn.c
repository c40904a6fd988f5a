/* Sinkhorn's iteration for optimal transport: scales rows and columns in turn to match two marginals. */
void kernel(int rounds, int n, int m, const float *gibbs, const float *supply, const float *demand, float *u, float *v) {
  for (int round = 0; round < rounds; round++) {
    for (int i = 0; i < n; i++) {
      float sum = 0;
      for (int j = 0; j < m; j++)
        sum += gibbs[i * m + j] * v[j];
      u[i] = supply[i] / sum;
    }
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int i = 0; i < n; i++)
        sum += gibbs[i * m + j] * u[i];
      v[j] = demand[j] / sum;
    }
  }
}

#ifdef HARNESS
static float *positive(int count) {
  float *a = floats(count);
  for (int i = 0; i < count; i++)
    a[i] += 1.5f;
  return a;
}

static void bench(void) {
  int n = SIZE(11, 150, 2100), m = SIZE(13, 170, 2300);
  float *gibbs = positive(n * m), *supply = positive(n), *demand = positive(m), *u = positive(n), *v = positive(m);
  RUN(SIZE(1, 50, 1), SIZE(2, 10, 10), n, m, gibbs, supply, demand, u, v);
}
#endif
