// Golden bytes for every pose record. Those of blocks come from a second writer, the one in
// tests/e2e/stock_blocks.py.
#include "protocol/limits.h"
#include "protocol/pose/block.h"
#include "protocol/pose/request.h"
#include "tests/protocol/pose/blocks.h"
#include "tests/support/hex.h"
#include "tests/support/suite.h"

// clang-format off
#define HEADER {.player_id = 7, .sequence = 300, .time_ms = 100000}
#define TURNED {0, 0.6f, 0, 0.8f}
#define TWISTED {0.5f, -0.5f, 0.5f, 0.5f}
#define HIPS {0, 1, 0.25f}
#define HEAD {0, 1.5f, 0.25f}
#define LEFT {0.5f, 1.25f, 0}
#define RIGHT {-0.5f, 1, 0.5f}
#define TOOL_GRIP {GATHER_GRIP_TOOL, {{0, 0.125f, 0}, TURNED}}
// clang-format on

static const GatherHandPose HANDS = {
    .head_active = true,
    .hands_active = true,
    .drawn = true,
    .eye_height = 1.5f,
    .head = {HEAD, TURNED},
    .palms = {{LEFT, TWISTED}, {RIGHT, {0, 0, 0, 1}}},
    .grips[GATHER_HAND_RIGHT] = TOOL_GRIP,
};

static PlainBody plain_body(uint32_t bone_count) {
    return (PlainBody){
        .hips = HIPS,
        .head = HEAD,
        .hands = {LEFT, RIGHT},
        .grips[GATHER_HAND_RIGHT] = TOOL_GRIP,
        .bone_count = bone_count,
        .bones = {{GATHER_BONE_LEFT_HAND, TWISTED},
                  {GATHER_BONE_LEFT_FOOT, TURNED},
                  {GATHER_BONE_RIGHT_TOES, TURNED},
                  {GATHER_BONE_LEFT_INDEX_PROXIMAL, TURNED},
                  {GATHER_BONE_JAW, TWISTED}},
    };
}

static Record only_record(const Stream *written, const char *golden) {
    ck_assert(!written->failed);
    hex_assert_equal(written->output, written->at, golden);
    Stream packet = stream_reader(written->output, written->at, NULL, 0);
    Record record;
    ck_assert(record_next(&packet, &record));
    return record;
}

// Each of these writes the golden bytes, and writes them again from what it reads.
static void check_request(const PoseRequest *request, const char *golden) {
    uint8_t bytes[2][UNRELIABLE_SIZE_MAX];
    PoseRequest read = *request;
    for (int pass = 0; pass < 2; pass++) {
        Stream stream = stream_writer(bytes[pass], sizeof bytes[pass]);
        pose_request_write(&stream, &read);
        Record record = only_record(&stream, golden);
        ck_assert(pose_request_read(&record, &read));

        PoseRequest cut;
        record.size--;
        ck_assert(request->type == POSE_RECORD_CODED || !pose_request_read(&record, &cut));
    }
}

START_TEST(poses_from_the_client_have_their_golden_bytes) {
    check_request(&(PoseRequest){POSE_RECORD_PLAIN_BODY, HEADER, .plain = plain_body(1)},
                  "206d070000002c010000a0860100000000000000803f0000803e000000000000c03f0000"
                  "803e0000003f0000a03f00000000000000bf0000803f0000003f00ff0100000000000000"
                  "3e00000000000000009a99193f00000000cdcc4c3f01090000003f000000bf0000003f00"
                  "00003f");
    check_request(&(PoseRequest){POSE_RECORD_CODED, .coded = {0x412c, (const uint8_t *)"abc", 3}},
                  "21052c41616263");
    check_request(&(PoseRequest){.type = POSE_RECORD_LOSS, .header = HEADER},
                  "220c070000002c010000a0860100");
    check_request(&(PoseRequest){POSE_RECORD_HANDS, HEADER, .hands = HANDS},
                  "238401070000002c010000a0860100070000c03f000000000000c03f0000803e00000000"
                  "9a99193f00000000cdcc4c3f0000003f0000a03f000000000000003f000000bf0000003f"
                  "0000003f000000bf0000803f0000003f0000000000000000000000000000803f00ff0100"
                  "0000000000003e00000000000000009a99193f00000000cdcc4c3f");
}

START_TEST(a_receivers_requests_have_their_golden_bytes) {
    check_request(&(PoseRequest){POSE_RECORD_REPORT, .report = {1000, 950}},
                  "2408e8030000b6030000");
    check_request(&(PoseRequest){POSE_RECORD_ACK, .ack = {258, 0x80000005, 9}},
                  "270702010500008009");
    check_request(&(PoseRequest){POSE_RECORD_BUDGET, .budget_kbit_per_s = 500}, "2504f4010000");
    check_request(&(PoseRequest){POSE_RECORD_FOLLOW, .follow = {2, {3, 70000}}},
                  "2609020300000070110100");
}

