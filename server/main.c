// gatherd: serves one world, or starts, checks, tests, rates, restores or imports one.

#include "base/text.h"
#include "gather/api.h"
#include "server/game/rates_report.h"
#include "server/os/bind.h"
#include "server/os/game_folder.h"
#include "server/os/inputs.h"
#include "server/os/server.h"
#include "server/os/store/import.h"
#include "server/os/store/sqlite/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: gatherd [OPTION]...\n"
    "Serves one world. With no options, that is the built-in one, on 127.0.0.1:10578.\n"
    "\n"
    "  --config FILE            read settings from this INI file\n"
    "  --set Section:key=value  set one setting, over the file's; may be repeated\n"
    "  --data-dir DIR           keep the world's state here (default ./gatherd-data)\n"
    "  --content DIR            load the world from this folder of JSON and Lua files\n"
    "  --password-file FILE     read the players' password from this file\n"
    "  --database-file FILE     read a PostgreSQL connection string from this file\n"
    "\n"
    "Instead of serving:\n"
    "  --new DIR                start a game of your own in this folder\n"
    "  --check                  report every problem in the settings and the content\n"
    "  --rates                  print what an hour of gathering gives\n"
    "  --json                   print either of those as JSON\n"
    "  --test                   run the content's own tests, in its tests/*.lua\n"
    "  --restore FILE           put this backup in place of the data folder's database\n"
    "  --import                 move the data folder's world into PostgreSQL\n"
    "  -h, --help               print this\n"
    "  -V, --version            print the version\n"
    "\n"
    "While it runs, type /Help here, or use gatherctl. SIGHUP reloads; SIGTERM stops.\n"
    "Exit status: 0 on success, 1 on failure, 2 on a wrong call.\n"
    "\n"
    "Examples:\n"
    "  gatherd --set GameServer:sBindAddress=0.0.0.0 --password-file password.txt\n"
    "  gatherd --config gatherd.ini --content my-world --check\n"
    "  gatherd --restore gatherd-data/backups/gatherd-20270101-060000.db\n";

// The caller frees the assignments either way.
static bool read_options(Options *options, char *const *words, Error *error) {
    *options = (Options){0};
    const Flag flags[] = {
        {"--config", .text = &options->config, .is_path = true},
        {"--set", .list = &options->assignments},
        {"--data-dir", .text = &options->data_folder, .is_path = true},
        {"--content", .text = &options->content_folder, .is_path = true},
        {"--password-file", .text = &options->password_file, .is_path = true},
        {"--database-file", .text = &options->database_file, .is_path = true},
        {"--check", .on = &options->check},
        {"--rates", .on = &options->rates},
        {"--test", .on = &options->test},
        {"--new", .text = &options->new_folder, .is_path = true},
        {"--json", .on = &options->json},
        {"--restore", .text = &options->backup, .is_path = true},
        {"--import", .on = &options->import},
        {"--help", .on = &options->help, .letter = 'h'},
        {"--version", .on = &options->version, .letter = 'V'},
    };
    if (!flags_read_all(flags, COUNT_OF(flags), words, error)) {
        return false;
    }
    for (size_t i = 0; i < options->assignments.count; i++) {
        if (!strchr(options->assignments.items[i], '=')) {
            return error_set(error, "--set takes Section:key=value");
        }
    }
    if (options->check + options->rates + options->test + options->import + !!options->new_folder +
            !!options->backup >
        1) {
        return error_set(error,
                         "choose one of --new, --check, --test, --rates, --restore and --import");
    }
    if (options->json && !options->check && !options->rates) {
        return error_set(error, "--json goes with --check or --rates");
    }
    if (!options->data_folder) {
        const char *state = getenv("STATE_DIRECTORY");
        options->data_folder = state && state[0] ? state : "gatherd-data";
    }
    return true;
}

typedef ARRAY(char *) Texts;

// `ps` shows the arguments to every user, so secrets are moved out of them, into `moved`.
static void hide_secrets(FlagList *assignments, Texts *moved) {
    for (size_t i = 0; i < assignments->count; i++) {
        const Setting *setting = setting_of_assignment(assignments->items[i], &(Error){0});
        if (setting && setting->secret) {
            char *value = strchr(assignments->items[i], '=') + 1;
            char *copy = memory_copy_text(assignments->items[i]);
            ARRAY_PUSH(moved, copy);
            assignments->items[i] = copy;
            memset(value, '*', strlen(value));
        }
    }
}

