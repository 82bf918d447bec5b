#include "libgather/core/world.h"

#include "libgather/core/client_limits.h"

#include <stdlib.h>
#include <string.h>

static void announce(EventQueue *events, GatherEventType type, ClientEntityType which,
                     const void *row) {
    GatherEvent event = {.type = type};
    if (which == CLIENT_RESOURCES) {
        const GatherResource *resource = row;
        event.resource_id = resource->id;
        event.resource = event_queue_keep(events, resource, sizeof *resource);
    } else if (which == CLIENT_GROUND_ITEMS) {
        event.ground_item = event_queue_keep(events, row, sizeof(GatherGroundItem));
    } else {
        GatherFixture fixture = *(const GatherFixture *)row;
        fixture.type = event_queue_keep_text(events, fixture.type);
        fixture.name = event_queue_keep_text(events, fixture.name);
        event.fixture = event_queue_keep(events, &fixture, sizeof fixture);
    }
    event_queue_push(events, &event);
}

static void leave(ClientWorld *world, EventQueue *events, ClientEntityType which, uint32_t id) {
    static const GatherEventType LEFT[] = {
        GATHER_EVENT_RESOURCE_LEFT, GATHER_EVENT_GROUND_ITEM_LEFT, GATHER_EVENT_FIXTURE_LEFT};
    void *row = table_remove(&world->entities[which], id);
    if (row) {
        announce(events, LEFT[which], which, row);
        free(row);
    }
}

// Takes the row, which is NULL if memory ran out.
static bool enter(ClientWorld *world, EventQueue *events, ClientEntityType which, uint32_t id,
                  void *row) {
    static const GatherEventType ENTERED[] = {GATHER_EVENT_RESOURCE_ENTERED,
                                              GATHER_EVENT_GROUND_ITEM_ENTERED,
                                              GATHER_EVENT_FIXTURE_ENTERED};
    leave(world, events, which, id);
    RowTable *table = &world->entities[which];
    if (!row || table_count(table) == ENTITIES_IN_RANGE_MAX || !table_add(table, id, row)) {
        free(row);
        return false;
    }
    announce(events, ENTERED[which], which, row);
    return true;
}

static bool enter_resource(ClientWorld *world, EventQueue *events,
                           const ResourceEnteredMessage *entered) {
    GatherResource row = {.size = sizeof row,
                          .id = entered->resource_id,
                          .kind = entered->kind,
                          .depleted = entered->depleted};
    position_to_metres(entered->position, row.position);
    return enter(world, events, CLIENT_RESOURCES, row.id,
                 table_copy_row(&row, sizeof row, NULL, 0));
}

static bool enter_ground_item(ClientWorld *world, EventQueue *events,
                              const GroundItemEnteredMessage *entered) {
    GatherGroundItem row = {.size = sizeof row,
                            .id = entered->ground_item_id,
                            .item = entered->item,
                            .quantity = entered->quantity};
    position_to_metres(entered->position, row.position);
    return enter(world, events, CLIENT_GROUND_ITEMS, row.id,
                 table_copy_row(&row, sizeof row, NULL, 0));
}

static bool enter_fixture(ClientWorld *world, EventQueue *events,
                          const FixtureEnteredMessage *entered) {
    GatherFixture row = {.size = sizeof row,
                         .id = entered->fixture_id,
                         .type = entered->type,
                         .name = entered->name,
                         .leads_to = entered->leads_to};
    position_to_metres(entered->position, row.position);
    const char **const texts[] = {&row.type, &row.name};
    return enter(world, events, CLIENT_FIXTURES, row.id,
                 table_copy_row(&row, sizeof row, texts, COUNT_OF(texts)));
}

static void move_resource(ClientWorld *world, EventQueue *events, uint32_t id, Position position) {
    GatherResource *resource = table_find(&world->entities[CLIENT_RESOURCES], id);
    if (resource) {
        position_to_metres(position, resource->position);
        announce(events, GATHER_EVENT_RESOURCE_MOVED, CLIENT_RESOURCES, resource);
    }
}

