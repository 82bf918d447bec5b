// Shared objects, from one real client to another.
#include "server/game/game_parts.h"
#include "server/host/host_state.h"
#include "tests/server/host/operator.h"

#include <math.h>

static const float UPRIGHT[4] = {0, 0, 0, 1};
static Sim *sim;
static SimPlayer *ann;
static SimPlayer *bob;
static uint32_t ball;

static uint32_t spawn(const char *arguments) {
    sim_command(sim, "/SpawnObject %s", arguments);
    return (uint32_t)operator_number(sim, "objectId");
}

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    ann = sim_join(sim, "Ann");
    bob = sim_join(sim, "Bob");
    ball = spawn("ball 1 0 1");
    SIM_RUN_UNTIL(sim, gather_object(ann->client, ball) && gather_object(bob->client, ball));
}

static void tear_down(void) {
    sim_destroy(sim);
}

static const GatherObject *seen_by(const SimPlayer *player) {
    return gather_object(player->client, ball);
}

static void await_owner(const SimPlayer *viewer, uint32_t owner_id) {
    SIM_RUN_UNTIL(sim, seen_by(viewer)->owner_id == owner_id);
}

static void grab(SimPlayer *player) {
    gather_grab_object(player->client, ball, GATHER_HAND_RIGHT, NULL);
    await_owner(player, player->id);
}

static void expect_refusal(SimPlayer *player, const char *reason) {
    const GatherEvent *refusal = sim_await(player, GATHER_EVENT_REFUSED);
    ck_assert_str_eq(refusal->reason, reason);
}

static void expect_no_grab(SimPlayer *player, uint32_t object_id, const char *reason) {
    gather_grab_object(player->client, object_id, GATHER_HAND_LEFT, NULL);
    expect_refusal(player, reason);
}

static void move(SimPlayer *player, double x, double y, double z) {
    gather_move_object(player->client, ball, (double[]){x, y, z}, UPRIGHT);
    sim_run(sim, 34 * US_PER_MS);
}

static void assert_at(const double at[3], double x, double y, double z) {
    ck_assert_msg(fabs(at[0] - x) + fabs(at[1] - y) + fabs(at[2] - z) < 0.01, "at %g %g %g", at[0],
                  at[1], at[2]);
}

START_TEST(of_two_who_grab_at_once_one_gets_it) {
    gather_grab_object(ann->client, ball, GATHER_HAND_LEFT, NULL);
    gather_grab_object(bob->client, ball, GATHER_HAND_LEFT, NULL);
    sim_run(sim, US_PER_S);
    SimPlayer *loser = seen_by(ann)->owner_id == ann->id ? bob : ann;
    ck_assert(seen_by(ann)->owner_id != 0 && seen_by(ann)->owner_id == seen_by(bob)->owner_id);
    ck_assert(seen_by(loser)->held && seen_by(loser)->hand == GATHER_HAND_LEFT);
    expect_refusal(loser, "owned");
    gather_release_object(loser->client, ball);
    expect_refusal(loser, "notOwned");
}
END_TEST

START_TEST(a_grab_needs_reach_a_sane_grip_and_a_free_share) {
    expect_no_grab(ann, 999, "noObject");
    expect_no_grab(ann, spawn("ball 30 0 0"), "tooFar");
    gather_grab_object(ann->client, ball, GATHER_HAND_LEFT,
                       &(GatherTransform){{0, 2.5f, 0}, {0, 0, 0, 1}});
    expect_refusal(ann, "grip");
    for (int i = 0; i < OBJECTS_PER_OWNER_MAX; i++) {
        gather_grab_object(ann->client, spawn("cup 0 2 0"), GATHER_HAND_LEFT, NULL);
    }
    expect_no_grab(ann, ball, "tooMany");
}
END_TEST

START_TEST(it_is_handed_over_by_an_offer_that_lapses) {
    grab(ann);
    gather_offer_object(ann->client, ball, bob->id);
    ck_assert_uint_eq(sim_await(bob, GATHER_EVENT_OBJECT_OFFERED)->player_id, ann->id);
    sim_run(sim, 11 * US_PER_S);
    expect_no_grab(bob, ball, "owned");
    gather_offer_object(ann->client, ball, bob->id);
    sim_await(bob, GATHER_EVENT_OBJECT_OFFERED);
    grab(bob);
    await_owner(ann, bob->id);
    expect_no_grab(ann, ball, "owned");
}
END_TEST

START_TEST(a_throw_is_streamed_smoothly_and_can_be_caught) {
    sim_command(sim, "/Teleport Bob 12 0 0");
    grab(ann);
    move(ann, 1, 1, 0);
    gather_throw_object(ann->client, ball);
    double was = 0;
    for (int step = 1; step <= 30; step++) {
        move(ann, 1 + 0.4 * step, 1, 0);
        double at[3];
        float rotation[4];
        ck_assert(gather_present_object(bob->client, ball, at, rotation));
        ck_assert(at[0] >= was && at[0] - was < 1.7);
        was = at[0];
    }
    ck_assert(was > 10 && !seen_by(bob)->held);
    ck_assert_uint_ge(sim_count(bob, GATHER_EVENT_OBJECT_MOVED), 20);
    grab(bob);
}
END_TEST

