// The calls of gather/economy.h.
#include "libgather/core/state.h"

// --- Crafting. ---

const GatherStation *gather_station(const GatherClient *client, uint32_t station) {
    return client_catalog_row(&client->catalog, GATHER_TABLE_STATIONS, station);
}

const GatherRecipe *gather_recipe(const GatherClient *client, uint32_t recipe) {
    return client_catalog_row(&client->catalog, GATHER_TABLE_RECIPES, recipe);
}

GatherResult gather_craft(GatherClient *client, uint32_t recipe, uint32_t count) {
    return client_send_message(client, &(Message){MESSAGE_CRAFT, .craft = {recipe, count}});
}

GatherResult gather_stop_crafting(GatherClient *client) {
    return client_send_message(client, &(Message){.type = MESSAGE_STOP_CRAFTING});
}

uint32_t gather_crafting(const GatherClient *client) {
    return client->world.crafting;
}

// --- Shops. ---

GatherResult gather_shop_open(GatherClient *client, uint32_t fixture_id) {
    return client_send_message(client, &(Message){MESSAGE_SHOP_OPEN, .shop_open = {fixture_id}});
}

GatherResult gather_shop_close(GatherClient *client) {
    return client_send_message(client, &(Message){.type = MESSAGE_SHOP_CLOSE});
}

const GatherShop *gather_shop(const GatherClient *client) {
    const GatherShop *shop = &client->world.shop.shown;
    return shop->fixture_id != 0 ? shop : NULL;
}

uint32_t gather_shop_pays(const GatherClient *client, uint32_t item) {
    const ClientShop *shop = &client->world.shop;
    const GatherItem *known = gather_item(client, item);
    return known && item != shop->shown.currency
               ? buyback_price(known->value, shop->buyback_millionths)
               : 0;
}

GatherResult gather_shop_buy(GatherClient *client, uint32_t fixture_id, uint32_t item,
                             uint32_t quantity) {
    Message message = {MESSAGE_SHOP_BUY, .shop_order = {fixture_id, item, quantity}};
    return client_send_message(client, &message);
}

GatherResult gather_shop_sell(GatherClient *client, uint32_t fixture_id, uint32_t item,
                              uint32_t quantity) {
    Message message = {MESSAGE_SHOP_SELL, .shop_order = {fixture_id, item, quantity}};
    return client_send_message(client, &message);
}
