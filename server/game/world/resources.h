// The trees, rocks and fishing spots of the world, and what time does to them.
//
// placing.h says which ones there are.
#pragma once

#include "server/game/content/content.h"
#include "server/game/tables.h"
#include "server/game/types.h"
#include "server/game/world/things.h"
#include "server/game/world/timers.h"

#include <sys/queue.h>

// The first character of a spawned resource's key in the table of states. Its id follows.
#define SPAWNED_KEY_MARK '#'

struct Resource {
    Thing thing;
    uint32_t kind;
    const ContentPlacement *placement; // NULL if an operator spawned it
    uint64_t respawn_tick;             // 0 unless it is depleted
    uint64_t move_tick;                // 0 unless it is a spot that moves
    // A shared timer is not counted down tick by tick. It had run so far at that tick, and has gone
    // the same way since: down if there are gatherers, and else back up.
    uint32_t worn_ticks;
    uint64_t worn_at_tick;
    LIST_HEAD(, Player) gatherers;
};

typedef struct {
    Things all;
    TickTimers respawns;
    TickTimers moves;
    uint32_t last_placed_id;
    uint32_t last_spawned_id;
    uint32_t spawned_count;
} Resources;

extern const ThingType RESOURCE_TYPE;

void resources_free(Resources *resources);

// NULL if there is none in the world: a spawned one is out of it while content lacks its kind or
// its space.
Resource *resources_find(const Game *game, uint32_t resource_id);

// Call it before the first gatherer comes and before the last one goes, as the timer then turns.
void resources_settle_timer(Game *game, Resource *resource);

// After a success: depletes the resource if its chance or its timer says so.
void resources_wear(Game *game, Resource *resource);

// Sets the time at which a spot next moves.
void resources_plan_move(Game *game, Resource *resource);

// Deletes its row in the table of states, if it can have one.
void resources_forget_state(Game *game, Resource *resource);

// Each returns when it next has work.
uint64_t resources_respawn_due(Game *game);
uint64_t resources_move_due(Game *game);
