// A parallel loop. Tasks must not depend on which thread runs them, or in what order.
#pragma once

#include <stddef.h>

typedef struct sp_jobs sp_jobs;

// `worker` is below the pool's count of threads, and no two running tasks share a worker.
typedef void sp_task(void *context, size_t index, int worker);

// `threads` includes the caller's; 0 means a thread for each processor.
sp_jobs *sp_jobs_create(int threads);
void sp_jobs_destroy(sp_jobs *jobs);
int sp_jobs_threads(const sp_jobs *jobs);

// Runs `task` for each index below `count`, and returns when all are done.
void sp_jobs_run(sp_jobs *jobs, sp_task *task, void *context, size_t count);
