// The other worlds that share the database: it hands each of their messages to the part that it is
// for, and gives those parts their turns.
#pragma once

#include "server/host/worlds/caches.h"
#include "server/host/worlds/directory.h"
#include "server/host/worlds/drain.h"
#include "server/host/worlds/forwarding.h"

#define MAIL_SAY "say"

typedef struct Neighbours {
    Directory directory;
    Drain drain;
    Forwarding *forwarding;
    Caches *caches;
} Neighbours;

Neighbours *neighbours_create(Host *host);
void neighbours_destroy(Neighbours *neighbours);

// One of a kind that this release does not know is ignored.
void neighbours_hear(Host *host, const WorldMessage *message);

// Call it for each login that is let in, before the player joins the game.
void neighbours_note_login(Host *host, uint16_t slot, uint32_t player_id);

// Returns when it next has work.
uint64_t neighbours_update(Host *host);
