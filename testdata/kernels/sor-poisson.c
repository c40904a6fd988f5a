/* Successive over-relaxation for the pressure equation, on a flat grid with a ghost layer. */
#define AT(i, j) ((j) * (imax + 2) + (i))

void kernel(int sweeps, int imax, int jmax, double dx, double dy, double omega, double *p,
            const double *rhs) {
  const double rdx2 = 1.0 / (dx * dx), rdy2 = 1.0 / (dy * dy);
  const double factor = omega / (2.0 * (rdx2 + rdy2));
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (int j = 1; j <= jmax; j++)
      for (int i = 1; i <= imax; i++)
        p[AT(i, j)] = (1.0 - omega) * p[AT(i, j)] +
                      factor * ((p[AT(i + 1, j)] + p[AT(i - 1, j)]) * rdx2 +
                                (p[AT(i, j + 1)] + p[AT(i, j - 1)]) * rdy2 - rhs[AT(i, j)]);
}

#ifdef HARNESS
static void bench(void) {
  int imax = SIZE(13, 128, 1200), jmax = SIZE(11, 96, 1000);
  void *p = doubles((imax + 2) * (jmax + 2)), *rhs = doubles((imax + 2) * (jmax + 2));
  RUN(SIZE(1, 25, 1), SIZE(3, 20, 40), imax, jmax, 0.01, 0.02, 1.7, p, rhs);
}
#endif
