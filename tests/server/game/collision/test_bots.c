// Real clients play the level against the whole server, over a network that delays and loses their
// moves. WALLS_SEEDS=N runs more seeds than the few of each build.
#include "tests/server/game/collision/walker.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BOTS = 4,
    SEEDS_DEFAULT = 4,
    PLAY_FRAMES = 60 * 90,
    OUTAGE_FRAMES_MAX = 60,
    FRAMES_PER_OUTAGE = 400
};

static const SimConditions NETWORKS[] = {
    {.delay_us = 20000, .jitter_us = 30000, .loss = 0.05},
    {.delay_us = 50000, .jitter_us = 150000, .loss = 0.2, .duplication = 0.05},
    {.delay_us = 100000, .jitter_us = 400000, .loss = 0.1},
    {.delay_us = 30000, .jitter_us = 50000, .loss = 0.4}};

static Content *load_level(void) {
    GltfTriangles triangles = level_triangles(60);
    Report report = {0};
    Content *content = level_load(&triangles, ",'scene':'art/town.glb'", "", &report);
    ck_assert_ptr_nonnull(content);
    report_free(&report);
    free(triangles.items);
    return content;
}

static void send_move(SimPlayer *player, Position position) {
    double metres[3];
    position_to_metres(position, metres);
    gather_move(player->client, metres, 0);
    player->due_us = 0;
}

static Position place_of(Sim *sim, const char *name) {
    const cJSON *position = cJSON_GetObjectItem(sim_command(sim, "/Inspect %s", name), "position");
    double metres[3];
    for (int axis = 0; axis < 3; axis++) {
        metres[axis] = cJSON_GetNumberValue(cJSON_GetArrayItem(position, axis));
    }
    return position_from_metres(metres);
}

typedef struct {
    char name[8];
    SimPlayer *player;
    Walker walker;
    SimConditions network;
    uint32_t outage_frames;
} Bot;

static void fail_on_refusal(SimPlayer *player, const GatherEvent *event) {
    if (event->type == GATHER_EVENT_REFUSED || event->type == GATHER_EVENT_PLACED) {
        const Bot *bot = player->listener;
        vec3s feet = bot->walker.feet;
        ck_abort_msg("seed %d: %s got \"%s\", and is at %.2f %.2f %.2f", (int)player->sim->def.seed,
                     bot->name, event->reason, feet.x, feet.y, feet.z);
    }
}

// Besides the network's steady loss, it now and then loses everything for up to a second.
static void run_frame(Bot *bot, Random *random, double loss) {
    if (bot->outage_frames > 0) {
        bot->outage_frames--;
    } else if (random_below(random, FRAMES_PER_OUTAGE) == 0) {
        bot->outage_frames = random_below(random, OUTAGE_FRAMES_MAX);
    }
    bot->network.loss = bot->outage_frames > 0 ? 1 : loss;
    walker_run_frame(&bot->walker);
    send_move(bot->player, walker_position(&bot->walker));
}

// Returns a digest of all that the server sent.
static uint64_t play(uint64_t seed, int frames, WalkerFeats *feats) {
    Sim *sim = sim_create(&(SimDef){.seed = seed, .load_content = load_level});
    Random random = {seed};
    Bot bots[BOTS] = {0};
    for (int i = 0; i < BOTS; i++) {
        Bot *bot = &bots[i];
        snprintf(bot->name, sizeof bot->name, "Bot%c", 'A' + i);
        bot->walker = walker_create(random_next(&random), (seed + i) % 2);
        bot->player = sim_join(sim, bot->name);
        bot->player->listen = fail_on_refusal;
        bot->player->listener = bot;
        bot->network = NETWORKS[i];
        bot->player->wire->conditions = &bot->network;
    }
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < BOTS; i++) {
            run_frame(&bots[i], &random, NETWORKS[i].loss);
        }
        sim_run(sim, WALKER_FRAME_US);
    }
    for (int i = 0; i < BOTS; i++) {
        bots[i].network.loss = 0;
        sim_run(sim, US_PER_S);
        ck_assert(position_equal(place_of(sim, bots[i].name), walker_position(&bots[i].walker)));
        WalkerFeats own = bots[i].walker.feats;
        *feats = (WalkerFeats){feats->tours + own.tours, feats->stairs + own.stairs,
                               feats->jumps + own.jumps, feats->falls + own.falls,
                               feats->hops + own.hops};
    }
    uint64_t digest = sim->network.digest;
    sim_destroy(sim);
    return digest;
}

