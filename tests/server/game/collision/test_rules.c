// The rules of walls and floors, one case at a time. test_bots.c plays them over a bad network.
#include "tests/server/game/collision/level.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

#define AT(x, y, z) "'position':{'x':" #x ",'y':" #y ",'z':" #z "}"

enum {
    MOVE_MS = 33
};

static Position at(double x, double y, double z) {
    return position_from_metres((double[]){x, y, z});
}

// It frees the triangles.
static Content *load_triangles(GltfTriangles triangles, const char *space_fields,
                               const char *area) {
    Report report = {0};
    Content *content = level_load(&triangles, space_fields, area, &report);
    ck_assert_msg(content, "%s", content ? "" : report.lines[REPORT_ERROR].items[0]);
    report_free(&report);
    free(triangles.items);
    return content;
}

static Content *load(const char *space_fields, const char *area) {
    return load_triangles(level_triangles(40), space_fields, area);
}

static Content *load_with_box(LevelBox box) {
    GltfTriangles triangles = level_triangles(40);
    level_add_box(&triangles, box);
    return load_triangles(triangles, "", "");
}

static Position place_of(const Trial *trial, uint16_t slot) {
    return game_presence(trial->game, slot).root.position;
}

static void expect_at(const Trial *trial, uint16_t slot, Position expected) {
    Position place = place_of(trial, slot);
    ck_assert_msg(position_distance_m(place, expected) < 0.005, "at %d %d %d", place.mm[0],
                  place.mm[1], place.mm[2]);
    ck_assert(position_equal(trial->views[slot].root.position, place) ||
              strcmp(trial->views[slot].refusal, "") == 0);
}

static const char *move(Trial *trial, Position to) {
    trial_run_ms(trial, MOVE_MS);
    return trial_move(trial, ANN, (Root){.position = to});
}

// In a straight line, until a move is refused.
static const char *walk(Trial *trial, Position to, double stride_m) {
    Position from = place_of(trial, ANN);
    int count = (int)ceil(position_distance_m(from, to) / stride_m);
    for (int i = 1; i <= count; i++) {
        Position next;
        for (int axis = 0; axis < 3; axis++) {
            next.mm[axis] =
                from.mm[axis] + (int32_t)((int64_t)(to.mm[axis] - from.mm[axis]) * i / count);
        }
        const char *refusal = move(trial, next);
        if (*refusal) {
            return refusal;
        }
    }
    return "";
}

// --- Moving. ---

// With strides of 0.1 m, some end exactly on a wall's face.
START_TEST(no_stride_goes_through_a_wall) {
    static const double STRIDES_M[] = {0.001, 0.1, 0.25, 0.7, 10};
    static const double WAYS[][2][3] = {
        {{4, 0, -2}, {6, 0, -2}},       // into the house, 1.5 m from its door
        {{9, 0, 0}, {11, 0, 0}},        // between its rooms
        {{-4, 0, 15}, {-2, 0, 15}},     // the wall that stands alone
        {{19, 0, 12.9}, {21, 0, 12.9}}, // between the vault's bars
        {{19, 0, 12.4}, {21, 0, 13.4}}, // the same, aslant
        {{8, 3.2, 0}, {8, 0, 0}},       // down through the roof
        {{0, 0, 0}, {0, -3, 0}},        // into the ground
        {{-7, 0, 0}, {-14, 0, 0}},      // into the hill
    };
    Trial *trial = trial_create(load("", ""), 1);
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        trial_teleport(trial, ANN, NULL, position_from_metres(WAYS[i][0]));
        trial_run_ms(trial, 5000);
        const char *refusal = walk(trial, position_from_metres(WAYS[i][1]), STRIDES_M[_i]);
        ck_assert_msg(strcmp(refusal, "blocked") == 0, "way %zu got \"%s\"", i, refusal);
        ck_assert_str_eq(trial->views[ANN].cause, "correction");
    }
    trial_destroy(trial);
}
END_TEST

