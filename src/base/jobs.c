#include "base/jobs.h"

#include "base/memory.h"
#include "base/os/memory.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_THREADS = 1024 };

struct sp_jobs {
    pthread_mutex_t lock;
    pthread_cond_t loop_opened, loop_finished;
    pthread_t workers[MOST_THREADS];
    int threads, started;
    int active;          // workers inside the current loop
    unsigned generation; // counts loops, so that a worker joins each loop only once
    bool open, closing;
    sp_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
};

// Claims ranges that shrink as the loop ends, so threads finish together with little contention.
static void run_tasks(sp_jobs *jobs, int worker) {
    size_t first = atomic_load(&jobs->next);
    while (first < jobs->count) {
        const size_t end = first + (jobs->count - first) / (8 * (size_t)jobs->threads) + 1;
        if (!atomic_compare_exchange_weak(&jobs->next, &first, end))
            continue;
        for (; first < end; first++)
            jobs->task(jobs->context, first, worker);
    }
}

static void *run_worker(void *pool) {
    sp_jobs *jobs = pool;
    pthread_mutex_lock(&jobs->lock);
    const int worker = ++jobs->started;
    for (unsigned done = 0; !jobs->closing;) {
        if (!jobs->open || jobs->generation == done) {
            pthread_cond_wait(&jobs->loop_opened, &jobs->lock);
            continue;
        }
        done = jobs->generation;
        jobs->active++;
        pthread_mutex_unlock(&jobs->lock);
        run_tasks(jobs, worker);
        pthread_mutex_lock(&jobs->lock);
        if (--jobs->active == 0)
            pthread_cond_signal(&jobs->loop_finished);
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

sp_jobs *sp_jobs_create(int threads) {
    sp_jobs *jobs = sp_new_zeroed(sp_jobs, 1);
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->loop_opened, NULL);
    pthread_cond_init(&jobs->loop_finished, NULL);
    const int wanted = MIN(threads > 0 ? threads : sp_processor_count(), MOST_THREADS);
    jobs->threads = 1;
    while (jobs->threads < wanted &&
           pthread_create(&jobs->workers[jobs->threads], NULL, run_worker, jobs) == 0)
        jobs->threads++;
    return jobs;
}

void sp_jobs_destroy(sp_jobs *jobs) {
    pthread_mutex_lock(&jobs->lock);
    jobs->closing = true;
    pthread_cond_broadcast(&jobs->loop_opened);
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 1; i < jobs->threads; i++)
        pthread_join(jobs->workers[i], NULL);
    pthread_cond_destroy(&jobs->loop_finished);
    pthread_cond_destroy(&jobs->loop_opened);
    pthread_mutex_destroy(&jobs->lock);
    free(jobs);
}

int sp_jobs_threads(const sp_jobs *jobs) {
    return jobs->threads;
}

void sp_jobs_run(sp_jobs *jobs, sp_task *task, void *context, size_t count) {
    pthread_mutex_lock(&jobs->lock);
    jobs->task = task;
    jobs->context = context;
    jobs->count = count;
    atomic_store(&jobs->next, 0);
    jobs->generation++;
    jobs->open = count > 1;
    if (jobs->open)
        pthread_cond_broadcast(&jobs->loop_opened);
    pthread_mutex_unlock(&jobs->lock);

    run_tasks(jobs, 0);

    // A worker that has not woken yet is not waited for.
    pthread_mutex_lock(&jobs->lock);
    jobs->open = false;
    while (jobs->active > 0)
        pthread_cond_wait(&jobs->loop_finished, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
}
