/* Identity by state: for each pair of people, how far apart their genotypes are over all markers. */
#include <stdint.h>
#include <stdlib.h>

void kernel(int people, int markers, const int8_t *genotype, int32_t *distance) {
  for (int a = 0; a < people; a++)
    for (int b = a + 1; b < people; b++) {
      int32_t total = 0;
      for (int m = 0; m < markers; m++)
        total += abs(genotype[a * markers + m] - genotype[b * markers + m]);
      distance[a * people + b] = total;
      distance[b * people + a] = total;
    }
}

#ifdef HARNESS
static void bench(void) {
  int people = SIZE(11, 90, 1100), markers = SIZE(13, 300, 4000);
  void *genotype = bytes(people * markers, 0, 2), *distance = ints(people * people, 0, 0);
  RUN(SIZE(1, 100, 1), people, markers, genotype, distance);
}
#endif
