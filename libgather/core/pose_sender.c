#include "libgather/core/pose_sender.h"

#include "base/text.h"
#include "libgather/core/state.h"
#include "libgather/core/struct_size.h"
#include "protocol/pose/body.h"

#include <inttypes.h>
#include <stdlib.h>

// A burst of two lets a late frame be followed by one on time, so that a game at 30 Hz loses none.
static const RateLimit SEND_RATE = {POSE_SEND_INTERVAL_MS * US_PER_MS, 2};

static PoseHeader make_header(const GatherClient *client, uint32_t sequence, uint64_t captured_us) {
    return (PoseHeader){client->connection.session.player_id, sequence,
                        server_clock_ms(&client->connection.clock, captured_us)};
}

// Trackers that lie on a table still jitter. A pose that has kept within a step of the last one
// sent is at rest: it is sent less often, and exactly as it was. Returns whether to send `frame`.
static bool is_worth_sending(PosesSent *sent, PoseFrame *frame, uint64_t now_us) {
    const PoseFrame *last =
        sent->frame_count > 0 ? pose_history_at(&sent->frames, sent->frame_count) : NULL;
    if (!last || !pose_frames_match(frame, last, 1)) {
        sent->changed_us = now_us;
        return true;
    }
    if (now_us - sent->changed_us < POSE_REST_AFTER_MS * US_PER_MS) {
        return true;
    }
    pose_frame_copy(frame, last);
    return now_us - sent->frame_us >= REST_INTERVAL_US;
}

// Against the newest frame that the server has told us of. What goes reliably may be delayed for
// long, so it is self-contained.
static void send_frame(GatherClient *client, PoseFrame *frame, uint32_t sequence,
                       uint64_t captured_us, bool reliably) {
    PosesSent *sent = &client->sender.sent;
    frame->sequence = sequence;
    frame->time_ms = server_clock_ms(&client->connection.clock, captured_us);
    pose_frame_keep_live(frame, &sent->live);
    const PoseFrame *heard = pose_history_find(&sent->frames, sent->frame_count,
                                               BASELINE_FRAMES_MAX, client->decoder.heard_tag);
    if (heard && (reliably || frame->time_ms - heard->time_ms > BASELINE_AGE_MAX_MS)) {
        heard = NULL;
    }
    uint8_t bytes[POSE_DELTA_SIZE_MAX];
    BitWriter writer = {.bytes = bytes};
    pose_delta_write(&writer, frame, 0, (PoseBaseline){.frame = heard, .age = 1});
    CodedPose coded = {heard ? pose_frame_tag(heard) : 0, bytes, bits_to_bytes(writer.at)};
    client_outbox_send_pose(&client->outbox, reliably,
                            &(PoseRequest){POSE_RECORD_CODED, .coded = coded});
    client->stats.poses_sent++;
    sent->frame_us = gather_now_us(client);
    // Without the memory to keep it, the next are merely longer.
    sent->frame_count += pose_history_put(&sent->frames, sent->frame_count + 1, frame);
}

// A change of state goes reliably.
static void send_hands(GatherClient *client, const GatherHandPose *hands) {
    PosesSent *sent = &client->sender.sent;
    bool changed = hands->drawn != sent->drawn || hands->hands_active != sent->hands_active;
    sent->drawn = client->players.self->shown.drawn = hands->drawn;
    sent->head_active = hands->head_active;
    sent->hands_active = hands->hands_active;
    PoseFrame frame;
    pose_frame_from_hands(&frame, hands);
    uint64_t now_us = gather_now_us(client);
    if (is_worth_sending(sent, &frame, now_us) || changed) {
        send_frame(client, &frame, ++sent->hands_sequence, now_us, changed);
    }
}

// Says whether a weapon is drawn, and that there are no hands or head.
static void send_no_hands(GatherClient *client) {
    send_hands(client,
               &(GatherHandPose){.size = sizeof(GatherHandPose), .drawn = client->sender.drawn});
}

void gather_set_drawn(GatherClient *client, bool drawn) {
    client->sender.drawn = drawn;
    if (client_connection_is_open(&client->connection) && drawn != client->sender.sent.drawn) {
        send_no_hands(client);
    }
}

void gather_lose_body(GatherClient *client) {
    if (!client_connection_is_open(&client->connection) || !client->players.self->shown.tracked) {
        return;
    }
    client->players.self->shown.tracked = false;
    PoseHeader header =
        make_header(client, ++client->sender.sent.body_sequence, gather_now_us(client));
    client_outbox_send_pose(&client->outbox, true,
                            &(PoseRequest){.type = POSE_RECORD_LOSS, .header = header});
    client->stats.losses_sent++;
}

void gather_set_menu_open(GatherClient *client, bool open) {
    PoseSender *sender = &client->sender;
    if (open == sender->menu_open) {
        return;
    }
    sender->menu_open = open;
    if (open) {
        gather_lose_body(client);
        bool shows_any = sender->sent.head_active || sender->sent.hands_active;
        if (client_connection_is_open(&client->connection) && shows_any) {
            send_no_hands(client);
        }
    } else {
        sender->menu_closed_us = gather_now_us(client);
        sender->sent.body_rate = sender->sent.hands_rate = (Rate){0};
    }
}

