/* Each asset's mean return, its beta against the market, and what the market leaves unexplained. */
#define ASSETS 1500

double mean[ASSETS], beta[ASSETS];

void kernel(int days, int assets, double returns[][ASSETS], const double *market, double residual[][ASSETS]) {
  double variance = 0;
  for (int t = 0; t < days; t++)
    variance += market[t] * market[t];
  for (int a = 0; a < assets; a++) {
    double sum = 0, covariance = 0;
    for (int t = 0; t < days; t++)
      sum += returns[t][a];
    mean[a] = sum / days;
    for (int t = 0; t < days; t++)
      covariance += (returns[t][a] - mean[a]) * market[t];
    beta[a] = covariance / variance;
    for (int t = 0; t < days; t++)
      residual[t][a] = returns[t][a] - mean[a] - beta[a] * market[t];
  }
}

#ifdef HARNESS
static void bench(void) {
  int days = SIZE(11, 120, 2500), assets = SIZE(13, 150, ASSETS);
  void *returns = doubles(days * ASSETS), *market = doubles(days), *residual = doubles(days * ASSETS);
  track(mean, sizeof mean, DOUBLE);
  track(beta, sizeof beta, DOUBLE);
  RUN(SIZE(1, 200, 3), days, assets, returns, market, residual);
}
#endif
