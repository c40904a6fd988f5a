/* Euclidean distances from each query to each reference point, for nearest-neighbour search. */
#include <math.h>

void kernel(int queries, int points, int dim, const double *query, const double *point,
            double *distance) {
  for (int q = 0; q < queries; q++)
    for (int p = 0; p < points; p++) {
      double squares = 0.0;
      for (int d = 0; d < dim; d++) {
        double delta = query[q * dim + d] - point[p * dim + d];
        squares += delta * delta;
      }
      distance[q * points + p] = sqrt(squares);
    }
}

#ifdef HARNESS
static void bench(void) {
  int queries = SIZE(7, 90, 1500), points = SIZE(13, 250, 2500), dim = SIZE(11, 50, 128);
  void *query = doubles(queries * dim), *point = doubles(points * dim);
  void *distance = doubles(queries * points);
  RUN(SIZE(1, 50, 1), queries, points, dim, query, point, distance);
}
#endif
