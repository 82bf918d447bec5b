// Who gets in: limits per address, bans, the password, the allow list, invites and a full server.
#pragma once

#include "protocol/address.h"
#include "protocol/disconnect.h"
#include "protocol/messages/session.h"
#include "server/host/access/bans.h"
#include "server/host/access/passes.h"

typedef struct Access Access;
typedef struct Host Host;

typedef struct {
    DisconnectReason refusal; // DISCONNECT_NONE lets them in
    Error why;                // a sentence for whoever is refused
    uint32_t player_id;       // after a login
    CommitNumber after;       // which `welcome` waits for
} Verdict;

Access *access_create(Journal *journal, RowSource stored);
void access_destroy(Access *access);

Bans *access_bans(Access *access);
Passes *access_passes(Access *access);

// Judges a new connection. One that is let in counts against its address until access_leave.
Verdict access_connect(Host *host, uint16_t slot, Address from);

// Judges the login of a connection that access_connect let in, and makes the account if the key is
// new. If that player is online already there is room for them: the caller ends the old session.
Verdict access_login(Host *host, uint16_t slot, const uint8_t key[ACCOUNT_KEY_SIZE],
                     const LoginMessage *login);

// The connection is over, at whatever stage. It is harmless for a slot that was never let in.
void access_leave(Host *host, uint16_t slot);
