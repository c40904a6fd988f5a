/* Acoustic waves in a varying medium: fourth order in space, leapfrog in time, on global grids. */
#define NZ 1500
#define NX 2000
#define C0 (-5.0f)
#define C1 (4.0f / 3.0f)
#define C2 (-1.0f / 12.0f)

float even[NZ][NX], odd[NZ][NX], courant[NZ][NX];

static void advance(int nz, int nx, float next[NZ][NX], float now[NZ][NX]) {
  for (int z = 2; z < nz - 2; z++)
    for (int x = 2; x < nx - 2; x++) {
      float laplacian = C0 * now[z][x] +
                        C1 * (now[z][x - 1] + now[z][x + 1] + now[z - 1][x] + now[z + 1][x]) +
                        C2 * (now[z][x - 2] + now[z][x + 2] + now[z - 2][x] + now[z + 2][x]);
      next[z][x] = 2.0f * now[z][x] - next[z][x] + courant[z][x] * laplacian;
    }
}

void kernel(int steps, int nz, int nx) {
  for (int t = 0; t < steps; t += 2) {
    advance(nz, nx, odd, even);
    advance(nz, nx, even, odd);
  }
}

#ifdef HARNESS
static void bench(void) {
  int nz = SIZE(11, 120, NZ), nx = SIZE(13, 160, NX);
  for (int z = 0; z < nz; z++)
    for (int x = 0; x < nx; x++) {
      even[z][x] = random_real();
      odd[z][x] = random_real();
      courant[z][x] = 0.2 + 0.05 * random_real();
    }
  track(even, nz * sizeof *even, FLOAT);
  track(odd, nz * sizeof *odd, FLOAT);
  RUN(SIZE(1, 100, 1), SIZE(4, 40, 150), nz, nx);
}
#endif
