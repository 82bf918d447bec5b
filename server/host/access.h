// Who gets in: limits per address, tickets, bans, the password, the allow list, invites and a full
// server.
#pragma once

#include "protocol/address.h"
#include "protocol/disconnect.h"
#include "protocol/message.h"
#include "server/host/access/bans.h"
#include "server/host/access/passes.h"
#include "server/host/loading/fetch.h"
#include "server/host/transport.h"

enum {
    // Wrong passwords from one address. Through a local UDP tunnel everyone is loopback, so there a
    // login past the limit waits for its turn, and is not refused.
    GUESS_BURST = 5,
    GUESS_INTERVAL_S = 10,
    LOOPBACK_GUESS_INTERVAL_S = 1,
    // An account has so many tries of its own, whatever others at its address have done.
    ACCOUNT_GUESS_BURST = 3,
    ACCOUNT_GUESS_INTERVAL_S = 3600,
    LOGIN_WAIT_MAX_S = 4, // less than a step of the handshake may take

    // An IPv6 /48 may have the connections of so many addresses.
    ADDRESSES_PER_SITE = 16,

    // The burst of each is twice Access:uMaxPerAddress.
    LOGIN_INTERVAL_S = 1,
    NEW_ACCOUNT_INTERVAL_S = 60
};

typedef struct Access Access;
typedef struct Host Host;

typedef struct {
    bool is_pending;          // a login has no verdict yet: access_update will hand it back
    DisconnectReason refusal; // DISCONNECT_NONE lets them in
    Error why;                // a sentence for whoever is refused
    uint32_t player_id;       // after a login
    CommitNumber after;       // which `welcome` waits for
} Verdict;

Access *access_create(Journal *journal, RowSource stored, uint64_t now_us);
void access_destroy(Access *access);

Bans *access_bans(Access *access);
Passes *access_passes(Access *access);

// Judges a new connection. One that is let in counts against its address until access_leave.
Verdict access_connect(Host *host, uint16_t slot, const TransportPeer *peer);

// Takes the next part of the ticket that a connection sends before its login.
void access_add_ticket_part(Host *host, uint16_t slot, const Record *part);

// Judges the login of a connection that access_connect let in, and makes the account if the key is
// new. If that player is online already there is room for them: the caller ends the old session.
// The player stays in memory until access_leave. The caller clears the slot's fetch.
Verdict access_login(Host *host, uint16_t slot, const uint8_t key[ACCOUNT_KEY_SIZE],
                     const LoginMessage *login);

// Hands each pending login that may now go further to `retry`, which calls access_login with it
// again, and deletes the bans and invites that are served. Returns when it next has work.
typedef void LoginRetry(Host *host, uint16_t slot, const LoginMessage *login);
uint64_t access_update(Host *host, LoginRetry *retry);

// Cleans a name that someone is to get, and says why they may not have it. `own_id` may be 0. The
// answer counts only if the fetch is still FETCH_OK.
DisconnectReason access_check_name(Fetch *fetch, const char *typed, uint32_t own_id,
                                   char name[NAME_LENGTH_MAX + 1], Error *why);

// The connection is over, at whatever stage. It is harmless for a slot that was never let in.
// Returns the player who had logged in there, or 0.
uint32_t access_leave(Host *host, uint16_t slot);
