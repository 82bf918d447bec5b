#include "base/error.h"
#include "gather/gather.h"
#include "gatherbot/load/load.h"
#include "gatherbot/process.h"
#include "gatherbot/repl/repl.h"

#include <stdio.h>
#include <string.h>

static const char HELP[] =
    "Usage: gatherbot repl --server HOST:PORT --name NAME --key FILE [OPTION]...\n"
    "       gatherbot load --server HOST:PORT --bots N --scenario NAME --seconds S [OPTION]...\n"
    "\n"
    "repl is one player. It reads one JSON request a line, and prints one JSON message a line.\n"
    "  --key FILE         the account, made on first use; servers are pinned in FILE.pins\n"
    "  --invite CODE      an invite to the server\n"
    "  --ticket JWT       a login ticket, whose subject is then the account\n"
    "  --avatar ID, --height METRES, --left-handed\n"
    "  --record FILE      write the voices that the player hears, as a WAV file\n"
    "  --reconnect        connect again after a restart or a lost link, as a game does\n"
    "  --linger S         after the input ends, wait this long for answers (0.5)\n"
    "\n"
    "load runs many players, checks what they receive, and reports how well they were served.\n"
    "  --scenario NAME    crowd: all within 40 m; spread: groups of 20, far apart;\n"
    "                     gather: all work and bank; churn: joining, leaving and doors;\n"
    "                     market: all gather, craft, shop and trade\n"
    "  --seconds S        how long to measure, once all are in place\n"
    "  --forever          measure until Ctrl-C\n"
    "  --motion DIR       replay the BVH clips in DIR, in place of the built-in motion\n"
    "  --json             print the report as one JSON object\n"
    "  --quiet            show no progress\n"
    "  --sample N         how many bots decode all that they receive; the rest count it\n"
    "  --warmup S         how long to run in place before measuring (1)\n"
    "  --groups           with gather: spread out in groups first, and work what is near\n"
    "  --travel S         take a door to another world about every S seconds, and time that\n"
    "  --reconnect        a bot that is dropped connects again, which is no error\n"
    "  --objects N        have N bots each keep one of the world's shared objects moving\n"
    "  --fingers          send fingers too\n"
    "  --no-poses         send no poses\n"
    "  --calls N          also make N calls a second, all bots together, and time them\n"
    "  --call NAME        the call to make (exchange, as in bench/calls)\n"
    "  --noise            add the noise of trackers: 0.5 mm and 0.1 degrees\n"
    "  --talkers N        this many bots talk without a pause, and all listen\n"
    "  --speech FILE      the WAV file that they say, in place of a made-up babble\n"
    "  --budget KBIT      ask for at most this many kbit/s of poses each\n"
    "  --prefix TEXT      name the bots TEXT0001 and so on, not after the scenario\n"
    "  --key FILE         the secret that the bots' keys follow from, made on first use\n"
    "                     (~/.local/state/gatherbot/load.key)\n"
    "\n"
    "Both:\n"
    "  --server ws://HOST:PORT\n"
    "                     join through the web port, as a browser does\n"
    "  --password TEXT    the server's password; GATHER_PASSWORD keeps it out of `ps`\n"
    "  --no-lane          take poses through ENet, as a client on stock ENet does\n"
    "  --cipher chacha    do without AES on the lane\n"
    "  --no-gro           do without receive offload\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  echo '{\"type\":\"chat\",\"text\":\"Hello\"}' |\n"
    "      gatherbot repl --server 127.0.0.1:10578 --name Ada --key ada.key\n"
    "  gatherbot load --server 127.0.0.1:10578 --bots 200 --scenario crowd --seconds 30\n";

static bool has_word(char *const *words, const char *wanted) {
    while (*words && strcmp(*words, wanted) != 0) {
        words++;
    }
    return *words != NULL;
}

int main(int argc, char **argv) {
    process_fill_standard_streams();
    if (argc < 2) {
        return process_refuse_call("name a command: repl or load");
    }
    if (has_word(argv + 1, "--help") || strcmp(argv[1], "-h") == 0) {
        fputs(HELP, stdout);
        return 0;
    }
    if (has_word(argv + 1, "--version")) {
        printf("gatherbot %s\n", gather_version());
        return 0;
    }
    if (strcmp(argv[1], "repl") == 0) {
        return repl_main(argv + 2);
    }
    if (strcmp(argv[1], "load") == 0) {
        return load_main(argv + 2);
    }
    Error error;
    error_set(&error, "\"%s\" is not a command; there are repl and load", argv[1]);
    return process_refuse_call(error.message);
}
