#include "tests/server/relay/stage.h"

#include "base/humanoid.h"
#include "base/memory.h"
#include "protocol/limits.h"
#include "protocol/seal.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>

// Unlike ck_assert, it costs nothing when it holds.
#define REQUIRE(condition) ((condition) ? (void)0 : (void)ck_abort_msg("%s", #condition))

static Known *known_of(void *context, uint16_t viewer, uint16_t subject) {
    StagePlayer *player = &((Stage *)context)->players[viewer];
    REQUIRE(player->has_joined && subject < STAGE_PLAYERS_MAX);
    return player->known ? &player->known[subject] : NULL;
}

static void jumped(void *context, uint16_t viewer, uint16_t subject, uint8_t generation) {
    Known *known = known_of(context, viewer, subject);
    if (known) {
        REQUIRE(known->is_seen);
        known->generation = generation;
        known->root = ((Stage *)context)->players[subject].root;
    }
}

static bool entered(void *context, uint16_t viewer, uint16_t subject, uint8_t generation) {
    if (((Stage *)context)->players[viewer].link.is_queue_full) {
        return false;
    }
    Known *known = known_of(context, viewer, subject);
    if (known) {
        REQUIRE(!known->is_seen && viewer != subject);
        *known = (Known){.is_seen = true, .announcements = known->announcements + 1};
        jumped(context, viewer, subject, generation);
    }
    return true;
}

static void left(void *context, uint16_t viewer, uint16_t subject) {
    Known *known = known_of(context, viewer, subject);
    if (known) {
        REQUIRE(known->is_seen);
        known->is_seen = false;
    }
}

static void send_reliable(void *context, uint16_t slot, uint16_t subject, const uint8_t *records,
                          size_t size) {
    (void)subject;
    Stream stream = stream_reader(records, size, NULL, 0);
    for (Record record; record_next(&stream, &record);) {
        PoseState state;
        REQUIRE(pose_state_read(&record, &state));
        Known *known = known_of(context, slot, state.slot);
        if (known) {
            REQUIRE(known->is_seen);
            known->state = state;
            known->states++;
        }
    }
}

static void prefetch(void *context, uint16_t slot) {
    REQUIRE(((Stage *)context)->players[slot].has_joined);
}

static RelayLink link_of(void *context, uint16_t slot) {
    const StageLink *link = &((Stage *)context)->players[slot].link;
    return (RelayLink){DATAGRAM_SIZE_MAX, 0, link->is_held, link->datagrams, 1};
}

typedef struct {
    Stage *stage;
    uint16_t viewer;
} Arrival;

static void take_entry(void *context, uint16_t slot, const PoseFrame *frame) {
    const Arrival *arrival = context;
    Stage *stage = arrival->stage;
    const StagePlayer *viewer = &stage->players[arrival->viewer];
    Known *known = known_of(stage, arrival->viewer, slot);
    REQUIRE(known->is_seen && known->generation == frame->shape.generation);
    if (viewer->link.is_held) {
        return;
    }
    known->root = frame->root;
    known->hand_poses += frame->shape.kind == POSE_KIND_HANDS;
    if (frame->shape.kind == POSE_KIND_BODY &&
        (known->bodies == 0 || frame->sequence != known->sequence)) {
        bool is_streamed = frame->shape.flags == GATHER_POSE_TOES;
        REQUIRE(!is_streamed ||
                pose_frames_match(frame, &stage->bodies[frame->sequence % STAGE_BODIES],
                                  pose_level_step(frame->level) / 2));
        double distance_mm =
            1000 * position_distance_m(viewer->root.position, frame->root.position);
        known->sequence = frame->sequence;
        known->level = frame->level;
        known->bodies++;
        known->fine_bodies +=
            frame->level <= MAX_OF(pose_level_at((float)(distance_mm * distance_mm * 1.001)), 1);
        known->age_max_ms =
            MAX_OF(known->age_max_ms, (uint32_t)(stage->now_us / US_PER_MS) - frame->time_ms);
    }
}

// Entries are taken at once, however slow the link. Only the acknowledgement waits for it.
static void take_datagram(Stage *stage, uint16_t slot, const uint8_t *records, size_t size) {
    StagePlayer *player = &stage->players[slot];
    Stream stream = stream_reader(records, size, NULL, 0);
    for (Record record; record_next(&stream, &record);) {
        REQUIRE(record.type == POSE_RECORD_BLOCK);
        if (player->known) {
            REQUIRE(pose_decoder_read(&player->decoder, &record, stage->now_us, take_entry,
                                      &(Arrival){stage, slot}) == POSE_BLOCK_READ);
        } else {
            pose_decoder_skip(&player->decoder, &record);
        }
    }
    REQUIRE(!stream.failed);
    StageLink *link = &player->link;
    link->under_way[(link->queued - 1) % COUNT_OF(link->under_way)].ack = player->decoder.ack;
}

