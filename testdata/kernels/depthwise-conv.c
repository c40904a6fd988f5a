/* MobileNet's depthwise 3-by-3 convolution in HWC layout, with zero padding and ReLU6. */
#define K 3

void kernel(int height, int width, int channels, const float *input, const float *filter,
            const float *bias, float *output) {
  for (int oy = 0; oy < height; oy++)
    for (int ox = 0; ox < width; ox++)
      for (int c = 0; c < channels; c++) {
        float total = 0.0f;
        for (int fy = 0; fy < K; fy++)
          for (int fx = 0; fx < K; fx++) {
            int iy = oy + fy - K / 2, ix = ox + fx - K / 2;
            if (iy >= 0 && iy < height && ix >= 0 && ix < width)
              total += input[(iy * width + ix) * channels + c] * filter[(fy * K + fx) * channels + c];
          }
        total += bias[c];
        if (total < 0.0f)
          total = 0.0f;
        if (total > 6.0f)
          total = 6.0f;
        output[(oy * width + ox) * channels + c] = total;
      }
}

#ifdef HARNESS
static void bench(void) {
  int height = SIZE(7, 14, 112), width = SIZE(11, 14, 112), channels = SIZE(13, 96, 144);
  void *input = floats(height * width * channels), *filter = floats(K * K * channels);
  void *bias = floats(channels), *output = floats(height * width * channels);
  RUN(SIZE(1, 600, 50), height, width, channels, input, filter, bias, output);
}
#endif
