// gatherctl: the operator's console for a running server.

#include "base/text.h"
#include "gather/api.h"
#include "gatherctl/ping.h"
#include "gatherctl/shell.h"
#include "gatherctl/top.h"
#include "platform/flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    Error shown;
    text_escape(shown.message, sizeof shown.message, problem);
    fprintf(stderr, "gatherctl: %s\nTry gatherctl --help.\n", shown.message);
    exit(EXIT_WRONG_CALL);
}

// Moves `words` on to the next that is no option.
static void read_options(char *const **words, Options *options) {
    bool help = false;
    bool version = false;
    const Flag flags[] = {
        {"--data-dir", .text = &options->data_dir},
        {"--world", .text = &options->world},
        {"--json", .on = &options->json},
        {"--seconds", .real = &options->top.seconds, .min = 0.001, .max = 1e9},
        {"--plain", .on = &options->top.plain},
        {"--note", .text = &options->top.note},
        {"--help", .on = &help, .letter = 'h'},
        {"--version", .on = &version},
    };
    Error error;
    if (!flags_read(flags, COUNT_OF(flags), words, &error)) {
        wrong_call(error.message);
    }
    if (help || version) {
        fputs(help ? HELP : "gatherctl " GATHER_VERSION "\n", stdout);
        exit(EXIT_SUCCESS);
    }
    if (options->data_dir && options->world) {
        wrong_call("give --data-dir or --world, not both");
    }
}

// Takes the next word if it is this one of gatherctl's own, and the options after it.
static bool take_mode(char *const **words, const char *mode, Options *options) {
    if (!**words || !text_equal_nocase(**words, mode)) {
        return false;
    }
    ++*words;
    read_options(words, options);
    return true;
}

static bool run_command(const Remote *remote, char *const *words) {
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    Reply reply = remote_run(remote, (const char *const *)words, count);
    bool ok = reply_print(&reply, remote->json);
    if (!ok && count > 1 && strncmp(words[count - 1], "--", 2) == 0) {
        fputs("Options go before the command.\n", stderr);
    }
    return ok;
}

static bool run_ping(char *const *words, Options *options) {
    const char *server = *words ? *words++ : NULL;
    read_options(&words, options);
    if (!server || *words) {
        wrong_call("ping takes one HOST[:PORT]");
    }
    Reply reply = ping_run(server, options->json);
    return reply_print(&reply, options->json);
}

static bool run(char *const *words) {
    Options options = {0};
    read_options(&words, &options);
    if (take_mode(&words, "ping", &options)) {
        return run_ping(words, &options);
    }
    bool is_top = take_mode(&words, "top", &options);
    if (is_top && *words) {
        wrong_call("top takes no arguments");
    }
    if (!is_top && (options.top.plain || options.top.note || options.top.seconds > 0)) {
        wrong_call("--seconds, --plain and --note are for top");
    }
    Error error;
    Remote remote = {.json = options.json, .cancel_fd = -1};
    if (!remote_choose(&remote, options.data_dir, options.world, &error)) {
        return reply_complain(options.json, error.message);
    }
    if (is_top) {
        return top_run(&remote, options.top);
    }
    return *words ? run_command(&remote, words) : shell_run(&remote);
}

int main(int argc, char **argv) {
    return run(argv + (argc > 0)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
