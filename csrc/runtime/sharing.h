// Learns whether sharing a kind of job with other threads pays, by timing it both ways. A job's
// time includes what the program does until its next one, since that may have to fetch the results
// from other cores' caches. Times are in nanoseconds.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LW_JOB_KINDS = 16 };

// Sums over a few jobs in a row of one kind.
typedef struct {
  double jobs, work;
  double inside, after;  // the time in the jobs, and from them to the next
  double after_squares;  // of each job's time after, over its work
} lw_sample;

typedef struct {
  size_t count, work;  // of its first job; the others' are within a factor of 2
  uint64_t last_used;
  bool shares;
  bool settles;  // the way has just changed, so workers may be asleep and data in other caches
  lw_sample current;
  lw_sample alone;     // the last one without sharing, if any
  double saved;        // by sharing, up to a limit
  double lost;         // by sharing while it settled
  double left;         // until the other way is tried: samples if it shares, else time
  double patience;     // how many times its loss a failed try is waited out
  double failed_cost;  // of a unit of work alone, when sharing last failed
} lw_job_kind;

// What one thread has learnt. It starts as zeros.
typedef struct {
  lw_job_kind kinds[LW_JOB_KINDS], *last_kind;
  size_t last_work, last_threads;
  uint64_t began, ended;
} lw_history;

// Whether a job that begins now should be shared among `threads`. The rest is as in lw_parallel.
bool lw_begin_job(lw_history *history, size_t count, size_t work, size_t threads, uint64_t now);
void lw_end_job(lw_history *history, uint64_t now);
