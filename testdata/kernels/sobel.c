/* Sobel edges of an 8-bit image: the gradient's L1 norm, saturated, with weak edges dropped. */
#include <stdlib.h>

static const int GX[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
static const int GY[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};

void kernel(int width, int height, int threshold, const unsigned char *src, unsigned char *dst) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      if (y == 0 || y == height - 1 || x == 0 || x == width - 1) {
        dst[y * width + x] = 0;
        continue;
      }
      int gx = 0, gy = 0;
      for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
          int pixel = src[(y + j) * width + x + i];
          gx += GX[j + 1][i + 1] * pixel;
          gy += GY[j + 1][i + 1] * pixel;
        }
      int magnitude = abs(gx) + abs(gy);
      if (magnitude > 255)
        magnitude = 255;
      dst[y * width + x] = magnitude < threshold ? 0 : magnitude;
    }
}

#ifdef HARNESS
static void bench(void) {
  int width = SIZE(13, 320, 3840), height = SIZE(11, 240, 2160);
  void *src = bytes(width * height, 90, 170), *dst = bytes(width * height, 0, 255);
  RUN(SIZE(1, 300, 15), width, height, 40, src, dst);
}
#endif
