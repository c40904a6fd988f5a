void *memset(void *, int, unsigned long), *memcpy(void *, const void *, unsigned long);
void *memmove(void *, const void *, unsigned long), abort(void);
double sqrt(double), fabs(double), exp(double);
static inline long lesser(long a, long b) { return a < b ? a : b; }
static inline long greater(long a, long b) { return a > b ? a : b; }
static inline double blend(double a, double b) { return 0.75 * a + 0.25 * b; }
struct sizes { int n, m, p; void *arrays[8]; };
