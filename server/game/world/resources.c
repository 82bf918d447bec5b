#include "server/game/world/resources.h"

#include "base/text.h"
#include "server/game/content/odds.h"
#include "server/game/state.h"

#include <stdlib.h>

static Message entered(const Thing *thing) {
    const Resource *resource = (const Resource *)thing;
    return (Message){MESSAGE_RESOURCE_ENTERED,
                     .resource_entered = {thing->id, resource->kind, thing->position,
                                          resource->respawn_tick != 0}};
}

static Message left(const Thing *thing) {
    return (Message){MESSAGE_RESOURCE_LEFT, .resource_left = {thing->id}};
}

const ThingType RESOURCE_TYPE = {entered, left};

void resources_free(Resources *resources) {
    things_free(&resources->all);
    free(resources->respawns.items);
    free(resources->moves.items);
}

Resource *resources_find(const Game *game, uint32_t resource_id) {
    Thing *thing = things_find(&game->resources.all, resource_id);
    return thing && thing->patch ? (Resource *)thing : NULL;
}

static CommitNumber store_state(Game *game, const Resource *resource) {
    ResourceStateRow row = {.respawn_tick = (int64_t)resource->respawn_tick,
                            .worn_ticks = resource->worn_ticks,
                            .worn_at_tick = (int64_t)resource->worn_at_tick};
    if (resource->placement) {
        text_copy(row.resource, sizeof row.resource, resource->placement->key);
    } else {
        text_format(row.resource, sizeof row.resource, "%c%u", SPAWNED_KEY_MARK,
                    resource->thing.id);
    }
    world_clock_store(game);
    return tables_write(game->journal, &RESOURCE_STATES_TABLE, &row,
                        resource->respawn_tick != 0 || resource->worn_ticks != 0);
}

void resources_forget_state(Game *game, Resource *resource) {
    if (resource->respawn_tick != 0 || resource->worn_ticks != 0) {
        resource->respawn_tick = 0;
        resource->worn_ticks = 0;
        store_state(game, resource);
    }
}

void resources_settle_timer(Game *game, Resource *resource) {
    const ContentKind *kind = catalog_kind(&game->catalog, resource->kind);
    uint64_t timer_ticks = kind && resource->respawn_tick == 0 ? kind->deplete_ticks : 0;
    uint64_t elapsed = game->clock.tick - resource->worn_at_tick;
    uint64_t worn = resource->worn_ticks;
    worn = LIST_EMPTY(&resource->gatherers) ? worn - MIN_OF(worn, elapsed) : worn + elapsed;
    worn = MIN_OF(worn, timer_ticks);

    bool was_whole = resource->worn_ticks == 0;
    resource->worn_ticks = (uint32_t)worn;
    resource->worn_at_tick = game->clock.tick;
    if (!(was_whole && worn == 0) && !game->journal->failing) {
        store_state(game, resource);
    }
}

static void deplete(Game *game, Resource *resource, const ContentKind *kind) {
    resource->respawn_tick = game->clock.tick + kind->respawn_ticks;
    resource->worn_ticks = 0;
    timers_add(&game->resources.respawns, (TickTimer){resource->respawn_tick, resource->thing.id});
    Message message = {MESSAGE_RESOURCE_DEPLETED, .resource_depleted = {resource->thing.id}};
    scenery_tell(game, &resource->thing, &message, store_state(game, resource));
    session_end_all(game, resource, STOP_DEPLETED);
}

void resources_wear(Game *game, Resource *resource) {
    const ContentKind *kind = catalog_kind(&game->catalog, resource->kind);
    resources_settle_timer(game, resource);
    if (kind->deplete_ticks > 0 ? resource->worn_ticks == kind->deplete_ticks
                                : odds_depletes(kind, &game->random)) {
        deplete(game, resource, kind);
    }
}

uint64_t resources_respawn_due(Game *game) {
    TickTimers *timers = &game->resources.respawns;
    while (timers_next_tick(timers) <= game->clock.tick) {
        TickTimer timer = timers_take_next(timers);
        Resource *resource = (Resource *)things_find(&game->resources.all, timer.resource_id);
        if (!resource || resource->respawn_tick != timer.tick) {
            continue;
        }
        resource->respawn_tick = 0;
        CommitNumber after = store_state(game, resource);
        if (resource->thing.patch) {
            Message message = {MESSAGE_RESOURCE_RESPAWNED,
                               .resource_respawned = {timer.resource_id}};
            scenery_tell(game, &resource->thing, &message, after);
        }
    }
    return world_clock_tick_us(game, timers_next_tick(timers));
}

void resources_plan_move(Game *game, Resource *resource) {
    uint32_t ticks = odds_spot_ticks(game->content, &game->random);
    resource->move_tick = game->clock.tick + MAX_OF(ticks, 1);
    timers_add(&game->resources.moves, (TickTimer){resource->move_tick, resource->thing.id});
}

uint64_t resources_move_due(Game *game) {
    TickTimers *timers = &game->resources.moves;
    while (timers_next_tick(timers) <= game->clock.tick) {
        TickTimer timer = timers_take_next(timers);
        Resource *resource = resources_find(game, timer.resource_id);
        if (!resource || resource->move_tick != timer.tick) {
            continue;
        }
        Position to = odds_position_in(resource->placement->area, &game->random);
        Message message = {MESSAGE_RESOURCE_MOVED, .resource_moved = {timer.resource_id, to}};
        scenery_move(game, &resource->thing, to, &message);
        session_end_all(game, resource, STOP_SPOT_MOVED);
        resources_plan_move(game, resource);
    }
    return world_clock_tick_us(game, timers_next_tick(timers));
}
