// What shops sell, and what they pay: stores.json.
#include "server/game/content/load/readers.h"

#include <math.h>
#include <string.h>

enum {
    UNLIMITED = -1
};

static void read_stock(const Loader *loader, const Entry *entry, ContentWare *ware) {
    double stock = UNLIMITED;
    entry_real(entry, "stockQuantity", UNLIMITED, QUANTITY_MAX, &stock);
    ware->limited =
        stock != UNLIMITED && entry_whole(entry, "stockQuantity", 0, QUANTITY_MAX, &ware->stock);
    double restock_ms;
    if (entry_real(entry, "restockTime", 0, CONTENT_TICKS_MAX * loader->tick_ms, &restock_ms)) {
        ware->restock_ticks = (uint32_t)ceil(restock_ms / loader->tick_ms);
    }
    entry_whole(entry, "restockTicks", 0, CONTENT_TICKS_MAX, &ware->restock_ticks);
}

// Returns false if it is left out.
static bool read_ware(Loader *loader, const Entry *entry, const ContentStore *store,
                      ContentWare *ware) {
    const char *field = entry_has(entry, "id") && !entry_has(entry, "itemId") ? "id" : "itemId";
    const char *id = entry_id(entry, field);
    *ware = (ContentWare){.item = CONTENT_NONE};
    read_stock(loader, entry, ware);
    entry_whole(entry, "price", 1, QUANTITY_MAX, &ware->price);
    if (id) {
        ware->item = loader_resolve(loader, entry, field, CONTENT_ITEMS, id, "this ware");
    }
    if (ware->item == CONTENT_NONE) {
        return false;
    }
    if (!entry_has(entry, "price")) {
        ware->price = loader->content->items.items[ware->item].value;
        if (ware->price == 0) {
            entry_error(entry, "price", "is missing, and the item has no value");
        }
    }
    if (ware->item == store->currency) {
        entry_error(entry, field, "is the store's own currency");
    } else if (content_find_ware(store, ware->item)) {
        entry_error(entry, field, "\"%s\" is in the list already", id);
    }
    return loader_has_room(entry, store->ware_count, SHOP_WARES_MAX, "wares");
}

static uint32_t read_buyback(const Entry *entry) {
    bool buys = entry_has(entry, "buybackRate");
    double rate = 0.5;
    entry_flag(entry, "buyback", &buys);
    entry_real(entry, "buybackRate", 0, 1, &rate);
    return buys ? (uint32_t)lround(rate * BUYBACK_WHOLE) : 0;
}

void stores_read(Loader *loader, Entry *entry) {
    ContentStore store = {.id = loader_claim_id(loader, entry)};
    if (!store.id) {
        return;
    }
    store.name = loader_name(loader, entry, store.id);
    store.buyback_millionths = read_buyback(entry);
    const char *currency = entry_text(entry, "currency", ID_LENGTH_MAX);
    store.currency = loader_resolve(loader, entry, "currency", CONTENT_ITEMS,
                                    *currency ? currency : loader->currency, "this store");
    if (store.currency == CONTENT_NONE) {
        entry_abandon(entry);
        return;
    }
    ContentWare wares[SHOP_WARES_MAX];
    store.wares = wares;
    Entry listed;
    for (EntryList list = entry_list(entry, "items"); entry_next_object(&list, &listed);) {
        ContentWare ware;
        if (read_ware(loader, &listed, &store, &ware)) {
            wares[store.ware_count++] = ware;
        }
    }
    store.wares = memcpy(loader_alloc(loader, store.ware_count + 1, sizeof *wares), wares,
                         store.ware_count * sizeof *wares);
    content_append(loader->content, CONTENT_STORES, &store);
}
