#include "gatherbot/load/accounts.h"

#include "base/text.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// A name in the abstract socket namespace is a lock that leaves no file, and ends with its process.
static bool is_taken(const BotAccounts *accounts, const char *server) {
    const char *port = strrchr(server, ':');
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    text_format(address.sun_path + 1, sizeof address.sun_path - 1, "gatherbot/%s/%u%s",
                accounts->prefix, accounts->number, port ? port : "");
    return bind(accounts->claim, (struct sockaddr *)&address, sizeof address) != 0 &&
           errno == EADDRINUSE;
}

static bool find_default_path(char path[PATH_MAX], Error *error) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && *state == '/') {
        return text_format(path, PATH_MAX, "%s/gatherbot/load.key", state) ||
               error_set(error, "XDG_STATE_HOME is too long");
    }
    return (home && *home &&
            text_format(path, PATH_MAX, "%s/.local/state/gatherbot/load.key", home)) ||
           error_set(error, "HOME names no folder");
}

bool accounts_open(BotAccounts *accounts, const char *prefix, const char *key_path,
                   const char *server, Error *error) {
    *accounts = (BotAccounts){.prefix = prefix, .number = 1};
    if (sodium_init() < 0) {
        return error_set(error, "libsodium cannot start");
    }
    if (key_path && !key_file_open(&accounts->keys, key_path, server, error)) {
        return false;
    }
    if (!key_path && !(find_default_path(accounts->default_path, error) &&
                       key_file_open(&accounts->keys, accounts->default_path, server, error))) {
        return error_set(error, "cannot keep the bots' secret: %s; pass --key FILE",
                         error->message);
    }
    accounts->claim = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    while (is_taken(accounts, server)) {
        if (++accounts->number > RUNS_MAX) {
            accounts_close(accounts);
            return error_set(error, "%d runs have this prefix already; pass --prefix", RUNS_MAX);
        }
    }
    return true;
}

void accounts_close(BotAccounts *accounts) {
    close(accounts->claim);
}

void accounts_get(const BotAccounts *accounts, uint32_t index, char name[BOT_NAME_SIZE],
                  uint8_t secret_key[GATHER_KEY_SIZE]) {
    if (accounts->number == 1) {
        text_format(name, BOT_NAME_SIZE, "%s%04u", accounts->prefix, index + 1);
    } else {
        text_format(name, BOT_NAME_SIZE, "%s%04u-%u", accounts->prefix, index + 1,
                    accounts->number);
    }
    crypto_generichash(secret_key, GATHER_KEY_SIZE, (const uint8_t *)name, strlen(name),
                       accounts->keys.secret_key, GATHER_KEY_SIZE);
}
