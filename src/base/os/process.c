#include "base/os/process.h"

#include "base/error.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A busy machine gives a process only a share of the wall clock.
enum { WAIT_FOR_EACH_SECOND = 30 };

static GBytes *read_to_end(int descriptor) {
    GString *all = g_string_new(NULL);
    char bytes[64 << 10];
    for (ssize_t length; (length = read(descriptor, bytes, sizeof bytes)) != 0;) {
        if (length > 0)
            g_string_append_len(all, bytes, length);
        else if (errno != EINTR)
            break;
    }
    return g_string_free_to_bytes(all);
}

static sp_ending ending_of(int status) {
    if (!WIFSIGNALED(status))
        return (sp_ending){.status = WEXITSTATUS(status)};
    const int signal = WTERMSIG(status);
    return (sp_ending){.signal = signal, .out_of_time = signal == SIGXCPU || signal == SIGALRM};
}

bool sp_process_start(char **arguments, GPid *process, int *input, char **error) {
    g_autoptr(GError) failure = NULL;
    return g_spawn_async_with_pipes(NULL, arguments, NULL,
                                    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                    process, input, NULL, NULL, &failure) ||
           sp_fail(error, "%s", failure->message);
}

bool sp_process_has_ended(GPid process, sp_ending *ending) {
    int status = 0;
    const bool ended = waitpid(process, &status, WNOHANG) != 0;
    *ending = ending_of(status);
    return ended;
}

void sp_process_kill(GPid process) {
    kill(process, SIGKILL);
}

GBytes *sp_process_run(char **arguments, sp_ending *ending, char **error) {
    GPid process = 0;
    int output = -1;
    if (!g_spawn_async_with_pipes(NULL, arguments, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                                  NULL, &process, NULL, &output, NULL, NULL)) {
        sp_fail(error, "cannot run %s", arguments[0]);
        return NULL;
    }
    GBytes *written = read_to_end(output);
    close(output);
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    *ending = ending_of(status);
    return written;
}

FILE *sp_process_take_output(void) {
    FILE *output = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return output;
}

static void limit(int resource, rlim_t most) {
    struct rlimit limits;
    getrlimit(resource, &limits);
    limits.rlim_cur = MIN(most, limits.rlim_max);
    setrlimit(resource, &limits);
}

void sp_process_limit(unsigned seconds, SP_UNUSED uint64_t bytes) {
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_CPU, seconds);
    alarm(WAIT_FOR_EACH_SECOND * seconds);
#ifndef SITEPLAY_SANITIZED // a sanitizer's own tables count as terabytes
    limit(RLIMIT_DATA, bytes);
#endif
}
