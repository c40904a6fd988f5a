/* Layer normalization of a transformer's activations, after adding the residual stream. */
#include <math.h>

void kernel(int tokens, int width, float *residual, const float *update, const float *gain,
            const float *shift, float *out) {
  for (int t = 0; t < tokens; t++) {
    float *x = residual + t * width;
    for (int c = 0; c < width; c++)
      x[c] += update[t * width + c];
    float mean = 0.0f;
    for (int c = 0; c < width; c++)
      mean += x[c];
    mean /= width;
    float variance = 0.0f;
    for (int c = 0; c < width; c++)
      variance += (x[c] - mean) * (x[c] - mean);
    float scale = 1.0f / sqrtf(variance / width + 1e-5f);
    for (int c = 0; c < width; c++)
      out[t * width + c] = (x[c] - mean) * scale * gain[c] + shift[c];
  }
}

#ifdef HARNESS
static void bench(void) {
  int tokens = SIZE(11, 128, 8192), width = SIZE(13, 192, 768);
  void *residual = floats(tokens * width), *update = floats(tokens * width);
  void *gain = floats(width), *shift = floats(width), *out = floats(tokens * width);
  RUN(SIZE(1, 1000, 20), tokens, width, residual, update, gain, shift, out);
}
#endif
