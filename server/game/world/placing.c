#include "server/game/world/placing.h"

#include "server/game/state.h"
#include "server/game/world/spaces.h"

#include <stdlib.h>

static Resource *add(Game *game, uint32_t id, uint32_t kind, uint32_t space, Position position) {
    Resource *resource = memory_alloc(1, sizeof *resource);
    resource->thing =
        (Thing){.type = &RESOURCE_TYPE, .id = id, .space = space, .position = position};
    resource->kind = kind;
    things_insert(&game->resources.all, &resource->thing);
    return resource;
}

static void take_out_of_world(Game *game, Resource *resource, CommitNumber after) {
    if (resource->thing.patch) {
        session_end_all(game, resource, STOP_RESOURCE_GONE);
        scenery_remove(game, &resource->thing, after);
    }
}

// --- Placed by content. ---

static void index_placements(const Content *content, Map *by_key) {
    for (size_t i = 0; i < content->placements.count; i++) {
        map_put_text(by_key, content->placements.items[i].key, i);
    }
}

// Whether the resource can go on as this placement of `content`.
static bool is_same(const Game *game, const Resource *resource, const Content *content,
                    const ContentPlacement *placement) {
    const Catalog *catalog = &game->catalog;
    const Thing *thing = &resource->thing;
    return resource->kind ==
               catalog_find(catalog, CONTENT_KINDS, content->kinds.items[placement->kind].id) &&
           thing->space ==
               catalog_find(catalog, CONTENT_SPACES, content->spaces.items[placement->space].id) &&
           placement->moves == resource->placement->moves &&
           position_equal(placement->position, resource->placement->position);
}

static const ContentPlacement *find_successor(const Game *game, const Resource *resource,
                                              const Content *content, const Map *by_key) {
    size_t index;
    if (!resource->placement || !map_get_text(by_key, resource->placement->key, &index)) {
        return NULL;
    }
    const ContentPlacement *placement = &content->placements.items[index];
    return is_same(game, resource, content, placement) ? placement : NULL;
}

bool placing_can_adopt(const Game *game, const Content *content) {
    const Resources *resources = &game->resources;
    Map by_key = {0};
    index_placements(content, &by_key);
    size_t new_count = content->placements.count;
    for (size_t i = 0; i < resources->all.count; i++) {
        new_count -=
            find_successor(game, (Resource *)resources->all.items[i], content, &by_key) != NULL;
    }
    map_free(&by_key);
    return resources->last_placed_id + new_count < SPAWNED_FIRST_ID;
}

static void place(Game *game, const ContentPlacement *placement) {
    Resource *resource =
        add(game, ++game->resources.last_placed_id,
            catalog_number(&game->catalog, CONTENT_KINDS, placement->kind),
            catalog_number(&game->catalog, CONTENT_SPACES, placement->space), placement->position);
    resource->placement = placement;
    if (placement->moves) {
        resources_plan_move(game, resource);
    }
    scenery_add(game, &resource->thing, 0);
}

// Returns whether the resource stays. The key of a placement that it carries on leaves `unclaimed`.
static bool review(Game *game, Resource *resource, Map *unclaimed) {
    if (!resource->placement) {
        return true;
    }
    const ContentPlacement *successor = find_successor(game, resource, game->content, unclaimed);
    if (successor) {
        resource->placement = successor;
        map_remove_text(unclaimed, successor->key);
        return true;
    }
    take_out_of_world(game, resource, 0);
    resources_forget_state(game, resource);
    return false;
}

void placing_adopt(Game *game) {
    const Content *content = game->content;
    Map unclaimed = {0};
    index_placements(content, &unclaimed);

    Things *all = &game->resources.all;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (review(game, (Resource *)all->items[i], &unclaimed)) {
            all->items[kept++] = all->items[i];
        } else {
            free(all->items[i]);
        }
    }
    all->count = kept;

    for (size_t i = 0; i < content->placements.count; i++) {
        if (map_get_text(&unclaimed, content->placements.items[i].key, NULL)) {
            place(game, &content->placements.items[i]);
        }
    }
    map_free(&unclaimed);
    placing_review_spawned(game);
}

// --- Spawned by an operator. ---

void placing_restore(Game *game, uint32_t resource_id, uint32_t kind, uint32_t space,
                     Position position) {
    add(game, resource_id, kind, space, position);
    game->resources.last_spawned_id = MAX_OF(game->resources.last_spawned_id, resource_id);
    game->resources.spawned_count++;
}

void placing_review_spawned(Game *game) {
    const Things *all = &game->resources.all;
    for (size_t i = all->count - game->resources.spawned_count; i < all->count; i++) {
        Resource *resource = (Resource *)all->items[i];
        if (!catalog_kind(&game->catalog, resource->kind) ||
            !spaces_exists(game, resource->thing.space)) {
            take_out_of_world(game, resource, 0);
        } else if (!resource->thing.patch) {
            scenery_add(game, &resource->thing, journal_latest(game->journal));
        }
    }
}

bool placing_can_spawn(const Game *game, Error *error) {
    if (game->resources.spawned_count >= SPAWNED_RESOURCES_MAX ||
        game->resources.last_spawned_id == UINT32_MAX) {
        return error_set(error, "No more resources can be spawned: the limit is %d.",
                         SPAWNED_RESOURCES_MAX);
    }
    return true;
}

uint32_t placing_spawn(Game *game, uint32_t kind, uint32_t space, Position position) {
    uint32_t id = MAX_OF(game->resources.last_spawned_id + 1, SPAWNED_FIRST_ID);
    SpawnedRow row = {
        .resource_id = id, .x_mm = position.mm[0], .y_mm = position.mm[1], .z_mm = position.mm[2]};
    catalog_copy_id(&game->catalog, CONTENT_KINDS, kind, row.kind);
    catalog_copy_id(&game->catalog, CONTENT_SPACES, space, row.space);
    world_clock_store_counter(game, COUNTER_LAST_RESOURCE, id);
    CommitNumber after = journal_put(game->journal, &SPAWNED_TABLE, &row);
    placing_restore(game, id, kind, space, position);
    scenery_add(game, things_find(&game->resources.all, id), after);
    return id;
}

bool placing_despawn(Game *game, uint32_t resource_id, Error *error) {
    Resource *resource = (Resource *)things_find(&game->resources.all, resource_id);
    if (!resource) {
        return error_set(error, "There is no resource %u.", resource_id);
    }
    if (resource->placement) {
        return error_set(error, "Content placed resource %u. Remove it there, and reload.",
                         resource_id);
    }
    SpawnedRow row = {.resource_id = resource_id};
    take_out_of_world(game, resource, journal_delete(game->journal, &SPAWNED_TABLE, &row, 1));
    resources_forget_state(game, resource);
    things_destroy(&game->resources.all, &resource->thing);
    game->resources.spawned_count--;
    return true;
}
