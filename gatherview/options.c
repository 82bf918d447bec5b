#include "gatherview/options.h"

#include "gatherview/view_limits.h"
#include "platform/flags.h"

#include <arpa/inet.h>
#include <stdlib.h>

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

bool view_options_parse(ViewOptions *options, int argc, char **argv, Error *error) {
    *options = (ViewOptions){
        .server = "127.0.0.1:10578", .bind = "127.0.0.1", .password = getenv("GATHER_PASSWORD")};
    uint32_t port = UINT32_MAX;
    const Flag flags[] = {
        {"--server", .text = &options->server},
        {"--port", .count = &port, .max = UINT16_MAX},
        {"--bind", .text = &options->bind},
        {"--assets", .text = &options->assets},
        {"--name", .text = &options->name},
        {"--key", .text = &options->key},
        {"--avatar", .text = &options->avatar},
        {"--password", .text = &options->password},
        {"--invite", .text = &options->invite},
        {"--verbose", .on = &options->verbose},
        {"--help", .on = &options->help, .letter = 'h'},
        {"--version", .on = &options->version},
    };
    if (!flags_read_all(flags, COUNT_OF(flags), argv + (argc > 0), error)) {
        return false;
    }
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (flag->text && flag->text != &options->password && *flag->text && !**flag->text) {
            return error_set(error, "%s needs a value", flag->name);
        }
    }
    struct in_addr address;
    if (inet_pton(AF_INET, options->bind, &address) != 1) {
        return error_set(error, "--bind takes an IPv4 address, not \"%s\"", options->bind);
    }
    options->open_to_network = ntohl(address.s_addr) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET;
    options->port_given = port != UINT32_MAX;
    options->port = options->port_given ? (int)port : VIEW_DEFAULT_PORT;
    return true;
}
