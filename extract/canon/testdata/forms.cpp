// Each function named plain_* must come out with no stack slot, call or switch.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <vector>

#define APART extern "C" __attribute__((noinline))

APART int plain_iterators(std::vector<int> &v, int limit) {
  int total = 0;
  auto add = [&](int x) { total += std::max(std::min(x, limit), 2); };
  for (int &x : v) add(x++);
  for (auto it = v.begin(); it != v.end(); ++it) add(*it);
  for (size_t i = 0; i < v.size(); i++) add(v[i]);
  return total;
}

struct Note {
  int &count;
  ~Note() { std::printf("left at %d\n", count); }
};

// The bounds check is inlined into a try block, and must still unwind through the destructor.
APART int catches(const std::vector<int> &v, int n) {
  int total = 0;
  try {
    Note note{total};
    for (int i = 0; i < n; i++) total += v.at(i) * v.at(i + 1);
  } catch (const std::out_of_range &) {
    total = -total;
  }
  return total;
}

int main() {
  std::vector<int> v{4, 9, 1, 7, 3};
  for (int n = 0; n < 7; n++) {
    std::printf("%d\n", plain_iterators(v, n));
    std::printf("%d\n", catches(v, n));
  }
}
