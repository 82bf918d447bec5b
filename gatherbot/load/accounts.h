// The bots' names and keys. A key follows from the name and a secret that is kept in a file, so a
// second run takes up the accounts of the first, and nobody else can. Runs at the same time on one
// machine get different names.
#pragma once

#include "gatherbot/key_file.h"

#include <limits.h>

enum {
    PREFIX_LENGTH_MAX = 24,
    BOT_NAME_SIZE = PREFIX_LENGTH_MAX + 16,
    RUNS_MAX = 64 // at once on one machine, against one server
};

typedef struct {
    const char *prefix;
    unsigned number; // of this run, from 1
    int claim;       // a socket, which holds the number while it is open
    KeyFile keys;
    char default_path[PATH_MAX];
} BotAccounts;

// Without `key_path`, the secret is in the user's state folder. It borrows the strings, and must
// stay where it is.
bool accounts_open(BotAccounts *accounts, const char *prefix, const char *key_path,
                   const char *server, Error *error);
void accounts_close(BotAccounts *accounts);

void accounts_get(const BotAccounts *accounts, uint32_t index, char name[BOT_NAME_SIZE],
                  uint8_t secret_key[GATHER_KEY_SIZE]);
