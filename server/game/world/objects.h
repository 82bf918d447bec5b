// Shared objects: the things that players pick up, hand over and throw.
//
// The server runs no physics. It gives each object at most one owner, whose game moves it, and
// checks what that game streams. The stream may be lost or thinned on its way, so everyone who
// knows the object is also told reliably where it is, once it rests and whenever it has gone far.
//
// Where an object lies is not stored: after a restart each is at its home.
#pragma once

#include "server/game/character/character.h"
#include "server/game/world/replication.h"

typedef enum {
    OBJECT_BY_CONTENT,
    OBJECT_BY_OPERATOR, // these alone are stored
    OBJECT_BY_SCRIPT
} ObjectOrigin;

typedef enum {
    OBJECT_FREE,
    OBJECT_HELD,
    OBJECT_THROWN // still its thrower's to move, and anyone's to catch
} ObjectState;

typedef struct {
    char kind[ID_LENGTH_MAX + 1];
    uint32_t space;
    ObjectTransform home;
    bool can_be_snatched; // from another's hand, with no offer
    uint32_t return_s;    // it goes home after lying elsewhere for so long; 0 for never
    ObjectOrigin origin;
} ObjectDef;

typedef struct {
    Entity entity; // its position is the last that everyone was told reliably
    const Environment *env;
    ObjectDef def;
    int64_t row_key; // if it is stored
    ObjectTransform transform;
    uint64_t time_ms; // of `transform`
    uint64_t moved_us;
    uint64_t announced_us;
    bool is_announced; // everyone has been told `transform` reliably

    ObjectState state;
    uint64_t state_us; // since when
    Character *owner;  // NULL while it is free; always online
    bool is_in_left_hand;
    ObjectTransform grip;
    Position owner_stood;  // when it last moved
    uint32_t sent_time_ms; // of its last move, as the owner gave it
    Rate moves;
    uint32_t offered_to; // a player's id, or 0
    uint64_t offered_us;
} Object;

// Any may be NULL. They may spawn, place and remove objects, this one too.
typedef struct {
    void *context;
    // Once all else allows it. It is not asked when an owner only changes their grip.
    Refusal (*may_grab)(void *context, Character *character, uint32_t object_id);
    void (*grabbed)(void *context, Character *character, uint32_t object_id);
    // They own it no more, for whatever reason. The object may be gone.
    void (*released)(void *context, Character *character, uint32_t object_id);
} ObjectHooks;

// A zeroed one, with what it points to, is empty. Its owner frees `all`.
typedef struct {
    Environment *env;
    Roster *roster;
    Replication *replication;
    ObjectHooks hooks;
    EntityList all;
    size_t spawned_count;
    uint32_t last_id; // each spawn takes the next
    int64_t last_row_key;
    uint8_t owned_counts[PEERS_MAX]; // by slot
    uint64_t due_us;
} Objects;

// NULL if there is none.
const Object *objects_find(const Objects *objects, uint32_t object_id);

// Runs what is due, and returns when it next has work.
uint64_t objects_update(Objects *objects);

// --- For content, operators and scripts. ---

// Brings content's objects in line with the content in force. One that is unchanged stays as it is.
void objects_adopt(Objects *objects);

void objects_restore(Objects *objects, RowSource stored);

// Whether this one can be spawned after `pending` others.
bool objects_can_spawn(const Objects *objects, const ObjectDef *def, size_t pending, Error *error);

// These cannot fail, and ignore an id that is gone. Placing and removing take it from its owner.
uint32_t objects_spawn(Objects *objects, const ObjectDef *def, CommitNumber after);
void objects_place(Objects *objects, uint32_t object_id, uint32_t space, ObjectTransform transform);
void objects_remove(Objects *objects, uint32_t object_id);

// --- For players. ---

Refusal objects_grab(Objects *objects, Character *character, const GrabObjectMessage *grab);
Refusal objects_move(Objects *objects, Character *character, const ObjectMovedMessage *move);
Refusal objects_throw(Objects *objects, Character *character, uint32_t object_id);
Refusal objects_release(Objects *objects, Character *character, uint32_t object_id);

// Lets that player grab it from the owner's hand.
Refusal objects_offer(Objects *objects, Character *character, uint32_t object_id,
                      uint32_t player_id);

// What they own drops to the ground. Call it while they are still online.
void objects_leave(Objects *objects, Character *character);
