#include "server/host/requests.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

// The three requests about one cosmetic have the same fields.
static const char *ask(Trial *trial, MessageType type, const char *cosmetic) {
    uint32_t number = trial_number(trial, CONTENT_COSMETICS, cosmetic);
    return trial_request(trial, ANN, (Message){type, .equip_cosmetic = {number}});
}

static const char *detach_all(Trial *trial, const char *slot) {
    return trial_request(trial, ANN,
                         (Message){MESSAGE_DETACH_ALL_COSMETICS, .detach_all_cosmetics = {slot}});
}

static const char *wear_only(Trial *trial, const char *first, const char *second) {
    CosmeticList list = {2,
                         {trial_number(trial, CONTENT_COSMETICS, first),
                          trial_number(trial, CONTENT_COSMETICS, second)}};
    return trial_request(trial, ANN, (Message){MESSAGE_SET_COSMETICS, .set_cosmetics = {list}});
}

static uint32_t worn_count(const Trial *trial) {
    return trial->views[BOB].players[ANN].cosmetics.count;
}

static bool wears(const Trial *trial, const char *cosmetic) {
    const CosmeticList *list = &trial->views[BOB].players[ANN].cosmetics;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->cosmetics[i] == trial_number(trial, CONTENT_COSMETICS, cosmetic)) {
            return true;
        }
    }
    return false;
}

START_TEST(a_slot_holds_several_cosmetics) {
    Trial *trial = trial_create(meadow_load(), 1);
    ask(trial, MESSAGE_EQUIP_COSMETIC, "cap");
    ask(trial, MESSAGE_EQUIP_COSMETIC, "cap");
    ask(trial, MESSAGE_TOGGLE_COSMETIC, "feather");
    ask(trial, MESSAGE_EQUIP_COSMETIC, "scarf");
    ck_assert_uint_eq(worn_count(trial), 3);
    ask(trial, MESSAGE_TOGGLE_COSMETIC, "cap");
    ck_assert(!wears(trial, "cap") && wears(trial, "feather"));
    ask(trial, MESSAGE_DETACH_COSMETIC, "feather");
    ck_assert_uint_eq(worn_count(trial), 1);

    ask(trial, MESSAGE_EQUIP_COSMETIC, "cap");
    ask(trial, MESSAGE_EQUIP_COSMETIC, "feather");
    ck_assert_str_eq(detach_all(trial, "Tail"), "unknownSlot");
    ck_assert_str_eq(detach_all(trial, "head"), "");
    ck_assert(worn_count(trial) == 1 && wears(trial, "scarf"));
    detach_all(trial, "");
    ck_assert_uint_eq(worn_count(trial), 0);
    ck_assert_uint_eq(memory_store_count(trial->store, "cosmetics"), 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_player_wears_only_what_they_own) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t crown = trial_number(trial, CONTENT_COSMETICS, "crown");
    ask(trial, MESSAGE_EQUIP_COSMETIC, "scarf");
    ck_assert_str_eq(ask(trial, MESSAGE_EQUIP_COSMETIC, "halo"), "unknownCosmetic");
    ck_assert_str_eq(ask(trial, MESSAGE_TOGGLE_COSMETIC, "crown"), "notOwned");
    ck_assert_str_eq(wear_only(trial, "cap", "crown"), "notOwned");
    ck_assert(worn_count(trial) == 1 && wears(trial, "scarf"));

    ck_assert(admin_grant_cosmetic(trial->game, ANN + 1, "crown", NULL));
    ck_assert(trial->views[ANN].owned[crown]);
    ck_assert_str_eq(wear_only(trial, "cap", "crown"), "");
    ck_assert(worn_count(trial) == 2 && wears(trial, "crown"));

    ck_assert(admin_revoke_cosmetic(trial->game, ANN + 1, "crown", NULL));
    ck_assert(!trial->views[ANN].owned[crown] && !wears(trial, "crown"));
    ck_assert(!admin_revoke_cosmetic(trial->game, ANN + 1, "crown", NULL));
    trial_destroy(trial);
}
END_TEST

START_TEST(a_cosmetic_that_content_loses_comes_back_with_it) {
    Trial *trial = trial_create(meadow_load(), 1);
    admin_grant_cosmetic(trial->game, ANN + 1, "crown", NULL);
    wear_only(trial, "cap", "crown");
    trial_reload(trial, meadow_load_edited());
    ck_assert(worn_count(trial) == 1 && wears(trial, "cap"));
    wear_only(trial, "scarf", "scarf");

    trial_restart(trial, meadow_load_edited());
    trial_join(trial, ANN);
    trial_join(trial, BOB);
    ck_assert(worn_count(trial) == 1 && wears(trial, "scarf"));
    trial_reload(trial, meadow_load());
    ck_assert(worn_count(trial) == 2 && wears(trial, "crown"));
    ck_assert(trial->views[ANN].owned[trial_number(trial, CONTENT_COSMETICS, "crown")]);
    trial_destroy(trial);
}
END_TEST

START_TEST(an_appearance_is_checked_and_kept) {
    Trial *trial = trial_create(meadow_load(), 1);
    ck_assert_str_eq(
        trial_request(trial, ANN,
                      (Message){MESSAGE_SET_APPEARANCE,
                                .set_appearance = {{"fox", HEIGHT_MAX_MM + 1, false}}}),
        "appearance");
    ck_assert_str_eq(trial_request(trial, ANN,
                                   (Message){MESSAGE_SET_APPEARANCE,
                                             .set_appearance = {{"\x1b[2J", 1700, false}}}),
                     "appearance");
    ck_assert_str_eq(trial->views[ANN].refusal, "appearance");
    Message fox = {MESSAGE_SET_APPEARANCE, .set_appearance = {{"fox", 1700, true}}};
    requests_handle_in_game(trial->game, ANN, &fox);
    ck_assert_uint_gt(game_presence(trial->game, ANN).last_change, trial->journal.committed);
    trial_settle(trial);

    trial_restart(trial, meadow_load());
    trial_join(trial, ANN);
    Appearance kept = game_presence(trial->game, ANN).appearance;
    ck_assert_str_eq(kept.avatar, "fox");
    ck_assert(kept.height_mm == 1700 && kept.left_handed);
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_slot_holds_several_cosmetics);
    tcase_add_test(tests, a_player_wears_only_what_they_own);
    tcase_add_test(tests, a_cosmetic_that_content_loses_comes_back_with_it);
    tcase_add_test(tests, an_appearance_is_checked_and_kept);
}
