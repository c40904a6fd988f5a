/* Two chemicals that react and diffuse, by explicit steps on a square grid. */
#include <string.h>

void kernel(int steps, int n, float *u, float *v, float *next_u, float *next_v) {
  const float du = 0.16f, dv = 0.08f, feed = 0.035f, kill = 0.065f;
  for (int t = 0; t < steps; t++) {
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++) {
        int c = y * n + x;
        float lap_u = u[c - 1] + u[c + 1] + u[c - n] + u[c + n] - 4 * u[c];
        float lap_v = v[c - 1] + v[c + 1] + v[c - n] + v[c + n] - 4 * v[c];
        float reaction = u[c] * v[c] * v[c];
        next_u[c] = u[c] + du * lap_u - reaction + feed * (1 - u[c]);
        next_v[c] = v[c] + dv * lap_v + reaction - (feed + kill) * v[c];
      }
    for (int y = 1; y < n - 1; y++) {
      memcpy(&u[y * n + 1], &next_u[y * n + 1], (n - 2) * sizeof(float));
      memcpy(&v[y * n + 1], &next_v[y * n + 1], (n - 2) * sizeof(float));
    }
  }
}

#ifdef HARNESS
static void bench(void) {
  int n = SIZE(13, 120, 1800);
  float *u = floats(n * n), *v = floats(n * n), *next_u = floats(n * n), *next_v = floats(n * n);
  for (int i = 0; i < n * n; i++)
    u[i] = 0.6f + 0.3f * u[i], v[i] = 0.25f + 0.2f * v[i];
  RUN(SIZE(1, 100, 1), SIZE(3, 20, 48), n, u, v, next_u, next_v);
}
#endif
