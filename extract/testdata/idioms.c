/* Each function named "whole_..." must be one SCoP whose new code runs. */
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WHOLE(name) __attribute__((noinline)) double whole_##name(int n, int m, int ld, double *a, double *b, double *c)
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

WHOLE(unsigned_counters) {
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j != m; j++)
      a[i * ld + j] += b[j * ld + i];
  return 0;
}

WHOLE(narrow_counters) {
  for (uint8_t i = 0; i < n; i++)
    for (short j = 0; j < m; j += 3)
      a[i * ld + j] += b[j];
  return 0;
}

WHOLE(down) {
  for (size_t i = n; i-- > 1;)
    for (int j = m - 1; j >= 0; j -= 2)
      a[(i - 1) * ld + j] += a[i * ld + j];
  return 0;
}

WHOLE(do_while) {
  int i = 0;
  do {
    int j = 0;
    do
      a[i * ld + j] *= b[j];
    while (++j < m);
  } while (++i < n);
  return 0;
}

WHOLE(pointers) {
  for (int i = 0; i < n; i++, a += ld)
    for (double *p = a, *q = b; p < a + m; p++)
      *p += *q++;
  return 0;
}

WHOLE(running_pointer) {
  while (n--)
    for (int j = m; j > 0; j--)
      *a++ = *b++ * c[j];
  return 0;
}

WHOLE(running_index) {
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[at++] = b[j * ld + i];
  return at;
}

WHOLE(band) {
  for (int i = 0; i < n; i++)
    for (int j = MAX(0, i - 3); j < MIN(m, i + 4); j++)
      c[i] += a[i * ld + j] * b[j];
  return 0;
}

WHOLE(clamped) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] = b[MAX(i - 1, 0) * ld + j] + b[i * ld + MIN(j + 1, m - 1)];
  return 0;
}

#define WINDOW(name, edge)                                                     \
  WHOLE(name) {                                                                \
    for (int y = 0; y < n; y++)                                                \
      for (int x = 0; x < m; x++) {                                            \
        double sum = 0;                                                        \
        for (int dy = -2; dy <= 2; dy++)                                       \
          for (int dx = -2; dx <= 2; dx++)                                     \
            sum += b[edge(y + dy, n) * m + edge(x + dx, m)] * c[dy * 5 + dx + 12]; \
        a[y * m + x] = sum;                                                    \
      }                                                                        \
    return 0;                                                                  \
  }

static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }
static int wrap(int i, int n) { return (i + n) % n; }
static int mirror(int i, int n) {
  if (i < 0)
    i = -i;
  return i >= n ? 2 * n - 2 - i : i;
}

WINDOW(clamped_window, clamp)
WINDOW(wrapped_window, wrap)
WINDOW(mirrored_window, mirror)

WHOLE(clamped_outside) {
  for (int i = 0; i < n; i++) {
    double weight = c[clamp(i - 2, m)];
    for (int j = 0; j < m; j++)
      a[i * ld + j] *= weight;
  }
  return 0;
}

WHOLE(red_black) {
  for (int colour = 0; colour < 2; colour++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1 + (i + colour) % 2; j < m - 1; j += 2)
        a[i * ld + j] = (a[(i - 1) * ld + j] + a[(i + 1) * ld + j] + a[i * ld + j - 1] + a[i * ld + j + 1]) / 4;
  return 0;
}

WHOLE(divisions) {
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < m >> 1; j++)
      a[i * ld + (j << 1)] = b[i / 3 * ld + j % 5] + c[(i + j) >> 2];
  return 0;
}

WHOLE(periodic) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] = b[(i + 1) % n * ld + j] + b[i * ld + (j + m - 1) % m];
  return 0;
}

WHOLE(previous) {
  for (int i = 0, before = n - 1; i < n; before = i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] = b[i * ld + j] - b[before * ld + j];
  return 0;
}

WHOLE(strided) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[j * ld] += b[i * ld + j];
  return 0;
}

