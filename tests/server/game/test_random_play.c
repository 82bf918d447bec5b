// Random players make every request, valid or not, among reloads and crashes. After each step,
// items are conserved and everyone knows what the server has. The loop's index is the seed:
// a failure names it.
#include "base/text.h"
#include "server/game/game_parts.h"
#include "tests/server/game/support/audit.h"
#include "tests/support/suite.h"

#include <string.h>

enum {
    SEEDS = 6,
    STEPS = 2500
};

static const char *const ITEMS[] = {
    "logs", "gem", "bait", "arrows",         "sword",        "greatsword",     "shield",
    "helm", "rod", "mint", "bronze_hatchet", "rune_hatchet", "bronze_pickaxe", "rune_pickaxe"};
static const char *const KINDS[] = {"sure_tree", "sure_oak", "sure_rock", "sure_spot", "sure_herb"};
static const char *const SKILLS[] = {"attack", "woodcutting", "mining"};

typedef struct {
    Trial *trial;
    Random random;
    LedgerReplay ledger;
    uint32_t accepted[VIEW_MESSAGE_TYPES];
} Play;

#define PICK(play, array) (array)[random_below(&(play)->random, COUNT_OF(array))]

static uint32_t below(Play *play, uint32_t bound) {
    return random_below(&play->random, bound);
}

// Mostly within reach of the bank and the door, and now and then out of everyone's range.
static Position somewhere(Play *play) {
    double east_m = below(play, 8) == 0 ? 250 + below(play, 60) : 0;
    return trial_at(east_m + below(play, 5) - 2.0, below(play, 5) - 2.0);
}

static uint32_t some_quantity(Play *play) {
    static const uint32_t QUANTITIES[] = {1, 1, 1, 1, 1, 2, 3, 9, 60, 0, QUANTITY_MAX, UINT32_MAX};
    return PICK(play, QUANTITIES);
}

static uint32_t some_item(Play *play, const ClientView *view) {
    uint32_t held = view->bag[below(play, 1 + below(play, BAG_SIZE_DEFAULT))].item;
    return held != 0 && below(play, 3) > 0 ? held : below(play, 22);
}

static uint32_t some_entity(Play *play, const ClientView *view, SeenSort sort) {
    for (int attempt = 0; attempt < 10 && view->entities.count > 0; attempt++) {
        const SeenEntity *entity =
            &view->entities.items[below(play, (uint32_t)view->entities.count)];
        if (entity->sort == sort) {
            return entity->id;
        }
    }
    return below(play, 5);
}

static Message some_request(Play *play, const ClientView *view) {
    static const char *const SLOTS[] = {"", "Head", "Accessories", "Tail"};
    Stack stack = {some_item(play, view), some_quantity(play)};
    uint32_t cosmetic = below(play, 6);
    const Message requests[] = {
        {MESSAGE_RESOURCE_GATHER, .resource_gather = {some_entity(play, view, SEEN_RESOURCE)}},
        {MESSAGE_RESOURCE_GATHER, .resource_gather = {some_entity(play, view, SEEN_RESOURCE)}},
        {MESSAGE_RESOURCE_GATHER, .resource_gather = {some_entity(play, view, SEEN_RESOURCE)}},
        {.type = MESSAGE_STOP_GATHERING},
        {MESSAGE_EQUIP_ITEM, .equip_item = {stack.item}},
        {MESSAGE_UNEQUIP_ITEM, .unequip_item = {below(play, 6)}},
        {MESSAGE_DROP_ITEM, .drop_item = {stack.item, stack.quantity}},
        {MESSAGE_PICK_UP_ITEM, .pick_up_item = {some_entity(play, view, SEEN_PILE)}},
        {MESSAGE_BANK_DEPOSIT, .bank_deposit = {stack.item, stack.quantity}},
        {.type = MESSAGE_BANK_DEPOSIT_ALL},
        {MESSAGE_BANK_WITHDRAW, .bank_withdraw = {stack.item, stack.quantity}},
        {MESSAGE_USE_DOOR, .use_door = {some_entity(play, view, SEEN_FIXTURE)}},
        {MESSAGE_EQUIP_COSMETIC, .equip_cosmetic = {cosmetic}},
        {MESSAGE_TOGGLE_COSMETIC, .toggle_cosmetic = {cosmetic}},
        {MESSAGE_DETACH_COSMETIC, .detach_cosmetic = {cosmetic}},
        {MESSAGE_DETACH_ALL_COSMETICS, .detach_all_cosmetics = {PICK(play, SLOTS)}},
        {MESSAGE_SET_COSMETICS, .set_cosmetics = {{2, {cosmetic, below(play, 6)}}}},
        {MESSAGE_SET_APPEARANCE, .set_appearance = {{"fox", (uint16_t)below(play, 3000), true}}},
    };
    return PICK(play, requests);
}

