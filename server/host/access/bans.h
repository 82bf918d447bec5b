// Bans of accounts and of addresses, each with its reason and its end.
#pragma once

#include "base/memory.h"
#include "protocol/limits.h"
#include "server/host/access/limits.h"
#include "server/host/access/network.h"
#include "server/journal/journal.h"

// It is of an account or of a network, and the other's members are 0.
typedef struct {
    int64_t player_id;
    int64_t network;
    int64_t prefix_bits;
    int64_t since_s;
    int64_t until_s;
    char actor[NAME_LENGTH_MAX + 1];
    char reason[BAN_REASON_LENGTH_MAX + 1];
} Ban;

typedef struct {
    ARRAY(Ban) list; // some may have ended
    Journal *journal;
} Bans;

void bans_load(Bans *bans, Journal *journal, RowSource stored);
void bans_free(Bans *bans);

// Replaces any ban of the same target, and forgets those that ended before `ban->since_s`.
bool bans_add(Bans *bans, const Ban *ban, Error *error);

// Only the target's members are read. Returns whether it had a ban.
bool bans_remove(Bans *bans, const Ban *target);

// The ban in force, or NULL. It lasts until the next change.
const Ban *bans_of_player(const Bans *bans, uint32_t player_id, int64_t unix_s);
const Ban *bans_of_address(const Bans *bans, Address address, int64_t unix_s);

Network ban_network(const Ban *ban);

// What the banned player reads.
void ban_explain(const Ban *ban, Error *sentence);
