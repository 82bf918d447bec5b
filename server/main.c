// gatherd: serves one world, or checks, rates or restores one.

#include "base/text.h"
#include "gather/api.h"
#include "server/game/rates_report.h"
#include "server/os/inputs.h"
#include "server/os/net/bind.h"
#include "server/os/server.h"
#include "server/os/store/sqlite/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define EXIT_USAGE 2

static int fail(const char *message, int status) {
    char line[LOG_LINE_SIZE];
    text_escape(line, sizeof line, message);
    fprintf(stderr, "gatherd: %s\n%s", line, status == EXIT_USAGE ? "Try gatherd --help.\n" : "");
    return status;
}

static int print(const char *text, bool succeeded) {
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF) {
        Error error;
        error_set(&error, "cannot write to standard output: %s", strerror(errno));
        return fail(error.message, EXIT_FAILURE);
    }
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void check_address(const char *name, const char *section, Report *report) {
    Error error;
    if (!bind_resolve(name, 0, section, &(Address){0}, &error)) {
        report_add(report, REPORT_ERROR, (ReportPlace){0}, "%s", error.message);
    }
}

// --rates prints what --check would where there is an error.
static int examine(const Options *options) {
    Inputs inputs;
    inputs_load(&inputs, options, NULL);
    check_address(inputs.settings.bind_address, "GameServer", &inputs.report);
    if (inputs.settings.metrics_port != SETTING_OFF) {
        check_address(inputs.settings.metrics_bind_address, "Metrics", &inputs.report);
    }
    bool valid = inputs.report.counts[REPORT_ERROR] == 0;
    Buffer text = {0};
    if (valid && options->action == ACTION_RATES) {
        (options->json ? rates_report_write_json
                       : rates_report_write_text)(inputs.content, inputs.settings.tick_ms, &text);
    } else {
        (options->json ? report_write_json : report_write_text)(&inputs.report, &text);
    }
    int status = print(buffer_text(&text), valid);
    buffer_free(&text);
    inputs_free(&inputs);
    return status;
}

static int restore(const Options *options) {
    DataFolder folder;
    char kept[PATH_MAX];
    Error error;
    bool restored = data_folder_open(&folder, options->data_folder, &error) &&
                    files_restore(&folder, options->backup, kept, &error);
    data_folder_close(&folder);
    if (!restored) {
        return fail(error.message, EXIT_FAILURE);
    }
    printf("Restored %s into %s.\n", options->backup, folder.path);
    if (kept[0] != '\0') {
        printf("The database that it replaced is kept as %s.\n", kept);
    }
    return EXIT_SUCCESS;
}

static int serve(const Options *options) {
    // Each of these would end or suspend the server over a failed write or read. SIGHUP gets its
    // handler once there is something to reload.
    static const int IGNORED[] = {SIGPIPE, SIGXFSZ, SIGTTOU, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(IGNORED); i++) {
        signal(IGNORED[i], SIG_IGN);
    }
    Logger *logger = logger_open();
    bool succeeded = server_run(options, logger);
    logger_close(logger);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int act(const Options *options) {
    switch (options->action) {
    case ACTION_HELP:
        return print(options_help(), true);
    case ACTION_VERSION:
        return print("gatherd " GATHER_VERSION "\n", true);
    case ACTION_CHECK:
    case ACTION_RATES:
        return examine(options);
    case ACTION_RESTORE:
        return restore(options);
    default:
        return serve(options);
    }
}

// Or else the database could open as descriptor 2, and have the log written into it.
static void fill_standard_descriptors(void) {
    int descriptor;
    do {
        descriptor = open("/dev/null", O_RDWR);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) {
        close(descriptor);
    }
}

int main(int count, char **arguments) {
    fill_standard_descriptors();
    if (sodium_init() < 0) {
        return fail("cannot start libsodium", EXIT_FAILURE);
    }
    Options options;
    Error error;
    int status = options_parse(&options, count, arguments, &error)
                     ? act(&options)
                     : fail(error.message, EXIT_USAGE);
    options_free(&options);
    return status;
}
