#define _GNU_SOURCE // NOLINT: for pipe2 and posix_spawn_file_actions_addclosefrom_np
#include "base/os/process.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A busy machine gives a process only a share of the wall clock.
enum { WAIT_FOR_EACH_SECOND = 30, PROGRESS_MARK = 128 };

// Starts a program with a pipe as its `piped` descriptor, standard input or output. Gives this end
// of the pipe, or -1 and errno. A program whose output is piped gets /dev/null as its other two.
static int spawn(const char *const *arguments, int piped, pid_t *process) {
    int ends[2]; // to read and to write, so the program's end is ends[piped]
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[piped], piped);
    if (piped == STDOUT_FILENO) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int fault =
        posix_spawnp(process, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[piped]);
    if (fault)
        close(ends[!piped]);
    errno = fault;
    return fault ? -1 : ends[!piped];
}

// Passes on the reports that the bytes start with, and removes them.
static void take_reports(const sp_progress_listener *listener, char *bytes, size_t *length) {
    size_t count = 0;
    for (; count < *length && (unsigned char)bytes[count] >= PROGRESS_MARK; count++)
        if (listener->report)
            listener->report(listener->context, (unsigned char)bytes[count] - PROGRESS_MARK);
    *length -= count;
    if (count > 0)
        memmove(bytes, bytes + count, *length);
}

static char *read_to_end(int descriptor, const sp_progress_listener *listener, size_t *length) {
    char *all = NULL;
    size_t capacity = 0;
    for (*length = 0;;) {
        if (*length == capacity) {
            capacity = 2 * capacity + (64 << 10);
            all = sp_renew(char, all, capacity);
        }
        const ssize_t count = read(descriptor, all + *length, capacity - *length);
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        *length += (size_t)MAX(count, 0);
        if (listener)
            take_reports(listener, all, length);
    }
    all[*length] = 0;
    return all;
}

static sp_exit_status decode_status(int status) {
    if (!WIFSIGNALED(status))
        return (sp_exit_status){.status = WEXITSTATUS(status)};
    const int signal = WTERMSIG(status);
    return (sp_exit_status){.signal = signal,
                            .out_of_time = signal == SIGXCPU || signal == SIGALRM};
}

bool sp_process_start(char **arguments, int *process, int *input, char **error) {
    *input = spawn((const char *const *)arguments, STDIN_FILENO, process);
    return *input >= 0 || sp_fail(error, "cannot run %s: %s", arguments[0], strerror(errno));
}

bool sp_process_has_ended(int process, sp_exit_status *ending) {
    int status = 0;
    const bool ended = waitpid(process, &status, WNOHANG) != 0;
    *ending = decode_status(status);
    return ended;
}

void sp_process_kill(int process) {
    kill(process, SIGKILL);
}

char *sp_process_run(const char *const *arguments, size_t *length, sp_exit_status *ending) {
    return sp_process_follow(arguments, NULL, length, ending);
}

void sp_process_report_progress(FILE *output, int percent) {
    putc(PROGRESS_MARK + percent, output);
    fflush(output);
}

char *sp_process_follow(const char *const *arguments, const sp_progress_listener *listener,
                        size_t *length, sp_exit_status *ending) {
    pid_t process = 0;
    const int output = spawn(arguments, STDOUT_FILENO, &process);
    if (output < 0)
        return NULL;
    char *written = read_to_end(output, listener, length);
    close(output);
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    *ending = decode_status(status);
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
