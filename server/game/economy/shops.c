#include "server/game/economy/shops.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

void shops_free(Shops *shops) {
    free(shops->shelves.items);
    map_free(&shops->shelf_by_ware);
}

// --- Shelves. ---

// NULL if the content in force does not have the store sell the item.
static const ContentWare *ware_of(const Catalog *catalog, uint32_t store, uint32_t item) {
    const ContentStore *known = catalog_store(catalog, store);
    return known && catalog_item(catalog, item)
               ? content_find_ware(known, catalog_entry(catalog, CONTENT_ITEMS, item)->index)
               : NULL;
}

static Shelf *find_shelf(const Shops *shops, uint32_t store, uint32_t item) {
    uint32_t key[] = {store, item};
    size_t index;
    return map_get(&shops->shelf_by_ware, key, sizeof key, &index) ? &shops->shelves.items[index]
                                                                   : NULL;
}

static Shelf *require_shelf(Shops *shops, uint32_t store, uint32_t item) {
    if (!find_shelf(shops, store, item)) {
        uint32_t key[] = {store, item};
        map_put(&shops->shelf_by_ware, key, sizeof key, shops->shelves.count);
        ARRAY_PUSH(&shops->shelves, (Shelf){.store = store, .item = item});
    }
    return find_shelf(shops, store, item);
}

static uint32_t stock_of(const Shops *shops, uint32_t store, uint32_t item,
                         const ContentWare *ware) {
    const Shelf *shelf = find_shelf(shops, store, item);
    return ware->stock - MIN_OF(shelf ? shelf->missing : 0, ware->stock);
}

// The row joins the batch of the transaction before it, so the two are on disk together or not at
// all.
static void set_missing(Shops *shops, Shelf *shelf, uint32_t missing) {
    Environment *env = shops->env;
    if (shelf->missing == 0) {
        shelf->since_tick = env->clock.tick;
        environment_store_clock(env);
    }
    shelf->missing = missing;
    ShelfRow row = {.missing = missing, .since_tick = (int64_t)shelf->since_tick};
    catalog_copy_id(&env->catalog, CONTENT_STORES, shelf->store, row.store);
    catalog_copy_id(&env->catalog, CONTENT_ITEMS, shelf->item, row.item);
    tables_write(env->journal, &SHELVES_TABLE, &row, missing > 0);
    // A crowd that buys hears of each shelf once a tick, and not once for every purchase.
    shelf->is_news = true;
    shops->due_tick = MIN_OF(shops->due_tick, env->clock.tick + 1);
}

static bool visit_shelf(void *context, const void *stored, Error *error) {
    Shops *shops = context;
    Environment *env = shops->env;
    const ShelfRow *row = stored;
    uint32_t store;
    uint32_t item;
    if (!tables_check_range(row->missing, 1, QUANTITY_MAX, "missing", error) ||
        !tables_check_range(row->since_tick, 0, STORED_TIME_MAX, "since_tick", error) ||
        !catalog_restore_id(&env->catalog, CONTENT_STORES, row->store, &store, error) ||
        !catalog_restore_id(&env->catalog, CONTENT_ITEMS, row->item, &item, error)) {
        return false;
    }
    Shelf *shelf = require_shelf(shops, store, item);
    shelf->missing = (uint32_t)row->missing;
    shelf->since_tick = MIN_OF((uint64_t)row->since_tick, env->clock.tick);
    return true;
}

void shops_restore(Shops *shops, RowSource stored) {
    stored.read(stored.source, &SHELVES_TABLE, visit_shelf, shops);
}

// --- Having a store open. ---

static Refusal find_store(const Shops *shops, const Character *character, uint32_t fixture_id,
                          const Fixture **store) {
    *store = fixtures_find(shops->fixtures, CONTENT_STORE, fixture_id);
    return *store ? character_check_reach(shops->env, character, (*store)->entity.space,
                                          (*store)->entity.position)
                  : refusal_of(REFUSAL_NO_SHOP);
}