START_TEST(a_fence_stops_a_walk_but_not_a_hop) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(-2, 0, -9));
    ck_assert_str_eq(walk(trial, at(-2, 0, -11), 0.25), "blocked");
    ck_assert_str_eq(move(trial, at(-2, 0, -12)), "");

    trial->rules.hop_max_m = 0.1F;
    game_set_rules(trial->game, &trial->rules);
    ck_assert_str_eq(move(trial, at(-2, 0, -9)), "blocked");
    trial_destroy(trial);
}
END_TEST

START_TEST(hops_go_through_a_window_onto_a_roof_and_over_a_hill) {
    static const double HOPS[][2][3] = {{{17, 0, -2.5}, {12, 0, -2.5}},
                                        {{2, 0, -3}, {7, 3.2, -3}},
                                        {{7, 3.2, -3}, {1, 0, -3}},
                                        {{-24, 5.25, 0}, {-16, 5.25, 0}}};
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, position_from_metres(HOPS[_i][0]));
    ck_assert_str_eq(move(trial, position_from_metres(HOPS[_i][1])), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_player_may_brush_along_a_wall) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(4.95, 0, -4));
    ck_assert_str_eq(walk(trial, at(4.95, 0, 4), 0.1), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(lost_moves_explain_a_way_round_but_none_into_a_closed_room) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(4, 0, -3));
    trial_run_ms(trial, 1000);
    trial->sequence += 30;
    ck_assert_str_eq(move(trial, at(6, 0, -3)), "");

    // A player who claims to have lost them gains nothing: the way round is paid for.
    int crossings = 0;
    for (int i = 1; i <= 300; i++) {
        trial->sequence += 30;
        crossings += !*move(trial, at(place_of(trial, ANN).mm[0] > 5000 ? 4 : 6, 0, -3));
    }
    ck_assert_int_le(crossings, (18 + 10 * TRIAL_SPEED_M_PER_S) / 5);

    trial_teleport(trial, ANN, NULL, at(19, 0, 13));
    trial_run_ms(trial, 60000);
    trial->sequence += 1000;
    ck_assert_str_eq(move(trial, at(22, 0, 13)), "blocked");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_hop_passes_soon_after_a_second_of_lost_moves) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(-10, 0, -20));
    trial_run_ms(trial, 1500);
    trial->sequence += 45;
    ck_assert_str_eq(move(trial, at(2, 0, -20)), "");
    ck_assert_str_eq(move(trial, at(12, 0, -20)), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_player_who_flies_up_is_put_on_the_ground) {
    static const double STRIDES_M[] = {0.02, 0.25, 5};
    Trial *trial = trial_create(load("", ""), 1);
    ck_assert_str_eq(walk(trial, at(0, 5, 0), STRIDES_M[_i]), "flying");
    expect_at(trial, ANN, at(0, 0, 0));
    ck_assert_str_eq(trial->views[ANN].cause, "correction");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_space_can_allow_higher_jumps) {
    Trial *trial = trial_create(load(",'jumpHeight':6", ""), 1);
    ck_assert_str_eq(walk(trial, at(0, 5.9, 0), 0.2), "");
    ck_assert_str_eq(walk(trial, at(0, 7, 0), 0.2), "flying");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_long_fall_passes_and_gliding_does_not) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(28, 60, -30));
    for (int i = 1; place_of(trial, ANN).mm[1] > 0; i++) {
        double s = i * MOVE_MS / 1000.0;
        ck_assert_str_eq(move(trial, at(28 - 8 * s, fmax(60 - 4.9 * s * s, 0), -30)), "");
    }
    trial_teleport(trial, ANN, NULL, at(28, 60, -30));
    ck_assert_str_eq(walk(trial, at(-20, 60, -30), 0.2), "flying");
    ck_assert_int_eq(place_of(trial, ANN).mm[1], 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_player_may_stand_with_their_middle_past_an_edge) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(28.1, 60, -31.5));
    for (int i = 0; i < 300; i++) {
        ck_assert_str_eq(move(trial, at(27.7, 60, -31.5 + i * 0.01)), "");
    }
    trial_destroy(trial);
}
END_TEST

