/* The forward pass of Viterbi decoding, in log probabilities, with back pointers. */
void kernel(int frames, int states, float transition[states][states],
            float emission[frames][states], float score[frames][states], int from[frames][states]) {
  for (int t = 1; t < frames; t++)
    for (int s = 0; s < states; s++) {
      float best = -1e30f;
      int argbest = 0;
      for (int r = 0; r < states; r++) {
        float candidate = score[t - 1][r] + transition[r][s];
        if (candidate > best) {
          best = candidate;
          argbest = r;
        }
      }
      score[t][s] = best + emission[t][s];
      from[t][s] = argbest;
    }
}

#ifdef HARNESS
static void bench(void) {
  int frames = SIZE(7, 100, 1500), states = SIZE(13, 60, 400);
  void *transition = floats(states * states), *emission = floats(frames * states);
  void *score = floats(frames * states), *from = ints(frames * states, 0, 0);
  RUN(SIZE(1, 80, 1), frames, states, transition, emission, score, from);
}
#endif
