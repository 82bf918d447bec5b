// Buying and selling, the stock of stores, and who has one open.
//
// Stock belongs to a store of stores.json, so all the fixtures that place one share it. What is
// kept is how many are missing from each shelf, which stays true when a reload changes the shelf's
// size.
#pragma once

#include "server/game/items/transaction.h"
#include "server/game/world/fixtures.h"

typedef struct {
    uint32_t store;
    uint32_t item;
    uint32_t missing;
    uint64_t since_tick; // when it stopped being full
    bool is_news;        // to those who have the store open
} Shelf;

// A zeroed one, with what it points to, has full shelves.
typedef struct {
    Environment *env;
    Roster *roster;
    Fixtures *fixtures;
    Transaction *transaction;

    ARRAY(Shelf) shelves; // of the limited wares that have ever been bought
    Map shelf_by_ware;
    uint64_t due_tick; // no shelf has work before it

    uint32_t open[PEERS_MAX]; // by slot: the fixture's id, or 0
} Shops;

void shops_free(Shops *shops);
void shops_restore(Shops *shops, RowSource stored);

// Call it after the content has changed, and the fixtures with it.
void shops_adopt(Shops *shops);

Refusal shops_buy(Shops *shops, Character *character, const ShopOrderMessage *order);
Refusal shops_sell(Shops *shops, Character *character, const ShopOrderMessage *order);

Refusal shops_open(Shops *shops, const Character *character, uint32_t fixture_id);

// These do nothing for a player who has none open. The second closes one that is gone, or out of
// reach.
void shops_close(Shops *shops, const Character *character, const char *reason);
void shops_follow(Shops *shops, const Character *character);

// Restocks, and tells of changes, while the journal works. Returns when it next has work.
uint64_t shops_update(Shops *shops);
