// What players can make a crowd's server send.
#include "base/text.h"
#include "gather/gather.h"
#include "server/host/connection/connection_limits.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <string.h>

enum {
    CROWD = 150,
    TURNS_PER_S = 20, // as fast as the game takes requests
};

static Sim *sim;
static SimPlayer *players[CROWD];
static char avatar[AVATAR_LENGTH_MAX + 1];
static size_t packets_heard;
static size_t bytes_heard;
static size_t refusals_heard;

static void hear(SimPlayer *player, const GatherEvent *event) {
    (void)player;
    if (event->type == GATHER_EVENT_REFUSED) {
        ck_assert_str_eq(event->reason, "rate");
        refusals_heard++;
    }
}

static void count_packet(void *listener, const SimPacket *packet) {
    (void)listener;
    if (!packet->to_server && packet->route == ROUTE_RELIABLE) {
        packets_heard++;
        bytes_heard += packet->size - CIPHER_TAG_SIZE;
    }
}

// It counts the reliable packets of the last of them.
static void gather_players(size_t count) {
    sim = sim_create(&(SimDef){.seed = 1});
    for (size_t i = 0; i < count; i++) {
        char name[16];
        text_format(name, sizeof name, "Player%zu", i);
        players[i] = sim_connect(sim, (GatherClientDef){.name = name});
        players[i]->listen = hear;
    }
    sim_run(sim, 3 * US_PER_S);
    ck_assert_uint_eq(gather_player_count(players[count - 1]->client), count - 1);
    players[count - 1]->wire->overhear = count_packet;
    packets_heard = bytes_heard = refusals_heard = 0;
}

static void tear_down(void) {
    sim_destroy(sim);
}

// The first few each change their avatar on every turn, one after another.
static void change_looks(size_t changers, int seconds, size_t avatar_length) {
    for (int turn = 0; turn < seconds * TURNS_PER_S; turn++) {
        memset(avatar, 0, sizeof avatar);
        memset(avatar, 'a' + turn % 26, avatar_length);
        for (size_t i = 0; i < changers; i++) {
            ck_assert_int_eq(gather_set_appearance(players[i]->client, avatar, 0, false),
                             GATHER_OK);
            sim_run(sim, US_PER_S / TURNS_PER_S / changers);
        }
    }
}

START_TEST(a_room_gets_each_piece_of_news_at_once) {
    gather_players(16);
    change_looks(1, 30, AVATAR_LENGTH_MAX);
    ck_assert_uint_eq(refusals_heard, 0);
    ck_assert_uint_eq(packets_heard, 30 * TURNS_PER_S);
}
END_TEST

START_TEST(a_crowd_gets_all_its_news_in_fewer_packets) {
    gather_players(CROWD);
    change_looks(8, 2, 1);
    sim_run(sim, PACING_WINDOW_US);
    ck_assert_uint_eq(refusals_heard, 0);
    size_t windows = 2 * US_PER_S / PACING_WINDOW_US + 1;
    ck_assert_uint_le(packets_heard, windows * (PACING_PACKETS / CROWD + 1));
    for (size_t i = 0; i < 8; i++) {
        ck_assert_str_eq(gather_player(players[CROWD - 1]->client, players[i]->id)->avatar, avatar);
    }
}
END_TEST

START_TEST(one_player_causes_no_more_than_their_quota) {
    gather_players(CROWD);
    change_looks(1, 10, AVATAR_LENGTH_MAX);
    ck_assert_uint_gt(refusals_heard, 0);
    uint64_t quota = QUOTA_BURST_BYTES + 10 * QUOTA_BYTES_PER_S;
    ck_assert_uint_le(bytes_heard * CROWD, quota);
    ck_assert_uint_ge(bytes_heard * CROWD, quota * 3 / 4);

    size_t refusals = refusals_heard;
    gather_chat(players[1]->client, "I can still talk.");
    sim_run(sim, US_PER_S);
    gather_chat(players[0]->client, "And after a pause, so can I.");
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(refusals_heard, refusals);
}
END_TEST

START_TEST(many_players_share_one_long_burst) {
    enum {
        CHANGERS = 10,
        SECONDS = 3
    };
    gather_players(CROWD);
    change_looks(CHANGERS, SECONDS, AVATAR_LENGTH_MAX);
    uint64_t own = QUOTA_OWN_BURST_BYTES + (SECONDS + 1) * QUOTA_BYTES_PER_S;
    ck_assert_uint_le(bytes_heard * CROWD, CHANGERS * own + QUOTA_SHARED_BURST_BYTES);

    sim_run(sim, PACING_WINDOW_US);
    size_t refusals = refusals_heard;
    ck_assert_uint_gt(refusals, 0);
    gather_chat(players[CHANGERS]->client, "I can still talk.");
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(refusals_heard, refusals);
}
END_TEST

START_TEST(asking_in_debt_prolongs_it_but_not_for_ever) {
    gather_players(CROWD);
    change_looks(1, 4, AVATAR_LENGTH_MAX);
    for (int turn = 0; turn < 3 * TURNS_PER_S; turn++) {
        bytes_heard = turn == TURNS_PER_S ? 0 : bytes_heard;
        for (int i = 0; i < 40; i++) {
            gather_set_appearance(players[0]->client, i % 2 ? "odd" : "even", 0, false);
        }
        sim_run(sim, US_PER_S / TURNS_PER_S);
    }
    ck_assert_uint_eq(bytes_heard, 0);

    sim_run(sim, 2 * QUOTA_BURST_BYTES / QUOTA_BYTES_PER_S * US_PER_S);
    refusals_heard = 0;
    gather_chat(players[0]->client, "I have stopped.");
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(refusals_heard, 0);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, a_room_gets_each_piece_of_news_at_once);
    tcase_add_test(tests, a_crowd_gets_all_its_news_in_fewer_packets);
    tcase_add_test(tests, one_player_causes_no_more_than_their_quota);
    tcase_add_test(tests, many_players_share_one_long_burst);
    tcase_add_test(tests, asking_in_debt_prolongs_it_but_not_for_ever);
}
