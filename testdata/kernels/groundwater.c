/* Steady flow in an aquifer: Gauss-Seidel sweeps over the hydraulic head, in place, in three dimensions. */
void kernel(int sweeps, int nz, int ny, int nx, double head[nz][ny][nx], const double recharge[nz][ny][nx]) {
  for (int s = 0; s < sweeps; s++)
    for (int z = 1; z < nz - 1; z++)
      for (int y = 1; y < ny - 1; y++)
        for (int x = 1; x < nx - 1; x++)
          head[z][y][x] = (head[z][y][x - 1] + head[z][y][x + 1] + head[z][y - 1][x] + head[z][y + 1][x] +
                           head[z - 1][y][x] + head[z + 1][y][x] + recharge[z][y][x]) / 6;
}

#ifdef HARNESS
static void bench(void) {
  int nz = SIZE(5, 20, 60), ny = SIZE(11, 34, 150), nx = SIZE(13, 40, 200);
  void *head = doubles(nz * ny * nx), *recharge = doubles(nz * ny * nx);
  RUN(SIZE(1, 10, 1), SIZE(2, 8, 12), nz, ny, nx, head, recharge);
}
#endif
