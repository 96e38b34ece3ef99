// A fair lock: a thread that releases and acquires again waits behind a thread already waiting.
// With a plain mutex, a thread that reads a trace at full speed would starve the drawing thread.
#pragma once

#include <pthread.h>

typedef struct sp_lock {
    pthread_mutex_t next_in_line, held;
} sp_lock;

#define SP_LOCK_INITIALIZER ((sp_lock){PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER})

static inline void sp_lock_acquire(sp_lock *lock) {
    pthread_mutex_lock(&lock->next_in_line);
    pthread_mutex_lock(&lock->held);
    pthread_mutex_unlock(&lock->next_in_line);
}

static inline void sp_lock_release(sp_lock *lock) {
    pthread_mutex_unlock(&lock->held);
}