WHOLE(variable_step) {
  for (int i = 0; i < n * ld; i += ld)
    for (int j = 0; j < m; j++)
      a[i + j] += b[j];
  return 0;
}

WHOLE(any_step) {
  int i;
  for (i = 1; i < 50 * n; i += ld)
    for (int j = 0; j < m; j++)
      a[i + j - 1] += b[j];
  return i;
}

WHOLE(jumps) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      if (j == 2)
        continue;
      if (j > i + 5)
        break;
      switch (i % 3) {
      case 0: a[i * ld + j] += 1; /* falls through */
      case 1: b[i * ld + j] *= 2; break;
      default: c[j] -= 1;
      }
    }
  return 0;
}

struct image { int width, height, stride; double *pixels; } images[2];

WHOLE(loaded_bounds) {
  const struct image *from = images, *to = images + (n > 0);
  for (int y = 0; y < from->height; y++)
    for (int x = 0; x < from->width; x++)
      to->pixels[x * to->stride + y] = from->pixels[y * from->stride + x];
  return 0;
}

WHOLE(structs) {
  struct point { double x, y, z; } *p = (void *)a, *q = (void *)b;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      struct point d = q[j];
      p[i].x += d.y * d.z, p[i].z -= d.x;
    }
  return 0;
}

WHOLE(bulk) {
  for (int i = 0; i < n; i++) {
    memcpy(a + i * ld, b + i * ld, m * sizeof *a);
    memmove(a + i * ld + 1, a + i * ld, (m - 1) * sizeof *a);
    memset(b + i * ld, 0, m * sizeof *a);
  }
  return 0;
}

static double square(double x) { return x * x; }

WHOLE(calls) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] = sqrt(square(b[i]) + square(c[j])) + exp(-fabs(b[j])) + fmax(b[i], c[j]) + abs(i - j);
  return 0;
}

WHOLE(hints) {
  for (int i = 0; i < n; i++) {
    double line[64];
    __builtin_assume(m <= 64);
    __builtin_prefetch(b + i * ld);
    for (int j = 0; j < m; j++)
      line[j] = b[i * ld + j];
    for (int j = 0; j < m; j++)
      a[i * ld + j] = line[m - 1 - j];
  }
  return 0;
}

WHOLE(errors) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      assert(i * ld + j < 4096);
      if (j >= ld) {
        fprintf(stderr, "row %d is too long\n", i);
        exit(1);
      }
      a[i * ld + j] += 1;
    }
  return 0;
}

WHOLE(data_branches) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (b[i * ld + j] > 0.5)
        a[j] += b[i * ld + j];
      else if (c[j] < 0.25)
        a[j] = 0;
  return 0;
}

WHOLE(both_arms) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (b[i * ld + j] > 0.5)
        a[i * ld + j] = c[j] + 1;
      else if (b[i * ld + j] > 0.25)
        a[i * ld + j] = c[j] * 2;
      else
        a[i * ld + j] -= c[j];
  return 0;
}

WHOLE(crossed_arms) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (a[i] > a[j])
        a[i] = b[j], a[j] += c[i], c[j] = a[i];
      else
        c[j] = a[j], a[j] = b[i], a[i] -= c[i];
  return 0;
}

WHOLE(safe_loads) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        a[i * ld + j] = a[i * ld + j] > 0.99 || (a[i * ld + k] > 0.99 && a[k * ld + j] > 0.99);
  return 0;
}

WHOLE(unsafe_loads) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] = b[i * ld + j] > 0.5 ? b[i * ld + j + 1] : 0;
  return 0;
}

WHOLE(recurrence) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      if (b[i] > c[j])
        a[i * ld + j] = a[(i - 1) * ld + j - 1] + 1;
      else
        a[i * ld + j] = a[(i - 1) * ld + j] / 2 + a[i * ld + j - 1] / 4;
  return 0;
}

WHOLE(byte_extremes) {
  uint8_t *to = (uint8_t *)a, *from = (uint8_t *)b;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      to[8 * i] = MAX(to[8 * i], MIN(from[i * ld + j], 200));
  return 0;
}

