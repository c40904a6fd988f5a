/* Rescales each feature of a table of samples to [0, 1]. */
#include <stddef.h>

void kernel(size_t rows, size_t cols, const float *data, float *low, float *high, float *scaled) {
  for (size_t c = 0; c < cols; c++) {
    float lo = data[c], hi = data[c];
    for (size_t r = 1; r < rows; r++) {
      float value = data[r * cols + c];
      if (value < lo)
        lo = value;
      if (value > hi)
        hi = value;
    }
    low[c] = lo;
    high[c] = hi;
  }
  for (size_t r = 0; r < rows; r++)
    for (size_t c = 0; c < cols; c++)
      scaled[r * cols + c] = (data[r * cols + c] - low[c]) / (high[c] - low[c]);
}

#ifdef HARNESS
static void bench(void) {
  size_t rows = SIZE(11, 500, 30000), cols = SIZE(13, 60, 300);
  void *data = floats(rows * cols), *low = floats(cols), *high = floats(cols);
  void *scaled = floats(rows * cols);
  RUN(SIZE(1, 1000, 8), rows, cols, data, low, high, scaled);
}
#endif
