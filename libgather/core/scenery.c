#include "libgather/core/scenery.h"

#include "libgather/core/state.h"

#include <stdlib.h>

static void announce(GatherClient *client, GatherEventType type, ScenerySort sort,
                     const void *row) {
    EventQueue *events = &client->events;
    GatherEvent event = {.type = type};
    if (sort == SCENERY_RESOURCES) {
        const GatherResource *resource = row;
        event.resource_id = resource->id;
        event.resource = event_queue_keep(events, resource, sizeof *resource);
    } else if (sort == SCENERY_GROUND_ITEMS) {
        event.ground_item = event_queue_keep(events, row, sizeof(GatherGroundItem));
    } else {
        GatherFixture fixture = *(const GatherFixture *)row;
        fixture.type = event_queue_keep_text(events, fixture.type);
        fixture.name = event_queue_keep_text(events, fixture.name);
        event.fixture = event_queue_keep(events, &fixture, sizeof fixture);
    }
    event_queue_push(events, &event);
}

static void leave(GatherClient *client, ScenerySort sort, uint32_t id) {
    static const GatherEventType LEFT[] = {
        GATHER_EVENT_RESOURCE_LEFT, GATHER_EVENT_GROUND_ITEM_LEFT, GATHER_EVENT_FIXTURE_LEFT};
    void *row = table_remove(&client->scenery.tables[sort], id);
    if (row) {
        announce(client, LEFT[sort], sort, row);
        free(row);
    }
}

// Takes the row, which is NULL if memory ran out.
static void enter(GatherClient *client, ScenerySort sort, uint32_t id, void *row) {
    static const GatherEventType ENTERED[] = {GATHER_EVENT_RESOURCE_ENTERED,
                                              GATHER_EVENT_GROUND_ITEM_ENTERED,
                                              GATHER_EVENT_FIXTURE_ENTERED};
    leave(client, sort, id);
    RowTable *table = &client->scenery.tables[sort];
    if (!row || table_count(table) == SCENERY_IN_RANGE_MAX || !table_add(table, id, row)) {
        free(row);
        connection_fail_for_memory(client);
        return;
    }
    announce(client, ENTERED[sort], sort, row);
}

static void enter_resource(GatherClient *client, const ResourceEnteredMessage *entered) {
    GatherResource row = {.size = sizeof row,
                          .id = entered->resource_id,
                          .kind = entered->kind,
                          .depleted = entered->depleted};
    position_to_metres(entered->position, row.position);
    enter(client, SCENERY_RESOURCES, row.id, table_copy_row(&row, sizeof row, NULL, 0));
}

static void enter_ground_item(GatherClient *client, const GroundItemEnteredMessage *entered) {
    GatherGroundItem row = {.size = sizeof row,
                            .id = entered->ground_item_id,
                            .item = entered->item,
                            .quantity = entered->quantity};
    position_to_metres(entered->position, row.position);
    enter(client, SCENERY_GROUND_ITEMS, row.id, table_copy_row(&row, sizeof row, NULL, 0));
}

static void enter_fixture(GatherClient *client, const FixtureEnteredMessage *entered) {
    GatherFixture row = {.size = sizeof row,
                         .id = entered->fixture_id,
                         .type = entered->type,
                         .name = entered->name,
                         .leads_to = entered->leads_to};
    position_to_metres(entered->position, row.position);
    const char **const texts[] = {&row.type, &row.name};
    enter(client, SCENERY_FIXTURES, row.id,
          table_copy_row(&row, sizeof row, texts, COUNT_OF(texts)));
}

static void move_resource(GatherClient *client, const ResourceMovedMessage *moved) {
    GatherResource *resource =
        table_find(&client->scenery.tables[SCENERY_RESOURCES], moved->resource_id);
    if (resource) {
        position_to_metres(moved->position, resource->position);
        announce(client, GATHER_EVENT_RESOURCE_MOVED, SCENERY_RESOURCES, resource);
    }
}

static void set_depleted(GatherClient *client, uint32_t id, bool depleted) {
    GatherResource *resource = table_find(&client->scenery.tables[SCENERY_RESOURCES], id);
    if (resource) {
        resource->depleted = depleted;
        announce(client,
                 depleted ? GATHER_EVENT_RESOURCE_DEPLETED : GATHER_EVENT_RESOURCE_RESPAWNED,
                 SCENERY_RESOURCES, resource);
    }
}

void client_scenery_clear(GatherClient *client) {
    for (ScenerySort sort = 0; sort < SCENERY_SORT_COUNT; sort++) {
        RowTable *table = &client->scenery.tables[sort];
        while (table_count(table) > 0) {
            leave(client, sort, table->entries.items[table_count(table) - 1].id);
        }
        table_free(table);
    }
}

bool client_scenery_receive(GatherClient *client, const Message *message) {
    switch (message->type) {
    case MESSAGE_RESOURCE_ENTERED:
        enter_resource(client, &message->resource_entered);
        return true;
    case MESSAGE_RESOURCE_MOVED:
        move_resource(client, &message->resource_moved);
        return true;
    case MESSAGE_RESOURCE_LEFT:
        leave(client, SCENERY_RESOURCES, message->resource_left.resource_id);
        return true;
    case MESSAGE_RESOURCE_DEPLETED:
        set_depleted(client, message->resource_depleted.resource_id, true);
        return true;
    case MESSAGE_RESOURCE_RESPAWNED:
        set_depleted(client, message->resource_respawned.resource_id, false);
        return true;
    case MESSAGE_GROUND_ITEM_ENTERED:
        enter_ground_item(client, &message->ground_item_entered);
        return true;
    case MESSAGE_GROUND_ITEM_LEFT:
        leave(client, SCENERY_GROUND_ITEMS, message->ground_item_left.ground_item_id);
        return true;
    case MESSAGE_FIXTURE_ENTERED:
        enter_fixture(client, &message->fixture_entered);
        return true;
    case MESSAGE_FIXTURE_LEFT:
        leave(client, SCENERY_FIXTURES, message->fixture_left.fixture_id);
        return true;
    default:
        return false;
    }
}

uint32_t gather_resource_count(const GatherClient *client) {
    return table_count(&client->scenery.tables[SCENERY_RESOURCES]);
}

const GatherResource *gather_resource_at(const GatherClient *client, uint32_t index) {
    return table_at(&client->scenery.tables[SCENERY_RESOURCES], index);
}

const GatherResource *gather_resource(const GatherClient *client, uint32_t id) {
    return table_find(&client->scenery.tables[SCENERY_RESOURCES], id);
}

uint32_t gather_ground_item_count(const GatherClient *client) {
    return table_count(&client->scenery.tables[SCENERY_GROUND_ITEMS]);
}

const GatherGroundItem *gather_ground_item_at(const GatherClient *client, uint32_t index) {
    return table_at(&client->scenery.tables[SCENERY_GROUND_ITEMS], index);
}

const GatherGroundItem *gather_ground_item(const GatherClient *client, uint32_t id) {
    return table_find(&client->scenery.tables[SCENERY_GROUND_ITEMS], id);
}

uint32_t gather_fixture_count(const GatherClient *client) {
    return table_count(&client->scenery.tables[SCENERY_FIXTURES]);
}

const GatherFixture *gather_fixture_at(const GatherClient *client, uint32_t index) {
    return table_at(&client->scenery.tables[SCENERY_FIXTURES], index);
}

const GatherFixture *gather_fixture(const GatherClient *client, uint32_t id) {
    return table_find(&client->scenery.tables[SCENERY_FIXTURES], id);
}