static int fail(const char *message, int status) {
    char line[LOG_LINE_SIZE];
    text_escape(line, sizeof line, message);
    fprintf(stderr, "gatherd: %s\n%s", line,
            status == EXIT_WRONG_CALL ? "Try gatherd --help.\n" : "");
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

static void check_address(int type, const char *name, const char *section, Report *report) {
    Error error;
    if (!bind_resolve(type, name, 0, section, &(Address){0}, &error)) {
        report_add(report, REPORT_ERROR, (ReportPlace){0}, "%s", error.message);
    }
}

// --rates prints what --check would where there is an error.
static int examine(const Options *options) {
    Inputs inputs;
    inputs_load(&inputs, options, NULL);
    check_address(SOCK_DGRAM, inputs.settings.bind_address, "GameServer", &inputs.report);
    if (inputs.settings.metrics_port != SETTING_OFF) {
        check_address(SOCK_STREAM, inputs.settings.metrics_bind_address, "Metrics", &inputs.report);
    }
    if (options->check && !options->json && inputs.settings.content_folder[0] == '\0') {
        fputs("This checks the built-in world. For your own, add --content FOLDER.\n", stderr);
    }
    bool valid = inputs.report.counts[REPORT_ERROR] == 0;
    Buffer text = {0};
    if (valid && options->rates) {
        (options->json ? rates_report_write_json : rates_report_write_text)(
            inputs.content, inputs.settings.game.tick_ms, &text);
    } else {
        (options->json ? report_write_json : report_write_text)(&inputs.report, &text);
    }
    int status = print(buffer_text(&text), valid);
    buffer_free(&text);
    inputs_free(&inputs);
    return status;
}

static int run_tests(const Options *options) {
    Buffer text = {0};
    bool passed = game_folder_test(options, &text);
    int status = print(buffer_text(&text), passed);
    buffer_free(&text);
    return status;
}

static int start_game(const char *folder) {
    Error error;
    if (!game_folder_create(folder, &error)) {
        return fail(error.message, EXIT_FAILURE);
    }
    printf("Started a game in %s. Its rules are in scripts/.\n"
           "  Test it:   gatherd --content %s --test\n"
           "  Serve it:  gatherd --content %s\n",
           folder, folder, folder);
    return EXIT_SUCCESS;
}

static bool read_settings(const Options *options, Settings *settings, Error *error) {
    Inputs inputs;
    bool valid = inputs_load_settings(&inputs, options, false) ||
                 error_set(error, "%s", inputs.report.lines[REPORT_ERROR].items[0]);
    *settings = inputs.settings;
    inputs_free(&inputs);
    return valid;
}

static int import(const Options *options) {
    Settings settings;
    Error error;
    if (!read_settings(options, &settings, &error)) {
        return fail(error.message, EXIT_FAILURE);
    }
    if (!settings.database[0]) {
        return fail("--import needs Storage:sDatabase, or --database-file", EXIT_WRONG_CALL);
    }
    DataFolder folder;
    Imported imported;
    PostgresDef def = {settings.database, settings.world_name, &folder,
                       .migrations = embedded_migrations};
    bool done = data_folder_open(&folder, options->data_folder, &error) &&
                import_world(&def, settings_place_name(&settings), &(Log){0}, &imported, &error);
    data_folder_close(&folder);
    if (!done) {
        return fail(error.message, EXIT_FAILURE);
    }
    printf("Imported the world %s: %" PRIu64 " rows of %zu tables, each read back and compared.\n"
           "Its SQLite file is kept as %s.\n",
           settings.world_name, imported.rows, imported.tables, imported.kept);
    return EXIT_SUCCESS;
}

static int restore(const Options *options) {
    Settings settings;
    Error error;
    read_settings(options, &settings, &error); // a mistake in them must not stand in its way
    if (settings.database[0]) {
        return fail("--restore is for SQLite, and this world is in PostgreSQL; use pg_restore",
                    EXIT_FAILURE);
    }
    DataFolder folder;
    char kept[PATH_MAX];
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
    Logger *logger = logger_open((LoggerDef){0});
    bool succeeded = server_run(options, logger);
    logger_close(logger);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int act(const Options *options) {
    if (options->help || options->version) {
        return print(options->help ? HELP : "gatherd " GATHER_VERSION "\n", true);
    }
    if (options->check || options->rates) {
        return examine(options);
    }
    if (options->new_folder) {
        return start_game(options->new_folder);
    }
    if (options->test) {
        return run_tests(options);
    }
    if (options->import) {
        return import(options);
    }
    return options->backup ? restore(options) : serve(options);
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

// Left alone, glibc raises this threshold after a large block is freed, and then each thread that
// ever reloads content keeps a whole mesh's worth of memory.
static void return_large_blocks_to_system(void) {
    enum {
        LARGE_BLOCK_SIZE = 1 << 20
    };
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_SIZE);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BLOCK_SIZE);
}

int main(int count, char **arguments) {
    return_large_blocks_to_system();
    fill_standard_descriptors();
    if (sodium_init() < 0) {
        return fail("cannot start libsodium", EXIT_FAILURE);
    }
    Options options;
    Error error;
    Texts secrets = {0};
    bool is_valid = read_options(&options, arguments + (count > 0), &error);
    if (is_valid) {
        hide_secrets(&options.assignments, &secrets);
    }
    int status = is_valid ? act(&options) : fail(error.message, EXIT_WRONG_CALL);
    for (size_t i = 0; i < secrets.count; i++) {
        free(secrets.items[i]);
    }
    free(secrets.items);
    free(options.assignments.items);
    return status;
}
