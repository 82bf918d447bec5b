#include "server/game/world/resources.h"

#include "base/number.h"
#include "base/text.h"
#include "server/game/content/odds.h"
#include "server/game/game_limits.h"

#include <assert.h>
#include <stdlib.h>

#define COUNTER_LAST_RESOURCE "last_resource_id"

// The first character of a spawned resource's key in the table of states. Its id follows.
#define SPAWNED_KEY_MARK '#'

static Message entered(const Entity *entity) {
    const Resource *resource = (const Resource *)entity;
    return (Message){MESSAGE_RESOURCE_ENTERED,
                     .resource_entered = {entity->id, resource->kind, entity->position,
                                          resource->respawn_tick != 0}};
}

static Message left(const Entity *entity) {
    return (Message){MESSAGE_RESOURCE_LEFT, .resource_left = {entity->id}};
}

const EntityType RESOURCE_TYPE = {entered, left};

void resources_free(Resources *resources) {
    entities_free(&resources->all);
    free(resources->respawns.items);
    free(resources->moves.items);
}

Resource *resources_find(const Resources *resources, uint32_t resource_id) {
    Entity *entity = entities_find(&resources->all, resource_id);
    return entity && entity->chunk ? (Resource *)entity : NULL;
}

// --- Time. ---

static void timers_add(ResourceTimers *timers, ResourceTimer timer) {
    ARRAY_RESERVE(timers, timers->count + 1);
    size_t at = timers->count++;
    while (at > 0 && timers->items[(at - 1) / 2].tick > timer.tick) {
        timers->items[at] = timers->items[(at - 1) / 2];
        at = (at - 1) / 2;
    }
    timers->items[at] = timer;
}

static uint64_t timers_next_tick(const ResourceTimers *timers) {
    return timers->count > 0 ? timers->items[0].tick : NEVER_TICK;
}

