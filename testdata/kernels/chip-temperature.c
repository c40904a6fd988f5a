/* Temperature of a chip under a power map: explicit steps, each copied back over the old grid. */
void kernel(int steps, int rows, int cols, float rx, float ry, float rz, float ambient,
            const float *power, float *temp, float *next) {
  for (int step = 0; step < steps; step++) {
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++) {
        int at = r * cols + c;
        float t = temp[at];
        next[at] = t + power[at] + (temp[at + cols] + temp[at - cols] - 2.0f * t) * ry +
                   (temp[at + 1] + temp[at - 1] - 2.0f * t) * rx + (ambient - t) * rz;
      }
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++)
        temp[r * cols + c] = next[r * cols + c];
  }
}

#ifdef HARNESS
static void bench(void) {
  int rows = SIZE(11, 128, 2048), cols = SIZE(13, 128, 2048);
  void *power = floats(rows * cols), *temp = floats(rows * cols), *next = floats(rows * cols);
  RUN(SIZE(1, 150, 1), SIZE(3, 30, 80), rows, cols, 0.11f, 0.13f, 0.01f, 80.0f, power, temp, next);
}
#endif
