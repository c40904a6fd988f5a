/* Each function named plain_* must come out with no stack slot, call or switch. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

int grid[12][12];

APART int plain_cleanups(int n) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    int row = i * 3;
    for (int j = 0; j < n && j < 9; j++) {
      int cell = grid[i][j] + row;
      if (cell % 5 == 0) continue;
      if (cell > 70) break;
      if (cell == 41) return -total;
      total += cell;
    }
  }
  return total;
}

struct pair { int x, y; };
struct point { float x, y; };
struct view { int *cells; long rows, columns; char tag; };

static struct pair flip(struct pair p) { return (struct pair){p.y, p.x + 1}; }
static struct point half(struct point p) { p.x /= 2; p.y += p.x; return p; }
static int *at(struct view v, int i, int j) { v.cells += i * v.columns; return v.cells + j; }
static bool inside(const struct view *v, int i) { return i >= 0 && i < v->rows; }
static const int *least(const int *a, const int *b) { return *b < *a ? b : a; }

APART int plain_structs(int n) {
  struct view v = {&grid[0][0], 12, 12, 'v'}, copy;
  struct pair p;
  struct point q = {(float)n, 1};
  memset(&p, 0, sizeof p);
  for (int i = -2; i < n; i++) {
    copy = v;
    p = flip(p);
    q = half(q);
    if (inside(&copy, i)) *at(copy, i, 3) += *least(least(&grid[i][0], &n), &p.x);
  }
  return p.x * 100 + p.y + (int)q.y + grid[2][3];
}

APART int plain_union(int n) {
  union { float f; unsigned u; unsigned char bytes[4]; } pun;
  unsigned total = 0;
  for (int i = 0; i < n; i++) {
    pun.f = (float)i / 3;
    pun.bytes[1] ^= 0x55;
    total += pun.u >> 7;
  }
  return (int)total;
}

APART int plain_recursion(int n) { return n <= 0 ? 7 : grid[n - 1][1] + plain_recursion(n - 1); }

APART static void plain_swapping(int *a, int *b, int n) {
  if (n <= 0) return;
  *a += *b * 2;
  plain_swapping(b, a, n - 1);
}

/* Each function named keeps_* must still make its call. */
__attribute__((weak)) int replaceable(int x) { return x + 1; }
APART static int apart(int x) { return x + 2; }
static int odd(int n);
static int even(int n) { return n == 0 ? 1 : 2 - odd(n - 1); }
static int odd(int n) { return n == 0 ? 0 : 3 - even(n - 1); }

#define LOOP(call) int total = 0; for (int i = 0; i < n; i++) total += call(i); return total;
APART int keeps_weak(int n) { LOOP(replaceable) }
APART int keeps_noinline(int n) { LOOP(apart) }
APART int keeps_mutual(int n) { LOOP(even) }

APART static int chain(const int *outer, int n) {
  int own = *outer + n;
  return n <= 0 ? own + *outer : chain(&own, n - 1); /* the callee needs this frame */
}

APART static int tangle(int n) {
  int x = 0;
  if (n & 1) goto middle;
top:
  x += 3;
middle:
  x ^= n;
  if (--n > 0) goto top;
  return x;
}

/* Three rows take turns, and the last of them is used after the loop. */
APART static int rotating(int n) {
  int *older = grid[0], *old = grid[1], *next = grid[2], total = 0;
  for (int t = 0; t < n; t++) {
    for (int i = 1; i < 12; i++) total += next[i] = (old[i - 1] + 2 * older[i] + t) % 97;
    int *spare = older;
    older = old, old = next, next = spare;
  }
  return total + old[5];
}

int main(void) {
  for (int n = 0; n <= 12; n++) {
    for (int i = 0; i < 144; i++) grid[i / 12][i % 12] = i * (n + 5) % 61;
    int a = 1, b = n;
    plain_swapping(&a, &b, n);
    printf("%d %d ", plain_cleanups(n), plain_union(n));
    printf("%d %d ", plain_structs(n), rotating(n));
    printf("%d %d %d %d %d ", plain_recursion(n), a, b, chain(&a, n), tangle(n));
    printf("%d %d %d\n", keeps_weak(n), keeps_noinline(n), keeps_mutual(n));
  }
  return 0;
}
