#include "tests/server/game/support/client_view.h"

#include "base/text.h"

#include <stdlib.h>

void view_free(ClientView *view) {
    free(view->entities.items);
    map_free(&view->thing_indices);
    *view = (ClientView){0};
}

static uint64_t key_of(SeenSort sort, uint32_t id) {
    return (uint64_t)sort << 32 | id;
}

SeenEntity *view_find(const ClientView *view, SeenSort sort, uint32_t id) {
    uint64_t key = key_of(sort, id);
    size_t index;
    return map_get(&view->thing_indices, &key, sizeof key, &index) ? &view->entities.items[index]
                                                                   : NULL;
}

uint32_t view_count(const ClientView *view, SeenSort sort) {
    uint32_t count = 0;
    for (size_t i = 0; i < view->entities.count; i++) {
        count += view->entities.items[i].sort == sort;
    }
    return count;
}

static SeenEntity *known(const ClientView *view, SeenSort sort, uint32_t id) {
    SeenEntity *entity = view_find(view, sort, id);
    REQUIRE(entity);
    return entity;
}

static void enter(ClientView *view, SeenEntity entity) {
    REQUIRE(!view_find(view, entity.sort, entity.id));
    uint64_t key = key_of(entity.sort, entity.id);
    map_put(&view->thing_indices, &key, sizeof key, view->entities.count);
    ARRAY_PUSH(&view->entities, entity);
}

static void leave(ClientView *view, SeenSort sort, uint32_t id) {
    SeenEntity *entity = known(view, sort, id);
    *entity = view->entities.items[--view->entities.count];
    uint64_t key = key_of(entity->sort, entity->id);
    map_put(&view->thing_indices, &key, sizeof key, (size_t)(entity - view->entities.items));
    key = key_of(sort, id);
    map_remove(&view->thing_indices, &key, sizeof key);
}

static void set_depleted(const ClientView *view, uint32_t id, bool depleted) {
    SeenEntity *resource = known(view, SEEN_RESOURCE, id);
    REQUIRE(resource->depleted != depleted);
    resource->depleted = depleted;
}

static void take_scenery(ClientView *view, const Message *message) {
    const ResourceEnteredMessage *resource = &message->resource_entered;
    const GroundItemEnteredMessage *pile = &message->ground_item_entered;
    const FixtureEnteredMessage *fixture = &message->fixture_entered;
    switch (message->type) {
    case MESSAGE_RESOURCE_ENTERED:
        enter(view, (SeenEntity){SEEN_RESOURCE, resource->resource_id, resource->position,
                                 .kind = resource->kind, .depleted = resource->depleted});
        break;
    case MESSAGE_RESOURCE_MOVED:
        known(view, SEEN_RESOURCE, message->resource_moved.resource_id)->position =
            message->resource_moved.position;
        break;
    case MESSAGE_RESOURCE_LEFT:
        leave(view, SEEN_RESOURCE, message->resource_left.resource_id);
        break;
    case MESSAGE_RESOURCE_DEPLETED:
        set_depleted(view, message->resource_depleted.resource_id, true);
        break;
    case MESSAGE_RESOURCE_RESPAWNED:
        set_depleted(view, message->resource_respawned.resource_id, false);
        break;
    case MESSAGE_GROUND_ITEM_ENTERED:
        REQUIRE(view->item_defined[pile->item]);
        enter(view, (SeenEntity){SEEN_PILE, pile->ground_item_id, pile->position,
                                 .stack = {pile->item, pile->quantity}});
        break;
    case MESSAGE_GROUND_ITEM_LEFT:
        leave(view, SEEN_PILE, message->ground_item_left.ground_item_id);
        break;
    case MESSAGE_FIXTURE_ENTERED:
        enter(view, (SeenEntity){SEEN_FIXTURE, fixture->fixture_id, .position = fixture->position});
        break;
    case MESSAGE_FIXTURE_LEFT:
        leave(view, SEEN_FIXTURE, message->fixture_left.fixture_id);
        break;
    default:
        break;
    }
}

static void set_tool(ClientView *view, uint32_t player_id, uint32_t tool) {
    SeenPlayer *player = &view->players[player_id - 1];
    REQUIRE((player->tool == 0) != (tool == 0));
    player->tool = tool;
}