// The jump reaches 2.5 m, of which the crate is 1.1.
START_TEST(a_jump_passes_from_a_crate_that_was_touched_unseen) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(-1, 0, -12));
    trial_run_ms(trial, 600);
    trial->sequence += 18;
    for (int i = 3; i <= 32; i++) {
        double s = i * MOVE_MS / 1000.0;
        ck_assert_str_eq(move(trial, at(1.5 + 8 * s, 1.1 + 5.2 * s - 4.9 * s * s, -12)), "");
    }
    trial_destroy(trial);
}
END_TEST

START_TEST(a_player_who_falls_off_the_world_goes_to_the_spawn) {
    static const char *const BOUNDS[] = {
        "", ",'bounds':{'minX':-99,'maxX':99,'minZ':-99,'maxZ':99,'minY':-3}"};
    Trial *trial = trial_create(load(BOUNDS[_i], ""), 1);
    trial_teleport(trial, ANN, NULL, at(39.9, 0, 0));
    for (int i = 1; i < 100 && place_of(trial, ANN).mm[0] != 0; i++) {
        ck_assert_str_eq(move(trial, at(40 + i * 0.2, -0.005 * i * i, 0)), "");
    }
    expect_at(trial, ANN, at(0, 0, 0));
    trial_destroy(trial);
}
END_TEST

START_TEST(walls_hold_as_well_far_from_the_origin) {
    GltfTriangles triangles = {0};
    level_add_box(&triangles, (LevelBox){{{899990, -1, -10}}, {{900010, 0, 10}}});
    level_add_box(&triangles, (LevelBox){{{900002, 0, -10}}, {{900002.125F, 3, 10}}});
    Trial *trial = trial_create(load_triangles(triangles, ",'spawn':{'x':900000,'z':0}", ""), 1);
    ck_assert_str_eq(walk(trial, at(900003, 0, 0), 0.005), "blocked");
    ck_assert_double_lt(position_distance_m(place_of(trial, ANN), at(900002, 0, 0)), 0.02);
    trial_destroy(trial);
}
END_TEST

// --- Reaching. ---

START_TEST(nothing_is_used_through_a_wall_or_a_floor) {
    Trial *trial = trial_create(
        load("", "'resources':[{'resourceId':'herb'," AT(
                     6, 0, -3) "}],"
                               "'stations':[{'type':'bank'," AT(
                                   6, 0, -3.5) "}],"
                                               "'doors':[{" AT(6, 0, -2.5) ",'to':{}}]"),
        1);
    trial_teleport(trial, BOB, NULL, at(5.5, 0, -3));
    trial_give(trial, BOB, "mint", 1);
    trial_give(trial, ANN, "mint", 1);
    ck_assert_str_eq(trial_drop(trial, BOB, "mint", 1), "");
    const Position places[] = {at(4.7, 0, -3), at(6, 3.2, -3), at(8, 0, -3)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        bool is_inside = i == 2;
        trial_teleport(trial, ANN, NULL, places[i]);
        ck_assert_str_eq(trial_gather(trial, ANN, 1), is_inside ? "" : "blocked");
        ck_assert_str_eq(trial_pick_up(trial, ANN, 1), is_inside ? "" : "blocked");
        ck_assert_str_eq(trial_deposit(trial, ANN, "mint", 1), is_inside ? "" : "noBank");
        ck_assert_str_eq(trial_use_door(trial, ANN, 2), is_inside ? "" : "blocked");
    }
    trial_destroy(trial);
}
END_TEST

START_TEST(a_fence_or_the_thing_itself_is_not_in_the_way) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(-2, 0, -9));
    ck_assert_str_eq(trial_gather(trial, ANN, trial_spawn(trial, "herb", at(-2, 0, -10.5))), "");
    uint32_t in_the_rock = trial_spawn(trial, "herb", at(0, 0, 25));
    trial_teleport(trial, ANN, NULL, at(0.5, 0, 23));
    ck_assert_str_eq(trial_gather(trial, ANN, in_the_rock), "");
    ck_assert_str_eq(trial_gather(trial, ANN, trial_spawn(trial, "herb", at(0, 0, 26))), "blocked");
    trial_teleport(trial, ANN, NULL, at(0, 3, 23));
    ck_assert_str_eq(trial_gather(trial, ANN, in_the_rock), "flying");
    trial_destroy(trial);
}
END_TEST

