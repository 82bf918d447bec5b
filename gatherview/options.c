#include "gatherview/options.h"

#include "base/nearest.h"
#include "base/number.h"
#include "gatherview/limits.h"

#include <arpa/inet.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

const char VIEW_OPTIONS_HELP[] =
    "Usage: gatherview [--server HOST:PORT] [OPTION]...\n"
    "Joins a world as one player, and serves a web page to see it and play in it.\n"
    "\n"
    "  --server HOST:PORT  the world to join (127.0.0.1:10578)\n"
    "  --port N            the page's port; 0 picks a free one (10580, or any if that is taken)\n"
    "  --bind ADDRESS      where to listen (127.0.0.1); whoever reaches it plays as you\n"
    "  --assets DIR        a folder of .vrm and .glb files to use in place of our own models\n"
    "  --name NAME         the name of a new player (Visitor and a number)\n"
    "  --key FILE          the player's key, made on first use (in ~/.local/state/gatherview)\n"
    "  --avatar ID         the player's avatar: the name of a file under --assets\n"
    "  --password TEXT     the server's password; GATHER_PASSWORD keeps it out of `ps`\n"
    "  --invite CODE       an invite to the server\n"
    "  --verbose           log each body's status every 10 s\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  gatherview --server 127.0.0.1:10578\n"
    "  gatherview --server example.org:10578 --name Ada --assets ~/avatars --port 0\n";

static const struct option FLAGS[] = {
    {"server", required_argument, NULL, 's'},
    {"port", required_argument, NULL, 'p'},
    {"bind", required_argument, NULL, 'b'},
    {"assets", required_argument, NULL, 'a'},
    {"name", required_argument, NULL, 'n'},
    {"key", required_argument, NULL, 'k'},
    {"avatar", required_argument, NULL, 'A'},
    {"password", required_argument, NULL, 'P'},
    {"invite", required_argument, NULL, 'i'},
    {"verbose", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool take_port(ViewOptions *options, const char *text, Error *error) {
    int64_t port = 0;
    if (!number_parse_integer(text, 0, UINT16_MAX, &port)) {
        return error_set(error, "--port takes a number from 0 to 65535, not \"%s\"", text);
    }
    options->port = (int)port;
    options->port_given = true;
    return true;
}

static bool take_bind(ViewOptions *options, const char *text, Error *error) {
    struct in_addr address;
    if (inet_pton(AF_INET, text, &address) != 1) {
        return error_set(error, "--bind takes an IPv4 address, not \"%s\"", text);
    }
    options->bind = text;
    options->open_to_network = ntohl(address.s_addr) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET;
    return true;
}

static bool refuse_unknown(const char *word, Error *error) {
    Nearest nearest = {.typed = word + strspn(word, "-")};
    for (const struct option *flag = FLAGS; flag->name; flag++) {
        nearest_offer(&nearest, flag->name);
    }
    if (nearest.best) {
        return error_set(error, "there is no option %s; did you mean --%s?", word, nearest.best);
    }
    return error_set(error, "there is no option %s", word);
}

static const char **text_option(ViewOptions *options, int letter) {
    switch (letter) {
    case 's':
        return &options->server;
    case 'a':
        return &options->assets;
    case 'n':
        return &options->name;
    case 'k':
        return &options->key;
    case 'A':
        return &options->avatar;
    case 'P':
        return &options->password;
    default:
        return &options->invite;
    }
}

static bool take(ViewOptions *options, int letter, const char *word, Error *error) {
    switch (letter) {
    case '?':
        return refuse_unknown(word, error);
    case ':':
        return error_set(error, "%s needs a value", word);
    case 'p':
        return take_port(options, optarg, error);
    case 'b':
        return take_bind(options, optarg, error);
    case 'v':
        return options->verbose = true;
    case 'h':
        return options->help = true;
    case 'V':
        return options->version = true;
    default:
        *text_option(options, letter) = optarg;
        return *optarg || letter == 'P' || error_set(error, "%s needs a value", word);
    }
}

bool view_options_parse(ViewOptions *options, int argc, char **argv, Error *error) {
    *options = (ViewOptions){.server = "127.0.0.1:10578",
                             .bind = "127.0.0.1",
                             .port = VIEW_DEFAULT_PORT,
                             .password = getenv("GATHER_PASSWORD")};
    while (optind < argc) {
        const char *word = argv[optind];
        int letter = getopt_long(argc, argv, "+:h", FLAGS, NULL);
        if (letter == -1) {
            return error_set(error, "\"%s\" is not an option", word);
        }
        if (!take(options, letter, word, error)) {
            return false;
        }
    }
    return true;
}