// Returns whether the datagram arrives.
static bool carry(Stage *stage, StageLink *link, size_t size) {
    uint32_t number = (uint32_t)link->datagrams++;
    link->bytes += size + 28;
    link->busy_until_us = MAX_OF(link->busy_until_us, stage->now_us);
    if (random_unit(&stage->random) < link->loss ||
        link->busy_until_us > stage->now_us + link->buffer_ms * US_PER_MS) {
        link->dropped++;
        return false;
    }
    link->busy_until_us += link->kbit_per_s ? (size + 28) * 8 * US_PER_MS / link->kbit_per_s : 0;
    size_t at = link->queued++ % COUNT_OF(link->under_way);
    link->under_way[at].arrives_us = link->busy_until_us;
    link->under_way[at].number = number;
    return true;
}

static void send_datagrams(void *context, uint16_t slot, uint8_t *datagrams, size_t size) {
    Stage *stage = context;
    StagePlayer *player = &stage->players[slot];
    REQUIRE(player->has_joined);
    for (size_t at = 0; at < size; at += DATAGRAM_SIZE_MAX) {
        size_t one = MIN_OF(size - at, DATAGRAM_SIZE_MAX);
        REQUIRE(one > SEAL_OVERHEAD);
        if (carry(stage, &player->link, one)) {
            take_datagram(stage, slot, datagrams + at + SEAL_HEADER_SIZE, one - SEAL_OVERHEAD);
        }
    }
}

Stage *stage_create(void) {
    Stage *stage = memory_alloc(1, sizeof *stage);
    stage->rules = (RelayRules){.view_range_m = 100, .client_budget_kbit_per_s = 1000};
    stage->relay = relay_create(&(RelayDef){
        stage->rules,
        {stage, entered, jumped, left, send_reliable, prefetch, link_of, send_datagrams}});
    stage->now_us = (UINT32_MAX - UINT64_C(1500)) * US_PER_MS; // the pose clock is about to wrap
    relay_set_time(stage->relay, stage->now_us);

    // It sways about as much as real motion does, and so takes about as many bytes.
    for (int i = 0; i < STAGE_BODIES; i++) {
        GatherBodyPose body;
        humanoid_rest_pose(&body);
        body.parts = GATHER_POSE_TOES;
        for (int at = 0; at < 3 * GATHER_BONE_LEFT_TOES; at++) {
            body.rotations[at / 3][at % 3] =
                0.04f * sinf((float)(2 * M_PI * i / STAGE_BODIES + at));
        }
        pose_frame_from_body(&stage->bodies[i], &body);
        stage->bodies[i].shape.live[0] = bits_mask(63);
    }
    return stage;
}

void stage_destroy(Stage *stage) {
    relay_destroy(stage->relay);
    for (size_t slot = 0; slot < STAGE_PLAYERS_MAX; slot++) {
        free(stage->players[slot].known);
        pose_decoder_free(&stage->players[slot].decoder);
    }
    free(stage);
}

static void join(Stage *stage, uint16_t slot, double x_m, double z_m, bool is_extra) {
    StagePlayer *player = &stage->players[slot];
    player->has_joined = true;
    player->root.position = position_from_metres((double[]){x_m, 0, z_m});
    player->known = is_extra ? NULL : memory_alloc(STAGE_PLAYERS_MAX, sizeof(Known));
    relay_join(stage->relay, slot, STAGE_ID_OF(slot), 0, player->root);
}

void stage_join(Stage *stage, uint16_t slot, double x_m, double z_m) {
    join(stage, slot, x_m, z_m, false);
}

void stage_leave(Stage *stage, uint16_t slot) {
    relay_leave(stage->relay, slot);
    free(stage->players[slot].known);
    pose_decoder_free(&stage->players[slot].decoder);
    stage->players[slot] = (StagePlayer){0};
}

void stage_move(Stage *stage, uint16_t slot, uint32_t space, double x_m, bool is_jump) {
    Root *root = &stage->players[slot].root;
    root->position.mm[0] = (int32_t)lround(x_m * 1000);
    relay_move(stage->relay, slot, space, *root, is_jump);
}