static ResourceTimer timers_take_next(ResourceTimers *timers) {
    assert(timers->count > 0);
    ResourceTimer *heap = timers->items;
    ResourceTimer next = heap[0];
    ResourceTimer last = heap[--timers->count];
    size_t at = 0;
    for (size_t child = 1; child < timers->count; child = 2 * at + 1) {
        if (child + 1 < timers->count && heap[child + 1].tick < heap[child].tick) {
            child++;
        }
        if (heap[child].tick >= last.tick) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return next;
}

static CommitNumber store_state(Resources *resources, const Resource *resource) {
    ResourceStateRow row = {.respawn_tick = (int64_t)resource->respawn_tick,
                            .worn_ticks = resource->worn_ticks,
                            .worn_at_tick = (int64_t)resource->worn_at_tick};
    if (resource->placement) {
        text_copy(row.resource, sizeof row.resource, resource->placement->key);
    } else {
        text_format(row.resource, sizeof row.resource, "%c%u", SPAWNED_KEY_MARK,
                    resource->entity.id);
    }
    environment_store_clock(resources->env);
    return tables_write(resources->env->journal, &RESOURCE_STATES_TABLE, &row,
                        resource->respawn_tick != 0 || resource->worn_ticks != 0);
}

// A spot has a row from its first move on.
static CommitNumber store_place(Resources *resources, const Resource *resource, Position at,
                                bool keep) {
    MovedResourceRow row = {.x_mm = at.mm[0], .y_mm = at.mm[1], .z_mm = at.mm[2]};
    text_copy(row.resource, sizeof row.resource, resource->placement->key);
    return tables_write(resources->env->journal, &MOVED_RESOURCES_TABLE, &row, keep);
}

static void forget_state(Resources *resources, Resource *resource) {
    if (resource->placement && resource->placement->moves) {
        store_place(resources, resource, resource->entity.position, false);
    }
    if (resource->respawn_tick != 0 || resource->worn_ticks != 0) {
        resource->respawn_tick = 0;
        resource->worn_ticks = 0;
        store_state(resources, resource);
    }
}

void resources_settle_timer(Resources *resources, Resource *resource) {
    const ContentKind *kind = catalog_kind(&resources->env->catalog, resource->kind);
    uint64_t timer_ticks = kind && resource->respawn_tick == 0 ? kind->deplete_ticks : 0;
    uint64_t elapsed = resources->env->clock.tick - resource->worn_at_tick;
    uint64_t worn = resource->worn_ticks;
    worn = LIST_EMPTY(&resource->gatherers) ? worn - MIN_OF(worn, elapsed) : worn + elapsed;
    worn = MIN_OF(worn, timer_ticks);

    bool was_whole = resource->worn_ticks == 0;
    resource->worn_ticks = (uint32_t)worn;
    resource->worn_at_tick = resources->env->clock.tick;
    if (!(was_whole && worn == 0) && !resources->env->journal->failing) {
        store_state(resources, resource);
    }
}

static void lose(Resources *resources, Resource *resource, ResourceLoss loss) {
    resources->lost(resources->context, resource, loss);
    assert(LIST_EMPTY(&resource->gatherers));
}

static void deplete(Resources *resources, Resource *resource, const ContentKind *kind) {
    resource->respawn_tick = resources->env->clock.tick + kind->respawn_ticks;
    resource->worn_ticks = 0;
    timers_add(&resources->respawns, (ResourceTimer){resource->respawn_tick, resource->entity.id});
    Message message = {MESSAGE_RESOURCE_DEPLETED, .resource_depleted = {resource->entity.id}};
    replication_notify(resources->replication, &resource->entity, &message,
                       store_state(resources, resource));
    lose(resources, resource, RESOURCE_DEPLETED);
}

void resources_wear(Resources *resources, Resource *resource) {
    const ContentKind *kind = catalog_kind(&resources->env->catalog, resource->kind);
    assert(kind && resource->respawn_tick == 0);
    resources_settle_timer(resources, resource);
    if (kind->deplete_ticks > 0 ? resource->worn_ticks == kind->deplete_ticks
                                : odds_depletes(kind, &resources->env->random)) {
        deplete(resources, resource, kind);
    }
}

uint64_t resources_respawn_due(Resources *resources) {
    ResourceTimers *timers = &resources->respawns;
    while (timers_next_tick(timers) <= resources->env->clock.tick) {
        ResourceTimer timer = timers_take_next(timers);
        Resource *resource = (Resource *)entities_find(&resources->all, timer.resource_id);
        if (!resource || resource->respawn_tick != timer.tick) {
            continue;
        }
        resource->respawn_tick = 0;
        CommitNumber after = store_state(resources, resource);
        if (resource->entity.chunk) {
            Message message = {MESSAGE_RESOURCE_RESPAWNED,
                               .resource_respawned = {timer.resource_id}};
            replication_notify(resources->replication, &resource->entity, &message, after);
        }
    }
    return environment_tick_us(resources->env, timers_next_tick(timers));
}

static void plan_move(Resources *resources, Resource *resource) {
    uint32_t ticks = odds_spot_ticks(resources->env->catalog.content, &resources->env->random);
    resource->move_tick = resources->env->clock.tick + MAX_OF(ticks, 1);
    timers_add(&resources->moves, (ResourceTimer){resource->move_tick, resource->entity.id});
}

static void move_to(Resources *resources, Resource *resource, Position to, CommitNumber after) {
    Message message = {MESSAGE_RESOURCE_MOVED, .resource_moved = {resource->entity.id, to}};
    replication_move(resources->replication, &resource->entity, to, &message, after);
}

static bool find_nearest(void *context, Chunk *chunk) {
    GridCircle *clear = context;
    for (size_t i = 0; i < chunk->entities.count; i++) {
        const Entity *entity = chunk->entities.items[i];
        if (entity->type == &RESOURCE_TYPE) {
            double away_m = position_distance_m(entity->position, clear->centre);
            clear->radius_m = MIN_OF(clear->radius_m, away_m);
        }
    }
    return true;
}

typedef struct {
    const EntityGrid *grid;
    uint32_t space;
} SpaceGrid;

// A spot's own place counts too, so that it is seen to move.
static double clearance_in_space(const void *context, Position position, double limit_m) {
    const SpaceGrid *where = context;
    GridCircle searched = {where->space, position, limit_m};
    GridCircle clear = searched;
    grid_visit(where->grid, &searched, find_nearest, &clear);
    return clear.radius_m;
}

uint64_t resources_move_due(Resources *resources) {
    ResourceTimers *timers = &resources->moves;
    while (timers_next_tick(timers) <= resources->env->clock.tick) {
        ResourceTimer timer = timers_take_next(timers);
        Resource *resource = resources_find(resources, timer.resource_id);
        if (!resource || resource->move_tick != timer.tick) {
            continue;
        }
        SpaceGrid where = {&resources->replication->grid, resource->entity.space};
        Position to = odds_spot_position(resource->placement->area, &resources->env->random,
                                         clearance_in_space, &where);
        move_to(resources, resource, to, store_place(resources, resource, to, true));
        lose(resources, resource, RESOURCE_MOVED);
        plan_move(resources, resource);
    }
    return environment_tick_us(resources->env, timers_next_tick(timers));
}

// --- Placed by content. ---

static Resource *add(Resources *resources, uint32_t id, uint32_t kind, uint32_t space,
                     Position position) {
    Resource *resource = memory_alloc(1, sizeof *resource);
    resource->entity =
        (Entity){.type = &RESOURCE_TYPE, .id = id, .space = space, .position = position};
    resource->kind = kind;
    entities_insert(&resources->all, &resource->entity);
    return resource;
}

static void take_out_of_world(Resources *resources, Resource *resource, CommitNumber after) {
    if (resource->entity.chunk) {
        lose(resources, resource, RESOURCE_REMOVED);
        replication_remove(resources->replication, &resource->entity, after);
    }
}

static void index_placements(const Content *content, Map *by_key) {
    for (size_t i = 0; i < content->placements.count; i++) {
        map_put_text(by_key, content->placements.items[i].key, i);
    }
}

// Whether the resource can go on as this placement of `content`.
static bool is_same(const Resources *resources, const Resource *resource, const Content *content,
                    const ContentPlacement *placement) {
    const Catalog *catalog = &resources->env->catalog;
    const Entity *entity = &resource->entity;
    return resource->kind ==
               catalog_find(catalog, CONTENT_KINDS, content->kinds.items[placement->kind].id) &&
           entity->space ==
               catalog_find(catalog, CONTENT_SPACES, content->spaces.items[placement->space].id) &&
           placement->moves == resource->placement->moves &&
           position_equal(placement->position, resource->placement->position);
}

static const ContentPlacement *find_successor(const Resources *resources, const Resource *resource,
                                              const Content *content, const Map *by_key) {
    size_t index;
    if (!resource->placement || !map_get_text(by_key, resource->placement->key, &index)) {
        return NULL;
    }
    const ContentPlacement *placement = &content->placements.items[index];
    return is_same(resources, resource, content, placement) ? placement : NULL;
}

bool resources_can_adopt(const Resources *resources, const Content *content) {
    Map by_key = {0};
    index_placements(content, &by_key);
    size_t new_count = content->placements.count;
    for (size_t i = 0; i < resources->all.count; i++) {
        new_count -= find_successor(resources, (Resource *)resources->all.items[i], content,
                                    &by_key) != NULL;
    }
    map_free(&by_key);
    return resources->last_placed_id + new_count < SPAWNED_FIRST_ID;
}

static void place(Resources *resources, const ContentPlacement *placement) {
    Resource *resource =
        add(resources, ++resources->last_placed_id,
            catalog_number(&resources->env->catalog, CONTENT_KINDS, placement->kind),
            catalog_number(&resources->env->catalog, CONTENT_SPACES, placement->space),
            placement->position);
    resource->placement = placement;
    if (placement->moves) {
        plan_move(resources, resource);
    }
    replication_add(resources->replication, &resource->entity, 0);
}

// Returns whether the resource stays. The key of a placement that it carries on leaves `unclaimed`.
static bool review(Resources *resources, Resource *resource, Map *unclaimed) {
    if (!resource->placement) {
        return true;
    }
    const ContentPlacement *successor =
        find_successor(resources, resource, resources->env->catalog.content, unclaimed);
    if (successor) {
        resource->placement = successor;
        map_remove_text(unclaimed, successor->key);
        return true;
    }
    take_out_of_world(resources, resource, 0);
    forget_state(resources, resource);
    return false;
}

void resources_adopt(Resources *resources) {
    const Content *content = resources->env->catalog.content;
    Map unclaimed = {0};
    index_placements(content, &unclaimed);

    EntityList *all = &resources->all;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (review(resources, (Resource *)all->items[i], &unclaimed)) {
            all->items[kept++] = all->items[i];
        } else {
            free(all->items[i]);
        }
    }
    all->count = kept;

    for (size_t i = 0; i < content->placements.count; i++) {
        if (map_get_text(&unclaimed, content->placements.items[i].key, NULL)) {
            place(resources, &content->placements.items[i]);
        }
    }
    map_free(&unclaimed);
    resources_review_spawned(resources);
}

