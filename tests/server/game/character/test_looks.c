#include "tests/server/game/support/stage.h"
#include "tests/support/suite.h"

// The three requests about one cosmetic have the same fields.
static const char *ask(Stage *stage, MessageType type, const char *cosmetic) {
    uint32_t number = stage_number(stage, CONTENT_COSMETICS, cosmetic);
    return stage_request(stage, ANN, (Message){type, .equip_cosmetic = {number}});
}

static const char *detach_all(Stage *stage, const char *slot) {
    return stage_request(stage, ANN,
                         (Message){MESSAGE_DETACH_ALL_COSMETICS, .detach_all_cosmetics = {slot}});
}

static const char *wear_only(Stage *stage, const char *first, const char *second) {
    CosmeticList list = {2,
                         {stage_number(stage, CONTENT_COSMETICS, first),
                          stage_number(stage, CONTENT_COSMETICS, second)}};
    return stage_request(stage, ANN, (Message){MESSAGE_SET_COSMETICS, .set_cosmetics = {list}});
}

static uint32_t worn_count(const Stage *stage) {
    return stage->sights[BOB].players[ANN].cosmetics.count;
}

static bool wears(const Stage *stage, const char *cosmetic) {
    const CosmeticList *list = &stage->sights[BOB].players[ANN].cosmetics;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->cosmetics[i] == stage_number(stage, CONTENT_COSMETICS, cosmetic)) {
            return true;
        }
    }
    return false;
}

START_TEST(a_slot_holds_several_cosmetics) {
    Stage *stage = stage_create(meadow_load(), 1);
    ask(stage, MESSAGE_EQUIP_COSMETIC, "cap");
    ask(stage, MESSAGE_EQUIP_COSMETIC, "cap");
    ask(stage, MESSAGE_TOGGLE_COSMETIC, "feather");
    ask(stage, MESSAGE_EQUIP_COSMETIC, "scarf");
    ck_assert_uint_eq(worn_count(stage), 3);
    ask(stage, MESSAGE_TOGGLE_COSMETIC, "cap");
    ck_assert(!wears(stage, "cap") && wears(stage, "feather"));
    ask(stage, MESSAGE_DETACH_COSMETIC, "feather");
    ck_assert_uint_eq(worn_count(stage), 1);

    ask(stage, MESSAGE_EQUIP_COSMETIC, "cap");
    ask(stage, MESSAGE_EQUIP_COSMETIC, "feather");
    ck_assert_str_eq(detach_all(stage, "Tail"), "unknownSlot");
    ck_assert_str_eq(detach_all(stage, "head"), "");
    ck_assert(worn_count(stage) == 1 && wears(stage, "scarf"));
    detach_all(stage, "");
    ck_assert_uint_eq(worn_count(stage), 0);
    ck_assert_uint_eq(memory_store_count(stage->store, "cosmetics"), 0);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_player_wears_only_what_they_own) {
    Stage *stage = stage_create(meadow_load(), 1);
    uint32_t crown = stage_number(stage, CONTENT_COSMETICS, "crown");
    ask(stage, MESSAGE_EQUIP_COSMETIC, "scarf");
    ck_assert_str_eq(ask(stage, MESSAGE_EQUIP_COSMETIC, "halo"), "unknownCosmetic");
    ck_assert_str_eq(ask(stage, MESSAGE_TOGGLE_COSMETIC, "crown"), "notOwned");
    ck_assert_str_eq(wear_only(stage, "cap", "crown"), "notOwned");
    ck_assert(worn_count(stage) == 1 && wears(stage, "scarf"));

    ck_assert(admin_grant_cosmetic(stage->game, ANN + 1, "crown", NULL));
    ck_assert(stage->sights[ANN].owned[crown]);
    ck_assert_str_eq(wear_only(stage, "cap", "crown"), "");
    ck_assert(worn_count(stage) == 2 && wears(stage, "crown"));

    ck_assert(admin_revoke_cosmetic(stage->game, ANN + 1, "crown", NULL));
    ck_assert(!stage->sights[ANN].owned[crown] && !wears(stage, "crown"));
    ck_assert(!admin_revoke_cosmetic(stage->game, ANN + 1, "crown", NULL));
    stage_destroy(stage);
}
END_TEST

START_TEST(a_cosmetic_that_content_loses_comes_back_with_it) {
    Stage *stage = stage_create(meadow_load(), 1);
    admin_grant_cosmetic(stage->game, ANN + 1, "crown", NULL);
    wear_only(stage, "cap", "crown");
    stage_reload(stage, meadow_load_edited());
    ck_assert(worn_count(stage) == 1 && wears(stage, "cap"));
    wear_only(stage, "scarf", "scarf");

    stage_restart(stage, meadow_load_edited());
    stage_join(stage, ANN);
    stage_join(stage, BOB);
    ck_assert(worn_count(stage) == 1 && wears(stage, "scarf"));
    stage_reload(stage, meadow_load());
    ck_assert(worn_count(stage) == 2 && wears(stage, "crown"));
    ck_assert(stage->sights[ANN].owned[stage_number(stage, CONTENT_COSMETICS, "crown")]);
    stage_destroy(stage);
}
END_TEST

START_TEST(an_appearance_is_checked_and_kept) {
    Stage *stage = stage_create(meadow_load(), 1);
    ck_assert(
        !game_set_appearance(stage->game, ANN, &(Appearance){"fox", HEIGHT_MAX_MM + 1, false}));
    ck_assert(!game_set_appearance(stage->game, ANN, &(Appearance){"\x1b[2J", 1700, false}));
    ck_assert_str_eq(stage->sights[ANN].refusal, "appearance");
    ck_assert(game_set_appearance(stage->game, ANN, &(Appearance){"fox", 1700, true}));
    ck_assert_uint_gt(game_presence(stage->game, ANN).last_change, stage->journal.committed);
    stage_settle(stage);

    stage_restart(stage, meadow_load());
    stage_join(stage, ANN);
    Appearance kept = game_presence(stage->game, ANN).appearance;
    ck_assert_str_eq(kept.avatar, "fox");
    ck_assert(kept.height_mm == 1700 && kept.left_handed);
    stage_destroy(stage);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_slot_holds_several_cosmetics);
    tcase_add_test(tests, a_player_wears_only_what_they_own);
    tcase_add_test(tests, a_cosmetic_that_content_loses_comes_back_with_it);
    tcase_add_test(tests, an_appearance_is_checked_and_kept);
}
