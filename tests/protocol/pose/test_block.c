// Whatever happens to blocks on their way, what is decoded is what was sent.
#include "tests/protocol/pose/blocks.h"
#include "tests/protocol/pose/bodies.h"
#include "tests/support/suite.h"

enum {
    BLOCKS = 1500,
    DELAY_MAX = 60, // in blocks; longer than a frame's number lasts
    FIRST_NUMBER = 65000
};

static PoseDecoder decoder;

static void tear_down(void) {
    pose_decoder_free(&decoder);
}

// Now and then it changes its parts or has no pose, and its numbers are about to wrap.
static void make_frame(Random *random, uint32_t number, PoseFrame *frame) {
    GatherBodyPose body;
    bodies_contorted(random, random_below(random, 8), &body);
    pose_frame_from_body(frame, &body);
    if (random_below(random, 10) == 0) {
        *frame = (PoseFrame){0};
    }
    frame->sequence = UINT32_MAX - 100 + number;
    frame->time_ms = UINT32_MAX - 5000 + 33 * number + random_below(random, 9);
    frame->root_time_ms = frame->time_ms - random_below(random, 100000);
    frame->root.position.mm[number % 3] = (int32_t)random_below(random, 2000000000) - 1000000000;
    frame->root.yaw = (uint16_t)(number / 4);
}

// Block i carries frame i, against the newest that has been acknowledged.
START_TEST(loss_delay_and_reordering_never_corrupt_a_frame) {
    static PoseFrame frames[BLOCKS];
    static BlockDraft drafts[BLOCKS];
    static uint32_t arrivals[BLOCKS];
    static unsigned levels[BLOCKS];
    Random random = {(uint64_t)_i};
    uint32_t coded = 0;
    uint32_t read = 0;
    for (uint32_t now = 0; now < BLOCKS; now++) {
        uint32_t acknowledged = (uint16_t)(decoder.ack.newest - FIRST_NUMBER);
        PoseBaseline baseline = {0};
        if (decoder.has_ack && now - acknowledged < POSE_HISTORY_FRAMES) {
            baseline =
                (PoseBaseline){&frames[acknowledged], levels[acknowledged], now - acknowledged};
            coded++;
        }
        make_frame(&random, now, &frames[now]);
        levels[now] = random_below(&random, POSE_LEVEL_MAX + 1);
        drafts[now] = (BlockDraft){0};
        block_add(&drafts[now], 4000, now, &frames[now], levels[now], baseline);
        uint32_t fate = random_below(&random, 10);
        arrivals[now] = fate < 2 ? BLOCKS : now + random_below(&random, fate < 5 ? DELAY_MAX : 3);

        for (uint32_t i = now - MIN_OF(now, DELAY_MAX); i <= now; i++) {
            if (arrivals[i] == now) {
                Record record = block_finish(&drafts[i], (uint16_t)(FIRST_NUMBER + i), 0);
                DecodedBlock decoded = block_decode(&decoder, &record, 0);
                ck_assert(decoded.count == 1 || now - i > 3);
                if (decoded.count == 1) {
                    block_assert_frame(&decoded.frames[0], &frames[i]);
                    read++;
                }
            }
        }
    }
    ck_assert(coded > BLOCKS * 9 / 10 && read > BLOCKS / 2);
}

static DecodedBlock pass_root(uint16_t number, unsigned age, uint64_t now_us, size_t cut) {
    static const PoseFrame ROOT = {.root.yaw = 7};
    BlockDraft draft = {0};
    block_add(&draft, 3, number, &ROOT, 0, (PoseBaseline){age ? &ROOT : NULL, 0, age});
    Record record = block_finish(&draft, number, number);
    record.size -= cut;
    return block_decode(&decoder, &record, now_us);
}

START_TEST(only_a_block_that_was_read_whole_is_acknowledged) {
    ck_assert_int_eq(pass_root(0, 0, 0, 0).result, POSE_BLOCK_READ);
    ck_assert_int_eq(pass_root(1, 0, 0, 1).result, POSE_BLOCK_CUT_SHORT);
    ck_assert_int_eq(pass_root(2, 1, 0, 0).result, POSE_BLOCK_CUT_SHORT);
    ck_assert_int_eq(pass_root(5, 5, 0, 0).result, POSE_BLOCK_READ);
    ck_assert_int_eq(pass_root(4, 4, 0, 0).result, POSE_BLOCK_READ);
    ck_assert(decoder.ack.newest == 5 && decoder.ack.earlier == 0x11 && decoder.heard_tag == 5);
}

START_TEST(a_player_who_is_not_heard_of_for_long_is_forgotten) {
    pass_root(0, 0, 0, 0);
    ck_assert_int_eq(pass_root(1, 1, 9 * US_PER_S, 0).result, POSE_BLOCK_READ);
    ck_assert_int_eq(pass_root(2, 1, 20 * US_PER_S, 0).result, POSE_BLOCK_CUT_SHORT);
}

START_TEST(any_difference_comes_back_in_any_order) {
    static const uint32_t VALUES[] = {0, 1, UINT32_MAX, 64, 12345, INT32_MAX, 1U << 31};
    for (unsigned i = 0; i < 32 * COUNT_OF(VALUES); i++) {
        uint8_t bytes[24];
        BitWriter writer = {.bytes = bytes};
        bits_write_difference(&writer, VALUES[i / 32], i % 32);
        BitReader reader = {bytes, bits_to_bytes(writer.at), 0};
        ck_assert_uint_eq(bits_read_difference(&reader, i % 32), VALUES[i / 32]);
        ck_assert_uint_eq(reader.at, writer.at);
    }
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, loss_delay_and_reordering_never_corrupt_a_frame, 0, 3);
    tcase_add_test(tests, only_a_block_that_was_read_whole_is_acknowledged);
    tcase_add_test(tests, a_player_who_is_not_heard_of_for_long_is_forgotten);
    tcase_add_test(tests, any_difference_comes_back_in_any_order);
}
