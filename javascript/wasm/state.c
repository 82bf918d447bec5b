// The present state, copied into JavaScript's objects when it is asked for.
#include "javascript/wasm/exports.h"
#include "javascript/wasm/values.h"

#include <string.h>

static const void *thing_at(const GatherClient *client, ShapeId shape, uint32_t index) {
    switch (shape) {
    case SHAPE_PLAYER:
        return gather_player_at(client, index);
    case SHAPE_RESOURCE:
        return gather_resource_at(client, index);
    case SHAPE_GROUND_ITEM:
        return gather_ground_item_at(client, index);
    case SHAPE_FIXTURE:
        return gather_fixture_at(client, index);
    default:
        return gather_object_at(client, index);
    }
}

static JsValue read_things(const GatherClient *client, ShapeId shape) {
    JsValue array = js_array();
    for (uint32_t i = 0; thing_at(client, shape, i); i++) {
        js_push(array, values_of_struct(client, shape, thing_at(client, shape, i)));
    }
    return array;
}

static JsValue read_stacks(const GatherClient *client,
                           const GatherStack *(*list)(const GatherClient *, uint32_t *)) {
    uint32_t count;
    const GatherStack *stacks = list(client, &count);
    JsValue array = js_array();
    for (uint32_t i = 0; i < count; i++) {
        js_push(array, values_of_struct(client, SHAPE_STACK, &stacks[i]));
    }
    return array;
}

JsValue state_read(const GatherClient *client, const char *name) {
    const struct {
        const char *name;
        ShapeId shape;
        const void *data;
        bool is_list;
    } parts[] = {
        {"session", SHAPE_SESSION, .data = gather_session(client)},
        {"self", SHAPE_PLAYER, .data = gather_self(client)},
        {"trade", SHAPE_TRADE, .data = gather_trade(client)},
        {"shop", SHAPE_SHOP, .data = gather_shop(client)},
        {"game", SHAPE_GAME, .data = gather_game(client)},
        {"voice", SHAPE_VOICE_STATE, .data = gather_voice_state(client)},
        {"players", SHAPE_PLAYER, .is_list = true},
        {"resources", SHAPE_RESOURCE, .is_list = true},
        {"groundItems", SHAPE_GROUND_ITEM, .is_list = true},
        {"fixtures", SHAPE_FIXTURE, .is_list = true},
        {"objects", SHAPE_OBJECT, .is_list = true},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strcmp(parts[i].name, name) == 0) {
            return parts[i].is_list ? read_things(client, parts[i].shape)
                                    : values_of_struct(client, parts[i].shape, parts[i].data);
        }
    }
    if (strcmp(name, "crafting") == 0) {
        return values_of_catalog_number(client, GATHER_TABLE_RECIPES, gather_crafting(client));
    }
    return read_stacks(client, strcmp(name, "bag") == 0 ? gather_bag : gather_bank);
}

JsValue state_read_player(const GatherClient *client, uint32_t player_id) {
    return values_of_struct(client, SHAPE_PLAYER, gather_player(client, player_id));
}

JsValue state_read_resource(const GatherClient *client, uint32_t resource_id) {
    return values_of_struct(client, SHAPE_RESOURCE, gather_resource(client, resource_id));
}

JsValue state_read_entry(const GatherClient *client, GatherTable table, const char *id) {
    uint32_t number = gather_catalog_find(client, table, id);
    switch (table) {
    case GATHER_TABLE_SKILLS:
        return values_of_struct(client, SHAPE_SKILL, gather_skill(client, number));
    case GATHER_TABLE_SPACES:
        return values_of_struct(client, SHAPE_SPACE, gather_space(client, number));
    case GATHER_TABLE_ITEMS:
        return values_of_struct(client, SHAPE_ITEM, gather_item(client, number));
    case GATHER_TABLE_KINDS:
        return values_of_struct(client, SHAPE_KIND, gather_kind(client, number));
    case GATHER_TABLE_COSMETICS:
        return values_of_struct(client, SHAPE_COSMETIC, gather_cosmetic(client, number));
    case GATHER_TABLE_STATIONS:
        return values_of_struct(client, SHAPE_STATION, gather_station(client, number));
    case GATHER_TABLE_RECIPES:
        return values_of_struct(client, SHAPE_RECIPE, gather_recipe(client, number));
    case GATHER_TABLE_SLOTS:
        break;
    }
    return number == 0 ? JS_NULL : js_number(number);
}

JsValue state_read_ids(const GatherClient *client, GatherTable table) {
    JsValue array = js_array();
    for (uint32_t number = 1; number <= gather_catalog_count(client, table); number++) {
        const char *id = gather_catalog_id(client, table, number);
        if (*id) {
            js_push(array, js_text(id));
        }
    }
    return array;
}

GatherState state_of_connection(const GatherClient *client) {
    return gather_session(client)->state;
}