static void send_stock(const Shops *shops, const Character *character, uint32_t store,
                       const ContentWare *ware) {
    uint32_t item = catalog_number(&shops->env->catalog, CONTENT_ITEMS, ware->item);
    Message message = {MESSAGE_SHOP_STOCK, .shop_stock = {item, ware->price, ware->limited,
                                                          stock_of(shops, store, item, ware)}};
    character_notify(shops->env, character, &message, journal_latest(shops->env->journal));
}

Refusal shops_open(Shops *shops, const Character *character, uint32_t fixture_id) {
    const Catalog *catalog = &shops->env->catalog;
    const Fixture *fixture;
    Refusal refusal = find_store(shops, character, fixture_id, &fixture);
    if (refusal.reason) {
        return refusal;
    }
    if (shops->open[character->slot] != fixture_id) {
        shops_close(shops, character, "switched");
    }
    shops->open[character->slot] = fixture_id;
    const ContentStore *store = catalog_store(catalog, fixture->kind);
    uint32_t currency = catalog_number(catalog, CONTENT_ITEMS, store->currency);
    Message opened = {MESSAGE_SHOP_OPENED,
                      .shop_opened = {fixture_id, currency, store->buyback_millionths}};
    character_notify(shops->env, character, &opened, 0);
    for (uint32_t i = 0; i < store->ware_count; i++) {
        send_stock(shops, character, fixture->kind, &store->wares[i]);
    }
    return refusal;
}

void shops_close(Shops *shops, const Character *character, const char *reason) {
    if (character->online && shops->open[character->slot] != 0) {
        shops->open[character->slot] = 0;
        Message closed = {MESSAGE_SHOP_CLOSED, .shop_closed = {reason}};
        character_notify(shops->env, character, &closed, 0);
    }
}

void shops_follow(Shops *shops, const Character *character) {
    const Fixture *store;
    if (character->online && shops->open[character->slot] != 0 &&
        find_store(shops, character, shops->open[character->slot], &store).reason) {
        shops_close(shops, character, store ? "moved" : refusal_word(REFUSAL_NO_SHOP));
    }
}

void shops_adopt(Shops *shops) {
    shops->due_tick = 0;
    for (size_t i = 0; i < shops->roster->online.count; i++) {
        const Character *character = shops->roster->online.items[i];
        shops_follow(shops, character);
        if (shops->open[character->slot] != 0) {
            shops_open(shops, character, shops->open[character->slot]);
        }
    }
}

// --- Buying and selling. ---

static Refusal check_order(const Shops *shops, const Character *character,
                           const ShopOrderMessage *order, const Fixture **store) {
    Refusal refusal = find_store(shops, character, order->fixture_id, store);
    if (refusal.reason) {
        return refusal;
    }
    if (!catalog_item(&shops->env->catalog, order->item)) {
        return refusal_of(REFUSAL_UNKNOWN_ITEM);
    }
    return refusal_of(order->quantity == 0 ? REFUSAL_QUANTITY : REFUSAL_NONE);
}

static Refusal exchange(const Shops *shops, Character *character, const ContentStore *store,
                        Stack given, Stack received, Cause cause) {
    transaction_begin(shops->transaction, store->id);
    transaction_take(shops->transaction, given, in_bag(character), cause);
    transaction_give(shops->transaction, received, in_bag(character), cause);
    return transaction_commit(shops->transaction);
}

