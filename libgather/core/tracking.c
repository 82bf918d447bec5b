#include "libgather/core/tracking.h"

#include "base/text.h"
#include "libgather/core/state.h"
#include "protocol/pose/body.h"
#include "protocol/pose/hands.h"

#include <inttypes.h>

// A burst of two lets a late frame be followed by one on time, so that a game at 30 Hz loses none.
static const RateLimit SEND_RATE = {POSE_SEND_INTERVAL_MS * US_PER_MS, 2};

static PoseHeader make_header(const GatherClient *client, uint32_t sequence, uint64_t captured_us) {
    return (PoseHeader){client->session.player_id, sequence,
                        server_clock_ms(&client->clock, captured_us)};
}

// A change of state goes reliably.
static void send_hands(GatherClient *client, const GatherHandPose *hands) {
    TrackingSent *sent = &client->tracking.sent;
    bool changed = hands->drawn != sent->drawn || hands->hands_active != sent->hands_active;
    sent->drawn = client->players.self->shown.drawn = hands->drawn;
    sent->head_active = hands->head_active;
    sent->hands_active = hands->hands_active;
    PoseRequest request = {POSE_RECORD_HANDS,
                           make_header(client, ++sent->hands_sequence, gather_now_us(client)),
                           .hands = *hands};
    outbox_send_pose(client, changed, &request);
    client->stats.poses_sent++;
}

// Says whether a weapon is drawn, and that there are no hands or head.
static void send_no_hands(GatherClient *client) {
    send_hands(client,
               &(GatherHandPose){.size = sizeof(GatherHandPose), .drawn = client->tracking.drawn});
}

void tracking_start(GatherClient *client) {
    client->tracking.sent = (TrackingSent){0};
    gather_set_drawn(client, client->tracking.drawn);
}

void gather_set_drawn(GatherClient *client, bool drawn) {
    client->tracking.drawn = drawn;
    if (connection_is_open(&client->connection) && drawn != client->tracking.sent.drawn) {
        send_no_hands(client);
    }
}

void gather_lose_body(GatherClient *client) {
    if (!connection_is_open(&client->connection) || !client->players.self->shown.tracked) {
        return;
    }
    client->players.self->shown.tracked = false;
    PoseHeader header =
        make_header(client, ++client->tracking.sent.body_sequence, gather_now_us(client));
    outbox_send_pose(client, true, &(PoseRequest){.type = POSE_RECORD_LOSS, .header = header});
    client->stats.losses_sent++;
}

void gather_set_menu_open(GatherClient *client, bool open) {
    Tracking *tracking = &client->tracking;
    if (open == tracking->menu_open) {
        return;
    }
    tracking->menu_open = open;
    if (open) {
        gather_lose_body(client);
        bool shows_any = tracking->sent.head_active || tracking->sent.hands_active;
        if (connection_is_open(&client->connection) && shows_any) {
            send_no_hands(client);
        }
    } else {
        tracking->menu_closed_us = gather_now_us(client);
        tracking->sent.body_rate = tracking->sent.hands_rate = (Rate){0};
    }
}

GatherResult gather_send_body(GatherClient *client, const GatherBodyPose *body,
                              uint64_t captured_us) {
    if (!connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    Tracking *tracking = &client->tracking;
    uint64_t now_us = gather_now_us(client);
    captured_us = captured_us == 0 ? now_us : MIN_OF(captured_us, now_us);
    if (client->session.use_legacy_hand_pose || tracking->menu_open ||
        captured_us < tracking->menu_closed_us || now_us - captured_us > BODY_SILENCE_US ||
        now_us < rate_ready_us(&tracking->sent.body_rate, SEND_RATE)) {
        return GATHER_SKIPPED;
    }
    if (body->size < sizeof *body || !pose_body_is_valid(body)) {
        return GATHER_ERROR_INVALID;
    }
    rate_allow(&tracking->sent.body_rate, SEND_RATE, now_us);

    uint8_t bytes[POSE_PACKED_SIZE_MAX];
    PoseRequest request = {POSE_RECORD_PACKED_BODY,
                           make_header(client, ++tracking->sent.body_sequence, captured_us),
                           .packed = {bytes, pose_body_pack(body, POSE_DETAIL_FINE, bytes)}};
    outbox_send_pose(client, false, &request);

    GatherPlayer *self = &client->players.self->shown;
    client->stats.pose_gaps += self->tracked && now_us - tracking->sent.body_sent_us > BODY_GAP_US;
    client->stats.poses_sent++;
    self->tracked = true;
    tracking->sent.body_sent_us = now_us;
    return GATHER_OK;
}

GatherResult gather_send_hands(GatherClient *client, const GatherHandPose *hands) {
    if (hands->size < sizeof *hands || !pose_hands_are_valid(hands)) {
        return GATHER_ERROR_INVALID;
    }
    Tracking *tracking = &client->tracking;
    tracking->drawn = hands->drawn;
    if (!connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    uint64_t now_us = gather_now_us(client);
    if (now_us - tracking->sent.body_sent_us > BODY_SILENCE_US) {
        gather_lose_body(client);
    }
    bool drawn_changed = hands->drawn != tracking->sent.drawn;
    if (tracking->menu_open || client->players.self->shown.tracked) {
        gather_set_drawn(client, hands->drawn);
        return drawn_changed ? GATHER_OK : GATHER_SKIPPED;
    }
    if (!rate_allow(&tracking->sent.hands_rate, SEND_RATE, now_us) && !drawn_changed) {
        return GATHER_SKIPPED;
    }
    send_hands(client, hands);
    return GATHER_OK;
}

static const char *describe_source(const GatherClient *client) {
    if (client->tracking.menu_open) {
        return "menu";
    }
    if (client->session.use_legacy_hand_pose) {
        return "legacy";
    }
    return client->players.self->shown.tracked ? "tracked" : "lost";
}

void tracking_report_status(GatherClient *client) {
    const GatherStats *stats = &client->stats;
    if (stats->poses_sent == 0) {
        return;
    }
    char line[128];
    text_format(line, sizeof line,
                "body source: sent=%" PRIu64 " gaps=%" PRIu64 " lost=%" PRIu64 " state=%s",
                stats->poses_sent, stats->pose_gaps, stats->losses_sent, describe_source(client));
    event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_STATUS,
                                                     .player_id = client->session.player_id,
                                                     .text = line});
}