// --- A model of what a request moves between a player's own bag, equipment and bank. ---

typedef struct {
    const Catalog *catalog;
    ItemChangeRow rows[BAG_SIZE_DEFAULT];
    size_t count;
} OwnMoves;

static void expect(OwnMoves *moves, Stack stack, const char *source, const char *destination) {
    if (stack.quantity > 0 && catalog_entry(moves->catalog, CONTENT_ITEMS, stack.item)) {
        ItemChangeRow *row = &moves->rows[moves->count++];
        *row = (ItemChangeRow){.quantity = stack.quantity, .cause = "expected"};
        catalog_copy_id(moves->catalog, CONTENT_ITEMS, stack.item, row->item);
        text_copy(row->source, sizeof row->source, source);
        text_copy(row->destination, sizeof row->destination, destination);
    }
}

static void expect_equip(OwnMoves *moves, Inventory *inventory, uint32_t number) {
    const ContentItem *item = catalog_item(moves->catalog, number);
    const Stack *cell = bag_find(&inventory->bag, number);
    if (!item || !cell) {
        return;
    }
    expect(moves, (Stack){number, MIN_OF(cell->quantity, item->stack_max)}, "bag", "equipment");
    for (size_t i = 0; i < inventory->equipment.count; i++) {
        EquippedItem worn = inventory->equipment.items[i];
        const ContentItem *other = catalog_item(moves->catalog, worn.item);
        bool same_place = worn.slot == catalog_number(moves->catalog, CONTENT_SLOTS, item->slot);
        bool clashes = (item->two_handed && worn.slot == GATHER_SLOT_SHIELD) ||
                       (other && other->two_handed && item->slot == CONTENT_SHIELD_SLOT);
        if (clashes || (same_place && (worn.item != number || item->stack_max == 1))) {
            expect(moves, (Stack){worn.item, worn.quantity}, "equipment", "bag");
        }
    }
}

static void expect_deposit_all(OwnMoves *moves, const Bag *bag) {
    for (size_t i = 0; i < bag->count; i++) {
        uint32_t item = bag->cells[i].item;
        const char *id = item != 0 ? catalog_id(moves->catalog, CONTENT_ITEMS, item) : "";
        if (!strstr(id, "hatchet") && !strstr(id, "pickaxe") && !strstr("rod bait", id)) {
            expect(moves, bag->cells[i], "bag", "bank");
        }
    }
}

static void expect_moves(OwnMoves *moves, Inventory *inventory, const Message *m) {
    if (m->type == MESSAGE_EQUIP_ITEM) {
        expect_equip(moves, inventory, m->equip_item.item);
    } else if (m->type == MESSAGE_UNEQUIP_ITEM) {
        expect(moves, inventory_equipped(inventory, m->unequip_item.slot), "equipment", "bag");
    } else if (m->type == MESSAGE_BANK_DEPOSIT) {
        expect(moves, (Stack){m->bank_deposit.item, m->bank_deposit.quantity}, "bag", "bank");
    } else if (m->type == MESSAGE_BANK_WITHDRAW) {
        expect(moves, (Stack){m->bank_withdraw.item, m->bank_withdraw.quantity}, "bank", "bag");
    } else if (m->type == MESSAGE_BANK_DEPOSIT_ALL) {
        expect_deposit_all(moves, &inventory->bag);
    }
}

// --- Playing. ---

