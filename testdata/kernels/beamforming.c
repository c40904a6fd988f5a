/* Narrow-band beams from an antenna array: conjugated complex weights times complex samples. */
typedef struct {
  float re, im;
} cfloat;

void kernel(int beams, int antennas, int samples, const cfloat *weight, const cfloat *signal,
            cfloat *out) {
  for (int b = 0; b < beams; b++)
    for (int t = 0; t < samples; t++) {
      float re = 0, im = 0;
      for (int a = 0; a < antennas; a++) {
        cfloat w = weight[b * antennas + a], s = signal[a * samples + t];
        re += w.re * s.re + w.im * s.im;
        im += w.re * s.im - w.im * s.re;
      }
      out[b * samples + t].re = re;
      out[b * samples + t].im = im;
    }
}

#ifdef HARNESS
static void bench(void) {
  int beams = SIZE(7, 32, 250), antennas = SIZE(11, 48, 256), samples = SIZE(13, 250, 4000);
  void *weight = floats(2 * beams * antennas), *signal = floats(2 * antennas * samples);
  void *out = floats(2 * beams * samples);
  RUN(SIZE(1, 100, 1), beams, antennas, samples, weight, signal, out);
}
#endif
