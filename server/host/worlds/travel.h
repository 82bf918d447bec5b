// Sending players to other worlds.
//
// A *journey* reads the list of worlds, picks one, and has it keep a place (reservations.h). Only
// then is the player sent `transfer`, and their character is let go as by any other leaving. Until
// then they play on, and if no world takes them they stay and read why.
#pragma once

#include "protocol/message.h"
#include "server/host/worlds/reservations.h"

enum {
    TRAVEL_ANSWER_MS = 3000, // for a world to say whether it has a place
    TRAVEL_TRIES_MAX = 4     // instances that one journey asks
};

typedef struct Travel Travel;

typedef enum {
    AIM_INSTANCE, // any instance of the world: a friend's, or else the fullest with room
    AIM_NAMED,    // the same, unless one has exactly that name
    AIM_FRIEND,   // the friend's instance of this world, if that is another
    AIM_AWAY      // another instance of this world, or failing that any world
} TravelAim;

typedef struct {
    const char *world;   // that the player was sent to, or NULL
    const char *refusal; // else a stable word; NULL if there was nowhere that they had to go
    const char *message; // for people
} TravelOutcome;

typedef struct {
    uint32_t player_id;
    TravelAim aim;
    WorldPlace place;
    uint32_t friend_id;  // 0 for the one that the player has named
    MessageType request; // that a refusal names; 0 if the player is not to hear of one
    uint32_t request_id;
    // Called once, perhaps before travel_start returns. It may be NULL.
    void (*done)(void *caller, const TravelOutcome *outcome);
    void *caller;
} JourneyDef;

// For the game's scripts: a player has stayed, or has come back.
typedef void TravelFailed(Host *host, uint32_t player_id, const char *world, const char *reason);

Travel *travel_create(Host *host, TravelFailed *failed);
void travel_destroy(Travel *travel);

Reservations *travel_reservations(Travel *travel);

void travel_start(Travel *travel, const JourneyDef *def);

bool travel_is_under_way(const Travel *travel, uint32_t player_id);

// For MAIL_RESERVED.
void travel_hear_answer(Travel *travel, const Mail *mail);

// Returns when it next has work.
uint64_t travel_update(Travel *travel);

// Call it for each login that is let in, before the player joins the game. Returns whether they
// have come back from a world that they could not enter.
bool travel_arrive(Travel *travel, uint16_t slot, uint32_t player_id);

// The handlers of `useDoor`, after the game's, and of `travelWith`.
void travel_through_door(Host *host, uint16_t slot, const Message *request);
void travel_with_friend(Host *host, uint16_t slot, const Message *request);
