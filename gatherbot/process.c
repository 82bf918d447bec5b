#include "gatherbot/process.h"

#include "base/log.h"
#include "base/text.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FLAGS_MAX 32

// A signal handler can reach nothing but a global.
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

bool process_read_flags(const Flag *own, size_t own_count, char *const *words, GatherClientDef *def,
                        Error *error) {
    const char *cipher = "aes";
    bool no_lane = false;
    bool no_gro = false;
    def->password = getenv("GATHER_PASSWORD");
    const Flag shared[] = {
        {"--server", .text = &def->server}, {"--password", .text = &def->password},
        {"--cipher", .text = &cipher},      {"--no-lane", .on = &no_lane},
        {"--no-gro", .on = &no_gro},
    };
    Flag flags[FLAGS_MAX];
    assert(own_count + COUNT_OF(shared) <= FLAGS_MAX);
    memcpy(flags, own, own_count * sizeof *flags);
    memcpy(flags + own_count, shared, sizeof shared);
    if (!flags_read_all(flags, own_count + COUNT_OF(shared), words, error)) {
        return false;
    }
    bool chacha = strcmp(cipher, "chacha") == 0;
    if (!chacha && strcmp(cipher, "aes") != 0) {
        return error_set(error, "--cipher takes aes or chacha, not \"%s\"", cipher);
    }
    def->flags |= (chacha ? GATHER_NO_AES : 0) | (no_lane ? GATHER_NO_LANE : 0) |
                  (no_gro ? GATHER_NO_OFFLOAD : 0);
    if (def->server && strstr(def->server, "://") && strncmp(def->server, "ws://", 5) != 0) {
        return error_set(error, "--server takes HOST:PORT or ws://HOST:PORT, and no other scheme");
    }
    return def->server || error_set(error, "--server HOST:PORT is needed");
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
