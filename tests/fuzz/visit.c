#include "tests/fuzz/visit.h"

#include "base/humanoid.h"
#include "protocol/pose/delta.h"
#include "protocol/pose/request.h"
#include "tests/fuzz/shown.h"

enum {
    VISITOR_ID = 2,
    // Simulated time costs real time, and no timeout of the server's is longer.
    VISIT_LENGTH_MAX_S = 8
};

static void read_event(SimPlayer *player, const GatherEvent *event) {
    (void)player;
    shown_read_event(event);
}

SimPlayer *visit_add_bystander(Sim *sim) {
    SimPlayer *bystander = sim_join(sim, "Bystander");
    bystander->listen = read_event;
    return bystander;
}

void visit_require_unharmed(SimPlayer *bystander) {
    FUZZ_REQUIRE(gather_session(bystander->client)->state == GATHER_STATE_SYNCED);
    shown_present_players(bystander->client);
}

static void send_step(RawPeer *visitor, Step *step) {
    Sim *sim = visitor->sim;
    uint8_t answer[PING_SIZE];
    if (step->kind == STEP_RECORDS) {
        raw_send_records(visitor, step->route, step->bytes, step->size);
    } else if (step->route == ROUTE_LANE && step->size > 0 && step->bytes[0] == PING_MARK) {
        FUZZ_REQUIRE(host_answer_ping(sim->host, step->bytes, step->size, answer) <= step->size);
    } else {
        sim_wire_send(&sim->network, visitor->wire, step->route, step->bytes, step->size);
    }
}

void visit_play(RawPeer *visitor, SimPlayer *bystander, FuzzBytes input) {
    Sim *sim = visitor->sim;
    uint64_t end_us = sim->network.now_us + VISIT_LENGTH_MAX_S * US_PER_S;
    for (Step step; sim->network.now_us < end_us && step_next(&input, &step);) {
        if (step.kind != STEP_WAIT) {
            send_step(visitor, &step);
        }
        sim_run(sim, step.wait_us);
        if (bystander) {
            visit_require_unharmed(bystander);
        }
    }
    sim_run(sim, 50 * US_PER_MS);
}

static void append_pose(Buffer *seed, ClientRoute route, PoseRequest request) {
    uint8_t record[RECORD_SIZE_MAX];
    Stream stream = stream_writer(record, sizeof record);
    pose_request_write(&stream, &request);
    step_append_records(seed, route, record, stream.at);
    step_append_wait(seed, 4);
}

static void sow_poses(FuzzCorpus *corpus) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    body.parts = GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE;
    body.grips[1] = (GatherGrip){GATHER_GRIP_TOOL, {{0, 0.1F, 0}, {0, 0, 0, 1}}};
    PoseFrame frames[2];
    pose_frame_from_body(&frames[0], &body);
    PlainBody plain = {.hips = {0, 1, 0}, .bone_count = 1, .bones = {{9, {0, 0.6F, 0, 0.8F}}}};
    GatherTransform held = {{0, 1, 0.3F}, {0, 0, 0, 1}};
    GatherHandPose hands = {sizeof hands, true, true, true, 1.5F, held, {held, held}, {{0}}};

    Buffer *seed = fuzz_new_seed(corpus);
    step_append_message(seed, ROUTE_RELIABLE,
                        (Message){MESSAGE_RESOURCE_GATHER, .resource_gather = {1}});
    for (uint32_t i = 1; i <= 3; i++) {
        PoseFrame *frame = &frames[i % 2];
        const PoseFrame *before = i > 1 ? &frames[(i - 1) % 2] : NULL;
        *frame = frames[0];
        frame->sequence = i;
        frame->time_ms = 40 * i;
        uint8_t bytes[POSE_DELTA_SIZE_MAX];
        BitWriter writer = {.bytes = bytes};
        pose_delta_write(&writer, frame, 0, (PoseBaseline){before, 0, 1});
        CodedPose coded = {before ? pose_frame_tag(before) : 0, bytes, bits_to_bytes(writer.at)};
        append_pose(seed, ROUTE_LANE, (PoseRequest){POSE_RECORD_CODED, .coded = coded});
        append_pose(seed, ROUTE_LANE, (PoseRequest){POSE_RECORD_ACK, .ack = {(uint16_t)i, 1, 2}});
    }
    append_pose(seed, ROUTE_RELIABLE,
                (PoseRequest){.type = POSE_RECORD_LOSS, .header = {VISITOR_ID, 4, 160}});

    seed = fuzz_new_seed(corpus);
    PoseHeader first = {VISITOR_ID, 1, 20};
    append_pose(seed, ROUTE_UNRELIABLE, (PoseRequest){POSE_RECORD_HANDS, first, .hands = hands});
    append_pose(seed, ROUTE_RELIABLE, (PoseRequest){POSE_RECORD_PLAIN_BODY, first, .plain = plain});
    append_pose(seed, ROUTE_LANE, (PoseRequest){POSE_RECORD_REPORT, .report = {10, 5}});
    append_pose(seed, ROUTE_RELIABLE, (PoseRequest){POSE_RECORD_BUDGET, .budget_kbit_per_s = 90});
    append_pose(seed, ROUTE_RELIABLE, (PoseRequest){POSE_RECORD_FOLLOW, .follow = {1, {1}}});
}

