// Keeps each player told of the entities in their range.
//
// A player watches whole chunks, and knows exactly the entities in them. So a change goes to a
// chunk's watchers with no search, and a move costs nothing until it has covered
// REPLICATION_STEP_M.
#pragma once

#include "server/game/environment.h"
#include "server/game/world/grid.h"

typedef struct {
    uint16_t slot;
    uint32_t space;
    Position anchor; // where the player stood when their range was last reckoned
    ARRAY(Chunk *) watched;
    bool pending; // `watched` may not match the anchor yet
    bool synced;  // it has matched once since they joined
} EntityViewer;

// A zeroed one, with its environment, is empty.
typedef struct {
    Environment *env;
    EntityGrid grid;
    EntityViewer viewers[PEERS_MAX]; // by slot
    ARRAY(EntityViewer *) active;
    ARRAY(EntityViewer *) pending;
    uint64_t pending_due_us;
    uint64_t last_mark;
} Replication;

void replication_free(Replication *replication);

// --- Entities. `after` is the commit that the news waits for. ---

void replication_add(Replication *replication, Entity *entity, CommitNumber after);
void replication_remove(Replication *replication, Entity *entity, CommitNumber after);

// Those who know the entity both before and after get `moved`; for the others it enters or leaves.
void replication_move(Replication *replication, Entity *entity, Position to, const Message *moved,
                      CommitNumber after);

// To everyone who knows the entity.
void replication_notify(Replication *replication, const Entity *entity, const Message *message,
                        CommitNumber after);

// --- Viewers. ---

void replication_join(Replication *replication, uint16_t slot);
void replication_leave(Replication *replication, uint16_t slot);

// Call it after they join, and whenever their position has changed.
void replication_follow(Replication *replication, uint16_t slot, uint32_t space, Position position);

// Call it when the range has changed.
void replication_review_all(Replication *replication);

// Sends what players have room for. Returns when it next has work.
uint64_t replication_update(Replication *replication);