// Every fifth channel is not live, and the others are spread about 0.
static PoseFrame patterned_frame(int moment) {
    static const int GROUP_ENDS[] = {63, 100, 149, 197};
    PoseFrame frame = {.shape = {POSE_KIND_BODY, 7, 9, {0, GATHER_GRIP_TOOL}}};
    for (unsigned group = 0; group < POSE_GROUPS_MAX; group++) {
        for (int at = (int)pose_group_start(group); at < GROUP_ENDS[group]; at++) {
            if (at % 5 != 4) {
                frame.shape.live[group] |= UINT64_C(1) << (at - pose_group_start(group));
                frame.channels[at] =
                    (int16_t)((401 + at * 37 + moment * (at % 7 - 3) * 5) % 401 - 200);
            }
        }
    }
    frame.sequence = moment ? 302 : 300;
    frame.time_ms = moment ? 100068 : 100000;
    frame.root_time_ms = moment ? 100060 : 99990;
    frame.root = moment ? (Root){{{1620, 3, 80 - COORDINATE_MAX_MM}}, 16000}
                        : (Root){{{1500, 0, -COORDINATE_MAX_MM}}, 16384};
    return frame;
}

static void check_block(BlockDraft *draft, PoseBlockHeader header, PoseDecoder *decoder,
                        const char *golden) {
    Record record = block_finish(draft, header.number, header.heard_tag);
    hex_assert_equal(draft->bytes, draft->size, golden);
    DecodedBlock decoded = block_decode(decoder, &record, 0);
    ck_assert(decoded.result == POSE_BLOCK_READ && decoded.count == header.entry_count);
    ck_assert_uint_eq(decoded.slots[0], 258);
    PoseFrame sent = patterned_frame(header.number);
    block_assert_frame(&decoded.frames[0], &sent);
}

START_TEST(blocks_have_their_golden_bytes) {
    PoseFrame first = patterned_frame(0);
    PoseFrame second = patterned_frame(1);
    PoseFrame root = {7, 5, 5, {{{-1, 2, -3}}, 0}, .shape.generation = 2};
    PoseDecoder decoder = {0};
    BlockDraft draft = {0};
    block_add(&draft, 258, 30, &first, 3, (PoseBaseline){0});
    block_add(&draft, 259, 1, &root, 0, (PoseBaseline){0});
    block_add(&draft, 263, 1, &root, 0, (PoseBaseline){0});
    check_block(&draft, (PoseBlockHeader){0, 0, 3}, &decoder,
                "30d90100000000030a043d3813baffaefd5cfbb9f673ed673fd77eaefdf673ede7dacff55cfbb9f6"
                "73ed5806f9150084380c0000f847597307003a217c060cc722136564c0c1061c193993c9a0c1c5dd"
                "f1313ab26a2278dc1b1b0a7aba79b237cfec825208d139d64b7c93929090c1e858a25843c2e6f78d"
                "47558b69b8dcff37742a351113f63a3995d7345fa540a8e7b05ade26952809199c8e256a35246c7e"
                "df79543572d9ff6fc8546a2226d7be05bd4c4ee535cd572910ea39ac9eb749154a42060350800e3c"
                "0e00001c600b020c0350800e3c0e00001c600b02");
    draft = (BlockDraft){0};
    block_add(&draft, 258, 32, &second, 5, (PoseBaseline){&first, 3, 2});
    check_block(&draft, (PoseBlockHeader){1, 0x4005, 1}, &decoder,
                "30d50001000540010a0481586ae1b820017d3e050046003bed17493fed17148d497b1842c95b4825"
                "177586ade64427d42435a9135adb52d9d2ca96c817003802a87c6906004800897423e94a5fd297ee"
                "44fea44f00500430");
    pose_decoder_free(&decoder);
}

START_TEST(pose_state_has_its_golden_bytes) {
    PoseState state = {.slot = 258,
                       .lost = true,
                       .drawn = true,
                       .has_hands = true,
                       .body_sequence = 300,
                       .hands_sequence = 5};
    for (int pass = 0; pass < 2; pass++) {
        uint8_t bytes[POSE_ENTRY_SIZE_MAX];
        Stream stream = stream_writer(bytes, sizeof bytes);
        pose_state_write(&stream, &state);
        Record record = only_record(&stream, "330b02010b2c01000005000000");
        ck_assert(pose_state_read(&record, &state));
    }
}

START_TEST(a_sequence_rises_across_either_wrap) {
    ck_assert(pose_sequence_rises(5, 6) && pose_sequence_rises(5, 100000));
    ck_assert(!pose_sequence_rises(5, 5) && !pose_sequence_rises(5, 4));
    ck_assert(!pose_sequence_rises(40000, 5) && !pose_sequence_rises(65536, 5));
    ck_assert(pose_sequence_rises(UINT32_MAX, 0) && !pose_sequence_rises(0, UINT32_MAX));
    ck_assert(pose_sequence_rises(UINT16_MAX, 0));
}

void test_register(TCase *tests) {
    tcase_add_test(tests, poses_from_the_client_have_their_golden_bytes);
    tcase_add_test(tests, a_receivers_requests_have_their_golden_bytes);
    tcase_add_test(tests, blocks_have_their_golden_bytes);
    tcase_add_test(tests, pose_state_has_its_golden_bytes);
    tcase_add_test(tests, a_sequence_rises_across_either_wrap);
}