static void sow_messages(FuzzCorpus *corpus, const Message *messages, size_t count) {
    Buffer *seed = fuzz_new_seed(corpus);
    for (size_t i = 0; i < count; i++) {
        ClientRoute route = messages[i].type == MESSAGE_LANE_PROBE ? ROUTE_LANE : ROUTE_RELIABLE;
        step_append_message(seed, route, messages[i]);
        step_append_wait(seed, messages[i].type == MESSAGE_RESOURCE_GATHER ? 30 : 1);
    }
}

void visit_sow(FuzzCorpus *corpus) {
    static const Message WORK[] = {
        {MESSAGE_RESOURCE_GATHER, .resource_gather = {1}},
        {MESSAGE_RESOURCE_GATHER, .resource_gather = {2}},
        {.type = MESSAGE_STOP_GATHERING},
        {MESSAGE_EQUIP_ITEM, .equip_item = {3}},
        {MESSAGE_EQUIP_ITEM, .equip_item = {2}},
        {MESSAGE_UNEQUIP_ITEM, .unequip_item = {1}},
        {MESSAGE_DROP_ITEM, .drop_item = {7, 2}},
        {MESSAGE_PICK_UP_ITEM, .pick_up_item = {1}},
        {MESSAGE_BANK_DEPOSIT, .bank_deposit = {7, 1}},
        {.type = MESSAGE_BANK_DEPOSIT_ALL},
        {MESSAGE_BANK_WITHDRAW, .bank_withdraw = {7, 1}},
    };
    static const Message LEISURE[] = {
        {MESSAGE_CLOCK_PING, .clock_ping = {1}},
        {MESSAGE_LANE_PROBE, .lane_probe = {0}},
        {MESSAGE_MOVE, .move = {1, 1, {{{100, 0, 100}}, 7}}},
        {MESSAGE_CHAT, .chat = {"hello \xC3\xA9"}},
        {MESSAGE_CHAT, .chat = {"/help"}},
        {MESSAGE_EQUIP_COSMETIC, .equip_cosmetic = {1}},
        {MESSAGE_TOGGLE_COSMETIC, .toggle_cosmetic = {2}},
        {MESSAGE_DETACH_COSMETIC, .detach_cosmetic = {1}},
        {MESSAGE_SET_COSMETICS, .set_cosmetics = {{1, {1}}}},
        {MESSAGE_DETACH_ALL_COSMETICS, .detach_all_cosmetics = {"Head"}},
        {MESSAGE_SET_APPEARANCE, .set_appearance = {{"knight", 1800, true}}},
        {MESSAGE_USE_DOOR, .use_door = {1}},
        {MESSAGE_USE_DOOR, .use_door = {2}},
    };
    sow_messages(corpus, WORK, COUNT_OF(WORK));
    sow_messages(corpus, LEISURE, COUNT_OF(LEISURE));
    sow_poses(corpus);
}
