#include "server/relay/intake.h"

#include "protocol/pose/hands.h"
#include "server/relay/feed.h"

#include <string.h>

static bool refuse(Relay *relay, Player *player, PoseRefusal refusal) {
    relay->counters.refusals[refusal]++;
    player->counters.refusals[refusal]++;
    player->intake.last_refusal = refusal;
    player->intake.last_refusal_us = relay->now_us;
    return false;
}

static void count_accepted(Relay *relay, Player *player) {
    relay->counters.poses_accepted++;
    player->counters.poses_accepted++;
}

// Returns false if the pose is malformed.
static bool pack(const PoseRequest *request, StoredPose *pose) {
    GatherBodyPose body;
    size_t size = 0;
    if (request->type == POSE_RECORD_PACKED_BODY) {
        size = pose_body_check(request->packed);
        memcpy(pose->bytes, request->packed.bytes, size);
    } else if (request->type == POSE_RECORD_PLAIN_BODY &&
               pose_plain_to_body(&request->plain, &body)) {
        size = pose_body_pack(&body, POSE_DETAIL_FINE, pose->bytes);
    } else if (request->type == POSE_RECORD_HANDS && pose_hands_are_valid(&request->hands)) {
        size = pose_hands_pack(&request->hands, pose->bytes);
    }
    pose->kind = request->type == POSE_RECORD_HANDS ? POSE_KIND_HANDS : POSE_KIND_BODY;
    pose->sequence = request->header.sequence;
    pose->time_ms = request->header.time_ms;
    pose->size = (uint32_t)size;
    return size > 0 || request->type == POSE_RECORD_LOSS;
}

static bool is_on_the_clock(const Relay *relay, uint32_t time_ms) {
    int32_t ahead_ms = (int32_t)(time_ms - relay_now_ms(relay));
    return ahead_ms >= -POSE_CLOCK_ERROR_MAX_MS && ahead_ms <= POSE_CLOCK_ERROR_MAX_MS;
}

static PoseOrder *order_of(Intake *intake, PoseKind kind) {
    return kind == POSE_KIND_HANDS ? &intake->hands : &intake->bodies;
}

// Only a pose that a newer one outdoes is refused for its rate, so the last of a burst gets
// through.
static void drop_held(Relay *relay, Player *player) {
    if (player->intake.held_kind != POSE_KIND_NONE) {
        player->intake.held_kind = POSE_KIND_NONE;
        refuse(relay, player, POSE_REFUSAL_RATE);
    }
}

static bool admit(Relay *relay, Player *player, const StoredPose *pose) {
    PoseOrder *order = order_of(&player->intake, pose->kind);
    bool is_spaced = (int32_t)(pose->time_ms - order->time_ms) >= POSE_INTERVAL_MIN_MS;
    RateLimit limit = is_spaced ? BUNCHED_POSE_RATE : POSE_RATE;
    if (!rate_allow(&order->rate, limit, relay->now_us)) {
        schedule_by(&relay->upkeeps, player->slot, rate_ready_us(&order->rate, limit));
        return false;
    }
    order->time_ms = pose->time_ms;
    count_accepted(relay, player);
    feed_pose(relay, player, pose);
    return true;
}

bool intake_pose(Relay *relay, Player *player, const PoseRequest *request, bool is_whole) {
    const PoseHeader *header = &request->header;
    bool is_hands = request->type == POSE_RECORD_HANDS;
    if (relay->rules.use_legacy_hand_pose && !is_hands) {
        return refuse(relay, player, POSE_REFUSAL_LEGACY);
    }
    // A record too short to name anyone is malformed.
    if (header->player_id != player->player_id && (is_whole || header->player_id != 0)) {
        return refuse(relay, player, POSE_REFUSAL_NOT_OWNER);
    }
    StoredPose pose;
    if (!is_whole || !pack(request, &pose)) {
        return refuse(relay, player, POSE_REFUSAL_MALFORMED);
    }
    PoseOrder *order = order_of(&player->intake, pose.kind);
    bool rises = !order->has_begun || pose_sequence_rises(order->sequence, header->sequence);
    // Drawn is state, and holds even if it was resent for so long that the pose is of no use.
    if (is_hands && rises) {
        feed_hand_state(relay, player, &request->hands, header->sequence);
    }
    if (!is_on_the_clock(relay, header->time_ms)) {
        return refuse(relay, player, POSE_REFUSAL_CLOCK);
    }
    if (!rises) {
        return refuse(relay, player, POSE_REFUSAL_ORDER);
    }
    order->has_begun = true;
    order->sequence = header->sequence;

    if (player->intake.held_kind == pose.kind) {
        drop_held(relay, player);
    }
    if (request->type == POSE_RECORD_LOSS) {
        count_accepted(relay, player);
        feed_lose_body(relay, player, BODY_WITHDRAWN, header->sequence);
        return true;
    }
    if (admit(relay, player, &pose)) {
        return true;
    }
    drop_held(relay, player);
    player->held = pose;
    player->intake.held_kind = pose.kind;
    return false;
}

void intake_upkeep(Relay *relay, Player *player) {
    if (player->intake.held_kind != POSE_KIND_NONE && admit(relay, player, &player->held)) {
        player->intake.held_kind = POSE_KIND_NONE;
    }
}

void intake_stop_body(Relay *relay, Player *player) {
    if (player->intake.held_kind == POSE_KIND_BODY) {
        drop_held(relay, player);
    }
    if (player->feed.body == BODY_TRACKED) {
        feed_lose_body(relay, player, BODY_SILENT, player->feed.body_sequence);
    }
}
