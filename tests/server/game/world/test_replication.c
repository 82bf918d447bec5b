#include "base/random.h"
#include "server/game/game_limits.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <math.h>

// Nothing farther than this past the range is known.
#define SLACK_M (2 * REPLICATION_STEP_M + REPLICATION_HYSTERESIS_M + GRID_CELL_M * M_SQRT2)

static void require_range(const Trial *trial, uint16_t slot) {
    const ClientView *view = &trial->views[slot];
    ResourceReport report;
    for (size_t cursor = 0; admin_next_resource(trial->game, &cursor, &report);) {
        double distance_m = position_distance_m(report.position, view->root.position);
        const SeenEntity *seen = view_find(view, SEEN_RESOURCE, report.resource_id);
        REQUIRE(seen ? distance_m <= trial->rules.resource_range_m + SLACK_M
                     : distance_m > trial->rules.resource_range_m);
        REQUIRE(!seen || position_equal(seen->position, report.position));
    }
}

static uint32_t news_of(const ClientView *view) {
    return view->counts[MESSAGE_RESOURCE_ENTERED] + view->counts[MESSAGE_RESOURCE_LEFT];
}

static Trial *plant_forest(void) {
    Trial *trial = trial_create(meadow_load(), 1);
    Random random = {3};
    for (int i = 0; i < 1500; i++) {
        trial_spawn(trial, "sure_tree",
                    trial_at(random_unit(&random) * 1600 - 800, random_unit(&random) * 1600 - 800));
    }
    return trial;
}

START_TEST(a_walker_knows_what_is_in_range_and_little_else) {
    Trial *trial = plant_forest();
    for (int step = 0; step < 200; step++) {
        trial_run_ms(trial, 500);
        REQUIRE(trial_move(trial, ANN, (Root){.position = trial_at(-3.0 * step, 2.0 * step)})[0] ==
                '\0');
        require_range(trial, ANN);
    }
    ck_assert_uint_gt(trial->views[ANN].counts[MESSAGE_RESOURCE_LEFT], 100);
    trial_destroy(trial);
}
END_TEST

START_TEST(pacing_on_a_border_makes_nothing_flicker) {
    Trial *trial = plant_forest();
    uint32_t news = 0;
    for (int step = 0; step < 40; step++) {
        news = step == 4 ? news_of(&trial->views[ANN]) : news;
        trial_run_ms(trial, 2000);
        REQUIRE(trial_move(trial, ANN, (Root){.position = trial_at(step % 2 * 12, 0)})[0] == '\0');
    }
    ck_assert_uint_eq(news_of(&trial->views[ANN]), news);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_new_range_applies_to_players_who_stand_still) {
    static const float RANGES_M[] = {10, 2000, 100};
    Trial *trial = plant_forest();
    for (size_t i = 0; i < COUNT_OF(RANGES_M); i++) {
        trial->rules.resource_range_m = RANGES_M[i];
        game_set_rules(trial->game, &trial->rules);
        trial_settle(trial);
        require_range(trial, ANN);
    }
    trial_destroy(trial);
}
END_TEST

// Lets Ann's queue take a little at a time, until she knows so many resources.
static void trickle_until(Trial *trial, uint32_t count) {
    const ClientView *ann = &trial->views[ANN];
    for (int turn = 0;
         ann->counts[MESSAGE_RESOURCE_ENTERED] - ann->counts[MESSAGE_RESOURCE_LEFT] != count;
         turn++) {
        REQUIRE(turn < 1000);
        trial->room[ANN] = 1000;
        trial_run_ms(trial, REPLICATION_RETRY_MS);
        REQUIRE(trial->room[ANN] > -GRID_CHUNK_ENTITIES_MAX);
    }
}

START_TEST(more_than_65535_in_one_place_all_come_and_go_as_the_queue_allows) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (int i = 0; i < 66000; i++) {
        uint32_t id;
        REQUIRE(admin_spawn(trial->game, "sure_tree", NULL, trial_at(2000, 0), &id, NULL));
        buffer_clear(&trial->journal.open);
    }
    trial_give(trial, ANN, "logs", 1);
    trial->room[ANN] = 0;
    trial_teleport(trial, ANN, NULL, trial_at(2000, 0));
    trickle_until(trial, 66000);
    trial->room[ANN] = 0;
    trial_teleport(trial, ANN, NULL, trial_at(4000, 0));
    trickle_until(trial, 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_joiner_is_synced_once_the_scenery_is_sent) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial->online[CAT] = true;
    trial->joining = true;
    game_join(trial->game, CAT, CAT + 1, &(Appearance){0});
    trial_settle(trial);
    ck_assert(!game_is_synced(trial->game, CAT));
    trial->room[CAT] = 100;
    trial_run_ms(trial, REPLICATION_RETRY_MS);
    ck_assert(game_is_synced(trial->game, CAT));
    require_range(trial, CAT);
    trial_destroy(trial);
}
END_TEST

START_TEST(spots_that_roam_enter_move_and_leave) {
    Content *lake =
        WORLD("items.json", "[{'id':'fish'}]", "resources.json",
              "[{'id':'spot','type':'fishing_spot','harvestYield':[{'itemId':'fish'}]}]",
              "world-areas.json",
              "{'areas':{'lake':{'bounds':{'minX':-500,'maxX':500,'minZ':-500,'maxZ':500},"
              "'fishing':{'spotCount':40,'spotTypes':['spot']}}}}");
    Trial *trial = trial_create(lake, 1);
    for (int turn = 0; turn < 200; turn++) {
        trial_run_ticks(trial, 20);
        require_range(trial, ANN);
    }
    ck_assert_uint_gt(trial->views[ANN].counts[MESSAGE_RESOURCE_MOVED], 0);
    ck_assert_uint_gt(trial->views[ANN].counts[MESSAGE_RESOURCE_LEFT], 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(spots_neither_start_nor_land_on_each_other) {
    Content *pond =
        WORLD("items.json", "[{'id':'fish'}]", "resources.json",
              "[{'id':'spot','type':'fishing_spot','harvestYield':[{'itemId':'fish'}]}]",
              "world-areas.json",
              "{'areas':{'pond':{'bounds':{'minX':0,'maxX':9,'minZ':0,'maxZ':9},"
              "'fishing':{'spotCount':10,'spotTypes':['spot']}}}}");
    Trial *trial = trial_create(pond, 1);
    const ClientView *ann = &trial->views[ANN];
    while (ann->counts[MESSAGE_RESOURCE_MOVED] < 100) {
        for (uint32_t a = 1; a <= 10; a++) {
            for (uint32_t b = 1; b < a; b++) {
                REQUIRE(position_distance_m(view_find(ann, SEEN_RESOURCE, a)->position,
                                            view_find(ann, SEEN_RESOURCE, b)->position) >= 1.6);
            }
        }
        trial_run_ticks(trial, 20);
    }
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_walker_knows_what_is_in_range_and_little_else);
    tcase_add_test(tests, pacing_on_a_border_makes_nothing_flicker);
    tcase_add_test(tests, a_new_range_applies_to_players_who_stand_still);
    tcase_add_test(tests, more_than_65535_in_one_place_all_come_and_go_as_the_queue_allows);
    tcase_add_test(tests, a_joiner_is_synced_once_the_scenery_is_sent);
    tcase_add_test(tests, spots_that_roam_enter_move_and_leave);
    tcase_add_test(tests, spots_neither_start_nor_land_on_each_other);
}
