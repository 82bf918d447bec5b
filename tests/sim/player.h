// A real libgather client on the simulated network, with a record of all that it was told.
#pragma once

#include "tests/sim/sim.h"

// Its strings are its own, and its other pointers are NULL.
typedef struct {
    GatherEvent event;
    uint64_t time_us;
    bool claimed;
} SimHeard;

struct SimPlayer {
    Sim *sim;             // their home
    GatherClient *client; // use the public API on it
    uint32_t id;          // once joined
    Address address;      // these two count from the next connection
    const SimConditions *conditions;
    SimWire *wire;
    uint64_t due_us;
    uint64_t stalled_until_us; // the game does not poll before this
    uint64_t clock_lost_us;    // of sleeps that its clock did not count
    ARRAY(SimHeard *) heard;
    // If set, this takes each event in place of `heard`.
    void (*listen)(SimPlayer *player, const GatherEvent *event);
    void *listener;
};

// Connects from loopback. Without a key in `def`, the name stands for one.
SimPlayer *sim_connect(Sim *sim, GatherClientDef def);

// Connects, and runs until the player has the present. They are told of each pose, and do not
// reconnect.
SimPlayer *sim_join(Sim *sim, const char *name);

// The player vanishes without a word.
void sim_player_destroy(SimPlayer *player);

// Polls, if anything has arrived or is due. Returns when it next is.
uint64_t sim_player_update(SimPlayer *player);

// Runs until there is an event of this type that no earlier call returned. It lasts as long as the
// player.
const GatherEvent *sim_await(SimPlayer *player, GatherEventType type);

// How many there have been in all.
size_t sim_count(const SimPlayer *player, GatherEventType type);

// The number of an item, which must exist.
uint32_t sim_item(const SimPlayer *player, const char *id);
