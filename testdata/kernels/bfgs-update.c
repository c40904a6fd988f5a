/* The BFGS update of an inverse Hessian H from a step s and a change of gradient y, and the
 * next search direction. */
void kernel(int n, double *H, const double *s, const double *y, const double *gradient, double *Hy,
            double *direction) {
  double sy = 0, yHy = 0;
  for (int i = 0; i < n; i++) {
    Hy[i] = 0;
    for (int j = 0; j < n; j++)
      Hy[i] += H[i * n + j] * y[j];
  }
  for (int i = 0; i < n; i++) {
    sy += s[i] * y[i];
    yHy += y[i] * Hy[i];
  }
  double rho = 1 / sy, gamma = (1 + yHy * rho) * rho;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      H[i * n + j] += gamma * s[i] * s[j] - rho * (Hy[i] * s[j] + s[i] * Hy[j]);
  for (int i = 0; i < n; i++) {
    direction[i] = 0;
    for (int j = 0; j < n; j++)
      direction[i] -= H[i * n + j] * gradient[j];
  }
}

#ifdef HARNESS
static void bench(void) {
  int n = SIZE(13, 200, 3000);
  void *H = dominant(n, n), *s = doubles(n), *y = doubles(n), *gradient = doubles(n);
  void *Hy = doubles(n), *direction = doubles(n);
  RUN(SIZE(1, 500, 12), n, H, s, y, gradient, Hy, direction);
}
#endif
