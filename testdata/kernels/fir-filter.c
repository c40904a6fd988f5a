/* A causal FIR filter on an audio signal that is silent before its first sample. */
#include <stddef.h>

void kernel(size_t samples, size_t taps, const float *h, const float *in, float *out) {
  for (size_t n = 0; n < samples; n++) {
    float acc = 0.0f;
    for (size_t k = 0; k < taps; k++)
      if (n >= k)
        acc += h[k] * in[n - k];
    out[n] = acc;
  }
}

#ifdef HARNESS
static void bench(void) {
  size_t samples = SIZE(37, 4096, 1440000), taps = SIZE(7, 63, 255);
  void *h = floats(taps), *in = floats(samples), *out = floats(samples);
  RUN(SIZE(1, 200, 1), samples, taps, h, in, out);
}
#endif
