// gatherview: joins a world, and serves a web page that shows it.

#include "gatherview/web/pages.h"
#include "gatherview/web/web.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_FAILED = 1,
    EXIT_WRONG_CALL = 2
};

// A line that nobody is reading is dropped, or a full pipe would freeze the player.
static void write_log(void *context, LogLevel level, const LogFields *fields, const char *line) {
    (void)context, (void)fields;
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (level == LOG_LEVEL_ERROR || poll(&output, 1, 0) > 0) {
        fprintf(stderr, "gatherview: %s\n", line);
    }
}

static bool was_stopped(const sigset_t *signals) {
    return sigtimedwait(signals, NULL, &(struct timespec){0}) > 0;
}

static void announce(const ViewOptions *options, int port, const Log *log) {
    if (!pages_are_built()) {
        fprintf(stderr, "gatherview: %s", PAGES_HOW_TO_BUILD);
    }
    if (options->open_to_network) {
        log_line(log, LOG_LEVEL_WARNING, "whoever can reach port %d can play as you", port);
    }
    printf("http://%s:%d/\n", strcmp(options->bind, "0.0.0.0") == 0 ? "127.0.0.1" : options->bind,
           port);
    fflush(stdout);
}

static bool run(const ViewOptions *options, const Log *log, Error *error) {
    View view = {0};
    Web *web = NULL;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    bool started = view_open(&view, options, log, error);
    // They are blocked before the first poll, which may start a thread, and collected in the loop.
    sigprocmask(SIG_BLOCK, &signals, NULL);
    if (started) {
        web = web_open(&view, error);
    }
    if (web) {
        announce(options, web_port(web), log);
        while (!was_stopped(&signals)) {
            web_serve(web);
        }
        web_close(web);
    }
    view_close(&view);
    return web;
}

int main(int argc, char **argv) {
    Log log = {.write = write_log};
    ViewOptions options;
    Error error;
    signal(SIGPIPE, SIG_IGN);
    if (!view_options_parse(&options, argc, argv, &error)) {
        log_line(&log, LOG_LEVEL_ERROR, "%s (see gatherview --help)", error.message);
        return EXIT_WRONG_CALL;
    }
    if (options.help || options.version) {
        fputs(options.help ? VIEW_OPTIONS_HELP : "gatherview " GATHER_VERSION "\n", stdout);
        return 0;
    }
    if (!run(&options, &log, &error)) {
        log_line(&log, LOG_LEVEL_ERROR, "%s", error.message);
        return EXIT_FAILED;
    }
    return 0;
}
