/* The cheapest trip from each origin to each destination through one hub: a min-plus product. */
#include <limits.h>

#define MAX_PLACES 1000

int first_leg[MAX_PLACES][MAX_PLACES], second_leg[MAX_PLACES][MAX_PLACES];
int fare[MAX_PLACES][MAX_PLACES];

void kernel(int origins, int hubs, int destinations) {
  for (int i = 0; i < origins; i++)
    for (int j = 0; j < destinations; j++) {
      fare[i][j] = INT_MAX;
      for (int k = 0; k < hubs; k++)
        if (first_leg[i][k] + second_leg[k][j] < fare[i][j])
          fare[i][j] = first_leg[i][k] + second_leg[k][j];
    }
}

#ifdef HARNESS
static void bench(void) {
  int origins = SIZE(7, 100, 800), hubs = SIZE(11, 90, 700), destinations = SIZE(13, 120, 900);
  for (int k = 0; k < hubs; k++) {
    for (int i = 0; i < origins; i++)
      first_leg[i][k] = random_bits() % 10000;
    for (int j = 0; j < destinations; j++)
      second_leg[k][j] = random_bits() % 10000;
  }
  track(fare, origins * sizeof *fare, INTEGER);
  RUN(SIZE(1, 40, 1), origins, hubs, destinations);
}
#endif
