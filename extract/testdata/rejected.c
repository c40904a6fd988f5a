/* The first line of each loop outside a SCoP says which words its reason and its hint must have. */
#include <stdlib.h>

void report(int);
__attribute__((pure)) int lookup(int);

void calls(int n, int *a, void (*visit)(int)) {
  for (int i = 0; i < n; i++) // calls `report`, which may have side effects | inlined
    report(i);
  for (int i = 0; i < n; i++) // calls `lookup`, which may read any memory | const
    a[i] = lookup(i);
  for (int i = 0; i < n; i++) // calls through a pointer | inlined
    visit(i);
}

void ordered(int n, volatile int *port, _Atomic int *count) {
  for (int i = 0; i < n; i++) // volatile access |
    *port = i;
  for (int i = 0; i < n; i++) // atomic operation |
    ++*count;
}

void bounds(int *size, int n, int *a, const char *text, float limit) {
  for (int i = 0; i < *size; i++) // `size`, which may change inside the loop | copy it to a local
    size[i] = 0;
  for (int i = 0; text[i]; i++) // the contents of `text` | count
    a[i] = 0;
  for (int i = 1; i < n; i *= 2) // `i`, which does not change by a fixed step | from the loop counters
    a[i] = 0;
  for (float x = 0; x < limit; x += 0.5f) // `x`, which is a floating-point number | integer
    *a += 1;
}

void addresses(int n, double **rows, double *a, double *b, int *order) {
  for (int i = 0; i < n; i++) // `rows` is an array of pointers | one block
    for (int j = 0; j < n; j++)
      rows[i][j] = 0;
  for (int i = 0; i < n; i++) // `b` may overlap `a` | restrict
    a[i] = b[order[i]];
  for (int i = 0; i < n; i++) { // the pointer `a` changes inside the loop | one pointer
    double *t = a;
    a[i] = 0, a = b, b = t;
  }
}

int exits(int n, int *a) {
  for (int i = 0; i < n; i++) { // an error check depends on the contents of `a` | loop of its own
    if (a[i] < 0)
      abort();
    a[i]++;
  }
  for (int i = 0; i < n; i++) { // variable-length array | outside the loop
    int line[n];
    line[i] = a[i];
    a[0] = line[a[i]];
  }
  for (int i = 0; i < n; i++) { // left for several places | one place
    if (i == 7)
      return 1;
    a[i] = 0;
  }
  report(0);
  return 0;
}

void knapsack(int n, int room, const int *weight, int *best) {
  for (int i = 1; i < n; i++) // subscript depends on the contents of `weight` | restrict
    for (int j = 0; j < room; j++)
      best[i * room + j] = best[(i - 1) * room + j - weight[i]];
}

#define PASS(flag) if (mode == flag) for (int i = 0; i < n; i++) a[i] += flag

void modes(int n, int steps, int mode, double *a) {
  for (int t = 0; t < steps; t++) { // flags choose among its inner loops | outside the loop
    PASS(1); PASS(2); PASS(3); PASS(4); PASS(5);
  }
}

/* What surrounds an obstacle is still found. */
void parts(int n, int steps, double *a, double *b) {
  for (int t = 0; t < steps; t++) { // calls `report` |
    for (int i = 0; i < n; i++)
      b[i] += a[i];
    for (int i = 0; i < n; i++)
      a[i] *= b[i];
    report(t);
    for (int i = 0; i < n; i++)
      a[i] -= 1;
  }
}
