// The library's requests, through a whole server and as another player sees them.
#include "gather/gather.h"
#include "libgather/core/state.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

static Sim *sim;
static SimPlayer *ann;
static SimPlayer *bob;

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    ann = sim_join(sim, "Ann");
    bob = sim_join(sim, "Bob");
}

static void tear_down(void) {
    sim_destroy(sim);
}

static uint32_t cosmetic(const char *id) {
    return gather_catalog_find(ann->client, GATHER_TABLE_COSMETICS, id);
}

// What Bob sees on Ann once her request has been answered, as one bit for each number.
static uint32_t seen_after(GatherResult result) {
    ck_assert_int_eq(result, GATHER_OK);
    sim_run(sim, US_PER_S);
    const GatherPlayer *seen = gather_player(bob->client, ann->id);
    uint32_t bits = 0;
    for (uint32_t i = 0; i < seen->cosmetic_count; i++) {
        bits |= 1U << seen->cosmetics[i];
    }
    return bits;
}

START_TEST(cosmetics_come_off_singly_by_slot_and_all_at_once) {
    const uint32_t all[] = {cosmetic("straw_hat"), cosmetic("hat_feather"), cosmetic("braids"),
                            cosmetic("waders")};
    uint32_t head = 1U << all[0] | 1U << all[1];
    uint32_t hair = 1U << all[2];
    uint32_t feet = 1U << all[3];
    GatherClient *client = ann->client;
    ck_assert_uint_eq(seen_after(gather_set_cosmetics(client, all, COUNT_OF(all))),
                      head | hair | feet);
    ck_assert_uint_eq(seen_after(gather_detach_cosmetic(client, all[3])), head | hair);
    ck_assert_uint_eq(seen_after(gather_detach_all_cosmetics(client, "Head")), hair);
    ck_assert_uint_eq(seen_after(gather_detach_all_cosmetics(client, NULL)), 0);
}
END_TEST

START_TEST(a_set_of_cosmetics_is_worn_whole_or_not_at_all) {
    const uint32_t wanted[COSMETICS_WORN_MAX + 1] = {cosmetic("braids"), cosmetic("laurel_crown")};
    GatherClient *client = ann->client;
    ck_assert_uint_eq(seen_after(gather_set_cosmetics(client, wanted, 2)), 0);
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_REFUSED)->reason, "notOwned");
    ck_assert_int_eq(gather_set_cosmetics(client, wanted, COUNT_OF(wanted)), GATHER_ERROR_INVALID);
    ck_assert_uint_eq(seen_after(gather_set_cosmetics(client, wanted, 1)), 1U << wanted[0]);
    ck_assert_uint_eq(seen_after(gather_set_cosmetics(client, NULL, 0)), 0);
}
END_TEST

static void toggle_braids(uint32_t first_id, uint32_t count) {
    for (uint32_t id = first_id; id < first_id + count; id++) {
        gather_set_request_id(ann->client, id);
        ck_assert_int_eq(gather_toggle_cosmetic(ann->client, cosmetic("braids")), GATHER_OK);
    }
}

static uint64_t packets_sent(void) {
    return ann->client->connection.channel.sending.counter;
}

START_TEST(a_batch_is_one_packet_and_each_request_is_answered_in_order) {
    uint64_t before = packets_sent();
    gather_begin_batch(ann->client);
    toggle_braids(1, 3);
    ck_assert_uint_eq(packets_sent(), before);
    gather_end_batch(ann->client);
    ck_assert_uint_eq(packets_sent(), before + 1);
    for (uint32_t id = 1; id <= 3; id++) {
        ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_DONE)->request_id, id);
    }
}
END_TEST

START_TEST(a_long_batch_is_split_and_a_poll_ends_it) {
    char line[CHAT_LENGTH_MAX + 1] = {0};
    uint64_t before = packets_sent();
    gather_begin_batch(ann->client);
    for (int letter = 'a'; letter <= 'c'; letter++) {
        ck_assert_int_eq(gather_chat(ann->client, memset(line, letter, CHAT_LENGTH_MAX)),
                         GATHER_OK);
    }
    ck_assert_uint_eq(packets_sent(), before + 1);
    for (int letter = 'a'; letter <= 'c'; letter++) {
        ck_assert_int_eq(sim_await(bob, GATHER_EVENT_CHAT)->text[0], letter);
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_batch_is_one_packet_and_each_request_is_answered_in_order);
    tcase_add_test(tests, a_long_batch_is_split_and_a_poll_ends_it);
    tcase_add_test(tests, cosmetics_come_off_singly_by_slot_and_all_at_once);
    tcase_add_test(tests, a_set_of_cosmetics_is_worn_whole_or_not_at_all);
}
