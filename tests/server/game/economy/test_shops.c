#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/audit.h"
#include "tests/support/suite.h"

#define STORE(stock)                                                                               \
    "[{'id':'stall','currency':'shells','buybackRate':0.29,'items':[{'itemId':'rope','price':3},"  \
    "{'itemId':'axe','stockQuantity':" #stock ",'restockTime':30000}]}]"

enum {
    STALL = 1,
    RESTOCK_TICKS = 50
};

static Trial *trial;
static ClientView *ann;
static ClientView *bob;

static Content *market(const char *stores) {
    return WORLD("items.json",
                 "[{'id':'shells','stackable':true,'value':9},{'id':'axe','value':100},"
                 "{'id':'rope','stackable':true,'value':10},{'id':'twig','value':3},"
                 "{'id':'heirloom','value':50,'tradeable':false},"
                 "{'id':'star','stackable':true,'value':2000000000}]",
                 "stores.json", stores, "world-areas.json",
                 "{'a':{'npcs':[{'type':'clerk','storeId':'stall','position':{'x':1,'z':0}}]}}");
}

static void set_up(void) {
    trial = trial_create(market(STORE(3)), 1);
    ann = &trial->views[ANN];
    bob = &trial->views[BOB];
    trial_give(trial, ANN, "shells", 1000);
}

static void tear_down(void) {
    audit_views(trial);
    trial_destroy(trial);
}

static const char *order(MessageType type, const char *item, uint32_t quantity) {
    uint32_t number = trial_number(trial, CONTENT_ITEMS, item);
    return trial_request(trial, ANN, (Message){type, .shop_order = {STALL, number, quantity}});
}

static const char *open_stall(uint16_t slot) {
    return trial_request(trial, slot, (Message){MESSAGE_SHOP_OPEN, .shop_open = {STALL}});
}

static uint32_t axes_seen(const ClientView *view) {
    return view->stock[trial_number(trial, CONTENT_ITEMS, "axe")];
}

START_TEST(it_charges_the_price_and_pays_a_share_rounded_down_for_each) {
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "rope", 10), "");
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "axe", 1), "");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "shells"), 870);
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "rope", 10), "");
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "axe", 1), "");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "shells"), 870 + 20 + 29);
    ck_assert_uint_eq(trial_ledger_count(trial, "buy"), 4);
}
END_TEST

START_TEST(what_is_refused_changes_nothing) {
    trial_give(trial, ANN, "heirloom", 1);
    trial_give(trial, ANN, "star", 8);
    trial_give(trial, ANN, "twig", 25);
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "twig", 1), "notSold");
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "rope", 0), "quantity");
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "rope", 334), "cannotAfford");
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "rope", 1431655766), "cannotAfford"); // 2^32 + 2
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "axe", 4), "outOfStock");
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "axe", 1), "bagFull");
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "axe", 1), "notHeld");
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "twig", 1), "notBought");
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "heirloom", 1), "notBought");
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "shells", 1), "notBought");
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "star", 8), "stackFull");
    ck_assert_str_eq(
        trial_request(trial, ANN, (Message){MESSAGE_SHOP_BUY, .shop_order = {9, 1, 1}}), "noShop");
    open_stall(BOB);
    ck_assert_uint_eq(axes_seen(bob), 3);
    trial_teleport(trial, ANN, NULL, trial_at(9, 0));
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "rope", 1), "tooFar");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "shells"), 1000);
}
END_TEST

START_TEST(those_who_have_it_open_follow_the_stock_until_they_walk_away) {
    open_stall(BOB);
    order(MESSAGE_SHOP_BUY, "axe", 1);
    order(MESSAGE_SHOP_BUY, "axe", 2);
    trial_run_ticks(trial, 1);
    ck_assert_uint_eq(axes_seen(bob), 0);
    ck_assert_uint_eq(bob->counts[MESSAGE_SHOP_STOCK], 3);
    order(MESSAGE_SHOP_SELL, "axe", 1);
    trial_run_ticks(trial, 1);
    ck_assert_uint_eq(axes_seen(bob), 1);
    ck_assert_uint_eq(ann->counts[MESSAGE_SHOP_STOCK], 0);

    trial_move(trial, BOB, (Root){trial_at(6, 0), 0});
    ck_assert_uint_eq(bob->counts[MESSAGE_SHOP_CLOSED], 1);
    trial_run_ticks(trial, RESTOCK_TICKS);
    ck_assert_uint_eq(axes_seen(bob), 1);
}
END_TEST

START_TEST(stock_and_its_timer_outlast_a_restart) {
    trial_run_ticks(trial, 7);
    order(MESSAGE_SHOP_BUY, "axe", 2);
    trial_restart(trial, market(STORE(3)));
    trial_join(trial, ANN);
    open_stall(ANN);
    trial_run_ticks(trial, RESTOCK_TICKS - 1);
    ck_assert_uint_eq(axes_seen(ann), 1);
    trial_run_ticks(trial, 1);
    ck_assert_uint_eq(axes_seen(ann), 3);
    ck_assert_uint_eq(memory_store_count(trial->store, "shelves"), 0);
}
END_TEST

START_TEST(selling_never_fills_a_shelf_past_its_size) {
    trial_give(trial, ANN, "axe", 2);
    order(MESSAGE_SHOP_BUY, "axe", 1);
    ck_assert_str_eq(order(MESSAGE_SHOP_SELL, "axe", 3), "");
    open_stall(ANN);
    ck_assert_uint_eq(axes_seen(ann), 3);
}
END_TEST

START_TEST(a_reload_keeps_what_was_sold_and_tells_those_who_look) {
    open_stall(BOB);
    order(MESSAGE_SHOP_BUY, "axe", 2);
    trial_reload(trial, market(STORE(10)));
    ck_assert_uint_eq(axes_seen(bob), 8);
    trial_reload(trial, market(STORE(1)));
    ck_assert_uint_eq(axes_seen(bob), 0);
    trial_reload(trial, market("[]"));
    ck_assert_uint_eq(bob->counts[MESSAGE_SHOP_CLOSED], 1);
    ck_assert_str_eq(order(MESSAGE_SHOP_BUY, "rope", 1), "noShop");
}
END_TEST

START_TEST(each_deal_spends_one_of_the_ledger_quota) {
    uint32_t deals = 0;
    for (; deals < 300 && !*order(MESSAGE_SHOP_BUY, "rope", 1); deals++) {
        trial_run_ms(trial, REQUEST_INTERVAL_MS);
    }
    ck_assert_str_eq(ann->refusal, "rate");
    ck_assert_double_eq_tol(deals, LEDGER_QUOTA_BURST, 3);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, it_charges_the_price_and_pays_a_share_rounded_down_for_each);
    tcase_add_test(tests, what_is_refused_changes_nothing);
    tcase_add_test(tests, those_who_have_it_open_follow_the_stock_until_they_walk_away);
    tcase_add_test(tests, stock_and_its_timer_outlast_a_restart);
    tcase_add_test(tests, selling_never_fills_a_shelf_past_its_size);
    tcase_add_test(tests, a_reload_keeps_what_was_sold_and_tells_those_who_look);
    tcase_add_test(tests, each_deal_spends_one_of_the_ledger_quota);
}