static void take_player(ClientView *view, const Message *message) {
    switch (message->type) {
    case MESSAGE_EQUIPMENT_UPDATED:
        view->players[message->equipment_updated.player_id - 1].equipment =
            message->equipment_updated.equipment;
        break;
    case MESSAGE_COSMETICS_UPDATED:
        view->players[message->cosmetics_updated.player_id - 1].cosmetics =
            message->cosmetics_updated.cosmetics;
        break;
    case MESSAGE_GATHERING_TOOL_SHOW:
        set_tool(view, message->gathering_tool_show.player_id, message->gathering_tool_show.item);
        break;
    case MESSAGE_GATHERING_TOOL_HIDE:
        set_tool(view, message->gathering_tool_hide.player_id, 0);
        break;
    default:
        break;
    }
}

static void take_own(ClientView *view, const Message *message) {
    const BagUpdatedMessage *bag = &message->bag_updated;
    switch (message->type) {
    case MESSAGE_ITEM_DEFINED:
        view->item_defined[message->item_defined.item] = true;
        break;
    case MESSAGE_PLACED:
        view->placement = message->placed.placement;
        view->space = message->placed.space;
        view->root = message->placed.root;
        text_copy(view->cause, sizeof view->cause, message->placed.cause);
        break;
    case MESSAGE_REQUEST_REFUSED:
        text_copy(view->refusal, sizeof view->refusal, message->request_refused.reason);
        text_copy(view->refusal_message, sizeof view->refusal_message,
                  message->request_refused.message);
        break;
    case MESSAGE_BAG_UPDATED:
        REQUIRE(bag->item == 0 || view->item_defined[bag->item]);
        view->bag[bag->index] = (Stack){bag->item, bag->quantity};
        break;
    case MESSAGE_BANK_UPDATED:
        view->bank[message->bank_updated.item] = message->bank_updated.quantity;
        break;
    case MESSAGE_SKILL_UPDATED:
        view->skills[message->skill_updated.skill] = message->skill_updated;
        break;
    case MESSAGE_COSMETIC_OWNED:
        view->owned[message->cosmetic_owned.cosmetic] = message->cosmetic_owned.owned;
        break;
    case MESSAGE_GATHERING_STARTED:
        REQUIRE(view->gathering == 0 || view->gathering == message->gathering_started.resource_id);
        view->gathering = message->gathering_started.resource_id;
        break;
    case MESSAGE_GATHERING_STOPPED:
        REQUIRE(view->gathering != 0);
        view->gathering = 0;
        text_copy(view->stop_reason, sizeof view->stop_reason, message->gathering_stopped.reason);
        break;
    default:
        break;
    }
}

static void take_trade(ClientView *view, const Message *message) {
    if (message->type == MESSAGE_TRADE_OPENED) {
        REQUIRE(view->trade_revision == 0);
        view->trade_revision = message->trade_opened.revision;
        view->trade_end[0] = '\0';
    } else if (message->type == MESSAGE_TRADE_UPDATED) {
        REQUIRE(view->trade_revision != 0);
        view->trade_revision = message->trade_updated.revision;
    } else if (message->type == MESSAGE_TRADE_CLOSED) {
        REQUIRE(view->trade_revision != 0);
        view->trade_revision = 0;
        text_copy(view->trade_end, sizeof view->trade_end, message->trade_closed.reason);
    }
}

static void take_economy(ClientView *view, const Message *message) {
    if (message->type == MESSAGE_CRAFTING_STARTED) {
        REQUIRE(view->gathering == 0);
        view->crafting = message->crafting_started.recipe;
    } else if (message->type == MESSAGE_CRAFTING_STOPPED) {
        REQUIRE(view->crafting != 0);
        view->crafting = 0;
        text_copy(view->crafting_end, sizeof view->crafting_end, message->crafting_stopped.reason);
    } else if (message->type == MESSAGE_SHOP_STOCK) {
        view->stock[message->shop_stock.item] = message->shop_stock.stock;
    }
}

void view_take(ClientView *view, const Message *message) {
    view->counts[message->type]++;
    take_scenery(view, message);
    take_player(view, message);
    take_own(view, message);
    take_trade(view, message);
    take_economy(view, message);
}
