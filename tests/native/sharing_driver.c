// Runs the pool's learning on simulated machines with a simulated clock, and compares the time
// taken with that of always making the better choice.
#include <math.h>
#include <stdint.h>

#include "check.h"
#include "runtime/sharing.h"

enum { US = 1000, MS = 1000 * US, SECOND = 1000 * MS, STALL = 3 * MS, MB = 1 << 20 };

typedef struct {
  double inside, after;
  double stalls;  // the share of jobs that wait for a descheduled worker
} way;

typedef struct {
  const char *name;
  size_t work, threads;
  way alone, shared;
  double pause;  // the mean of the program's own time between jobs, which varies widely
} situation;

static const situation SITUATIONS[] = {
    {"two free cores", 2 * MB, 2, {40 * US, US, 0}, {22 * US, US, 0}, 0},
    {"32 free cores", 24 * MB, 32, {1000 * US, US, 0}, {50 * US, US, 0}, 0},
    {"long jobs", 200 * MB, 8, {20 * MS, US, 0}, {3 * MS, US, 0}, 0},
    {"rare stalls", 2 * MB, 2, {40 * US, US, 0}, {22 * US, US, 0.0005}, 0},
    {"irregular calls", 2 * MB, 2, {40 * US, US, 0}, {25 * US, US, 0}, 500 * US},
    {"slow caches", 2 * MB, 2, {40 * US, 40 * US, 0}, {200 * US, 200 * US, 0}, 0},
    {"only the next call is slow", 2 * MB, 2, {40 * US, 40 * US, 0}, {22 * US, 200 * US, 0}, 0},
    {"the same, irregular", 2 * MB, 2, {40 * US, 40 * US, 0}, {22 * US, 200 * US, 0}, 20 * US},
    {"frequent stalls", 2 * MB, 2, {40 * US, US, 0}, {22 * US, US, 0.05}, 0},
    {"too many threads", 48 * MB, 64, {2 * MS, US, 0}, {6 * MS, US, 0}, 0},
};
enum { COUNT = sizeof SITUATIONS / sizeof *SITUATIONS };

static lw_history history;
static uint64_t now;

static double mean_time(way w) { return w.inside + w.after + w.stalls * STALL; }
static double jittered(double time) { return time * (0.9 + 0.2 * drand48()); }

// Returns the time taken without the pauses, and adds the least possible to `best`.
static double run_job(const situation *s, size_t count, double *best) {
  const way w = lw_begin_job(&history, count, s->work, s->threads, now) ? s->shared : s->alone;
  const double inside = jittered(w.inside) + (drand48() < w.stalls) * STALL;
  const double after = jittered(w.after);
  lw_end_job(&history, now += inside);
  now += after - s->pause * log(1 - drand48());
  *best += fmin(mean_time(s->alone), mean_time(s->shared));
  return inside + after;
}

static double ratio_to_best(const situation *s) {
  double taken = 0, best = 0;
  while (best < 2.0 * SECOND) taken += run_job(s, 1000, &best);
  return taken / best;
}

static void each_situation_after_each_other(void) {
  for (const situation *s = SITUATIONS; s < SITUATIONS + COUNT; s++) {
    double worst = 0;
    for (const situation *before = SITUATIONS; before < SITUATIONS + COUNT; before++) {
      history = (lw_history){0};
      ratio_to_best(before);
      worst = fmax(worst, ratio_to_best(s));
    }
    printf("%s: %.3f\n", s->name, worst);
    CHECK(worst < 1.15);
  }
}

static void a_costly_and_a_cheap_kernel_of_equal_work(void) {
  const situation costly = {"", 2 * MB, 2, {80 * US, US, 0}, {42 * US, US, 0}, 0};
  const situation cheap = {"", 2 * MB, 2, {40 * US, US, 0}, {100 * US, US, 0}, 0};
  double taken = 0, best = 0;
  history = (lw_history){0};
  while (best < SECOND) taken += run_job(&costly, 100, &best) + run_job(&cheap, 1000, &best);
  CHECK(taken / best < 1.05);
}

int main(void) {
  srand48(1);
  each_situation_after_each_other();
  a_costly_and_a_cheap_kernel_of_equal_work();
}