START_TEST(with_no_mesh_nobody_gathers_from_under_the_ground_or_from_the_air) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    static const double HEIGHTS_M[] = {-3, -1.6, 1.6, 3, -1, 1};
    for (size_t i = 0; i < COUNT_OF(HEIGHTS_M); i++) {
        ck_assert_str_eq(move(trial, at(1, HEIGHTS_M[i], 0)), "");
        ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_ROCK), i < 4 ? "tooFar" : "");
        ck_assert_str_eq(trial_withdraw(trial, ANN, "logs", 1), i < 4 ? "noBank" : "notHeld");
        trial_run_ms(trial, 1000);
    }
    trial_destroy(trial);
}
END_TEST

START_TEST(what_is_dropped_in_a_fall_lands_on_the_ground) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_give(trial, ANN, "mint", 1);
    trial_teleport(trial, ANN, NULL, at(1, 20, 0));
    ck_assert_str_eq(trial_drop(trial, ANN, "mint", 1), "");
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_reload_that_builds_a_wall_ends_a_session_through_it) {
    Trial *trial = trial_create(load("", ""), 1);
    ck_assert_str_eq(trial_gather(trial, ANN, trial_spawn(trial, "herb", at(2, 0, 0))), "");
    trial_reload(trial, load("", ""));
    ck_assert_uint_ne(trial->views[ANN].gathering, 0);
    trial_reload(trial, load_with_box((LevelBox){{{1, 0, -3}}, {{1.2F, 3, 3}}}));
    ck_assert_str_eq(trial->views[ANN].stop_reason, "blocked");
    trial_destroy(trial);
}
END_TEST

// --- Never stuck. ---

START_TEST(a_teleport_into_a_solid_ends_on_top_of_it) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(-20, 0, 0));
    expect_at(trial, ANN, at(-20, 7, 0));
    trial_teleport(trial, ANN, NULL, at(0, 0, 25));
    expect_at(trial, ANN, at(0, 2, 25));
    trial_teleport(trial, ANN, NULL, at(5.1, 0, -3));
    expect_at(trial, ANN, at(5.1, 3.2, -3));
    trial_teleport(trial, ANN, NULL, at(23, 0, 13));
    expect_at(trial, ANN, at(23, 0, 13));
    ck_assert(!admin_teleport(trial->game, ANN + 1, NULL, at(100, 0, 0), &trial->error));
    ck_assert(strstr(trial->error.message, "no floor"));
    trial_destroy(trial);
}
END_TEST

START_TEST(a_reload_buries_nobody_online_or_not) {
    Trial *trial = trial_create(load("", ""), 1);
    trial_teleport(trial, ANN, NULL, at(0, 0, -25));
    trial_teleport(trial, BOB, NULL, at(2, 0, -25));
    trial_leave(trial, BOB);
    trial_reload(trial, load_with_box((LevelBox){{{-15, -1, -39}}, {{15, 4, -15}}}));
    expect_at(trial, ANN, at(0, 4, -25));
    ck_assert_str_eq(trial->views[ANN].cause, "teleport");
    ck_assert_str_eq(move(trial, at(0.2, 4, -25)), "");
    trial_join(trial, BOB);
    expect_at(trial, BOB, at(2, 4, -25));
    trial_destroy(trial);
}
END_TEST

START_TEST(indoors_a_buried_player_goes_to_the_spawn_and_not_onto_the_roof) {
    Trial *trial = trial_create(load(",'spawn':{'x':7,'z':0}", ""), 1);
    trial_teleport(trial, ANN, NULL, at(13, 0, 0));
    GltfTriangles triangles = level_triangles(40);
    level_add_box(&triangles, (LevelBox){{{12, 0, -1}}, {{14, 3, 1}}});
    trial_reload(trial, load_triangles(triangles, ",'spawn':{'x':7,'z':0}", ""));
    expect_at(trial, ANN, at(7, 0, 0));
    trial_destroy(trial);
}
END_TEST

