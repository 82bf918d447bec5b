// Golden bytes for every pose record. A second writer made them from docs/protocol.md.
#include "protocol/limits.h"
#include "protocol/pose/body.h"
#include "protocol/pose/entry.h"
#include "protocol/pose/hands.h"
#include "protocol/pose/request.h"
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

static const PoseEntry ENTRY = {
    .slot = 258,
    .generation = 9,
    .root_time_ms = 100010,
    .root = {{{1500, 0, -COORDINATE_MAX_MM}}, 16384},
    .sequence = 300,
    .time_ms = 100000,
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

static PackedPose packed_body(PoseDetail detail, uint8_t bytes[POSE_PACKED_SIZE_MAX]) {
    PlainBody plain = plain_body(5);
    GatherBodyPose body;
    ck_assert(pose_plain_to_body(&plain, &body));
    return (PackedPose){bytes, pose_body_pack(&body, detail, bytes)};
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
        ck_assert(request->type == POSE_RECORD_PACKED_BODY || !pose_request_read(&record, &cut));
    }
}

static void check_entry(PoseRecordType type, PackedPose packed, const char *golden) {
    uint8_t bytes[2][POSE_ENTRY_SIZE_MAX];
    PoseEntry entry = ENTRY;
    entry.type = type;
    entry.packed = packed;
    for (int pass = 0; pass < 2; pass++) {
        Stream stream = stream_writer(bytes[pass], sizeof bytes[pass]);
        pose_entry_write(&stream, &entry);
        Record record = only_record(&stream, golden);
        ck_assert(pose_entry_read(&record, ENTRY.root_time_ms + 20000, &entry));
        ck_assert_uint_eq(entry.root_time_ms, ENTRY.root_time_ms);
    }
}

START_TEST(poses_from_the_client_have_their_golden_bytes) {
    uint8_t bytes[POSE_PACKED_SIZE_MAX];
    check_request(&(PoseRequest){POSE_RECORD_PLAIN_BODY, HEADER, .plain = plain_body(1)},
                  "206d070000002c010000a0860100000000000000803f0000803e000000000000c03f0000"
                  "803e0000003f0000a03f00000000000000bf0000803f0000003f00ff0100000000000000"
                  "3e00000000000000009a99193f00000000cdcc4c3f01090000003f000000bf0000003f00"
                  "00003f");
    check_request(&(PoseRequest){POSE_RECORD_PACKED_BODY, HEADER,
                                 .packed = packed_body(POSE_DETAIL_FINE, bytes)},
                  "2153070000002c010000a08601008e0b008000880100800080010840007c010800000100"
                  "0000c0aeaaaaab0200005000aa0200000001aa0000b06ab50a000009ab00000000000000"
                  "000000f09f0000015800ac0a00");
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
    check_request(&(PoseRequest){POSE_RECORD_BUDGET, .budget_kbit_per_s = 500}, "2504f4010000");
    check_request(&(PoseRequest){POSE_RECORD_FOLLOW, .follow = {2, {3, 70000}}},
                  "2609020300000070110100");
}

START_TEST(entries_have_their_golden_bytes) {
    uint8_t bytes[POSE_PACKED_SIZE_MAX];
    check_entry(POSE_RECORD_ROOT_ENTRY, (PackedPose){0}, "300f020109aa86b81700ffa7d6b9070040");
    check_entry(POSE_RECORD_BODY_ENTRY, packed_body(POSE_DETAIL_COARSE, bytes),
                "3134020109aa86b81700ffa7d6b9070040ac0214810620d00140800341e0060210000000"
                "585b0000100a0000fc270040001600ab0200");
    check_entry(POSE_RECORD_HANDS_ENTRY, (PackedPose){bytes, pose_hands_pack(&HANDS, bytes)},
                "3239020109aa86b81700ffa7d6b9070040ac02140700060c000006100b805501800104a0"
                "00605755d555318003108000c07f0200046001b02a0000");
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

START_TEST(an_entrys_times_survive_the_wrap_of_the_clock) {
    PoseEntry entry = ENTRY;
    entry.type = POSE_RECORD_BODY_ENTRY;
    entry.root_time_ms = UINT32_MAX - 2;
    entry.time_ms = 10;
    uint8_t bytes[POSE_ENTRY_SIZE_MAX];
    Stream stream = stream_writer(bytes, sizeof bytes);
    pose_entry_write(&stream, &entry);
    PoseEntry read;
    ck_assert(pose_entry_read(&(Record){bytes[0], bytes + 2, bytes[1]}, 40, &read));
    ck_assert_uint_eq(read.root_time_ms, entry.root_time_ms);
    ck_assert_uint_eq(read.time_ms, entry.time_ms);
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
    tcase_add_test(tests, entries_have_their_golden_bytes);
    tcase_add_test(tests, pose_state_has_its_golden_bytes);
    tcase_add_test(tests, an_entrys_times_survive_the_wrap_of_the_clock);
    tcase_add_test(tests, a_sequence_rises_across_either_wrap);
}
