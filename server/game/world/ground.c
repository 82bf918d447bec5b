#include "server/game/world/ground.h"

#include "server/game/game_limits.h"

#include <assert.h>

#define COUNTER_LAST_PILE "last_ground_item_id"

static Message entered(const Entity *entity) {
    Stack stack = ((const Pile *)entity)->stack;
    return (Message){
        MESSAGE_GROUND_ITEM_ENTERED,
        .ground_item_entered = {entity->id, stack.item, stack.quantity, entity->position}};
}

static Message left(const Entity *entity) {
    return (Message){MESSAGE_GROUND_ITEM_LEFT, .ground_item_left = {entity->id}};
}

static const EntityType PILE_TYPE = {entered, left};

static Pile *pile_at(const Ground *ground, size_t index) {
    return index < ground->piles.count ? (Pile *)ground->piles.items[index] : NULL;
}

static size_t count_of(const Ground *ground, uint32_t player_id) {
    size_t count = 0;
    map_get(&ground->counts, &player_id, sizeof player_id, &count);
    return count;
}

static void set_count(Ground *ground, uint32_t player_id, size_t count) {
    if (count > 0 && player_id != 0) {
        map_put(&ground->counts, &player_id, sizeof player_id, count);
    } else {
        map_remove(&ground->counts, &player_id, sizeof player_id);
    }
}

void ground_free(Ground *ground) {
    entities_free(&ground->piles);
    map_free(&ground->counts);
}

Pile *ground_find(const Ground *ground, uint32_t pile_id) {
    return (Pile *)entities_find(&ground->piles, pile_id);
}

Pile *ground_oldest(const Ground *ground) {
    return pile_at(ground, 0);
}

Pile *ground_in_the_way(const Ground *ground, uint32_t player_id) {
    // Ids start again when they run out, but only on bare ground, since their order is that of age.
    if (ground->last_id == UINT32_MAX) {
        return pile_at(ground, ground->piles.count - 1);
    }
    // A player's own oldest pile goes first, so that one player cannot crowd out the others'.
    if (count_of(ground, player_id) >= GROUND_PILES_PER_PLAYER_MAX) {
        size_t index = 0;
        while (pile_at(ground, index)->dropped_by != player_id) {
            index++;
        }
        return pile_at(ground, index);
    }
    return ground->piles.count >= GROUND_PILES_MAX ? ground_oldest(ground) : NULL;
}

static CommitNumber store(const Ground *ground, const Pile *pile, bool keep) {
    const Entity *entity = &pile->entity;
    GroundRow row = {.ground_item_id = entity->id,
                     .quantity = pile->stack.quantity,
                     .x_mm = entity->position.mm[0],
                     .y_mm = entity->position.mm[1],
                     .z_mm = entity->position.mm[2],
                     .dropped_by = pile->dropped_by,
                     .expires_age_ms = (int64_t)pile->expires_age_ms};
    catalog_copy_id(&ground->env->catalog, CONTENT_ITEMS, pile->stack.item, row.item);
    catalog_copy_id(&ground->env->catalog, CONTENT_SPACES, entity->space, row.space);
    return tables_write(ground->env->journal, &GROUND_TABLE, &row, keep);
}

static void add(Ground *ground, const Pile *model, CommitNumber after) {
    Pile *pile = memory_alloc(1, sizeof *pile);
    *pile = *model;
    pile->entity.type = &PILE_TYPE;
    entities_insert(&ground->piles, &pile->entity);
    ground->last_id = MAX_OF(ground->last_id, pile->entity.id);
    set_count(ground, pile->dropped_by, count_of(ground, pile->dropped_by) + 1);
    replication_add(ground->replication, &pile->entity, after);
}

static uint64_t expiry_of_new_pile_ms(const Ground *ground) {
    return ground->env->clock.age_us / US_PER_MS + GROUND_LIFETIME_MS;
}

void ground_put_pile(Ground *ground, uint32_t player_id, uint32_t space, Position position,
                     Stack stack) {
    assert(!ground_in_the_way(ground, player_id));
    assert(stack.quantity > 0 && stack.quantity <= QUANTITY_MAX);
    ground->last_id = ground->last_id % UINT32_MAX + 1;
    Pile pile = {.entity = {.id = ground->last_id, .space = space, .position = position},
                 .stack = stack,
                 .dropped_by = player_id,
                 .expires_age_ms = expiry_of_new_pile_ms(ground)};
    environment_store_clock(ground->env);
    tables_write_counter(ground->env->journal, COUNTER_LAST_PILE, ground->last_id);
    add(ground, &pile, store(ground, &pile, true));
}

void ground_remove_pile(Ground *ground, Pile *pile) {
    set_count(ground, pile->dropped_by, count_of(ground, pile->dropped_by) - 1);
    replication_remove(ground->replication, &pile->entity, store(ground, pile, false));
    entities_destroy(&ground->piles, &pile->entity);
}

void ground_disown(Ground *ground, uint32_t player_id) {
    for (size_t i = 0; i < ground->piles.count; i++) {
        Pile *pile = pile_at(ground, i);
        if (pile->dropped_by == player_id) {
            pile->dropped_by = 0;
            store(ground, pile, true);
        }
    }
    set_count(ground, player_id, 0);
}

static bool visit_pile(void *context, const void *stored, Error *error) {
    Ground *ground = context;
    Catalog *catalog = &ground->env->catalog;
    const GroundRow *row = stored;
    // Piles expire in order, so one that never did would hold up all the later ones.
    Pile pile = {.entity.id = (uint32_t)row->ground_item_id,
                 .stack.quantity = (uint32_t)row->quantity,
                 .dropped_by = (uint32_t)row->dropped_by,
                 .expires_age_ms =
                     MIN_OF((uint64_t)row->expires_age_ms, expiry_of_new_pile_ms(ground))};
    if (!tables_check_range(row->ground_item_id, 1, UINT32_MAX, "ground_item_id", error) ||
        !tables_check_range(row->dropped_by, 0, UINT32_MAX, "dropped_by", error) ||
        !tables_check_range(row->expires_age_ms, 0, STORED_TIME_MAX, "expires_age_ms", error) ||
        !tables_check_range(row->quantity, 1, QUANTITY_MAX, "quantity", error) ||
        !tables_read_position(row->x_mm, row->y_mm, row->z_mm, &pile.entity.position, error) ||
        !catalog_restore_id(catalog, CONTENT_ITEMS, row->item, &pile.stack.item, error) ||
        !catalog_restore_id(catalog, CONTENT_SPACES, row->space, &pile.entity.space, error)) {
        return false;
    }
    add(ground, &pile, 0);
    return true;
}

void ground_restore(Ground *ground, RowSource stored) {
    uint64_t last_id = tables_read_counter(stored, COUNTER_LAST_PILE);
    ground->last_id = (uint32_t)MIN_OF(last_id, UINT32_MAX);
    stored.read(stored.source, &GROUND_TABLE, visit_pile, ground);
}
