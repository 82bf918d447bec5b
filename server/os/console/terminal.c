#include "server/os/console/terminal.h"

#include "base/memory.h"
#include "platform/lines.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

enum {
    BACKGROUND_RETRY_MS = 250,
    STOP_PATIENCE_S = 1
};

// Whose move it is. The thread and the loop take turns with the line and the answer.
typedef enum {
    TURN_THREAD,
    TURN_LINE_READY,
    TURN_RUNNING,
    TURN_PART_READY // of a long answer; once it is written, the command runs on
} Turn;

struct Terminal {
    ConsolePort port;
    uv_async_t line_ready;
    pthread_t thread;
    int stop_fd; // readable once `stopping`

    pthread_mutex_t lock; // guards the two below
    pthread_cond_t changed;
    Turn turn;
    bool stopping;

    Lines input;
    const char *line;
    Buffer answer;
};

// --- On the terminal's thread. ---

// Returns the events of `fd`, which are none if the terminal is stopping and it is not ready.
static short wait_for(const Terminal *terminal, int fd, short events, int timeout_ms) {
    struct pollfd fds[] = {{fd, events, 0}, {terminal->stop_fd, POLLIN, 0}};
    while (poll(fds, COUNT_OF(fds), timeout_ms) < 0 && errno == EINTR) {
    }
    return fds[0].revents;
}

// In pieces that a pipe with any room takes whole, so that a stop never finds it blocked.
static void write_answer(Terminal *terminal) {
    const Buffer *answer = &terminal->answer;
    for (size_t at = 0; at < answer->size && wait_for(terminal, STDOUT_FILENO, POLLOUT, -1);) {
        ssize_t size = write(STDOUT_FILENO, answer->data + at, MIN_OF(answer->size - at, PIPE_BUF));
        if (size < 0 && errno != EINTR && errno != EAGAIN) {
            return;
        }
        at += (size_t)MAX_OF(size, 0);
    }
}

static bool is_stopping(Terminal *terminal) {
    pthread_mutex_lock(&terminal->lock);
    bool stopping = terminal->stopping;
    pthread_mutex_unlock(&terminal->lock);
    return stopping;
}

// Called, and returns, with the lock held.
static void write_part(Terminal *terminal) {
    pthread_mutex_unlock(&terminal->lock);
    write_answer(terminal);
    pthread_mutex_lock(&terminal->lock);
    terminal->turn = TURN_RUNNING;
    if (!terminal->stopping) {
        uv_async_send(&terminal->line_ready); // only to wake the loop for the next part
    }
}

// Has the loop run the line, and waits for the answer. Returns false if none will come.
static bool hand_over(Terminal *terminal) {
    pthread_mutex_lock(&terminal->lock);
    terminal->turn = TURN_LINE_READY;
    if (!terminal->stopping) {
        uv_async_send(&terminal->line_ready);
    }
    while (terminal->turn != TURN_THREAD && !terminal->stopping) {
        if (terminal->turn == TURN_PART_READY) {
            write_part(terminal);
        } else {
            pthread_cond_wait(&terminal->changed, &terminal->lock);
        }
    }
    bool is_answered = terminal->turn == TURN_THREAD;
    pthread_mutex_unlock(&terminal->lock);
    return is_answered;
}

static void run_lines(Terminal *terminal) {
    for (;;) {
        Error error;
        LinesResult result = lines_next(&terminal->input, &terminal->line, &error);
        if (result == LINES_BAD) {
            buffer_clear(&terminal->answer);
            buffer_printf(&terminal->answer, "error: %s\n", error.message);
            write_answer(terminal);
        } else if (result != LINES_LINE) {
            return;
        } else if (!lines_is_remark(terminal->line)) {
            if (!hand_over(terminal)) {
                return;
            }
            write_answer(terminal);
        }
    }
}

