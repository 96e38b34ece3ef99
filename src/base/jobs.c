#include "base/jobs.h"

#include "base/memory.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { MOST_THREADS = 1024 };

// POSIX locks rather than GLib's, which ThreadSanitizer cannot see into.
struct sp_jobs {
    pthread_mutex_t lock;
    pthread_cond_t opened, emptied;
    pthread_t helpers[MOST_THREADS];
    int threads, numbered;
    int inside;     // helpers at work on the loop
    unsigned round; // counts loops, so that a helper joins each only once
    bool open, closing;
    sp_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
};

// Takes a stretch that shrinks as the loop ends, to finish together with few trips to `next`.
static void work(sp_jobs *jobs, int worker) {
    size_t first = atomic_load(&jobs->next);
    while (first < jobs->count) {
        const size_t end = first + (jobs->count - first) / (8 * (size_t)jobs->threads) + 1;
        if (!atomic_compare_exchange_weak(&jobs->next, &first, end))
            continue;
        for (; first < end; first++)
            jobs->task(jobs->context, first, worker);
    }
}

static void *help(void *pool) {
    sp_jobs *jobs = pool;
    pthread_mutex_lock(&jobs->lock);
    const int worker = ++jobs->numbered;
    for (unsigned done = 0; !jobs->closing;) {
        if (!jobs->open || jobs->round == done) {
            pthread_cond_wait(&jobs->opened, &jobs->lock);
            continue;
        }
        done = jobs->round;
        jobs->inside++;
        pthread_mutex_unlock(&jobs->lock);
        work(jobs, worker);
        pthread_mutex_lock(&jobs->lock);
        if (--jobs->inside == 0)
            pthread_cond_signal(&jobs->emptied);
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

sp_jobs *sp_jobs_create(int threads) {
    sp_jobs *jobs = sp_new_zeroed(sp_jobs, 1);
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->opened, NULL);
    pthread_cond_init(&jobs->emptied, NULL);
    const int wanted = MIN(threads > 0 ? threads : (int)g_get_num_processors(), MOST_THREADS);
    jobs->threads = 1;
    while (jobs->threads < wanted &&
           pthread_create(&jobs->helpers[jobs->threads], NULL, help, jobs) == 0)
        jobs->threads++;
    return jobs;
}

void sp_jobs_destroy(sp_jobs *jobs) {
    pthread_mutex_lock(&jobs->lock);
    jobs->closing = true;
    pthread_cond_broadcast(&jobs->opened);
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 1; i < jobs->threads; i++)
        pthread_join(jobs->helpers[i], NULL);
    pthread_cond_destroy(&jobs->emptied);
    pthread_cond_destroy(&jobs->opened);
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
    jobs->round++;
    jobs->open = count > 1;
    if (jobs->open)
        pthread_cond_broadcast(&jobs->opened);
    pthread_mutex_unlock(&jobs->lock);

    work(jobs, 0);

    // A helper that has not woken yet is not waited for.
    pthread_mutex_lock(&jobs->lock);
    jobs->open = false;
    while (jobs->inside > 0)
        pthread_cond_wait(&jobs->emptied, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
}
