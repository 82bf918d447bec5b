#include "libgather/core/pose_inbox.h"

#include "libgather/core/state.h"
#include "protocol/pose/body.h"
#include "protocol/pose/entry.h"
#include "protocol/pose/hands.h"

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

static void keep_pose(GatherClient *client, ClientPlayer *player, TrackContent content,
                      const PoseEntry *entry) {
    double time_ms = server_clock_unwrap_ms(&client->connection.clock, client->connection.polled_us,
                                            entry->time_ms);
    track_add_pose(player->track, client_now_ms(client), time_ms, content, entry->packed);
}

static void handle_body(GatherClient *client, ClientPlayer *player, const PoseEntry *entry) {
    if (client->connection.session.use_legacy_hand_pose ||
        !advance(&player->body_sequence, entry->sequence)) {
        return;
    }
    player->lost = false;
    player->shown.tracked = true;
    keep_pose(client, player, TRACK_BODIES, entry);

    GatherBodyPose body;
    if (client->pose_mode == GATHER_POSES_ANNOUNCE && pose_body_unpack(entry->packed, &body)) {
        GatherEvent event = {.type = GATHER_EVENT_BODY_POSE,
                             .player_id = player->shown.id,
                             .sequence = entry->sequence,
                             .time_ms = entry->time_ms,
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

static void handle_hands(GatherClient *client, ClientPlayer *player, const PoseEntry *entry) {
    GatherHandPose hands;
    if (is_older(player->hands_sequence, entry->sequence) ||
        !pose_hands_unpack(entry->packed, &hands)) {
        return;
    }
    if (advance(&player->hands_sequence, entry->sequence)) {
        handle_hand_state(client, player, &hands);
    }
    // The state may have brought this pose's flags first, but only the entry has its places.
    if (advance(&player->kept_hands_sequence, entry->sequence) && hands.hands_active &&
        track_content(player->track, client_now_ms(client)) != TRACK_BODIES) {
        keep_pose(client, player, TRACK_HANDS, entry);
    }
}

// After a long sleep, what waited may seem to come from the future, and would shut out what
// follows.
static void backdate(const GatherClient *client, PoseEntry *entry) {
    if (client->connection.poll_gap_us > ENTRY_DATABLE_US) {
        entry->root_time_ms = entry->time_ms =
            server_clock_ms(&client->connection.clock, client->connection.polled_us) -
            POSE_STALE_MAX_MS;
    }
}

static bool handle_entry(GatherClient *client, const Record *record) {
    PoseEntry entry;
    if (!pose_entry_read(record,
                         server_clock_ms(&client->connection.clock, client->connection.polled_us),
                         &entry)) {
        return false;
    }
    ClientPlayer *player = client_players_in_slot(&client->players, entry.slot);
    if (!player || player->generation != entry.generation) {
        return false;
    }
    backdate(client, &entry);
    double root_ms = server_clock_unwrap_ms(&client->connection.clock, client->connection.polled_us,
                                            entry.root_time_ms);
    if (track_add_root(player->track, client_now_ms(client), root_ms, entry.root) &&
        client_player_set_root(player, entry.root) && client->pose_mode == GATHER_POSES_ANNOUNCE) {
        client_player_announce_root(&client->events, player, false);
    }
    if (entry.type == POSE_RECORD_BODY_ENTRY) {
        handle_body(client, player, &entry);
    } else if (entry.type == POSE_RECORD_HANDS_ENTRY) {
        handle_hands(client, player, &entry);
    }
    return true;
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
        return;
    }
    bool has_pose =
        record->type == POSE_RECORD_BODY_ENTRY || record->type == POSE_RECORD_HANDS_ENTRY;
    client->stats.poses_received += has_pose;
    if (client->pose_mode < GATHER_POSES_COUNT && pose_is_entry(record->type) &&
        !handle_entry(client, record)) {
        client->stats.poses_dropped += has_pose;
    }
}

void pose_inbox_drop_bodies(GatherClient *client) {
    for (uint32_t i = 0; i < table_count(&client->players.others); i++) {
        ClientPlayer *player = table_at(&client->players.others, i);
        player->shown.tracked = false;
        track_drop(player->track, TRACK_BODIES);
    }
}
