// The trees, rocks and fishing spots of the world: which there are, and what time does to them.
//
// Content places some, and an operator spawns others. Placed ones are numbered in content's order,
// so the same content gives the same ids at every start. A reload keeps the id and the state of
// each that it leaves alone.
#pragma once

#include "server/game/world/replication.h"

typedef struct {
    Entity entity;
    uint32_t kind;
    const ContentPlacement *placement; // NULL if an operator spawned it
    uint64_t respawn_tick;             // 0 unless it is depleted
    uint64_t move_tick;                // 0 unless it is a spot that moves
    // A shared timer is not counted down tick by tick. It had run so far at that tick, and has gone
    // the same way since: down if there are gatherers, and else back up.
    uint32_t worn_ticks;
    uint64_t worn_at_tick;
    LIST_HEAD(, GatheringSession) gatherers;
} Resource;

typedef enum {
    RESOURCE_DEPLETED,
    RESOURCE_MOVED,
    RESOURCE_REMOVED
} ResourceLoss;

typedef struct {
    uint64_t tick;
    uint32_t resource_id;
} ResourceTimer;

// A binary heap, soonest first. A timer cannot be cancelled: whoever takes one checks that the
// resource still expects it.
typedef ARRAY(ResourceTimer) ResourceTimers;

// A zeroed one, with its first four members, is empty.
typedef struct {
    Environment *env;
    Replication *replication;
    // Nobody can go on gathering it, so this must leave it with no gatherers.
    void (*lost)(void *context, Resource *resource, ResourceLoss loss);
    void *context;

    EntityList all; // the placed ones, and then the spawned
    ResourceTimers respawns;
    ResourceTimers moves;
    uint32_t last_placed_id;
    uint32_t last_spawned_id;
    uint32_t spawned_count;
} Resources;

extern const EntityType RESOURCE_TYPE;

void resources_free(Resources *resources);

// After content is in force.
void resources_restore(Resources *resources, RowSource stored);

// NULL if there is none in the world: a spawned one is out of it while content lacks its kind or
// its space.
Resource *resources_find(const Resources *resources, uint32_t resource_id);

// --- Time. ---

// Call it before the first gatherer comes and before the last one goes, as the timer then turns.
void resources_settle_timer(Resources *resources, Resource *resource);

// After a success: depletes the resource if its chance or its timer says so.
void resources_wear(Resources *resources, Resource *resource);

// Each returns when it next has work.
uint64_t resources_respawn_due(Resources *resources);
uint64_t resources_move_due(Resources *resources);

// --- Which there are. ---

// The ids of placed resources can run out, after very many reloads.
bool resources_can_adopt(const Resources *resources, const Content *content);

// Brings the resources in line with the content in force. The content before must still exist.
void resources_adopt(Resources *resources);

// Call it when a space has been made, since spawned resources may have been waiting for it.
void resources_review_spawned(Resources *resources);

bool resources_can_spawn(const Resources *resources, Error *error);
uint32_t resources_spawn(Resources *resources, uint32_t kind, uint32_t space, Position position);
bool resources_despawn(Resources *resources, uint32_t resource_id, Error *error);