static void set_depleted(ClientWorld *world, EventQueue *events, uint32_t id, bool depleted) {
    GatherResource *resource = table_find(&world->entities[CLIENT_RESOURCES], id);
    if (resource) {
        resource->depleted = depleted;
        announce(events,
                 depleted ? GATHER_EVENT_RESOURCE_DEPLETED : GATHER_EVENT_RESOURCE_RESPAWNED,
                 CLIENT_RESOURCES, resource);
    }
}

static void update_bag(ClientWorld *world, EventQueue *events, const BagUpdatedMessage *update) {
    if (update->index < BAG_SIZE_MAX) {
        world->bag[update->index] = (GatherStack){update->index, update->item, update->quantity};
        world->bag_extent = MAX_OF(world->bag_extent, update->index + 1);
        while (world->bag_extent > 0 && world->bag[world->bag_extent - 1].item == 0) {
            world->bag_extent--;
        }
    }
    event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_BAG,
                                            .slot = update->index,
                                            .item = update->item,
                                            .quantity = update->quantity});
}

static bool update_bank(ClientWorld *world, EventQueue *events, const BankUpdatedMessage *update) {
    size_t at = 0;
    while (at < world->bank.count && world->bank.items[at].item != update->item) {
        at++;
    }
    if (update->quantity > 0) {
        if (at == CATALOG_NUMBER_MAX || !ARRAY_TRY_RESERVE(&world->bank, at + 1)) {
            return false;
        }
        world->bank.items[at] = (GatherStack){.item = update->item, .quantity = update->quantity};
        world->bank.count = MAX_OF(world->bank.count, at + 1);
    } else if (at < world->bank.count) {
        GatherStack *stack = &world->bank.items[at];
        memmove(stack, stack + 1, (--world->bank.count - at) * sizeof *stack);
    }
    event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_BANK,
                                            .item = update->item,
                                            .quantity = update->quantity});
    return true;
}

void client_world_clear(ClientWorld *world, EventQueue *events) {
    client_trade_clear(&world->trade, events);
    for (ClientEntityType which = 0; which < CLIENT_ENTITY_TYPE_COUNT; which++) {
        RowTable *table = &world->entities[which];
        while (table_count(table) > 0) {
            leave(world, events, which, table->entries.items[table_count(table) - 1].id);
        }
        table_free(table);
    }
    free(world->bank.items);
    client_shop_clear(&world->shop);
    *world = (ClientWorld){0};
    for (uint32_t cell = 0; cell < BAG_SIZE_MAX; cell++) {
        world->bag[cell].slot = cell;
    }
}

bool client_world_receive(ClientWorld *world, EventQueue *events, const Message *message) {
    switch (message->type) {
    case MESSAGE_RESOURCE_ENTERED:
        return enter_resource(world, events, &message->resource_entered);
    case MESSAGE_RESOURCE_MOVED:
        move_resource(world, events, message->resource_moved.resource_id,
                      message->resource_moved.position);
        return true;
    case MESSAGE_RESOURCE_LEFT:
        leave(world, events, CLIENT_RESOURCES, message->resource_left.resource_id);
        return true;
    case MESSAGE_RESOURCE_DEPLETED:
        set_depleted(world, events, message->resource_depleted.resource_id, true);
        return true;
    case MESSAGE_RESOURCE_RESPAWNED:
        set_depleted(world, events, message->resource_respawned.resource_id, false);
        return true;
    case MESSAGE_GROUND_ITEM_ENTERED:
        return enter_ground_item(world, events, &message->ground_item_entered);
    case MESSAGE_GROUND_ITEM_LEFT:
        leave(world, events, CLIENT_GROUND_ITEMS, message->ground_item_left.ground_item_id);
        return true;
    case MESSAGE_FIXTURE_ENTERED:
        return enter_fixture(world, events, &message->fixture_entered);
    case MESSAGE_FIXTURE_LEFT:
        leave(world, events, CLIENT_FIXTURES, message->fixture_left.fixture_id);
        return true;
    case MESSAGE_BAG_UPDATED:
        update_bag(world, events, &message->bag_updated);
        return true;
    case MESSAGE_BANK_UPDATED:
        return update_bank(world, events, &message->bank_updated);
    default:
        client_trade_receive(&world->trade, events, message);
        return client_shop_receive(&world->shop, events, message);
    }
}