START_TEST(honest_players_are_never_refused) {
    WalkerFeats feats = {0};
    play((uint64_t)_i, PLAY_FRAMES, &feats);
    ck_assert(feats.tours > 0 && feats.jumps > 0 && feats.hops > 0);
    ck_assert(feats.stairs + feats.falls > 0);
}
END_TEST

START_TEST(one_seed_gives_one_run) {
    WalkerFeats feats = {0};
    ck_assert_uint_eq(play(7, 600, &feats), play(7, 600, &feats));
}
END_TEST

// It pushes on from wherever the server puts it.
static void push(SimPlayer *player, const double stride[3], int frames) {
    for (int frame = 0; frame < frames; frame++) {
        const double *now = gather_self(player->client)->position;
        send_move(player, position_from_metres((double[]){now[0] + stride[0], now[1] + stride[1],
                                                          now[2] + stride[2]}));
        sim_run(player->sim, WALKER_FRAME_US);
    }
}

START_TEST(a_wall_walker_and_a_flier_are_refused_on_any_network) {
    Sim *sim = sim_create(&(SimDef){.seed = (uint64_t)_i, .load_content = load_level});
    SimPlayer *player = sim_join(sim, "Eve");
    sim->conditions = NETWORKS[_i];
    sim_command(sim, "/Teleport Eve 18 0 11");
    sim_run(sim, 2 * US_PER_S);
    push(player, (double[]){0.1, 0, 0}, 600);
    ck_assert_str_eq(sim_await(player, GATHER_EVENT_REFUSED)->reason, "blocked");
    ck_assert_int_lt(place_of(sim, "Eve").mm[0], 20000);

    // In the open, where no roof is near that she could have jumped from unseen.
    SimPlayer *flier = sim_join(sim, "Fay");
    sim_command(sim, "/Teleport Fay 20 0 -18");
    sim_run(sim, 2 * US_PER_S);
    for (int i = 0; i < 60; i++) {
        push(flier, (double[]){0, 0.1, 0}, 10);
        ck_assert_int_le(place_of(sim, "Fay").mm[1], 1000 * JUMP_HEIGHT_DEFAULT_M + 1);
    }
    ck_assert_str_eq(sim_await(flier, GATHER_EVENT_REFUSED)->reason, "flying");
    sim_destroy(sim);
}
END_TEST

START_TEST(clients_are_told_the_paths_of_a_space) {
    Sim *sim = sim_create(&(SimDef){.load_content = load_level});
    SimPlayer *player = sim_join(sim, "Ann");
    ck_assert_str_eq(gather_space(player->client, 1)->collision_mesh, "level.glb");
    ck_assert_str_eq(gather_space(player->client, 1)->scene, "art/town.glb");
    sim->def.load_content = NULL;
    sim_command(sim, "/Reload");
    sim_run(sim, US_PER_S);
    ck_assert_str_eq(gather_space(player->client, 1)->collision_mesh, "");
    ck_assert_str_eq(gather_space(player->client, 1)->scene, "");
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    const char *seeds = getenv("WALLS_SEEDS");
    tcase_add_loop_test(tests, honest_players_are_never_refused, 0,
                        seeds ? (int)strtol(seeds, NULL, 10) : SEEDS_DEFAULT);
    tcase_add_test(tests, one_seed_gives_one_run);
    tcase_add_loop_test(tests, a_wall_walker_and_a_flier_are_refused_on_any_network, 0,
                        COUNT_OF(NETWORKS));
    tcase_add_test(tests, clients_are_told_the_paths_of_a_space);
}
