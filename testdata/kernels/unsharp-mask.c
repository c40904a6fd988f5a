/* Sharpens a picture where it differs enough from its Gaussian blur, whose radius the caller chooses. */
void kernel(int h, int w, int radius, const float *taps, const float *in, float *across, float *out, float amount) {
  for (int y = 0; y < h; y++)
    for (int x = radius; x < w - radius; x++) {
      float sum = 0;
      for (int k = -radius; k <= radius; k++)
        sum += taps[k + radius] * in[y * w + x + k];
      across[y * w + x] = sum;
    }
  for (int y = radius; y < h - radius; y++)
    for (int x = radius; x < w - radius; x++) {
      float blurred = 0;
      for (int k = -radius; k <= radius; k++)
        blurred += taps[k + radius] * across[(y + k) * w + x];
      float pixel = in[y * w + x], detail = pixel - blurred;
      if (detail > 0.05f || detail < -0.05f)
        pixel += amount * detail;
      out[y * w + x] = pixel > 1 ? 1 : pixel < -1 ? -1 : pixel;
    }
}

#ifdef HARNESS
static void bench(void) {
  int h = SIZE(11, 120, 1500), w = SIZE(13, 160, 2000), radius = SIZE(2, 4, 7);
  float *taps = floats(2 * radius + 1), *in = floats(h * w), *across = floats(h * w), *out = floats(h * w);
  RUN(SIZE(1, 100, 3), h, w, radius, taps, in, across, out, 0.7f);
}
#endif
