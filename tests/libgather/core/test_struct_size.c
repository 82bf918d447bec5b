// Every struct here is a block of exactly the size that it claims, so ASan sees an overrun.
#include "base/humanoid.h"
#include "libgather/core/struct_size.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum {
    FILLER = 0x5a,
    WRONG_SIZE_COUNT = 6
};

static Sim *sim;
static SimPlayer *ann;
static SimPlayer *bob;
static ARRAY(void *) blocks;

// Bob sees Ann's body.
static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    ann = sim_join(sim, "Ann");
    bob = sim_join(sim, "Bob");
    sim_run(sim, US_PER_S);
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    ck_assert_int_eq(gather_send_body(ann->client, &body, 0), GATHER_OK);
    sim_run(sim, 200 * US_PER_MS);
}

static void tear_down(void) {
    sim_destroy(sim);
    while (blocks.count > 0) {
        free(blocks.items[--blocks.count]);
    }
}

// A struct of the `which`th wrong size: a copy of `good` as far as it goes, or else filler.
static void *wrong(int which, size_t right, const void *good) {
    const size_t sizes[WRONG_SIZE_COUNT] = {0, 4, right - 1, right - 4, right + 8, UINT32_MAX};
    uint32_t size = (uint32_t)sizes[which];
    size_t room = MAX_OF(sizeof size, MIN_OF(size, right + 8));
    uint8_t *block = memset(memory_alloc(1, room), FILLER, room);
    if (good) {
        memcpy(block, good, MIN_OF(room, right));
    }
    ARRAY_PUSH(&blocks, block);
    return memcpy(block, &size, sizeof size);
}

static void assert_unwritten(const void *block, uint32_t claimed, size_t right) {
    for (size_t at = sizeof claimed; at < MIN_OF(claimed, right + 8); at++) {
        ck_assert_uint_eq(((const uint8_t *)block)[at], FILLER);
    }
}

START_TEST(a_struct_of_unknown_size_is_not_read) {
    GatherClientDef def = {sizeof def, "127.0.0.1", "Ann", .secret_key = (uint8_t[32]){1}};
    GatherClient *client;
    ck_assert_int_eq(gather_create(wrong(_i, sizeof def, &def), &client), GATHER_ERROR_INVALID);
    ck_assert_ptr_null(client);

    // A body that is not due yet would be skipped, which must not hide the mistake.
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    while (gather_send_body(ann->client, &body, 0) == GATHER_OK) {
    }
    ck_assert_int_eq(gather_send_body(ann->client, wrong(_i, sizeof body, &body), 0),
                     GATHER_ERROR_INVALID);

    GatherHandPose hands = {.size = sizeof hands};
    ck_assert_int_le(gather_send_hands(ann->client, &hands), GATHER_SKIPPED);
    ck_assert_int_eq(gather_send_hands(ann->client, wrong(_i, sizeof hands, &hands)),
                     GATHER_ERROR_INVALID);
}
END_TEST

START_TEST(a_struct_of_unknown_size_is_not_written) {
    GatherPresence good = {.size = sizeof good};
    ck_assert(gather_present(bob->client, ann->id, &good, NULL, NULL));
    ck_assert_int_eq(good.driver, GATHER_DRIVER_BODY);

    GatherPresence *presence = wrong(_i, sizeof *presence, NULL);
    ck_assert(!gather_present(bob->client, ann->id, presence, NULL, NULL));
    assert_unwritten(presence, presence->size, sizeof *presence);

    GatherBodyPose *body = wrong(_i, sizeof *body, NULL);
    ck_assert(!gather_present(bob->client, ann->id, &good, body, NULL));
    assert_unwritten(body, body->size, sizeof *body);

    GatherHandPose *hands = wrong(_i, sizeof *hands, NULL);
    gather_refuse_body(bob->client, ann->id, true);
    ck_assert(!gather_present(bob->client, ann->id, &good, NULL, hands));
    assert_unwritten(hands, hands->size, sizeof *hands);

    GatherBodyStats *body_stats = wrong(_i, sizeof *body_stats, NULL);
    ck_assert(!gather_body_stats(bob->client, ann->id, body_stats));
    assert_unwritten(body_stats, body_stats->size, sizeof *body_stats);

    GatherStats *stats = wrong(_i, sizeof *stats, NULL);
    uint32_t claimed = stats->size;
    gather_stats(bob->client, stats);
    ck_assert_uint_eq(stats->size, 0);
    assert_unwritten(stats, claimed, sizeof *stats);
}
END_TEST

START_TEST(a_missing_struct_is_refused) {
    GatherClient *client;
    ck_assert_int_eq(gather_create(NULL, &client), GATHER_ERROR_INVALID);
    ck_assert_int_eq(gather_send_body(ann->client, NULL, 0), GATHER_ERROR_INVALID);
    ck_assert_int_eq(gather_send_hands(ann->client, NULL), GATHER_ERROR_INVALID);
    ck_assert(!gather_present(bob->client, ann->id, NULL, NULL, NULL));
    ck_assert(!gather_body_stats(bob->client, ann->id, NULL));
    gather_stats(bob->client, NULL);
}
END_TEST

START_TEST(a_struct_that_has_grown_serves_an_old_game) {
    typedef struct {
        uint32_t size;
        uint32_t old;
        uint32_t added;
    } Grown;
    StructSizes sizes = STRUCT_SIZES(Grown, old);
    uint32_t theirs[] = {8, 5};
    Grown ours = {1, 1, 1};
    ck_assert(struct_size_read(&ours, theirs, sizes));
    ck_assert(ours.size == sizeof ours && ours.old == 5 && ours.added == 0);
    ck_assert(struct_size_write(theirs, &(Grown){sizeof ours, 6, 7}, sizes));
    ck_assert(theirs[0] == 8 && theirs[1] == 6);
}
END_TEST

START_TEST(the_structs_that_the_library_owns_state_their_size) {
    const GatherClient *client = bob->client;
    ck_assert_uint_eq(gather_session(client)->size, sizeof(GatherSession));
    ck_assert_uint_eq(sim_await(bob, GATHER_EVENT_JOINED)->size, sizeof(GatherEvent));
    ck_assert_uint_eq(gather_self(client)->size, sizeof(GatherPlayer));
    ck_assert_uint_eq(gather_player(client, ann->id)->size, sizeof(GatherPlayer));
    ck_assert_uint_eq(gather_resource_at(client, 0)->size, sizeof(GatherResource));
    ck_assert_uint_eq(gather_fixture_at(client, 0)->size, sizeof(GatherFixture));
    ck_assert_uint_eq(gather_skill(client, 1)->size, sizeof(GatherSkill));
    ck_assert_uint_eq(gather_space(client, 1)->size, sizeof(GatherSpace));
    ck_assert_uint_eq(gather_item(client, 1)->size, sizeof(GatherItem));
    ck_assert_uint_eq(gather_kind(client, 1)->size, sizeof(GatherKind));
    ck_assert_uint_eq(gather_cosmetic(client, 1)->size, sizeof(GatherCosmetic));
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_struct_of_unknown_size_is_not_read, 0, WRONG_SIZE_COUNT);
    tcase_add_loop_test(tests, a_struct_of_unknown_size_is_not_written, 0, WRONG_SIZE_COUNT);
    tcase_add_test(tests, a_missing_struct_is_refused);
    tcase_add_test(tests, a_struct_that_has_grown_serves_an_old_game);
    tcase_add_test(tests, the_structs_that_the_library_owns_state_their_size);
}
