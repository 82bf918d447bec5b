// The bots' names and keys. A name always has the same key, so a second run takes up the accounts
// of the first. Runs at the same time on one machine get different names.
#pragma once

#include "gatherbot/load/limits.h"
#include "gatherbot/load/plan.h"
#include "keys/key_file.h"

enum {
    BOT_NAME_SIZE = PREFIX_LENGTH_MAX + 16
};

typedef struct {
    const char *prefix;
    unsigned number; // from 1
    int claim;       // a socket, which holds the number while it is open
    KeyFile keys;    // all zero without --key
} Team;

bool team_open(Team *team, const Plan *plan, Error *error);
void team_close(Team *team);

void team_member(const Team *team, uint32_t index, char name[BOT_NAME_SIZE],
                 uint8_t secret_key[GATHER_KEY_SIZE]);
