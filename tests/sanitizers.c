// Linked into each program of a sanitized build.
#define _GNU_SOURCE // NOLINT: for RTLD_NEXT
#include <dlfcn.h>

// Once Mesa's driver is unloaded, what its globals held looks leaked, so keep it loaded.
int dlclose(void *handle) {
    (void)handle;
    return 0;
}

// GCC 12's runtime guesses where a loaded library's thread-local block ends, and now and then its
// search for leaks crashes on a wrong guess: https://github.com/google/sanitizers/issues/1322
const char *__asan_default_options(void) { // NOLINT(*-reserved-identifier,cert-dcl*): ASan's name
    return "intercept_tls_get_addr=0";
}

#ifdef __SANITIZE_THREAD__
#include <glib.h>
#include <sanitizer/tsan_interface.h>

// GLib locks with futexes, which ThreadSanitizer cannot see. These stand in front of its functions
// and say what order they make.
#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

void g_mutex_lock(GMutex *mutex) {
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex) {
    __tsan_release(mutex);
    REAL(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}

void g_async_queue_push(GAsyncQueue *queue, gpointer item) {
    __tsan_release(queue);
    REAL(g_async_queue_push)(queue, item);
}

gpointer g_async_queue_pop(GAsyncQueue *queue) {
    gpointer item = REAL(g_async_queue_pop)(queue);
    __tsan_acquire(queue);
    return item;
}

// A queue frees its own links under a lock that is taken inside GLib.
const char *__tsan_default_suppressions(void) {
    return "race:g_queue_pop_tail";
}
#endif