START_TEST(moves_that_cannot_be_reach_nobody) {
    grab(ann);
    ck_assert_int_eq(gather_move_object(ann->client, ball, (double[]){NAN, 0, 0}, UPRIGHT),
                     GATHER_ERROR_INVALID);
    ck_assert_int_eq(gather_move_object(ann->client, ball, (double[]){0, 0, 0}, (float[4]){0}),
                     GATHER_ERROR_INVALID);
    move(ann, 20, 1, 0);
    expect_refusal(ann, "tooFar");
    move(ann, 20000, 1, 0);
    expect_refusal(ann, "outOfBounds");
    move(ann, 2, 1, 0);
    gather_throw_object(ann->client, ball);
    move(ann, 50, 1, 0);
    expect_refusal(ann, "tooFast");
    ObjectMovedMessage theft = {
        ball, gather_server_time_ms(bob->client), {{{0}}, ROTATION_IDENTITY}};
    client_send_message(bob->client, &(Message){MESSAGE_MOVE_OBJECT, .object_moved = theft});
    expect_refusal(bob, "notOwned");
    assert_at(seen_by(bob)->position, 2, 1, 0);
}
END_TEST

START_TEST(a_held_object_is_in_the_hand_that_the_receiver_sees) {
    gather_grab_object(ann->client, ball, GATHER_HAND_RIGHT,
                       &(GatherTransform){{0, 0, 0.1f}, {0, 0, 0, 1}});
    await_owner(ann, ann->id);
    gather_move(ann->client, (double[]){2, 0, 0}, (float)M_PI_2);
    GatherBodyPose body = {.size = sizeof body, .hips = {0, 1, 0}, .head = {0, 1.6f, 0}};
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        body.rotations[bone][3] = 1;
    }
    for (int frame = 0; frame < 60; frame++) {
        memcpy(body.hands[GATHER_HAND_RIGHT], (float[]){-0.3f, 1, (float)frame / 100}, 12);
        gather_send_body(ann->client, &body, 0);
        move(ann, 1, 0, 1); // far from the hand
    }
    GatherPresence presence = {.size = sizeof presence};
    ck_assert(gather_present(bob->client, ann->id, &presence, &body, NULL));
    double at[3];
    float rotation[4];
    ck_assert(gather_present_object(bob->client, ball, at, rotation));
    // She faces +X, and her palm is 6 cm beyond her wrist.
    const float *wrist = body.hands[GATHER_HAND_RIGHT];
    assert_at(at, 2 + wrist[2] + 0.1, wrist[1], 0.06 - wrist[0]);
    ck_assert_float_eq_tol(fabsf(rotation[1]), (float)M_SQRT1_2, 0.01f);
}
END_TEST

START_TEST(a_late_joiner_and_one_who_lost_the_stream_get_the_present) {
    grab(ann);
    static SimConditions lossy;
    SimPlayer *cat = sim_join(sim, "Cat");
    cat->wire->conditions = &lossy;
    lossy.loss = 0.9;
    for (int step = 1; step <= 10; step++) {
        move(ann, 0.2 * step, 1, 0);
    }
    SimPlayer *dan = sim_join(sim, "Dan");
    ck_assert_uint_eq(seen_by(dan)->owner_id, ann->id);
    ck_assert_str_eq(seen_by(dan)->kind, "ball");
    assert_at(seen_by(dan)->position, 2, 1, 0);
    SIM_RUN_UNTIL(sim, seen_by(cat)->position[0] == 2);
}
END_TEST

START_TEST(a_move_that_waited_out_a_stall_is_not_taken_for_old_news) {
    grab(ann);
    sim_run(sim, 2 * US_PER_S);
    sim->stalled_until_us = sim->network.now_us + 2 * US_PER_S;
    gather_grab_object(ann->client, ball, GATHER_HAND_LEFT, NULL);
    move(ann, 2, 1, 0);
    gather_release_object(ann->client, ball);
    await_owner(bob, 0);
    assert_at(seen_by(bob)->position, 2, 1, 0);
}
END_TEST

START_TEST(an_owner_who_vanishes_lets_go) {
    grab(ann);
    move(ann, 2, 1.5, 0);
    if (_i == 0) {
        sim_player_destroy(ann);
    } else if (_i == 1) {
        sim_command(sim, "/Teleport Ann 0 0 4 lodge");
    } else {
        gather_throw_object(ann->client, ball); // and is heard of no more
    }
    await_owner(bob, 0);
    assert_at(seen_by(bob)->position, 2, 0, 0);
    grab(bob);
}
END_TEST

