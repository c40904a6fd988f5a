// Each function named "whole_..." must be one SCoP whose new code runs.
#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <vector>

#define WHOLE extern "C" __attribute__((noinline))
using Vector = std::vector<double>;

class Matrix {
public:
  Matrix(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols), cells_(rows * cols) {}
  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  double &operator()(std::size_t i, std::size_t j) { return cells_[i * cols_ + j]; }
  double operator()(std::size_t i, std::size_t j) const { return cells_[i * cols_ + j]; }
  Vector &cells() { return cells_; }

private:
  std::size_t rows_, cols_;
  Vector cells_;
};

WHOLE void whole_product(int n, const Vector &a, const Vector &b, Vector &c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

WHOLE void whole_stencil(int steps, Vector &a, Vector &b) {
  for (int t = 0; t < steps; t++) {
    for (std::size_t i = 1; i + 1 < a.size(); i++)
      b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
    for (std::size_t i = 1; i < a.size() - 1; i++)
      a[i] = (b[i - 1] + b[i] + b[i + 1]) / 3;
  }
}

WHOLE void whole_class(const Matrix &a, const Matrix &b, Matrix &c) {
  for (std::size_t i = 0; i < a.rows(); i++)
    for (std::size_t j = 0; j < b.cols(); j++) {
      double sum = 0;
      for (std::size_t k = 0; k < a.cols(); k++)
        sum += a(i, k) * b(k, j);
      c(i, j) = sum;
    }
}

WHOLE void whole_checked(std::size_t n, const Vector &a, Vector &b) {
  for (std::size_t i = 1; i < n - 1; i++)
    for (std::size_t j = 1; j < n - 1; j++)
      b.at(i * n + j) = a.at((i - 1) * n + j) + a.at((i + 1) * n + j) + a.at(i * n + j + 1);
}

WHOLE void whole_ranges(const Vector &weights, Vector &a) {
  for (double w : weights)
    for (double &x : a)
      x = x * 0.5 + w;
}

WHOLE void whole_blocked(int n, const Vector &a, Vector &b) {
  for (int ii = 0; ii < n; ii += 8)
    for (int j = 0; j < n; j++)
      for (int i = ii; i < std::min(ii + 8, n); i++)
        b[j * n + i] = std::max(a[i * n + j], 0.25);
}

WHOLE void whole_algorithms(int n, const Vector &a, const Vector &x, Vector &y) {
  for (int i = 0; i < n; i++)
    y[i] = std::inner_product(x.begin(), x.begin() + n, a.begin() + i * n, 0.0);
}

WHOLE void whole_array(std::array<std::array<double, 40>, 40> &a) {
  auto mean = [&](int i, int j) { return (a[i - 1][j] + a[i][j - 1]) / 2; };
  for (int i = 1; i < 40; i++)
    for (int j = 1; j < 40; j++)
      a[i][j] += mean(i, j);
}

WHOLE double whole_locals(int n, double seed) {
  Vector a(n * n, seed), b(n * n, 2), c(n * n);
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j] + j;
  return c[n + 3];
}

static void fill(Vector &v) {
  static unsigned state;
  for (double &x : v)
    x = (state = state * 1664525 + 1013904223) / 4e9;
}

static void show(const double *v, std::size_t count) {
  double sum = 0;
  for (std::size_t i = 0; i < count; i++)
    sum = sum * 0.999 + v[i];
  std::printf("%a\n", sum);
}

int main() {
  const int n = 37;
  Vector a(n * n), b(n * n), c(n * n);
  Matrix p(n, n + 2), q(n + 2, n - 3), r(n, n - 3);
  std::array<std::array<double, 40>, 40> grid{{{1, 2, 3}, {4, 5, 6}}};
  fill(a), fill(b), fill(p.cells()), fill(q.cells());
  whole_product(n, a, b, c), show(c.data(), c.size());
  whole_stencil(5, a, b), show(a.data(), a.size());
  whole_class(p, q, r), show(r.cells().data(), r.cells().size());
  whole_checked(n, a, b), show(b.data(), b.size());
  whole_ranges(a, b), show(b.data(), b.size());
  whole_blocked(n, a, b), show(b.data(), b.size());
  whole_algorithms(n, a, b, c), show(c.data(), c.size());
  whole_array(grid), show(grid[39].data(), 40);
  std::printf("%a\n", whole_locals(n, 0.3));
}
