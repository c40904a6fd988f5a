/* Conway's Life on a board with a dead border; the generations alternate between two planes. */
#include <stdint.h>

void kernel(int generations, int h, int w, uint8_t board[2][h][w]) {
  for (int g = 0; g < generations; g++) {
    int now = g % 2, next = 1 - now;
    for (int y = 1; y < h - 1; y++)
      for (int x = 1; x < w - 1; x++) {
        int neighbours = board[now][y - 1][x - 1] + board[now][y - 1][x] + board[now][y - 1][x + 1] +
                         board[now][y][x - 1] + board[now][y][x + 1] + board[now][y + 1][x - 1] +
                         board[now][y + 1][x] + board[now][y + 1][x + 1];
        if (neighbours == 3 || (neighbours == 2 && board[now][y][x]))
          board[next][y][x] = 1;
        else
          board[next][y][x] = 0;
      }
  }
}

#ifdef HARNESS
static void bench(void) {
  int h = SIZE(11, 130, 2002), w = SIZE(13, 130, 2002);
  uint8_t(*board)[h][w] = bytes(2 * h * w, 0, 0);
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      board[0][y][x] = random_bits() % 3 == 0;
  RUN(SIZE(1, 600, 1), SIZE(3, 20, 400), h, w, board);
}
#endif
