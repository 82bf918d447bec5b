#include "libgather/core/shop.h"

#include <stdlib.h>

void client_shop_clear(ClientShop *shop) {
    free(shop->wares.items);
    *shop = (ClientShop){0};
}

static bool update_ware(ClientShop *shop, EventQueue *events, const ShopStockMessage *update) {
    size_t at = 0;
    while (at < shop->wares.count && shop->wares.items[at].item != update->item) {
        at++;
    }
    if (at == SHOP_WARES_MAX || !ARRAY_TRY_RESERVE(&shop->wares, at + 1)) {
        return false;
    }
    shop->wares.items[at] =
        (GatherWare){update->item, update->price, update->stock, update->limited};
    shop->wares.count = MAX_OF(shop->wares.count, at + 1);
    shop->shown.wares = shop->wares.items;
    shop->shown.ware_count = (uint32_t)shop->wares.count;
    event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_SHOP_STOCK,
                                            .item = update->item,
                                            .quantity = update->stock});
    return true;
}

bool client_shop_receive(ClientShop *shop, EventQueue *events, const Message *message) {
    switch (message->type) {
    case MESSAGE_SHOP_OPENED:
        client_shop_clear(shop);
        shop->shown = (GatherShop){.size = sizeof shop->shown,
                                   .fixture_id = message->shop_opened.fixture_id,
                                   .currency = message->shop_opened.currency};
        shop->buyback_millionths = message->shop_opened.buyback_millionths;
        event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_SHOP_OPENED});
        return true;
    case MESSAGE_SHOP_STOCK:
        return update_ware(shop, events, &message->shop_stock);
    case MESSAGE_SHOP_CLOSED:
        client_shop_clear(shop);
        event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_SHOP_CLOSED,
                                                .reason = message->shop_closed.reason});
        return true;
    default:
        return true;
    }
}
