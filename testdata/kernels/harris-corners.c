/* Harris's corner response: gradients, their products, and sums over a 3-by-3 window. */
void kernel(int h, int w, float image[h][w], float xx[h][w], float xy[h][w], float yy[h][w],
            float response[h][w]) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      float dx = 0.5f * (image[y][x + 1] - image[y][x - 1]);
      float dy = 0.5f * (image[y + 1][x] - image[y - 1][x]);
      xx[y][x] = dx * dx;
      xy[y][x] = dx * dy;
      yy[y][x] = dy * dy;
    }
  for (int y = 2; y < h - 2; y++)
    for (int x = 2; x < w - 2; x++) {
      float a = 0, b = 0, c = 0;
      for (int v = y - 1; v <= y + 1; v++)
        for (int u = x - 1; u <= x + 1; u++) {
          a += xx[v][u];
          b += xy[v][u];
          c += yy[v][u];
        }
      response[y][x] = a * c - b * b - 0.04f * (a + c) * (a + c);
    }
}

#ifdef HARNESS
static void bench(void) {
  int h = SIZE(11, 120, 2160), w = SIZE(13, 160, 3840);
  void *image = floats(h * w), *xx = floats(h * w), *xy = floats(h * w), *yy = floats(h * w);
  void *response = floats(h * w);
  RUN(SIZE(1, 500, 6), h, w, image, xx, xy, yy, response);
}
#endif
