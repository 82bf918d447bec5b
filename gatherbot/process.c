#include "gatherbot/process.h"

#include "base/log.h"
#include "base/text.h"
#include "gatherbot/flags.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// A signal handler can reach nothing but a global.
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void process_fill_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDWR);
        }
    }
}

void process_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

bool process_is_interrupted(void) {
    return interrupted;
}

void process_complain(const char *format, ...) {
    char line[LOG_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    char escaped[LOG_LINE_SIZE];
    text_escape(escaped, sizeof escaped, line);
    fprintf(stderr, "gatherbot: %s\n", escaped);
}

int process_refuse_call(const char *message) {
    process_complain("%s", message);
    fputs("Try gatherbot --help.\n", stderr);
    return EXIT_WRONG_CALL;
}