// --- Spawned by an operator. ---

static void add_spawned(Resources *resources, uint32_t resource_id, uint32_t kind, uint32_t space,
                        Position position) {
    add(resources, resource_id, kind, space, position);
    resources->last_spawned_id = MAX_OF(resources->last_spawned_id, resource_id);
    resources->spawned_count++;
}

void resources_review_spawned(Resources *resources) {
    const EntityList *all = &resources->all;
    for (size_t i = all->count - resources->spawned_count; i < all->count; i++) {
        Resource *resource = (Resource *)all->items[i];
        if (!catalog_kind(&resources->env->catalog, resource->kind) ||
            !catalog_has_space(&resources->env->catalog, resource->entity.space)) {
            take_out_of_world(resources, resource, 0);
        } else if (!resource->entity.chunk) {
            replication_add(resources->replication, &resource->entity,
                            journal_latest(resources->env->journal));
        }
    }
}

bool resources_can_spawn(const Resources *resources, Error *error) {
    if (resources->spawned_count >= SPAWNED_RESOURCES_MAX ||
        resources->last_spawned_id >= SPAWNED_FIXTURE_FIRST_ID - 1) {
        return error_set(error, "No more resources can be spawned: the limit is %d.",
                         SPAWNED_RESOURCES_MAX);
    }
    return true;
}

