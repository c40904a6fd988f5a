/* A fully connected layer with ReLU; the weights have one row per output, as in PyTorch. */
#include <stddef.h>

void kernel(size_t batch, size_t inputs, size_t outputs, const float *x, const float *weight,
            const float *bias, float *y) {
  for (size_t b = 0; b < batch; b++)
    for (size_t o = 0; o < outputs; o++) {
      float sum = bias[o];
      for (size_t i = 0; i < inputs; i++)
        sum += x[b * inputs + i] * weight[o * inputs + i];
      y[b * outputs + o] = sum > 0.0f ? sum : 0.0f;
    }
}

#ifdef HARNESS
static void bench(void) {
  size_t batch = SIZE(7, 64, 512), inputs = SIZE(11, 196, 784), outputs = SIZE(13, 100, 1000);
  void *x = floats(batch * inputs), *weight = floats(outputs * inputs), *bias = floats(outputs);
  void *y = floats(batch * outputs);
  RUN(SIZE(1, 40, 1), batch, inputs, outputs, x, weight, bias, y);
}
#endif