Refusal shops_buy(Shops *shops, Character *character, const ShopOrderMessage *order) {
    const Catalog *catalog = &shops->env->catalog;
    const Fixture *fixture;
    Refusal refusal = check_order(shops, character, order, &fixture);
    if (refusal.reason) {
        return refusal;
    }
    const ContentStore *store = catalog_store(catalog, fixture->kind);
    const ContentWare *ware = ware_of(catalog, fixture->kind, order->item);
    if (!ware) {
        return refusal_of(REFUSAL_NOT_SOLD);
    }
    uint32_t stock = stock_of(shops, fixture->kind, order->item, ware);
    if (ware->limited && stock < order->quantity) {
        return refusal_saying(REFUSAL_OUT_OF_STOCK, "%s has only %u left.", store->name, stock);
    }
    uint32_t currency = catalog_number(catalog, CONTENT_ITEMS, store->currency);
    uint64_t price = (uint64_t)ware->price * order->quantity;
    if (price > MIN_OF(bag_count(&character->inventory.bag, currency), QUANTITY_MAX)) {
        return refusal_saying(REFUSAL_CANNOT_AFFORD, "That costs %" PRIu64 " %s.", price,
                              catalog_item_name(catalog, currency));
    }
    refusal = exchange(shops, character, store, (Stack){currency, (uint32_t)price},
                       (Stack){order->item, order->quantity}, CAUSE_BUY);
    if (!refusal.reason && ware->limited) {
        Shelf *shelf = require_shelf(shops, fixture->kind, order->item);
        set_missing(shops, shelf, shelf->missing + order->quantity);
    }
    return refusal;
}

Refusal shops_sell(Shops *shops, Character *character, const ShopOrderMessage *order) {
    const Catalog *catalog = &shops->env->catalog;
    const Fixture *fixture;
    Refusal refusal = check_order(shops, character, order, &fixture);
    if (refusal.reason) {
        return refusal;
    }
    const ContentStore *store = catalog_store(catalog, fixture->kind);
    uint32_t index = catalog_entry(catalog, CONTENT_ITEMS, order->item)->index;
    uint64_t pay = (uint64_t)content_buyback(catalog->content, store, index) * order->quantity;
    if (pay == 0) {
        return refusal_of(REFUSAL_NOT_BOUGHT);
    }
    // No stack holds UINT32_MAX, so the transaction refuses a larger sum as it does that one.
    Stack paid = {catalog_number(catalog, CONTENT_ITEMS, store->currency),
                  (uint32_t)MIN_OF(pay, UINT32_MAX)};
    refusal =
        exchange(shops, character, store, (Stack){order->item, order->quantity}, paid, CAUSE_SELL);
    Shelf *shelf = find_shelf(shops, fixture->kind, order->item);
    if (!refusal.reason && shelf && shelf->missing > 0) {
        set_missing(shops, shelf, shelf->missing - MIN_OF(shelf->missing, order->quantity));
    }
    return refusal;
}

// --- Time. ---

static void announce(const Shops *shops, const Shelf *shelf, const ContentWare *ware) {
    for (size_t i = 0; i < shops->roster->online.count; i++) {
        const Character *character = shops->roster->online.items[i];
        uint32_t open = shops->open[character->slot];
        if (open != 0 &&
            fixtures_find(shops->fixtures, CONTENT_STORE, open)->kind == shelf->store) {
            send_stock(shops, character, shelf->store, ware);
        }
    }
}

// Returns the tick at which the shelf is refilled.
static uint64_t tend(Shops *shops, Shelf *shelf) {
    const ContentWare *ware = ware_of(&shops->env->catalog, shelf->store, shelf->item);
    bool restocks = ware && ware->restock_ticks > 0;
    uint64_t restock_tick = restocks ? shelf->since_tick + ware->restock_ticks : NEVER_TICK;
    if (shelf->missing > 0 && restock_tick <= shops->env->clock.tick) {
        set_missing(shops, shelf, 0);
    }
    if (shelf->is_news && ware) {
        announce(shops, shelf, ware);
    }
    shelf->is_news = false;
    return shelf->missing > 0 ? restock_tick : NEVER_TICK;
}

uint64_t shops_update(Shops *shops) {
    assert(!shops->env->journal->failing);
    if (shops->due_tick <= shops->env->clock.tick) {
        uint64_t due_tick = NEVER_TICK;
        for (size_t i = 0; i < shops->shelves.count; i++) {
            uint64_t restock_tick = tend(shops, &shops->shelves.items[i]);
            due_tick = MIN_OF(due_tick, restock_tick);
        }
        shops->due_tick = due_tick;
    }
    return environment_tick_us(shops->env, shops->due_tick);
}