uint32_t resources_spawn(Resources *resources, uint32_t kind, uint32_t space, Position position) {
    uint32_t id = MAX_OF(resources->last_spawned_id + 1, SPAWNED_FIRST_ID);
    SpawnedRow row = {
        .resource_id = id, .x_mm = position.mm[0], .y_mm = position.mm[1], .z_mm = position.mm[2]};
    catalog_copy_id(&resources->env->catalog, CONTENT_KINDS, kind, row.kind);
    catalog_copy_id(&resources->env->catalog, CONTENT_SPACES, space, row.space);
    tables_write_counter(resources->env->journal, COUNTER_LAST_RESOURCE, id);
    CommitNumber after = journal_put(resources->env->journal, &SPAWNED_TABLE, &row);
    add_spawned(resources, id, kind, space, position);
    replication_add(resources->replication, entities_find(&resources->all, id), after);
    return id;
}

bool resources_despawn(Resources *resources, uint32_t resource_id, Error *error) {
    Resource *resource = (Resource *)entities_find(&resources->all, resource_id);
    if (!resource) {
        return error_set(error, "There is no resource %u.", resource_id);
    }
    if (resource->placement) {
        return error_set(error, "Content placed resource %u. Remove it there, and reload.",
                         resource_id);
    }
    SpawnedRow row = {.resource_id = resource_id};
    take_out_of_world(resources, resource,
                      journal_delete(resources->env->journal, &SPAWNED_TABLE, &row, 1));
    forget_state(resources, resource);
    entities_destroy(&resources->all, &resource->entity);
    resources->spawned_count--;
    return true;
}

// --- Restoring. ---

static bool visit_spawned(void *context, const void *stored, Error *error) {
    Resources *resources = context;
    const SpawnedRow *row = stored;
    uint32_t kind;
    uint32_t space;
    Position position;
    if (!tables_check_range(row->resource_id, SPAWNED_FIRST_ID, UINT32_MAX, "resource_id", error) ||
        !tables_read_position(row->x_mm, row->y_mm, row->z_mm, &position, error) ||
        !catalog_restore_id(&resources->env->catalog, CONTENT_KINDS, row->kind, &kind, error) ||
        !catalog_restore_id(&resources->env->catalog, CONTENT_SPACES, row->space, &space, error)) {
        return false;
    }
    add_spawned(resources, (uint32_t)row->resource_id, kind, space, position);
    return true;
}

typedef struct {
    Resources *resources;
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
    return (Resource *)entities_find(&reader->resources->all, (uint32_t)id);
}

static bool visit_state(void *context, const void *stored, Error *error) {
    const StateReader *reader = context;
    const ResourceStateRow *row = stored;
    int64_t tick = (int64_t)reader->resources->env->clock.tick;
    if (!tables_check_range(row->respawn_tick, 0, tick + CONTENT_TICKS_MAX, "respawn_tick",
                            error) ||
        !tables_check_range(row->worn_ticks, 0, CONTENT_TICKS_MAX, "worn_ticks", error) ||
        !tables_check_range(row->worn_at_tick, 0, tick, "worn_at_tick", error)) {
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
        timers_add(&reader->resources->respawns,
                   (ResourceTimer){resource->respawn_tick, resource->entity.id});
    }
    return true;
}

static bool visit_place(void *context, const void *stored, Error *error) {
    const StateReader *reader = context;
    const MovedResourceRow *row = stored;
    Position at;
    if (!tables_read_position(row->x_mm, row->y_mm, row->z_mm, &at, error)) {
        return false;
    }
    // While the server was down, content may have moved the spot's area or fixed it in place.
    Resource *spot = find_by_key(reader, row->resource);
    if (spot && spot->move_tick != 0 && content_box_contains(spot->placement->area, at)) {
        move_to(reader->resources, spot, at, 0);
    }
    return true;
}

void resources_restore(Resources *resources, RowSource stored) {
    uint64_t last_id = tables_read_counter(stored, COUNTER_LAST_RESOURCE);
    resources->last_spawned_id = (uint32_t)MIN_OF(last_id, UINT32_MAX);
    stored.read(stored.source, &SPAWNED_TABLE, visit_spawned, resources);
    resources_review_spawned(resources);

    StateReader reader = {.resources = resources};
    for (size_t i = 0; i < resources->all.count - resources->spawned_count; i++) {
        const Resource *resource = (const Resource *)resources->all.items[i];
        map_put_text(&reader.placed_ids, resource->placement->key, resource->entity.id);
    }
    stored.read(stored.source, &RESOURCE_STATES_TABLE, visit_state, &reader);
    stored.read(stored.source, &MOVED_RESOURCES_TABLE, visit_place, &reader);
    map_free(&reader.placed_ids);
}
