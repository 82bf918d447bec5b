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

static void take_entry(Stage *stage, uint16_t slot, const Record *record) {
    uint32_t now_ms = (uint32_t)(stage->now_us / US_PER_MS);
    PoseEntry entry;
    REQUIRE(pose_entry_read(record, now_ms, &entry));
    Known *known = known_of(stage, slot, entry.slot);
    REQUIRE(known->is_seen && known->generation == entry.generation);
    REQUIRE(now_ms - entry.root_time_ms <= 2000);
    known->root = entry.root;
    known->hand_poses += entry.type == POSE_RECORD_HANDS_ENTRY;
    if (entry.type == POSE_RECORD_BODY_ENTRY &&
        (known->bodies == 0 || entry.sequence != known->sequence)) {
        REQUIRE(pose_body_check(entry.packed) == entry.packed.size);
        known->sequence = entry.sequence;
        known->bodies++;
        known->fine_bodies += pose_body_detail(entry.packed) == POSE_DETAIL_FINE;
        known->age_max_ms = MAX_OF(known->age_max_ms, now_ms - entry.time_ms);
    }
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
    if (link->reports) {
        size_t at = link->queued++ % COUNT_OF(link->under_way);
        link->under_way[at].arrives_us = link->busy_until_us;
        link->under_way[at].number = number;
    }
    return !link->is_held;
}

static void send_datagrams(void *context, uint16_t slot, uint8_t *datagrams, size_t size) {
    Stage *stage = context;
    StagePlayer *player = &stage->players[slot];
    REQUIRE(player->has_joined);
    for (size_t at = 0; at < size; at += DATAGRAM_SIZE_MAX) {
        size_t one = MIN_OF(size - at, DATAGRAM_SIZE_MAX);
        REQUIRE(one > SEAL_OVERHEAD);
        if (carry(stage, &player->link, one) && player->known) {
            Stream stream =
                stream_reader(datagrams + at + SEAL_HEADER_SIZE, one - SEAL_OVERHEAD, NULL, 0);
            for (Record record; record_next(&stream, &record);) {
                take_entry(stage, slot, &record);
            }
            REQUIRE(!stream.failed);
        }
    }
}

Stage *stage_create(void) {
    Stage *stage = memory_alloc(1, sizeof *stage);
    stage->rules = (RelayRules){.view_range_m = 100, .client_budget_kbit_per_s = 2000};
    stage->relay = relay_create(&(RelayDef){
        stage->rules,
        {stage, entered, jumped, left, send_reliable, prefetch, link_of, send_datagrams}});
    stage->now_us = (UINT32_MAX - UINT64_C(1500)) * US_PER_MS; // the pose clock is about to wrap
    relay_set_time(stage->relay, stage->now_us);

    GatherBodyPose body; // bent enough to be of a real body's size
    humanoid_rest_pose(&body);
    for (int bone = 0; bone < GATHER_BONE_LEFT_TOES; bone++) {
        body.rotations[bone][bone % 3] = 0.15f;
    }
    stage->body_size = pose_body_pack(&body, POSE_DETAIL_FINE, stage->body);
    return stage;
}

void stage_destroy(Stage *stage) {
    relay_destroy(stage->relay);
    for (size_t slot = 0; slot < STAGE_PLAYERS_MAX; slot++) {
        free(stage->players[slot].known);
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

static void report(Stage *stage, uint16_t slot) {
    StageLink *link = &stage->players[slot].link;
    uint64_t lag_us = random_below(&stage->random, link->report_lag_max_ms + 1) * US_PER_MS;
    for (PoseReport *sums = &link->report; sums->opened < link->queued; sums->opened++) {
        size_t at = sums->opened % COUNT_OF(link->under_way);
        if (link->under_way[at].arrives_us > stage->now_us - lag_us) {
            break;
        }
        sums->expected = link->under_way[at].number + 1;
    }
    stage_send(stage, slot, (PoseRequest){POSE_RECORD_REPORT, .report = link->report});
}

void stage_run(Stage *stage, uint32_t ms) {
    for (uint32_t i = 0; i < ms; i++) {
        uint64_t now_ms = stage->now_us / US_PER_MS;
        for (uint16_t slot = 0; slot < STAGE_PLAYERS_MAX; slot++) {
            if (stage->players[slot].streams && (now_ms + slot * 7) * 30 % 1000 < 30) {
                stage_send(stage, slot, stage_body(stage, slot, POSE_RECORD_PACKED_BODY));
            }
            if (stage->players[slot].link.reports && now_ms % POSE_REPORT_INTERVAL_MS == 0) {
                report(stage, slot);
            }
        }
        do {
            stage->next_us = relay_update(stage->relay);
        } while (stage->next_us <= stage->now_us);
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
    if (type == POSE_RECORD_PACKED_BODY) {
        request.packed = (PackedPose){stage->body, stage->body_size};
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
