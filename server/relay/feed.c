#include "server/relay/feed.h"

#include "protocol/pose/entry.h"
#include "server/relay/delivery.h"
#include "server/relay/sight.h"

#include <assert.h>
#include <string.h>

#define SILENCE_US (POSE_SILENCE_MS * US_PER_MS)

#define VERSION_POSE_STEP 0x100
#define COARSE_SIZE_TYPICAL 40 // of a packed body, for planning

static void drop_entries(Relay *relay, const Player *player) {
    relay->entry_sizes[POSE_DETAIL_FINE][player->slot] = 0;
    relay->entry_sizes[POSE_DETAIL_COARSE][player->slot] = 0;
}

static void send_again(Relay *relay, uint16_t slot) {
    Version version = relay->versions[slot];
    relay->versions[slot] = (Version)((version & ~UINT8_MAX) | (uint8_t)(version + 1));
    slot_set_add(&relay->changed, slot);
}

static void change(Relay *relay, Player *player) {
    Feed *feed = &player->feed;
    relay->entry_sizes[POSE_DETAIL_FINE][player->slot] = 0;
    send_again(relay, player->slot);
    slot_set_add(&relay->streaming, player->slot);
    feed->repeats_left = REPEAT_COUNT;
    feed->repeat_us = relay->now_us + REPEAT_FIRST_WAIT_US;
    schedule_by(&relay->upkeeps, player->slot, feed->repeat_us);
}

void feed_move(Relay *relay, Player *player, uint16_t yaw, bool jumped) {
    if (jumped) {
        drop_entries(relay, player);
    }
    player->feed.yaw = yaw;
    player->feed.moved_us = relay->now_us;
    change(relay, player);
}

void feed_pose(Relay *relay, Player *player, const StoredPose *pose) {
    Feed *feed = &player->feed;
    if (pose->kind == POSE_KIND_BODY) {
        feed->body = BODY_TRACKED;
        feed->body_sequence = pose->sequence;
        feed->body_us = relay->now_us;
    } else if (feed->body == BODY_TRACKED && relay->now_us - feed->body_us < BODY_STREAMS_US) {
        return;
    }
    memcpy(&feed->pose, pose, offsetof(StoredPose, bytes) + pose->size);
    feed->pose_us = relay->now_us;
    feed->is_unsent = true;
    relay->versions[player->slot] += VERSION_POSE_STEP;
    change(relay, player);
}

static void publish_state(Relay *relay, Player *player) {
    Feed *feed = &player->feed;
    feed->is_state_unpublished = !rate_allow(&feed->state_rate, STATE_RATE, relay->now_us);
    if (feed->is_state_unpublished) {
        schedule_by(&relay->upkeeps, player->slot, rate_ready_us(&feed->state_rate, STATE_RATE));
    } else {
        sight_owe_state(relay, player);
        feed->is_unsent = true;
        slot_set_add(&relay->changed, player->slot);
    }
}

static void drop_pose(Relay *relay, Player *player) {
    player->feed.pose.kind = POSE_KIND_NONE;
    drop_entries(relay, player);
}

void feed_lose_body(Relay *relay, Player *player, BodyStatus why, uint32_t sequence) {
    Feed *feed = &player->feed;
    if (feed->pose.kind == POSE_KIND_BODY) {
        drop_pose(relay, player);
    }
    if (feed->body != why) {
        feed->body = why;
        feed->body_sequence = sequence;
        publish_state(relay, player);
    }
}

void feed_hand_state(Relay *relay, Player *player, const GatherHandPose *hands, uint32_t sequence) {
    Feed *feed = &player->feed;
    if (feed->has_hands && feed->drawn == hands->drawn &&
        feed->hands_active == hands->hands_active) {
        return;
    }
    if (feed->pose.kind == POSE_KIND_HANDS) {
        drop_pose(relay, player); // it says the opposite
    }
    feed->has_hands = true;
    feed->drawn = hands->drawn;
    feed->hands_active = hands->hands_active;
    feed->hands_sequence = sequence;
    publish_state(relay, player);
}

// Returns whether the time has come, and otherwise asks to be called then.
static bool is_due(Relay *relay, const Player *player, uint64_t due_us) {
    if (relay->now_us < due_us) {
        schedule_by(&relay->upkeeps, player->slot, due_us);
    }
    return relay->now_us >= due_us;
}

static void repeat(Relay *relay, Player *player) {
    Feed *feed = &player->feed;
    send_again(relay, player->slot);
    slot_set_remove(&relay->streaming, player->slot);
    if (--feed->repeats_left == 0) {
        return;
    }
    feed->repeat_us = relay->now_us + (REPEAT_FIRST_WAIT_US << (REPEAT_COUNT - feed->repeats_left));
    schedule_by(&relay->upkeeps, player->slot, feed->repeat_us);
}