WHOLE(data_subscripts) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] = c[(uint8_t)(int)(fabs(b[j]) * 9)];
  return 0;
}

WHOLE(data_loop) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double z = 0;
      int k = 0;
      while (k < 20 && z < 2)
        z = z * z + b[i] * c[j], k++;
      a[i * ld + j] = k + z;
    }
  return 0;
}

WHOLE(data_break) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      if (b[i * ld + j] > 0.9)
        break;
      a[i] += b[i * ld + j];
    }
  return 0;
}

int starts[65], columns[256];
double x[64];

WHOLE(sparse) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++)
      sum += columns[k] * 0.5;
    x[i] = sum;
  }
  return x[m] + x[1];
}

WHOLE(live_out) {
  double last = 0;
  unsigned sum = 0;
  int i, j = 0;
  for (i = 0; i < n; i++)
    for (j = 0; j < i; j++)
      last = a[i * ld + j], sum += i * j;
  return last + sum + i + j;
}

WHOLE(planes) {
  double(*u)[m][ld] = (void *)a;
  for (int i = 1; i < m; i++)
    for (int j = 0; j < n; j++) {
      u[1][i][j] += u[0][i][j] * u[2][i - 1][j];
      u[2][i][j] -= u[1][i - 1][j];
    }
  return 0;
}

#define EIGHT(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)
#define NEXT_ROW(k) u[k + 1][j] += u[k][j - 1] * b[j];

WHOLE(padded_planes) {
  double(*u)[ld + 2] = (void *)a;
  for (int j = 1; j < n; j++) {
    EIGHT(NEXT_ROW)
  }
  return 0;
}

WHOLE(constant_planes) {
  double(*u)[40] = (void *)a;
  for (int j = 1; j < n; j++) {
    EIGHT(NEXT_ROW)
  }
  return 0;
}

/* The offsets look like planes, but the loop runs across them. */
WHOLE(taps) {
  for (int j = 0; j < n + m; j++)
    b[j] = a[j] + a[j + ld] + a[j + 2 * ld] + a[j + 3 * ld];
  return 0;
}

#define RUN(name) run(#name, whole_##name)

static void run(const char *name, double kernel(int, int, int, double *, double *, double *)) {
  static double a[3][4096];
  unsigned state = 1;
  for (int i = 0; i < 3 * 4096; i++)
    a[i / 4096][i % 4096] = (state = state * 1664525 + 1013904223) / 4.3e9;
  for (int i = 0; i < 256; i++)
    starts[i / 4] = i - i % 3, columns[i] = i * 7 % 64;
  images[0] = (struct image){29, 37, 31, a[0]}, images[1] = (struct image){37, 29, 40, a[1]};
  double sum = kernel(37, 29, 41, a[0], a[1], a[2]);
  for (int i = 0; i < 3 * 4096; i++)
    sum = sum * 0.99999 + a[i / 4096][i % 4096];
  printf("%s %a\n", name, sum);
}

int main(void) {
  RUN(unsigned_counters), RUN(narrow_counters), RUN(down), RUN(do_while), RUN(pointers), RUN(running_pointer);
  RUN(running_index), RUN(band), RUN(clamped), RUN(divisions), RUN(periodic), RUN(previous), RUN(strided);
  RUN(variable_step), RUN(any_step), RUN(jumps), RUN(loaded_bounds), RUN(structs), RUN(bulk), RUN(calls);
  RUN(hints), RUN(errors), RUN(data_branches), RUN(data_subscripts), RUN(data_loop), RUN(data_break), RUN(sparse);
  RUN(live_out), RUN(clamped_window), RUN(wrapped_window), RUN(mirrored_window), RUN(red_black), RUN(both_arms);
  RUN(crossed_arms), RUN(safe_loads), RUN(unsafe_loads), RUN(byte_extremes), RUN(clamped_outside);
  RUN(recurrence), RUN(planes), RUN(padded_planes), RUN(constant_planes), RUN(taps);
}