START_TEST(a_roof_with_no_underside_buries_nobody) {
    GltfTriangles triangles = level_triangles(40);
    ARRAY_PUSH(&triangles, (GltfTriangle){.corners = {{-5, 3, -5}, {0, 3, 5}, {4, 3, -5}}});
    Trial *trial = trial_create(load_triangles(triangles, "", ""), 1);
    expect_at(trial, ANN, at(0, 0, 0));
    trial_destroy(trial);
}
END_TEST

// --- Locks. ---

START_TEST(a_door_asks_for_a_level_and_a_key_which_is_kept) {
    Trial *trial = trial_create(
        load("", "'stations':[{'type':'bank'," AT(0, 0, 1) "}],'doors':[{'name':'The vault'," AT(
                     1, 0, 0) ",'to':{" AT(23, 0, 13) "},"
                                                      "'requirements':{'skills':{'foraging':5},'"
                                                      "items':[{'itemId':'key'}]}}]"),
        1);
    ck_assert_str_eq(trial_use_door(trial, ANN, 2), "level");
    trial_set_level(trial, ANN, "foraging", 5);
    trial_give(trial, ANN, "key", 1);
    ck_assert_str_eq(trial_deposit(trial, ANN, "key", 1), "");
    ck_assert_str_eq(trial_use_door(trial, ANN, 2), "notHeld");
    ck_assert_str_eq(trial->views[ANN].refusal_message, "The vault opens only if you carry 1 key.");
    ck_assert_str_eq(trial_withdraw(trial, ANN, "key", 1), "");
    ck_assert_str_eq(trial_use_door(trial, ANN, 2), "");
    expect_at(trial, ANN, at(23, 0, 13));
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "key"), 1);
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, no_stride_goes_through_a_wall, 0, 5);
    tcase_add_test(tests, a_fence_stops_a_walk_but_not_a_hop);
    tcase_add_loop_test(tests, hops_go_through_a_window_onto_a_roof_and_over_a_hill, 0, 4);
    tcase_add_test(tests, a_player_may_brush_along_a_wall);
    tcase_add_test(tests, lost_moves_explain_a_way_round_but_none_into_a_closed_room);
    tcase_add_test(tests, a_hop_passes_soon_after_a_second_of_lost_moves);
    tcase_add_loop_test(tests, a_player_who_flies_up_is_put_on_the_ground, 0, 3);
    tcase_add_test(tests, a_space_can_allow_higher_jumps);
    tcase_add_test(tests, a_long_fall_passes_and_gliding_does_not);
    tcase_add_test(tests, a_player_may_stand_with_their_middle_past_an_edge);
    tcase_add_test(tests, a_jump_passes_from_a_crate_that_was_touched_unseen);
    tcase_add_loop_test(tests, a_player_who_falls_off_the_world_goes_to_the_spawn, 0, 2);
    tcase_add_test(tests, walls_hold_as_well_far_from_the_origin);
    tcase_add_test(tests, nothing_is_used_through_a_wall_or_a_floor);
    tcase_add_test(tests, a_fence_or_the_thing_itself_is_not_in_the_way);
    tcase_add_test(tests, with_no_mesh_nobody_gathers_from_under_the_ground_or_from_the_air);
    tcase_add_test(tests, what_is_dropped_in_a_fall_lands_on_the_ground);
    tcase_add_test(tests, a_reload_that_builds_a_wall_ends_a_session_through_it);
    tcase_add_test(tests, a_teleport_into_a_solid_ends_on_top_of_it);
    tcase_add_test(tests, a_reload_buries_nobody_online_or_not);
    tcase_add_test(tests, indoors_a_buried_player_goes_to_the_spawn_and_not_onto_the_roof);
    tcase_add_test(tests, a_roof_with_no_underside_buries_nobody);
    tcase_add_test(tests, a_door_asks_for_a_level_and_a_key_which_is_kept);
}
