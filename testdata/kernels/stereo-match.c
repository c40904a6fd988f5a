/* Depth from two views: for each pixel, the shift at which a 5-by-5 window differs least. */
#include <stdint.h>
#include <stdlib.h>

void kernel(int h, int w, int shifts, const uint8_t *left, const uint8_t *right, uint8_t *disparity) {
  for (int y = 2; y < h - 2; y++)
    for (int x = shifts + 2; x < w - 2; x++) {
      int least = 1 << 30, choice = 0;
      for (int d = 0; d < shifts; d++) {
        int cost = 0;
        for (int v = -2; v <= 2; v++)
          for (int u = -2; u <= 2; u++)
            cost += abs(left[(y + v) * w + x + u] - right[(y + v) * w + x + u - d]);
        if (cost < least) {
          least = cost;
          choice = d;
        }
      }
      disparity[y * w + x] = choice;
    }
}

#ifdef HARNESS
static void bench(void) {
  int h = SIZE(9, 48, 480), w = SIZE(23, 96, 640), shifts = SIZE(5, 16, 64);
  void *left = bytes(h * w, 0, 255), *right = bytes(h * w, 0, 255), *disparity = bytes(h * w, 0, 0);
  RUN(SIZE(1, 30, 1), h, w, shifts, left, right, disparity);
}
#endif