// A sunflower's spiral, so that a higher slot is always further from the middle.
void stage_crowd(Stage *stage, uint16_t count) {
    for (uint16_t slot = 0; slot < count; slot++) {
        double radius_m = slot == 1 ? 20 : 20 * sqrt((double)slot / count);
        join(stage, slot, radius_m * cos(slot * 2.4), radius_m * sin(slot * 2.4), slot > 1);
        stage->players[slot].streams = true;
    }
}

static void acknowledge(Stage *stage, uint16_t slot) {
    StageLink *link = &stage->players[slot].link;
    uint32_t opened = link->report.opened;
    uint64_t lag_us = random_below(&stage->random, link->report_lag_max_ms + 1) * US_PER_MS;
    for (PoseReport *sums = &link->report; sums->opened < link->queued; sums->opened++) {
        size_t at = sums->opened % COUNT_OF(link->under_way);
        if (link->under_way[at].arrives_us > stage->now_us - lag_us) {
            break;
        }
        sums->expected = link->under_way[at].number + 1;
    }
    if (link->report.opened != opened) {
        PoseAck ack = link->under_way[(link->report.opened - 1) % COUNT_OF(link->under_way)].ack;
        stage_send(stage, slot, (PoseRequest){POSE_RECORD_ACK, .ack = ack});
    }
}

void stage_run(Stage *stage, uint32_t ms) {
    for (uint32_t i = 0; i < ms; i++) {
        uint64_t now_ms = stage->now_us / US_PER_MS;
        for (uint16_t slot = 0; slot < STAGE_PLAYERS_MAX; slot++) {
            const StagePlayer *player = &stage->players[slot];
            if (player->has_joined && (now_ms + slot * 7) * 30 % 1000 < 30) {
                acknowledge(stage, slot);
                if (player->streams) {
                    stage_send(stage, slot, stage_body(stage, slot, POSE_RECORD_CODED));
                }
            }
            if (player->link.reports && now_ms % POSE_REPORT_INTERVAL_MS == 0) {
                stage_send(stage, slot,
                           (PoseRequest){POSE_RECORD_REPORT, .report = player->link.report});
            }
        }
        for (bool runs = now_ms % (stage->stall_ms + 1) == 0; runs;) {
            stage->next_us = relay_update(stage->relay);
            runs = stage->stall_ms == 0 && stage->next_us <= stage->now_us;
        }
        stage->now_us += US_PER_MS;
        relay_set_time(stage->relay, stage->now_us);
    }
}

void stage_start_counting(Stage *stage) {
    for (size_t viewer = 0; viewer < STAGE_PLAYERS_MAX; viewer++) {
        StagePlayer *player = &stage->players[viewer];
        player->link.bytes = player->link.dropped = 0;
        for (size_t slot = 0; player->known && slot < STAGE_PLAYERS_MAX; slot++) {
            Known *known = &player->known[slot];
            known->bodies = known->fine_bodies = known->age_max_ms = 0;
        }
    }
}

static PoseHeader header_of(const Stage *stage, uint16_t slot, uint32_t sequence) {
    return (PoseHeader){STAGE_ID_OF(slot), sequence, (uint32_t)(stage->now_us / US_PER_MS)};
}

PoseRequest stage_body(Stage *stage, uint16_t slot, PoseRecordType type) {
    PoseRequest request = {type, header_of(stage, slot, ++stage->players[slot].sequence),
                           .plain = {.hips = {0, 1, 0}}};
    if (type == POSE_RECORD_CODED) {
        PoseFrame frame = stage->bodies[request.header.sequence % STAGE_BODIES];
        frame.sequence = request.header.sequence;
        frame.time_ms = request.header.time_ms;
        BitWriter writer = {.bytes = stage->coded};
        pose_delta_write(&writer, &frame, 0, (PoseBaseline){0});
        request.coded = (CodedPose){0, stage->coded, bits_to_bytes(writer.at)};
    }
    return request;
}

PoseRequest stage_hands(Stage *stage, uint16_t slot, bool drawn) {
    const GatherTransform palm = {{0.2f, 1, 0.3f}, {0, 0, 0, 1}};
    return (PoseRequest){POSE_RECORD_HANDS,
                         header_of(stage, slot, ++stage->players[slot].hands_sequence),
                         .hands = {.hands_active = true, .drawn = drawn, .palms = {palm, palm}}};
}

bool stage_send(Stage *stage, uint16_t slot, PoseRequest request) {
    uint8_t bytes[UNRELIABLE_SIZE_MAX];
    Stream written = stream_writer(bytes, sizeof bytes);
    pose_request_write(&written, &request);
    Stream packet = stream_reader(bytes, written.at, NULL, 0);
    Record record;
    REQUIRE(!written.failed && record_next(&packet, &record));
    return relay_receive(stage->relay, slot, &record);
}
