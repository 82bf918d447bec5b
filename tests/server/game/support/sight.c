#include "tests/server/game/support/sight.h"

#include "base/text.h"

#include <stdlib.h>

void sight_free(Sight *sight) {
    free(sight->things.items);
    map_free(&sight->thing_indices);
    *sight = (Sight){0};
}

static uint64_t key_of(SeenSort sort, uint32_t id) {
    return (uint64_t)sort << 32 | id;
}

SeenThing *sight_find(const Sight *sight, SeenSort sort, uint32_t id) {
    uint64_t key = key_of(sort, id);
    size_t index;
    return map_get(&sight->thing_indices, &key, sizeof key, &index) ? &sight->things.items[index]
                                                                    : NULL;
}

uint32_t sight_count(const Sight *sight, SeenSort sort) {
    uint32_t count = 0;
    for (size_t i = 0; i < sight->things.count; i++) {
        count += sight->things.items[i].sort == sort;
    }
    return count;
}

static SeenThing *known(const Sight *sight, SeenSort sort, uint32_t id) {
    SeenThing *thing = sight_find(sight, sort, id);
    REQUIRE(thing);
    return thing;
}

static void enter(Sight *sight, SeenThing thing) {
    REQUIRE(!sight_find(sight, thing.sort, thing.id));
    uint64_t key = key_of(thing.sort, thing.id);
    map_put(&sight->thing_indices, &key, sizeof key, sight->things.count);
    ARRAY_PUSH(&sight->things, thing);
}

static void leave(Sight *sight, SeenSort sort, uint32_t id) {
    SeenThing *thing = known(sight, sort, id);
    *thing = sight->things.items[--sight->things.count];
    uint64_t key = key_of(thing->sort, thing->id);
    map_put(&sight->thing_indices, &key, sizeof key, (size_t)(thing - sight->things.items));
    key = key_of(sort, id);
    map_remove(&sight->thing_indices, &key, sizeof key);
}

static void set_depleted(const Sight *sight, uint32_t id, bool depleted) {
    SeenThing *resource = known(sight, SEEN_RESOURCE, id);
    REQUIRE(resource->depleted != depleted);
    resource->depleted = depleted;
}

static void take_scenery(Sight *sight, const Message *message) {
    const ResourceEnteredMessage *resource = &message->resource_entered;
    const GroundItemEnteredMessage *pile = &message->ground_item_entered;
    const FixtureEnteredMessage *fixture = &message->fixture_entered;
    switch (message->type) {
    case MESSAGE_RESOURCE_ENTERED:
        enter(sight, (SeenThing){SEEN_RESOURCE, resource->resource_id, resource->position,
                                 .kind = resource->kind, .depleted = resource->depleted});
        break;
    case MESSAGE_RESOURCE_MOVED:
        known(sight, SEEN_RESOURCE, message->resource_moved.resource_id)->position =
            message->resource_moved.position;
        break;
    case MESSAGE_RESOURCE_LEFT:
        leave(sight, SEEN_RESOURCE, message->resource_left.resource_id);
        break;
    case MESSAGE_RESOURCE_DEPLETED:
        set_depleted(sight, message->resource_depleted.resource_id, true);
        break;
    case MESSAGE_RESOURCE_RESPAWNED:
        set_depleted(sight, message->resource_respawned.resource_id, false);
        break;
    case MESSAGE_GROUND_ITEM_ENTERED:
        REQUIRE(sight->item_defined[pile->item]);
        enter(sight, (SeenThing){SEEN_PILE, pile->ground_item_id, pile->position,
                                 .stack = {pile->item, pile->quantity}});
        break;
    case MESSAGE_GROUND_ITEM_LEFT:
        leave(sight, SEEN_PILE, message->ground_item_left.ground_item_id);
        break;
    case MESSAGE_FIXTURE_ENTERED:
        enter(sight, (SeenThing){SEEN_FIXTURE, fixture->fixture_id, .position = fixture->position});
        break;
    case MESSAGE_FIXTURE_LEFT:
        leave(sight, SEEN_FIXTURE, message->fixture_left.fixture_id);
        break;
    default:
        break;
    }
}

static void set_tool(Sight *sight, uint32_t player_id, uint32_t tool) {
    SeenPlayer *player = &sight->players[player_id - 1];
    REQUIRE((player->tool == 0) != (tool == 0));
    player->tool = tool;
}

static void take_player(Sight *sight, const Message *message) {
    switch (message->type) {
    case MESSAGE_EQUIPMENT_UPDATED:
        sight->players[message->equipment_updated.player_id - 1].equipment =
            message->equipment_updated.equipment;
        break;
    case MESSAGE_COSMETICS_UPDATED:
        sight->players[message->cosmetics_updated.player_id - 1].cosmetics =
            message->cosmetics_updated.cosmetics;
        break;
    case MESSAGE_GATHERING_TOOL_SHOW:
        set_tool(sight, message->gathering_tool_show.player_id, message->gathering_tool_show.item);
        break;
    case MESSAGE_GATHERING_TOOL_HIDE:
        set_tool(sight, message->gathering_tool_hide.player_id, 0);
        break;
    default:
        break;
    }
}

static void take_own(Sight *sight, const Message *message) {
    const BagUpdatedMessage *bag = &message->bag_updated;
    switch (message->type) {
    case MESSAGE_ITEM_DEFINED:
        sight->item_defined[message->item_defined.item] = true;
        break;
    case MESSAGE_PLACED:
        sight->placement = message->placed.placement;
        sight->space = message->placed.space;
        sight->root = message->placed.root;
        text_copy(sight->cause, sizeof sight->cause, message->placed.cause);
        break;
    case MESSAGE_REQUEST_REFUSED:
        text_copy(sight->refusal, sizeof sight->refusal, message->request_refused.reason);
        text_copy(sight->refusal_sentence, sizeof sight->refusal_sentence,
                  message->request_refused.message);
        break;
    case MESSAGE_BAG_UPDATED:
        REQUIRE(bag->item == 0 || sight->item_defined[bag->item]);
        sight->bag[bag->index] = (Stack){bag->item, bag->quantity};
        break;
    case MESSAGE_BANK_UPDATED:
        sight->bank[message->bank_updated.item] = message->bank_updated.quantity;
        break;
    case MESSAGE_SKILL_UPDATED:
        sight->skills[message->skill_updated.skill] = message->skill_updated;
        break;
    case MESSAGE_COSMETIC_OWNED:
        sight->owned[message->cosmetic_owned.cosmetic] = message->cosmetic_owned.owned;
        break;
    case MESSAGE_GATHERING_STARTED:
        REQUIRE(sight->gathering == 0 ||
                sight->gathering == message->gathering_started.resource_id);
        sight->gathering = message->gathering_started.resource_id;
        break;
    case MESSAGE_GATHERING_STOPPED:
        REQUIRE(sight->gathering != 0);
        sight->gathering = 0;
        text_copy(sight->stop_reason, sizeof sight->stop_reason, message->gathering_stopped.reason);
        break;
    default:
        break;
    }
}

void sight_take(Sight *sight, const Message *message) {
    sight->counts[message->type]++;
    take_scenery(sight, message);
    take_player(sight, message);
    take_own(sight, message);
}