GatherResult gather_send_body(GatherClient *client, const GatherBodyPose *body,
                              uint64_t captured_us) {
    GatherBodyPose copy;
    if (!struct_size_read(&copy, body, BODY_POSE_SIZES)) {
        return GATHER_ERROR_INVALID;
    }
    body = &copy;
    if (!client_connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    PoseSender *sender = &client->sender;
    uint64_t now_us = gather_now_us(client);
    captured_us = captured_us == 0 ? now_us : MIN_OF(captured_us, now_us);
    if (client->connection.session.use_legacy_hand_pose || sender->menu_open ||
        captured_us < sender->menu_closed_us || now_us - captured_us > BODY_SILENCE_US ||
        now_us < rate_ready_us(&sender->sent.body_rate, SEND_RATE)) {
        return GATHER_SKIPPED;
    }
    if (!pose_body_is_valid(body)) {
        return GATHER_ERROR_INVALID;
    }
    rate_allow(&sender->sent.body_rate, SEND_RATE, now_us);

    GatherPlayer *self = &client->players.self->shown;
    PoseFrame frame;
    pose_frame_from_body(&frame, body);
    if (is_worth_sending(&sender->sent, &frame, now_us) || !self->tracked) {
        send_frame(client, &frame, ++sender->sent.body_sequence, captured_us, false);
    }
    client->stats.pose_gaps += self->tracked && now_us - sender->sent.body_sent_us > BODY_GAP_US;
    self->tracked = true;
    sender->sent.body_sent_us = now_us;
    return GATHER_OK;
}

GatherResult gather_send_hands(GatherClient *client, const GatherHandPose *hands) {
    GatherHandPose copy;
    if (!struct_size_read(&copy, hands, HAND_POSE_SIZES) || !pose_hands_are_valid(&copy)) {
        return GATHER_ERROR_INVALID;
    }
    hands = &copy;
    PoseSender *sender = &client->sender;
    sender->drawn = hands->drawn;
    if (!client_connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    uint64_t now_us = gather_now_us(client);
    if (now_us - sender->sent.body_sent_us > BODY_SILENCE_US) {
        gather_lose_body(client);
    }
    bool drawn_changed = hands->drawn != sender->sent.drawn;
    if (sender->menu_open || client->players.self->shown.tracked) {
        gather_set_drawn(client, hands->drawn);
        return drawn_changed ? GATHER_OK : GATHER_SKIPPED;
    }
    if (!rate_allow(&sender->sent.hands_rate, SEND_RATE, now_us) && !drawn_changed) {
        return GATHER_SKIPPED;
    }
    send_hands(client, hands);
    return GATHER_OK;
}

static const char *describe_source(const GatherClient *client) {
    if (client->sender.menu_open) {
        return "menu";
    }
    if (client->connection.session.use_legacy_hand_pose) {
        return "legacy";
    }
    return client->players.self->shown.tracked ? "tracked" : "lost";
}

void pose_sender_report_status(GatherClient *client) {
    const GatherStats *stats = &client->stats;
    if (stats->poses_sent == 0) {
        return;
    }
    char line[128];
    text_format(line, sizeof line,
                "body source: sent=%" PRIu64 " gaps=%" PRIu64 " lost=%" PRIu64 " state=%s",
                stats->poses_sent, stats->pose_gaps, stats->losses_sent, describe_source(client));
    event_queue_push(&client->events,
                     &(GatherEvent){.type = GATHER_EVENT_STATUS,
                                    .player_id = client->connection.session.player_id,
                                    .text = line});
}

// --- What the player wants to receive. ---

static void send_follow(GatherClient *client) {
    client_outbox_send_pose(&client->outbox, true,
                            &(PoseRequest){POSE_RECORD_FOLLOW, .follow = client->follow});
}

static void send_budget(GatherClient *client) {
    PoseRequest request = {POSE_RECORD_BUDGET, .budget_kbit_per_s = client->budget_kbit_per_s};
    client_outbox_send_pose(&client->outbox, true, &request);
}

void pose_sender_start(GatherClient *client) {
    free(client->sender.sent.frames.frames);
    client->sender.sent = (PosesSent){0};
    gather_set_drawn(client, client->sender.drawn);
    if (client->follow.count > 0) {
        send_follow(client);
    }
    if (client->budget_kbit_per_s > 0) {
        send_budget(client);
    }
}

GatherResult gather_follow(GatherClient *client, const uint32_t *player_ids, uint32_t count) {
    _Static_assert((int)GATHER_FOLLOWED_MAX == POSE_FOLLOWS_MAX, "the header states the limit");
    if (count > GATHER_FOLLOWED_MAX || (count > 0 && !player_ids)) {
        return GATHER_ERROR_INVALID;
    }
    bool is_open = client_connection_is_open(&client->connection);
    if (is_open && client_is_busy(client)) {
        return GATHER_ERROR_BUSY;
    }
    client->follow.count = count;
    for (uint32_t i = 0; i < count; i++) {
        client->follow.player_ids[i] = player_ids[i];
    }
    if (is_open) {
        send_follow(client);
    }
    return GATHER_OK;
}

GatherResult gather_set_budget(GatherClient *client, uint32_t kbit_per_s) {
    bool is_open = client_connection_is_open(&client->connection);
    if (is_open && client_is_busy(client)) {
        return GATHER_ERROR_BUSY;
    }
    client->budget_kbit_per_s = kbit_per_s;
    if (is_open) {
        send_budget(client);
    }
    return GATHER_OK;
}
