#include "server/os/options.h"

#include "base/nearest.h"
#include "base/text.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage: gatherd [OPTION]...\n"
    "Serves one world. With no options, that is the built-in one, on 127.0.0.1:10578.\n"
    "\n"
    "  --config FILE            read settings from this INI file\n"
    "  --set Section:key=value  set one setting, over the file's; may be repeated\n"
    "  --data-dir DIR           keep the world's state here (default ./gatherd-data)\n"
    "  --content DIR            load the world from this folder of JSON files\n"
    "  --password-file FILE     read the players' password from this file\n"
    "\n"
    "Instead of serving:\n"
    "  --check                  report every problem in the settings and the content\n"
    "  --rates                  print what an hour of gathering gives\n"
    "  --json                   print either of those as JSON\n"
    "  --restore FILE           put this backup in place of the data folder's database\n"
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

static const struct option LONG_OPTIONS[] = {
    {"config", required_argument, NULL, 'c'},
    {"set", required_argument, NULL, 's'},
    {"data-dir", required_argument, NULL, 'd'},
    {"content", required_argument, NULL, 'w'},
    {"password-file", required_argument, NULL, 'p'},
    {"check", no_argument, NULL, 'k'},
    {"rates", no_argument, NULL, 'r'},
    {"json", no_argument, NULL, 'j'},
    {"restore", required_argument, NULL, 'b'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool refuse_unknown(const char *argument, Error *error) {
    char name[NEAREST_LENGTH_MAX];
    text_format(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    Nearest nearest = {.typed = name + strspn(name, "-")};
    for (const struct option *option = LONG_OPTIONS; option->name; option++) {
        nearest_offer(&nearest, option->name);
    }
    if (!nearest.best) {
        return error_set(error, "unknown option %s", name);
    }
    return name[1] == '-' && strcmp(nearest.best, nearest.typed) == 0
               ? error_set(error, "%s takes no value", name)
               : error_set(error, "unknown option %s; did you mean --%s?", name, nearest.best);
}

static bool choose_action(Options *options, Action action, Error *error) {
    if (options->action != ACTION_SERVE && options->action != action) {
        return error_set(error, "choose one of --check, --rates and --restore");
    }
    options->action = action;
    return true;
}

static bool take_path(const char **path, const char *name, Error *error) {
    if (*path) {
        return error_set(error, "--%s is given twice", name);
    }
    *path = optarg;
    return optarg[0] != '\0' || error_set(error, "--%s needs a value", name);
}

static bool take_option(Options *options, int letter, const char *argument, Error *error) {
    switch (letter) {
    case 'c':
        return take_path(&options->config, "config", error);
    case 'd':
        return take_path(&options->data_folder, "data-dir", error);
    case 'w':
        return take_path(&options->content_folder, "content", error);
    case 'p':
        return take_path(&options->password_file, "password-file", error);
    case 's':
        ARRAY_PUSH(&options->assignments, optarg);
        return strchr(optarg, '=') || error_set(error, "--set takes Section:key=value");
    case 'k':
        return choose_action(options, ACTION_CHECK, error);
    case 'r':
        return choose_action(options, ACTION_RATES, error);
    case 'b':
        return take_path(&options->backup, "restore", error) &&
               choose_action(options, ACTION_RESTORE, error);
    case 'j':
        options->json = true;
        return true;
    case ':':
        return error_set(error, "%s needs a value", argument);
    default:
        return refuse_unknown(argument, error);
    }
}

bool options_parse(Options *options, int count, char **arguments, Error *error) {
    *options = (Options){0};
    optind = 0; // starts afresh
    for (;;) {
        const char *argument = arguments[MIN_OF(MAX_OF(optind, 1), count)];
        int letter = getopt_long(count, arguments, "+:hV", LONG_OPTIONS, NULL);
        if (letter == -1) {
            break;
        }
        if (letter == 'h' || letter == 'V') {
            options->action = letter == 'h' ? ACTION_HELP : ACTION_VERSION;
            return true;
        }
        if (!take_option(options, letter, argument, error)) {
            return false;
        }
    }
    if (optind < count) {
        return error_set(error, "unexpected argument \"%s\"", arguments[optind]);
    }
    if (options->json && options->action != ACTION_CHECK && options->action != ACTION_RATES) {
        return error_set(error, "--json goes with --check or --rates");
    }
    if (!options->data_folder) {
        const char *state = getenv("STATE_DIRECTORY");
        options->data_folder = state && state[0] != '\0' ? state : "gatherd-data";
    }
    return true;
}

void options_free(Options *options) {
    free(options->assignments.items);
}

const char *options_help(void) {
    return HELP;
}