START_TEST(it_goes_with_a_holder_who_streams_nothing_and_later_goes_home) {
    grab(ann);
    sim_command(sim, "/Teleport Ann 40 0 0");
    SIM_RUN_UNTIL(sim, seen_by(bob)->position[0] == 40);
    gather_release_object(ann->client, ball);
    sim_run(sim, 299 * US_PER_S);
    assert_at(seen_by(bob)->position, 40, 1, 0);
    sim_run(sim, 2 * US_PER_S);
    assert_at(seen_by(bob)->position, 1, 0, 1);
}
END_TEST

START_TEST(what_an_operator_spawns_stays_until_it_is_despawned) {
    uint32_t cup = spawn("cup 2 0 2 lodge");
    grab(ann);
    operator_reads(sim, "/Objects ball", "held by Ann");
    sim_command(sim, "/ReturnObject %u", ball);
    await_owner(ann, 0);
    sim_command(sim, "/DespawnObject %u", ball);
    sim_await(bob, GATHER_EVENT_OBJECT_LEFT);
    operator_is_refused(sim, "/DespawnObject 999", "no object 999");
    operator_is_refused(sim, "/SpawnObject cup 100 0 0 lodge", "out of bounds");
    ck_assert(!gather_object(bob->client, cup));
    operator_restart(sim);
    sim_command(sim, "/Objects");
    ck_assert_double_eq(operator_number(sim, "total"), 1);
    ck_assert_str_eq(operator_text(sim, "objects.0.space"), "lodge");
}
END_TEST

static void reload_with(const char *areas) {
    static FileImage file;
    file = (FileImage){.path = "world-areas.json", .data = (void *)areas, .size = strlen(areas)};
    sim->def.files = (FileSet){&file, 1};
    sim_command(sim, "/Reload");
    sim_run(sim, US_PER_S);
}

#define FLAG "{\"kind\":\"flag\",\"position\":{\"x\":1,\"z\":0},\"canBeSnatched\":true}"

START_TEST(content_places_objects_and_a_reload_keeps_those_that_it_leaves_alone) {
    reload_with("{\"field\":{\"objects\":[" FLAG "]}}");
    ball++;
    ck_assert_str_eq(seen_by(ann)->kind, "flag");
    grab(ann);
    grab(bob);
    reload_with("{\"field\":{\"objects\":[" FLAG "," FLAG "]}}");
    ck_assert_uint_eq(seen_by(ann)->owner_id, bob->id);
    ck_assert_uint_eq(gather_object_count(ann->client), 3);
    reload_with("{\"field\":{\"objects\":[]}}");
    ck_assert_uint_eq(gather_object_count(ann->client), 1);
}
END_TEST

static Refusal only_ann(void *log, Character *character, uint32_t object_id) {
    (void)log, (void)object_id;
    return refusal_of(character->player_id == ann->id ? REFUSAL_NONE : REFUSAL_LEVEL);
}

static void note_grab(void *log, Character *character, uint32_t object_id) {
    buffer_printf(log, "%u grabbed %u; ", character->player_id, object_id - ball);
}

static void remove_on_release(void *log, Character *character, uint32_t object_id) {
    buffer_printf(log, "%u released %u", character->player_id, object_id - ball);
    objects_remove(&sim->host->game->objects, object_id);
}

START_TEST(hooks_veto_and_hear_and_may_remove_the_object) {
    Buffer log = {0};
    sim->host->game->objects.hooks = (ObjectHooks){&log, only_ann, note_grab, remove_on_release};
    expect_no_grab(bob, ball, "level");
    grab(ann);
    gather_leave(ann->client);
    sim_await(bob, GATHER_EVENT_OBJECT_LEFT);
    ck_assert_str_eq(buffer_text(&log), "1 grabbed 0; 1 released 0");
    buffer_free(&log);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, of_two_who_grab_at_once_one_gets_it);
    tcase_add_test(tests, a_grab_needs_reach_a_sane_grip_and_a_free_share);
    tcase_add_test(tests, it_is_handed_over_by_an_offer_that_lapses);
    tcase_add_test(tests, a_throw_is_streamed_smoothly_and_can_be_caught);
    tcase_add_test(tests, moves_that_cannot_be_reach_nobody);
    tcase_add_test(tests, a_held_object_is_in_the_hand_that_the_receiver_sees);
    tcase_add_test(tests, a_late_joiner_and_one_who_lost_the_stream_get_the_present);
    tcase_add_test(tests, a_move_that_waited_out_a_stall_is_not_taken_for_old_news);
    tcase_add_loop_test(tests, an_owner_who_vanishes_lets_go, 0, 3);
    tcase_add_test(tests, it_goes_with_a_holder_who_streams_nothing_and_later_goes_home);
    tcase_add_test(tests, what_an_operator_spawns_stays_until_it_is_despawned);
    tcase_add_test(tests, content_places_objects_and_a_reload_keeps_those_that_it_leaves_alone);
    tcase_add_test(tests, hooks_veto_and_hear_and_may_remove_the_object);
}
