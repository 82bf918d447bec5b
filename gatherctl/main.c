// gatherctl: the operator's console for a running server.

#include "base/number.h"
#include "base/text.h"
#include "gather/api.h"
#include "gatherctl/folder.h"
#include "gatherctl/ping.h"
#include "gatherctl/shell.h"
#include "gatherctl/top.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_WRONG_CALL = 2
};

static const char HELP[] =
    "Usage: gatherctl [OPTION]... /COMMAND [ARGUMENT]...   run one console command\n"
    "       gatherctl [OPTION]...                          a shell, with history and completion\n"
    "       gatherctl [OPTION]... top                      a live view, with a command line\n"
    "       gatherctl [--json] ping HOST[:PORT]            ask a server about itself\n"
    "\n"
    "  --data-dir DIR  the server's data folder. Without it: $GATHERD_DATA_DIR, ./gatherd-data\n"
    "                  if a server runs there, or the installed server's\n"
    "  --world NAME    the installed server gatherd@NAME\n"
    "  --json          print each answer, and each error, as one line of JSON\n"
    "  --seconds N     end top after this long\n"
    "  --plain         have top print a line a second, as it does with no terminal\n"
    "  --note TEXT     a line for top to keep under its title\n"
    "  --help, --version\n"
    "\n"
    "Options end at the command. Its name ignores case, and the slash is optional.\n"
    "The exit status is 0 on success, 1 on failure and 2 on a wrong call.\n"
    "\n"
    "Examples:\n"
    "  gatherctl help                        list the commands\n"
    "  gatherctl --json status\n"
    "  gatherctl give Ann bronze_pickaxe\n"
    "  gatherctl teleport Ann -100 0 25\n"
    "  gatherctl ban Mallory 7d griefing\n"
    "  gatherctl backup world.db             into the folder that you are in\n"
    "  gatherctl quit 60                     stop after a countdown\n";

typedef struct {
    const char *data_dir;
    const char *world;
    bool json;
    TopOptions top;
} Options;

static _Noreturn void wrong_call(const char *problem) {
    if (problem) {
        fprintf(stderr, "gatherctl: %s\n", problem);
    }
    fputs("Try gatherctl --help.\n", stderr);
    exit(EXIT_WRONG_CALL);
}

// Reads from `optind` up to the next word that is no option.
static void read_options(int argc, char **argv, Options *options) {
    static const struct option KNOWN[] = {{"data-dir", required_argument, NULL, 'd'},
                                          {"world", required_argument, NULL, 'w'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"seconds", required_argument, NULL, 's'},
                                          {"plain", no_argument, NULL, 'p'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"note", required_argument, NULL, 'n'},
                                          {"version", no_argument, NULL, 'V'},
                                          {0}};
    for (int option; (option = getopt_long(argc, argv, "+h", KNOWN, NULL)) != -1;) {
        switch (option) {
        case 'd':
            options->data_dir = optarg;
            break;
        case 'w':
            options->world = optarg;
            break;
        case 'j':
            options->json = true;
            break;
        case 's':
            if (!number_parse_real(optarg, 0.001, 1e9, &options->top.seconds)) {
                wrong_call("--seconds takes a number above 0");
            }
            break;
        case 'p':
            options->top.plain = true;
            break;
        case 'n':
            options->top.note = optarg;
            break;
        case 'h':
            fputs(HELP, stdout);
            exit(EXIT_SUCCESS);
        case 'V':
            puts("gatherctl " GATHER_VERSION);
            exit(EXIT_SUCCESS);
        default:
            wrong_call(NULL);
        }
    }
    if (options->data_dir && options->world) {
        wrong_call("give --data-dir or --world, not both");
    }
}

// Takes the next word if it is this one of gatherctl's own, and the options after it.
static bool take_mode(int argc, char **argv, const char *mode, Options *options) {
    if (optind == argc || !text_equal_nocase(argv[optind], mode)) {
        return false;
    }
    optind++;
    read_options(argc, argv, options);
    return true;
}

static bool run_command(const Remote *remote, char **words, size_t count) {
    Reply reply = remote_run(remote, (const char *const *)words, count);
    bool ok = reply_print(&reply, remote->json);
    if (!ok && count > 1 && strncmp(words[count - 1], "--", 2) == 0) {
        fputs("Options go before the command.\n", stderr);
    }
    return ok;
}

static bool run_ping(int argc, char **argv, Options *options) {
    const char *server = optind < argc ? argv[optind++] : NULL;
    read_options(argc, argv, options);
    if (!server || optind < argc) {
        wrong_call("ping takes one HOST[:PORT]");
    }
    Reply reply = ping_run(server, options->json);
    return reply_print(&reply, options->json);
}

static bool run(int argc, char **argv, Options *options) {
    if (take_mode(argc, argv, "ping", options)) {
        return run_ping(argc, argv, options);
    }
    bool is_top = take_mode(argc, argv, "top", options);
    if (is_top && optind < argc) {
        wrong_call("top takes no arguments");
    }
    if (!is_top && (options->top.plain || options->top.note || options->top.seconds > 0)) {
        wrong_call("--seconds, --plain and --note are for top");
    }
    Folder folder;
    Error error;
    Remote remote = {.folder = folder.path, .json = options->json, .cancel_fd = -1};
    if (!folder_choose(options->data_dir, options->world, &folder, &error)) {
        Reply reply = reply_failure(options->json, error.message);
        return reply_print(&reply, options->json);
    }
    if (is_top) {
        return top_run(&remote, options->top);
    }
    return optind < argc ? run_command(&remote, argv + optind, (size_t)(argc - optind))
                         : shell_run(&remote);
}

int main(int argc, char **argv) {
    Options options = {0};
    read_options(argc, argv, &options);
    return run(argc, argv, &options) ? EXIT_SUCCESS : EXIT_FAILURE;
}
