// Bans of accounts and of addresses, and mutes, which are bans from chat.
//
// The wall clock says which are in force, but it may be wrong, so it never deletes one. A ban goes
// when it is lifted or replaced, or once the server has run for the whole of its length. A target
// can therefore have several, of which the last to end counts.
#pragma once

#include "base/memory.h"
#include "server/host/access/network.h"
#include "server/host/accounts.h"
#include "server/host/names.h"
#include "server/journal/query.h"

enum {
    BANS_MAX = 10000, // in force; as many again are kept that seem to have ended
    BAN_REASON_LENGTH_MAX = 255,
    BAN_PREFIX_BITS_MIN = 8,
    BAN_KEY_HASH_SIZE = 32
};

typedef enum {
    BAN_JOINING,
    BAN_CHAT
} BanScope;

typedef struct {
    // The target: an account or a network, with the other's members at 0.
    int64_t scope;
    int64_t player_id;
    int64_t network;
    int64_t prefix_bits;

    int64_t since_s;
    int64_t actor_role;
    int64_t until_s;
    char actor[NAME_LENGTH_MAX + 1];
    char reason[BAN_REASON_LENGTH_MAX + 1];
    uint8_t key_hash[BAN_KEY_HASH_SIZE]; // of an account that was erased; or else zeros

    uint64_t served_us; // not stored: see term_served_us
} Ban;

typedef struct {
    ARRAY(Ban) list;
    Journal *journal;
    uint64_t next_served_us; // none is served sooner
} Bans;

extern const Table BANS_TABLE;

void bans_load(Bans *bans, Journal *journal, RowSource stored, uint64_t now_us);
void bans_free(Bans *bans);

// Another world has changed those that match the select, which has been read.
void bans_replace(Bans *bans, const Select *stored, uint64_t now_us);

// Deletes those that are served, and returns when the next will be.
uint64_t bans_update(Bans *bans, uint64_t now_us);

// The ban starts now. It replaces those of its target that are in force and that its actor may
// lift, but a moderator's is refused if it would end sooner than one of them.
bool bans_add(Bans *bans, Ban ban, uint64_t now_us, Error *error);

// Lifts the target's bans, unless it has none or one in force is beyond `role`. The error follows
// the target's name.
bool bans_lift(Bans *bans, const Ban *target, Role role, int64_t unix_s, Error *error);

// Takes an account's names out of every ban. Its own bans from joining stay, and hold its key.
void bans_erase_account(Bans *bans, const AccountRow *account, const Redaction *redaction);

// The ban in force that ends last, or NULL. It lasts until the next change.
const Ban *bans_of_target(const Bans *bans, const Ban *target, int64_t unix_s);
const Ban *bans_of_player(const Bans *bans, BanScope scope, uint32_t player_id, int64_t unix_s);
const Ban *bans_of_erased_key(const Bans *bans, const uint8_t key[ACCOUNT_KEY_SIZE],
                              int64_t unix_s);
const Ban *bans_of_address(const Bans *bans, Address address, int64_t unix_s);

Network ban_network(const Ban *ban);

// What the player reads.
void ban_explain(const Ban *ban, Error *sentence);
