// Sharing goes on while it has saved more time than it has lost, so that one delayed job does not
// end it. Once it fails, jobs run alone for many times as long as was lost, so that trying again
// costs little. While it pays, a few jobs still run alone now and then, to compare with.
#include "sharing.h"

#include <math.h>

enum {
  // So much work outlasts any wait for a worker, and is too much to give up for a comparison.
  ALWAYS_SHARED_WORK = 256 << 20,
  // Less may lose heavily to traffic between caches, and is soon compared.
  CACHED_WORK = 16 << 20,
  FIRST_SAMPLES_IF_CACHED = 8,
  FIRST_SAMPLES = 32,
  SAMPLES_BETWEEN_COMPARISONS = 128,

  // A sample has both this many jobs and this much time, or else one long job.
  SAMPLE_JOBS = 6,
  SAMPLE_TIME = 400000,
  LONG_JOB_TIME = 2000000,

  MOST_SAVED = 4000000,  // about one turn of another process on a worker's core
  LEAST_PATIENCE = 4,
  MOST_PATIENCE = 64,
  LONGEST_WAIT = 1000000000,
};

// Fetching a byte from another core takes less than this, so a longer pause is not the job's doing.
static const double MOST_TIME_AFTER_A_BYTE = 1;
// A tie is not worth other cores' time.
static const double LEAST_GAIN = 0.03;

static double duration(const lw_sample *sample) { return sample->inside + sample->after; }
static double cost(const lw_sample *sample) { return duration(sample) / sample->work; }

static bool is_complete(const lw_sample *sample, bool settles) {
  const double part = settles ? 0.5 : 1;
  return sample->inside >= part * LONG_JOB_TIME * sample->jobs ||
         (sample->jobs >= part * SAMPLE_JOBS && duration(sample) >= part * SAMPLE_TIME);
}

// The square of the standard error of the time after a unit of work.
static double uncertainty(const lw_sample *sample) {
  const double mean = sample->after / sample->work;
  if (sample->jobs < 2) return mean * mean;
  return fmax(sample->after_squares / sample->work - mean * mean, 0) / (sample->jobs - 1);
}

// The time between jobs is mostly the program's own, and counts only where it clearly differs.
static double time_saved(const lw_sample *alone, const lw_sample *shared) {
  const double inside =
      (1 - LEAST_GAIN) * alone->inside / alone->work - shared->inside / shared->work;
  const double after = alone->after / alone->work - shared->after / shared->work;
  const bool is_clear = after * after > 9 * (uncertainty(alone) + uncertainty(shared));
  return (inside + (is_clear ? after : 0)) * shared->work;
}

static void change_way(lw_job_kind *kind, double left) {
  kind->shares = !kind->shares;
  kind->settles = true;
  kind->left = left;
}

static void judge_alone(lw_job_kind *kind, const lw_sample *sample) {
  kind->alone = *sample;
  kind->left -= duration(sample);
  if (cost(sample) < kind->failed_cost * 2 / 3) {  // the program has gone on to something else
    kind->left = kind->failed_cost = 0;
    kind->patience = LEAST_PATIENCE;
  }
  if (kind->left <= 0) change_way(kind, SAMPLES_BETWEEN_COMPARISONS);
}

static void judge_shared(lw_job_kind *kind, const lw_sample *sample, size_t threads) {
  double speed_up = 1;
  if (kind->alone.jobs > 0) {
    speed_up = fmin(threads, cost(&kind->alone) / cost(sample));
    kind->saved += time_saved(&kind->alone, sample);
    kind->saved = fmin(kind->saved, fmax(MOST_SAVED, 2 * duration(sample)));
  }
  kind->left -= 1 / fmax(speed_up - 1, 1);  // the more a comparison costs, the rarer it is
  if (kind->saved < 0) {
    const double lost = kind->lost - kind->saved + duration(sample) / 4;
    change_way(kind, fmin(kind->patience * lost, LONGEST_WAIT));
    kind->patience = fmin(2 * kind->patience, MOST_PATIENCE);
    kind->failed_cost = cost(&kind->alone);
    kind->saved = 0;
  } else if (kind->left <= 0) {
    change_way(kind, 0);
    kind->patience = fmax(kind->patience / 2, LEAST_PATIENCE);
  }
}

static void record_last_job(lw_history *history, uint64_t now) {
  lw_job_kind *kind = history->last_kind;
  lw_sample *sample = &kind->current;
  const double work = history->last_work;
  const double after = fmin(now - history->ended, work * MOST_TIME_AFTER_A_BYTE);
  sample->jobs++;
  sample->work += work;
  sample->inside += history->ended - history->began + 1;  // never 0, even on a coarse clock
  sample->after += after;
  sample->after_squares += after * after / work;
  if (!is_complete(sample, kind->settles)) return;

  if (kind->settles) {
    kind->settles = false;
    kind->lost = kind->alone.jobs > 0 ? fmax(-time_saved(&kind->alone, sample), 0) : 0;
  } else if (kind->shares) {
    judge_shared(kind, sample, history->last_threads);
  } else {
    judge_alone(kind, sample);
  }
  *sample = (lw_sample){0};
}

static bool is_near(size_t a, size_t b) { return a / 2 < b && b / 2 < a; }

// Steps of a formula on the same arrays fall into one kind, and so keep their data on the same
// cores. A costly kernel has fewer items for its work, and so a kind of its own.
static lw_job_kind *kind_of(lw_history *history, size_t count, size_t work) {
  lw_job_kind *stalest = history->kinds;
  for (lw_job_kind *kind = history->kinds; kind < history->kinds + LW_JOB_KINDS; kind++) {
    if (is_near(kind->count, count) && is_near(kind->work, work)) return kind;
    if (kind->last_used < stalest->last_used) stalest = kind;
  }
  *stalest = (lw_job_kind){.count = count, .work = work, .patience = LEAST_PATIENCE};
  change_way(stalest, work < CACHED_WORK ? FIRST_SAMPLES_IF_CACHED : FIRST_SAMPLES);
  return stalest;
}

bool lw_begin_job(lw_history *history, size_t count, size_t work, size_t threads, uint64_t now) {
  if (history->last_kind) record_last_job(history, now);
  history->last_kind = NULL;
  if (work >= ALWAYS_SHARED_WORK) return true;
  lw_job_kind *kind = history->last_kind = kind_of(history, count, work);
  history->last_work = work;
  history->last_threads = threads;
  history->began = history->ended = kind->last_used = now;
  return kind->shares;
}

void lw_end_job(lw_history *history, uint64_t now) { history->ended = now; }
