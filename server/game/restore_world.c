#include "server/game/restore.h"

#include "base/number.h"
#include "server/game/state.h"
#include "server/game/world/placing.h"

#include <string.h>

// Thousands of years, and far from any overflow.
#define TIME_MAX (INT64_C(1) << 48)

static bool visit_counter(void *context, const void *stored, Error *error) {
    Game *game = context;
    const CounterRow *row = stored;
    if (!restore_number(row->value, 0, TIME_MAX, "value", error)) {
        return false;
    }
    uint32_t id = (uint32_t)MIN_OF(row->value, UINT32_MAX);
    if (strcmp(row->name, COUNTER_TICK) == 0) {
        game->clock.tick = game->clock.stored_tick = (uint64_t)row->value;
    } else if (strcmp(row->name, COUNTER_AGE) == 0) {
        game->clock.age_us = game->clock.stored_age_us = (uint64_t)row->value * US_PER_MS;
    } else if (strcmp(row->name, COUNTER_LAST_RESOURCE) == 0) {
        game->resources.last_spawned_id = id;
    } else if (strcmp(row->name, COUNTER_LAST_PILE) == 0) {
        game->ground.last_id = id;
    }
    return true;
}

void restore_counters(Game *game, RowSource stored) {
    stored.read(stored.source, &COUNTERS_TABLE, visit_counter, game);
}

static bool visit_space(void *context, const void *stored, Error *error) {
    Game *game = context;
    const OperatorSpaceRow *row = stored;
    uint32_t space;
    if (!restore_id(game, CONTENT_SPACES, row->space, &space, error)) {
        return false;
    }
    catalog_entry(&game->catalog, CONTENT_SPACES, space)->by_operator = true;
    return true;
}

static bool visit_spawned(void *context, const void *stored, Error *error) {
    const SpawnedRow *row = stored;
    uint32_t kind;
    uint32_t space;
    Position position;
    if (!restore_number(row->resource_id, SPAWNED_FIRST_ID, UINT32_MAX, "resource_id", error) ||
        !restore_position(row->x_mm, row->y_mm, row->z_mm, &position, error) ||
        !restore_id(context, CONTENT_KINDS, row->kind, &kind, error) ||
        !restore_id(context, CONTENT_SPACES, row->space, &space, error)) {
        return false;
    }
    placing_restore(context, (uint32_t)row->resource_id, kind, space, position);
    return true;
}

typedef struct {
    Game *game;
    Map placed_ids; // by key
} StateReader;

static Resource *find_by_key(const StateReader *reader, const char *key) {
    size_t placed_id = 0;
    int64_t id = 0;
    if (map_get_text(&reader->placed_ids, key, &placed_id)) {
        id = (int64_t)placed_id;
    } else if (key[0] != SPAWNED_KEY_MARK ||
               !number_parse_integer(key + 1, SPAWNED_FIRST_ID, UINT32_MAX, &id)) {
        return NULL;
    }
    return (Resource *)things_find(&reader->game->resources.all, (uint32_t)id);
}

static bool visit_state(void *context, const void *stored, Error *error) {
    const StateReader *reader = context;
    const ResourceStateRow *row = stored;
    int64_t tick = (int64_t)reader->game->clock.tick;
    if (!restore_number(row->respawn_tick, 0, tick + CONTENT_TICKS_MAX, "respawn_tick", error) ||
        !restore_number(row->worn_ticks, 0, CONTENT_TICKS_MAX, "worn_ticks", error) ||
        !restore_number(row->worn_at_tick, 0, tick, "worn_at_tick", error)) {
        return false;
    }
    Resource *resource = find_by_key(reader, row->resource);
    if (!resource) {
        return true; // content no longer places it
    }
    resource->respawn_tick = (uint64_t)row->respawn_tick;
    resource->worn_ticks = (uint32_t)row->worn_ticks;
    resource->worn_at_tick = (uint64_t)row->worn_at_tick;
    if (resource->respawn_tick != 0) {
        timers_add(&reader->game->resources.respawns,
                   (TickTimer){resource->respawn_tick, resource->thing.id});
    }
    return true;
}

static void restore_states(Game *game, RowSource stored) {
    StateReader reader = {.game = game};
    for (size_t i = 0; i < game->resources.all.count; i++) {
        const Resource *resource = (const Resource *)game->resources.all.items[i];
        if (resource->placement) {
            map_put_text(&reader.placed_ids, resource->placement->key, resource->thing.id);
        }
    }
    stored.read(stored.source, &RESOURCE_STATES_TABLE, visit_state, &reader);
    map_free(&reader.placed_ids);
}

static bool visit_pile(void *context, const void *stored, Error *error) {
    Game *game = context;
    const GroundRow *row = stored;
    Pile pile = {.thing.id = (uint32_t)row->ground_item_id,
                 .dropped_by = (uint32_t)row->dropped_by,
                 .expires_age_ms = (uint64_t)row->expires_age_ms};
    if (!restore_number(row->ground_item_id, 1, UINT32_MAX, "ground_item_id", error) ||
        !restore_number(row->dropped_by, 0, UINT32_MAX, "dropped_by", error) ||
        !restore_number(row->expires_age_ms, 0, TIME_MAX, "expires_age_ms", error) ||
        !restore_position(row->x_mm, row->y_mm, row->z_mm, &pile.thing.position, error) ||
        !restore_stack(game, row->item, row->quantity, &pile.stack, error) ||
        !restore_id(game, CONTENT_SPACES, row->space, &pile.thing.space, error)) {
        return false;
    }
    // Piles expire in order, so one that never did would hold up all the later ones.
    pile.expires_age_ms =
        MIN_OF(pile.expires_age_ms, game->clock.age_us / US_PER_MS + GROUND_LIFETIME_MS);
    ground_restore(game, &pile);
    return true;
}

void restore_world(Game *game, RowSource stored) {
    stored.read(stored.source, &OPERATOR_SPACES_TABLE, visit_space, game);
    stored.read(stored.source, &SPAWNED_TABLE, visit_spawned, game);
    placing_review_spawned(game);
    restore_states(game, stored);
    stored.read(stored.source, &GROUND_TABLE, visit_pile, game);
}
