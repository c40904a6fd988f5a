/* An equalizer: one second-order recursive filter for each channel of a recording. */
#include <stddef.h>

struct biquad {
  float b0, b1, b2, a1, a2;
};

void kernel(size_t channels, size_t frames, const struct biquad *filters, const float *in, float *out) {
  for (size_t c = 0; c < channels; c++) {
    const struct biquad *f = &filters[c];
    float z1 = 0, z2 = 0;
    for (size_t t = 0; t < frames; t++) {
      float x = in[c * frames + t], y = f->b0 * x + z1;
      z1 = f->b1 * x - f->a1 * y + z2;
      z2 = f->b2 * x - f->a2 * y;
      out[c * frames + t] = y;
    }
  }
}

#ifdef HARNESS
static void bench(void) {
  size_t channels = SIZE(5, 24, 64), frames = SIZE(37, 500, 48000);
  float *filters = floats(5 * channels), *in = floats(channels * frames), *out = floats(channels * frames);
  for (size_t i = 0; i < 5 * channels; i++)
    filters[i] *= 0.45f;
  RUN(SIZE(1, 300, 12), channels, frames, (struct biquad *)filters, in, out);
}
#endif
