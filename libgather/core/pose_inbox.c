#include "libgather/core/pose_inbox.h"

#include "libgather/core/state.h"

static bool is_older(NewestSequence newest, uint32_t value) {
    return newest.any && pose_sequence_rises(value, newest.value);
}

// Returns whether the value is new.
static bool advance(NewestSequence *newest, uint32_t value) {
    if (newest->any && !pose_sequence_rises(newest->value, value)) {
        return false;
    }
    *newest = (NewestSequence){true, value};
    return true;
}

static double unwrap_ms(const GatherClient *client, uint32_t time_ms) {
    return server_clock_unwrap_ms(&client->connection.clock, client->connection.polled_us, time_ms);
}

static void keep_pose(GatherClient *client, ClientPlayer *player, const PoseFrame *frame) {
    track_add_pose(player->track, client_now_ms(client), unwrap_ms(client, frame->time_ms), frame);
}

static void handle_body(GatherClient *client, ClientPlayer *player, const PoseFrame *frame) {
    if (client->connection.session.use_legacy_hand_pose ||
        !advance(&player->body_sequence, frame->sequence)) {
        return;
    }
    player->lost = false;
    player->shown.tracked = true;
    keep_pose(client, player, frame);

    if (client->pose_mode == GATHER_POSES_ANNOUNCE) {
        GatherBodyPose body;
        pose_frame_to_body(frame, &body);
        GatherEvent event = {.type = GATHER_EVENT_BODY_POSE,
                             .player_id = player->shown.id,
                             .sequence = frame->sequence,
                             .time_ms = frame->time_ms,
                             .body = event_queue_keep(&client->events, &body, sizeof body)};
        event_queue_push(&client->events, &event);
    }
}

// From a hand pose that is new, whichever way it came.
static void handle_hand_state(GatherClient *client, ClientPlayer *player,
                              const GatherHandPose *hands) {
    GatherEvent event = {.player_id = player->shown.id, .drawn = hands->drawn};
    if (hands->drawn != player->shown.drawn) {
        player->shown.drawn = hands->drawn;
        player->track->settled_us = client->connection.polled_us + SHEATHE_SETTLE_US;
        event.type = GATHER_EVENT_DRAWN;
        event_queue_push(&client->events, &event);
    }
    if (!hands->hands_active) {
        track_drop(player->track, TRACK_HANDS);
    }
    if (client->pose_mode == GATHER_POSES_ANNOUNCE) {
        event.type = GATHER_EVENT_HAND_POSE;
        event.hands = event_queue_keep(&client->events, hands, sizeof *hands);
        event_queue_push(&client->events, &event);
    }
}

static void handle_hands(GatherClient *client, ClientPlayer *player, const PoseFrame *frame) {
    if (is_older(player->hands_sequence, frame->sequence)) {
        return;
    }
    GatherHandPose hands;
    pose_frame_to_hands(frame, &hands);
    if (advance(&player->hands_sequence, frame->sequence)) {
        handle_hand_state(client, player, &hands);
    }
    // The state may have brought this pose's flags first, but only the entry has its places.
    if (advance(&player->kept_hands_sequence, frame->sequence) && hands.hands_active &&
        track_content(player->track, client_now_ms(client)) != TRACK_BODIES) {
        keep_pose(client, player, frame);
    }
}

static void handle_root(GatherClient *client, ClientPlayer *player, const PoseFrame *frame) {
    double now_ms = client_now_ms(client);
    double root_ms = unwrap_ms(client, frame->root_time_ms);
    // After weeks of standing still a root seems to come from the future, and would shut out the
    // next.
    root_ms = root_ms > now_ms + ROOT_AHEAD_MAX_MS ? now_ms - DELAY_MAX_MS : root_ms;
    if (track_add_root(player->track, now_ms, root_ms, frame->root) &&
        client_player_set_root(player, frame->root) && client->pose_mode == GATHER_POSES_ANNOUNCE) {
        client_player_announce_root(&client->events, player, false);
    }
}

static void handle_entry(void *context, uint16_t slot, const PoseFrame *frame) {
    GatherClient *client = context;
    bool has_pose = frame->shape.kind != POSE_KIND_NONE;
    client->stats.poses_received += has_pose;
    ClientPlayer *player = client_players_in_slot(&client->players, slot);
    if (!player || player->generation != frame->shape.generation) {
        client->stats.poses_dropped += has_pose;
        return;
    }
    handle_root(client, player, frame);
    if (frame->shape.kind == POSE_KIND_BODY) {
        handle_body(client, player, frame);
    } else if (frame->shape.kind == POSE_KIND_HANDS) {
        handle_hands(client, player, frame);
    }
}

static void handle_block(GatherClient *client, const Record *record) {
    PoseDecoder *decoder = &client->decoder;
    if (client->pose_mode >= GATHER_POSES_COUNT) {
        client->stats.poses_received += pose_decoder_skip(decoder, record);
        // The blocks that were passed over have arrived too.
        decoder->ack.earlier |= client->pose_mode == GATHER_POSES_ESTIMATE ? UINT32_MAX : 0;
    } else if (pose_decoder_read(decoder, record, client->connection.polled_us, handle_entry,
                                 client) == POSE_BLOCK_NO_MEMORY) {
        client_connection_fail_for_memory(&client->connection);
    }
    if (decoder->has_ack) {
        client_outbox_acknowledge_blocks(&client->outbox, decoder->ack);
    }
}

static void handle_loss(GatherClient *client, ClientPlayer *player, uint32_t sequence) {
    // Silence is reported with the sequence of the last body, so an equal one counts too.
    if (is_older(player->body_sequence, sequence) ||
        (!advance(&player->body_sequence, sequence) && player->lost)) {
        return;
    }
    player->lost = true;
    player->shown.tracked = false;
    track_drop(player->track, TRACK_BODIES);
    event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_BODY_LOST,
                                                     .player_id = player->shown.id,
                                                     .sequence = sequence});
}

static void handle_state(GatherClient *client, const Record *record) {
    PoseState state;
    if (!pose_state_read(record, &state)) {
        client_connection_fail(&client->connection, "protocol",
                               "The server sent a pose state that cannot be read.");
        return;
    }
    ClientPlayer *player = client_players_in_slot(&client->players, state.slot);
    if (!player) {
        return;
    }
    if (state.lost) {
        handle_loss(client, player, state.body_sequence);
    }
    if (state.has_hands && advance(&player->hands_sequence, state.hands_sequence)) {
        const GatherTransform unturned = {.rotation = {0, 0, 0, 1}};
        handle_hand_state(client, player,
                          &(GatherHandPose){.size = sizeof(GatherHandPose),
                                            .hands_active = state.hands_active,
                                            .drawn = state.drawn,
                                            .head = unturned,
                                            .palms = {unturned, unturned}});
    }
}

void pose_inbox_receive(GatherClient *client, const Record *record) {
    if (record->type == POSE_RECORD_STATE) {
        handle_state(client, record);
    } else if (record->type == POSE_RECORD_BLOCK) {
        handle_block(client, record);
    }
}

void pose_inbox_drop_bodies(GatherClient *client) {
    for (uint32_t i = 0; i < table_count(&client->players.others); i++) {
        ClientPlayer *player = table_at(&client->players.others, i);
        player->shown.tracked = false;
        track_drop(player->track, TRACK_BODIES);
    }
}