void feed_upkeep(Relay *relay, Player *player) {
    Feed *feed = &player->feed;
    if (feed->is_state_unpublished) {
        publish_state(relay, player);
    }
    if (feed->body == BODY_TRACKED && is_due(relay, player, feed->body_us + SILENCE_US)) {
        feed_lose_body(relay, player, BODY_SILENT, feed->body_sequence);
    }
    if (feed->pose.kind == POSE_KIND_HANDS && is_due(relay, player, feed->pose_us + SILENCE_US)) {
        drop_pose(relay, player);
    }
    if (feed->repeats_left > 0 && is_due(relay, player, feed->repeat_us)) {
        repeat(relay, player);
    }
}

void feed_publish(Relay *relay) {
    for (uint16_t slot = 0; slot_set_next(&relay->changed, &slot); slot++) {
        Player *player = relay->players[slot];
        slot_set_remove(&relay->changed, slot);
        player->feed.is_unsent = false;
        load_count_offered(&relay->load, relay->viewer_counts[slot]);
        // Someone is nearest to everyone, so the fine entry is made now, while the pose is at hand.
        feed_encode(relay, slot, POSE_DETAIL_FINE);
        if (slot_set_is_empty(&relay->asleep)) {
            continue;
        }
        uint16_t sleepers[SLOT_SET_SIZE];
        size_t count = slot_set_list_common(&player->sight.seen_by, &relay->asleep, sleepers);
        for (size_t i = 0; i < count; i++) {
            delivery_wake(relay, sleepers[i]);
        }
    }
}

bool feed_is_lost(const Player *player) {
    return player->feed.body == BODY_SILENT || player->feed.body == BODY_WITHDRAWN;
}

bool feed_has_state(const Player *player) {
    return feed_is_lost(player) || player->feed.has_hands;
}

void feed_write_state(const Player *player, Stream *records) {
    const Feed *feed = &player->feed;
    pose_state_write(records, &(PoseState){
                                  .slot = player->slot,
                                  .lost = feed_is_lost(player),
                                  .drawn = feed->drawn,
                                  .hands_active = feed->hands_active,
                                  .has_hands = feed->has_hands,
                                  .body_sequence = feed_is_lost(player) ? feed->body_sequence : 0,
                                  .hands_sequence = feed->hands_sequence,
                              });
}

size_t feed_encode(Relay *relay, uint16_t slot, PoseDetail detail) {
    static const PoseRecordType TYPES[] = {[POSE_KIND_NONE] = POSE_RECORD_ROOT_ENTRY,
                                           [POSE_KIND_BODY] = POSE_RECORD_BODY_ENTRY,
                                           [POSE_KIND_HANDS] = POSE_RECORD_HANDS_ENTRY};
    const Feed *feed = &relay->players[slot]->feed;
    bool moved_lately = relay->now_us - feed->moved_us < ENTRY_AGE_MAX_MS * US_PER_MS;
    PoseEntry entry = {
        .type = TYPES[feed->pose.kind],
        .slot = slot,
        .generation = relay->generations[slot],
        .root_time_ms = (uint32_t)((moved_lately ? feed->moved_us : relay->now_us) / US_PER_MS),
        .root = {relay->grid.places[slot].position, feed->yaw},
        .sequence = feed->pose.sequence,
        .time_ms = feed->pose.time_ms,
        .packed = {feed->pose.bytes, feed->pose.size},
    };
    uint8_t coarse[POSE_PACKED_SIZE_MAX];
    if (feed->pose.kind == POSE_KIND_BODY && detail == POSE_DETAIL_COARSE) {
        GatherBodyPose body;
        pose_body_unpack(entry.packed, &body);
        entry.packed = (PackedPose){coarse, pose_body_pack(&body, detail, coarse)};
    }
    Stream stream = stream_writer(feed_entry(relay, slot, detail)->bytes, POSE_ENTRY_SIZE_MAX);
    pose_entry_write(&stream, &entry);
    assert(!stream.failed);
    relay->entry_sizes[detail][slot] = (uint8_t)stream.at;
    if (detail == POSE_DETAIL_FINE) {
        bool shrinks = feed->pose.kind == POSE_KIND_BODY && feed->pose.size > COARSE_SIZE_TYPICAL;
        size_t saved = shrinks ? feed->pose.size - COARSE_SIZE_TYPICAL : 0;
        relay->planned_sizes[slot][POSE_DETAIL_FINE] = (uint8_t)stream.at;
        relay->planned_sizes[slot][POSE_DETAIL_COARSE] = (uint8_t)(stream.at - saved);
    } else {
        relay->coarse_origins[slot] =
            (CoarseOrigin){relay->versions[slot], (uint16_t)relay_now_ms(relay)};
    }
    return stream.at;
}
