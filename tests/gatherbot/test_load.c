// The parts of `gatherbot load` that its figures and its verdict rest on.
#include "base/humanoid.h"
#include "gatherbot/load/checks.h"
#include "gatherbot/load/metrics.h"
#include "libgather/core/pose_maths.h"
#include "protocol/pose/body.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double distance_m(const float a[3], const float b[3]) {
    return walker_distance_m((double[]){a[0], a[1], a[2]}, (double[]){b[0], b[1], b[2]});
}

START_TEST(every_built_in_act_loops_smoothly_with_a_foot_on_the_ground) {
    Motions motions;
    ck_assert(motions_load(&motions, NULL, true, NULL));
    const Motion *motion = &motions.actions[_i];
    for (uint32_t frame = 0; frame < motion->frame_count; frame++) {
        const GatherBodyPose *body = &motion->frames[frame];
        const GatherBodyPose *next = &motion->frames[(frame + 1) % motion->frame_count];
        ck_assert(pose_body_is_valid(body));
        ck_assert_double_lt(distance_m(body->hands[1], next->hands[1]), 0.3);
        float feet[2][3];
        pose_maths_joint(body, GATHER_BONE_LEFT_FOOT, feet[0]);
        pose_maths_joint(body, GATHER_BONE_RIGHT_FOOT, feet[1]);
        ck_assert_float_eq_tol(fminf(feet[0][1], feet[1][1]), 0.07f,
                               _i == ACTION_RUN ? 0.1f : 0.04f);
    }
    motions_free(&motions);
}
END_TEST

START_TEST(the_real_clips_all_play_and_one_of_them_is_a_walk) {
    char folder[512];
    if (!test_data_path("motion", folder, sizeof folder)) {
        return;
    }
    Motions motions;
    ck_assert(motions_load(&motions, folder, false, NULL));
    ck_assert_uint_eq(motions.clips.count, 14);
    ck_assert_ptr_nonnull(motions.walking_clip);
    MotionPlayer player = {0};
    for (size_t i = 0; i < motions.clips.count; i++) {
        for (uint32_t frame = 0; frame < motions.clips.items[i].frame_count + 10; frame++) {
            GatherBodyPose body;
            motion_advance(&player, &motions.clips.items[i], 0);
            motion_pose(&player, 1.8f, &body);
            ck_assert(pose_body_is_valid(&body));
        }
    }
    motions_free(&motions);
}
END_TEST

START_TEST(a_crowd_is_40_m_across_and_groups_are_out_of_each_others_range) {
    enum {
        BOTS = 333
    };
    const double centre[3] = {7000, 2, -50};
    Formation crowd;
    Formation groups;
    formation_init(&crowd, BOTS, false);
    formation_init(&groups, BOTS, true);
    formation_set_centre(&crowd, centre, 100);
    formation_set_centre(&groups, centre, 100);
    double homes[BOTS][3];
    for (uint32_t i = 0; i < BOTS; i++) {
        formation_home(&crowd, i, homes[i]);
        ck_assert_double_le(walker_distance_m(homes[i], centre), 20);
        formation_home(&groups, i, homes[i]);
    }
    ck_assert_double_eq(walker_distance_m(homes[0], centre), 0);
    for (uint32_t i = 0; i < BOTS; i++) {
        uint32_t beside = 0;
        uint32_t apart = 0;
        for (uint32_t j = 0; j < BOTS; j++) {
            beside += walker_distance_m(homes[i], homes[j]) <= 10;
            apart += walker_distance_m(homes[i], homes[j]) >= 115;
        }
        ck_assert(beside == 19 || beside == 20);
        ck_assert_uint_eq(beside + apart, BOTS);
    }
    formation_free(&crowd);
    formation_free(&groups);
}
END_TEST

START_TEST(quantiles_are_within_one_percent_and_never_too_low) {
    static Histogram histogram;
    ck_assert_double_eq(histogram_quantile(&histogram, 0.5), 0);
    for (uint64_t us = 1; us <= 10000; us++) {
        histogram_add(&histogram, us);
    }
    ck_assert_double_eq_tol(histogram_quantile(&histogram, 0.5), 5.025, 0.026);
    ck_assert_double_eq_tol(histogram_quantile(&histogram, 0.99), 9.95, 0.051);
}
END_TEST