// A request may move items, but never makes or destroys one; and a refused one changes nothing.
static void request(Play *play, uint16_t slot) {
    Trial *trial = play->trial;
    Message message = some_request(play, &trial->views[slot]);
    uint32_t item = some_item(play, &trial->views[slot]);
    int64_t total = audit_total(trial, item);
    CommitNumber before = journal_latest(&trial->journal);
    OwnMoves moves = {.catalog = &trial->game->env.catalog};
    expect_moves(&moves, &roster_at(&trial->game->roster, slot)->inventory, &message);
    bool refused = trial_request(trial, slot, message)[0] != '\0';
    REQUIRE(audit_total(trial, item) == total);
    REQUIRE(!refused || journal_latest(&trial->journal) == before);
    for (size_t i = 0; i < moves.count && !refused; i++) {
        moves.rows[i].player_id = slot + 1;
        journal_put(&trial->journal, &ITEM_CHANGES_TABLE, &moves.rows[i]);
    }
    play->accepted[message.type] += !refused;
}

static void give_or_take(Play *play, uint16_t slot) {
    Game *game = play->trial->game;
    ItemOrder order = {slot + 1U, PICK(play, ITEMS), some_quantity(play), "operator"};
    uint32_t item = trial_number(play->trial, CONTENT_ITEMS, order.item);
    int64_t total = audit_total(play->trial, item);
    if (below(play, 4) > 0) {
        total += admin_give(game, &order, NULL) ? order.quantity : 0;
    } else {
        total -= admin_take(game, &order, NULL) ? order.quantity : 0;
    }
    REQUIRE(audit_total(play->trial, item) == total);
}

static void operate(Play *play, uint16_t slot) {
    Game *game = play->trial->game;
    uint32_t id = SPAWNED_FIRST_ID + below(play, 30);
    switch (below(play, 8)) {
    case 0:
        admin_set_level(game, slot + 1U, PICK(play, SKILLS), below(play, 101), NULL);
        break;
    case 1:
        admin_spawn(game, PICK(play, KINDS), NULL, somewhere(play), &id, NULL);
        break;
    case 2:
        admin_despawn(game, id, NULL);
        break;
    case 3:
        admin_grant_cosmetic(game, slot + 1U, "crown", NULL);
        break;
    case 4:
        admin_revoke_cosmetic(game, slot + 1U, "crown", NULL);
        break;
    default:
        admin_teleport(game, slot + 1U, NULL, somewhere(play), NULL);
        break;
    }
}

static void upheave(Play *play) {
    Content *content = below(play, 3) == 0 ? meadow_load_edited() : meadow_load();
    if (below(play, 2) == 0) {
        trial_reload(play->trial, content);
    } else {
        trial_restart(play->trial, content);
        play->ledger = (LedgerReplay){0};
    }
}

static void take_step(Play *play) {
    Trial *trial = play->trial;
    uint16_t slot = (uint16_t)below(play, VIEW_PLAYERS);
    uint32_t choice = below(play, 200);
    if (choice < 1) {
        upheave(play);
    } else if (choice < 25) {
        trial_run_ms(trial, below(play, 6000));
    } else if (choice < 55) {
        give_or_take(play, slot);
    } else if (choice < 75) {
        operate(play, slot);
    } else if (!trial->online[slot]) {
        trial_join(trial, slot);
    } else if (choice < 78) {
        trial_leave(trial, slot);
    } else if (choice < 84) {
        trial_move(trial, slot, (Root){.position = somewhere(play)});
    } else {
        request(play, slot);
    }
    trial_settle(trial);
}

START_TEST(items_are_conserved_and_every_view_is_true) {
    Play play = {.trial = trial_create(meadow_load(), (uint64_t)_i), .random = {(uint64_t)_i}};
    for (int step = 0; step < STEPS; step++) {
        take_step(&play);
        audit_ledger(play.trial, &play.ledger);
        audit_views(play.trial);
    }
    // A run that was refused throughout would prove nothing.
    for (MessageType type = MESSAGE_RESOURCE_GATHER; type <= MESSAGE_SET_APPEARANCE; type++) {
        ck_assert_msg(play.accepted[type] > 0 || type == MESSAGE_CHAT, "no %s", message_name(type));
    }
    ck_assert_uint_gt(trial_ledger_count(play.trial, "gather"), 0);
    ck_assert_uint_eq(memory_store_refusals(play.trial->store), 0);
    trial_destroy(play.trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, items_are_conserved_and_every_view_is_true, 0, SEEDS);
}