// Returns whether there may be more.
static bool read_input(Terminal *terminal) {
    short events = wait_for(terminal, STDIN_FILENO, POLLIN, -1);
    if (is_stopping(terminal)) {
        return false;
    }
    bool is_live_tty = isatty(STDIN_FILENO) && !(events & POLLHUP);
    char bytes[4096];
    ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    if (size > 0) {
        lines_add(&terminal->input, bytes, (size_t)size);
        run_lines(terminal);
        // Nothing but zeros is a device such as /dev/zero, which would never end.
        return (size_t)size < sizeof bytes || bytes[0] || memcmp(bytes, bytes + 1, size - 1) != 0;
    }
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) {
        return true;
    }
    // On a terminal this is Ctrl-D, or a background job's refusal, and neither is the end.
    if (is_live_tty) {
        wait_for(terminal, -1, 0, BACKGROUND_RETRY_MS);
    }
    return is_live_tty;
}

static void *serve(void *context) {
    Terminal *terminal = context;
    // A background job's read then fails, where it would have stopped the whole process.
    sigset_t job_control;
    sigemptyset(&job_control);
    sigaddset(&job_control, SIGTTIN);
    pthread_sigmask(SIG_BLOCK, &job_control, NULL);
    while (read_input(terminal)) {
    }
    if (!is_stopping(terminal)) {
        lines_end(&terminal->input);
        run_lines(terminal);
    }
    return NULL;
}

// --- On the loop's thread. ---

static void take_answer(void *context, const ConsoleAnswer *answer) {
    Terminal *terminal = context;
    pthread_mutex_lock(&terminal->lock);
    buffer_clear(&terminal->answer);
    buffer_append_text(&terminal->answer, answer->text);
    terminal->turn = answer->continues ? TURN_PART_READY : TURN_THREAD;
    pthread_cond_signal(&terminal->changed);
    pthread_mutex_unlock(&terminal->lock);
}

static bool has_written_all(void *context) {
    Terminal *terminal = context;
    pthread_mutex_lock(&terminal->lock);
    bool is_ready = terminal->turn == TURN_RUNNING;
    pthread_mutex_unlock(&terminal->lock);
    return is_ready;
}

static void run_line(uv_async_t *handle) {
    Terminal *terminal = handle->data;
    pthread_mutex_lock(&terminal->lock);
    bool is_ready = terminal->turn == TURN_LINE_READY;
    if (is_ready) {
        terminal->turn = TURN_RUNNING;
    }
    pthread_mutex_unlock(&terminal->lock);
    if (is_ready) {
        terminal->port.wake(terminal->port.context);
        console_run(terminal->port.host, &(ConsoleCall){.actor = {ROLE_OPERATOR, 0, "terminal"},
                                                        .line = terminal->line,
                                                        .answer = take_answer,
                                                        .is_ready = has_written_all,
                                                        .caller = terminal});
    }
}

Terminal *terminal_open(const ConsolePort *port) {
    Terminal *terminal = memory_alloc(1, sizeof *terminal);
    *terminal = (Terminal){.port = *port,
                           .stop_fd = eventfd(0, EFD_CLOEXEC),
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER,
                           .input.length_max = CONSOLE_LINE_LENGTH_MAX};
    memory_require(terminal->stop_fd >= 0 &&
                   uv_async_init(port->loop, &terminal->line_ready, run_line) == 0);
    terminal->line_ready.data = terminal;
    memory_require(pthread_create(&terminal->thread, NULL, serve, terminal) == 0);
    return terminal;
}

static void free_terminal(uv_handle_t *handle) {
    Terminal *terminal = handle->data;
    close(terminal->stop_fd);
    lines_free(&terminal->input);
    buffer_free(&terminal->answer);
    free(terminal);
}

void terminal_close(Terminal *terminal) {
    console_forget(terminal->port.host, terminal);
    pthread_mutex_lock(&terminal->lock);
    terminal->stopping = true;
    pthread_cond_signal(&terminal->changed);
    pthread_mutex_unlock(&terminal->lock);
    eventfd_write(terminal->stop_fd, 1);

    // Ctrl-S, or another reader of the same input, can catch the thread inside a system call. It
    // is then left there, with its memory, for the process's exit to end.
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += STOP_PATIENCE_S;
    bool has_ended = pthread_timedjoin_np(terminal->thread, NULL, &deadline) == 0;
    uv_close((uv_handle_t *)&terminal->line_ready, has_ended ? free_terminal : NULL);
}