// Bot i stands i metres from the first, which is measured for 10 s. The last is out of its range.
static void make_row(Swarm *swarm, LoadOptions *options, Bot *bots, uint32_t count) {
    static SentPose sent[SENT_POSES_KEPT];
    *options = (LoadOptions){.bot_count = count};
    *swarm = (Swarm){.options = options, .bots = bots, .window_end_us = NEVER_US};
    swarm->view_range_m = (float)count - 1.5f;
    for (uint32_t i = 0; i < count; i++) {
        bots[i] = (Bot){.name = "made-up bot",
                        .index = i,
                        .height_m = HUMANOID_HEIGHT_M,
                        .sent = sent,
                        .state = BOT_PLAYING,
                        .walker.position = {i}};
        map_put(&swarm->bot_by_player_id, &i, sizeof i, i);
    }
    bots[0].observer = observer_create(count);
    observer_review(swarm, &bots[0]);
    swarm->stage = STAGE_MEASURING;
}

static void pass_pose(Swarm *swarm, uint32_t sender, float head_error_m) {
    GatherBodyPose sent;
    humanoid_rest_pose(&sent);
    GatherBodyPose arrived = sent;
    arrived.head[0] += head_error_m;
    swarm->bots[sender].sent[1] = (SentPose){1, swarm->now_us, {.shown = &sent}};
    swarm->now_us += sender * 100;
    GatherEvent event = {.player_id = sender, .sequence = 1, .body = &arrived};
    observer_take_body(swarm, &swarm->bots[0], &event);
}

START_TEST(rates_and_ages_are_those_of_the_nearest_ten_and_of_the_worst_served) {
    static Swarm swarm;
    static Bot bots[14];
    LoadOptions options;
    make_row(&swarm, &options, bots, COUNT_OF(bots));
    for (uint32_t sender = 1; sender <= 12; sender++) {
        for (uint32_t pose = 0; pose < (sender <= 10 ? 300 : 140 - 10 * sender); pose++) {
            pass_pose(&swarm, sender, 0);
        }
    }
    swarm.now_us = 10 * US_PER_S;
    ObserverMetrics metrics = observer_metrics(&swarm, bots[0].observer, swarm.now_us);
    ck_assert_double_eq(metrics.nearest_hz, 30);
    ck_assert_double_eq(metrics.farthest_hz, 2);
    ck_assert_double_eq_tol(histogram_quantile(&swarm.nearest_ages, 0.99), 1, 0.011);

    ck_assert_uint_eq(swarm.totals.errors, 0);
    pass_pose(&swarm, 1, 0.3f);
    ck_assert_uint_eq(swarm.totals.errors, 1);
    free(bots[0].observer);
    map_free(&swarm.bot_by_player_id);
}
END_TEST

static void assert_unsettled(const Swarm *swarm, const char *complaint) {
    Error error;
    ck_assert(!checks_is_settled(swarm, &swarm->bots[0], &error));
    ck_assert_msg(strstr(error.message, complaint), "%s", error.message);
}

START_TEST(a_view_or_a_bag_that_is_not_the_true_one_is_caught) {
    static Swarm swarm;
    static Bot bots[2];
    LoadOptions options;
    make_row(&swarm, &options, bots, COUNT_OF(bots));
    swarm.view_range_m = 100;
    Sim *sim = sim_create(&(SimDef){.seed = 1});
    for (uint32_t i = 0; i < COUNT_OF(bots); i++) {
        SimPlayer *player = sim_join(sim, i == 0 ? "Ada" : "Bob");
        bots[i].client = player->client;
        bots[i].player_id = player->id;
        walker_place(&bots[i].walker, gather_self(player->client)->position, 0);
    }
    sim_run(sim, US_PER_S);
    ck_assert(checks_is_settled(&swarm, &bots[0], NULL));

    checks_take_event(&swarm, &bots[0],
                      &(GatherEvent){.type = GATHER_EVENT_ITEM_GAINED, .item = 999, .quantity = 1});
    assert_unsettled(&swarm, "where it should have 1");
    gather_set_drawn(bots[1].client, true);
    assert_unsettled(&swarm, "with the wrong");
    bots[1].walker.position[0] += 1;
    assert_unsettled(&swarm, "1.00 m from where they are");
    bots[1].space++;
    assert_unsettled(&swarm, "out of range");
    bots[1].state = BOT_AWAY;
    assert_unsettled(&swarm, "who has left");

    sim_destroy(sim);
    free(bots[0].observer);
    free(bots[0].tally.holdings.items);
    map_free(&swarm.bot_by_player_id);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, every_built_in_act_loops_smoothly_with_a_foot_on_the_ground, 0,
                        ACTION_COUNT);
    tcase_add_test(tests, the_real_clips_all_play_and_one_of_them_is_a_walk);
    tcase_add_test(tests, a_crowd_is_40_m_across_and_groups_are_out_of_each_others_range);
    tcase_add_test(tests, quantiles_are_within_one_percent_and_never_too_low);
    tcase_add_test(tests, rates_and_ages_are_those_of_the_nearest_ten_and_of_the_worst_served);
    tcase_add_test(tests, a_view_or_a_bag_that_is_not_the_true_one_is_caught);
}
