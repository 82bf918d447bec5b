#include "libgather/core/outbox.h"

#include "libgather/core/client_limits.h"

#include <assert.h>
#include <string.h>

enum {
    PIGGYBACK_SIZE_MAX = 64, // a move, a report and an acknowledgement
    DATAGRAM_RECORDS_SIZE_MAX = UNRELIABLE_SIZE_MAX - SEAL_OVERHEAD - PIGGYBACK_SIZE_MAX
};

_Static_assert(RECORD_SIZE_MAX + PIGGYBACK_SIZE_MAX + CIPHER_TAG_SIZE <= CLIENT_PACKET_SIZE_MAX,
               "the longest record fits behind a move");

void client_outbox_start(ClientOutbox *outbox, ClientConnection *connection, bool has_lane) {
    *outbox = (ClientOutbox){connection,
                             .lane.probe_due_us = has_lane ? connection->polled_us : NEVER_US};
}

static bool lane_is_open(const Lane *lane, uint64_t now_us) {
    return now_us < lane->open_until_us;
}

Path client_outbox_path(const ClientOutbox *outbox, uint64_t now_us) {
    return lane_is_open(&outbox->lane, now_us) ? PATH_LANE : PATH_TRANSPORT;
}

// Whether to send a probe now.
static bool lane_take_probe(Lane *lane, uint64_t now_us) {
    if (now_us < lane->probe_due_us) {
        return false;
    }
    bool eager = ++lane->probes < LANE_EARLY_PROBES && !lane_is_open(lane, now_us);
    lane->probe_due_us = now_us + (eager ? LANE_EARLY_PROBE_US : LANE_PROBE_US);
    return true;
}

void client_outbox_receive_echo(ClientOutbox *outbox, uint64_t token) {
    Lane *lane = &outbox->lane;
    uint64_t now_us = outbox->connection->polled_us;
    if (!lane_is_open(lane, now_us)) {
        // The server holds back until its token returns.
        lane->probe_due_us = now_us;
    }
    lane->token = token;
    lane->open_until_us = now_us + LANE_SILENCE_US;
}

void client_outbox_acknowledge_blocks(ClientOutbox *outbox, PoseAck ack) {
    outbox->ack = ack;
    outbox->is_ack_new = true;
}

void client_outbox_move(ClientOutbox *outbox, Root root) {
    if (outbox->move_state != MOVE_NEW) {
        outbox->move.sequence++;
    }
    outbox->move.root = root;
    outbox->move_state = MOVE_NEW;
}

void client_outbox_acknowledge_move(ClientOutbox *outbox, uint16_t sequence) {
    if (outbox->move_state == MOVE_SENT && sequence == outbox->move.sequence) {
        outbox->move_state = MOVE_SETTLED;
    }
}

void client_outbox_place(ClientOutbox *outbox, uint16_t placement) {
    outbox->move.placement = placement;
    outbox->move_state = MOVE_SETTLED;
}

static void write_move(ClientOutbox *outbox, Stream *packet, MoveState next, uint64_t now_us) {
    message_write(packet, &(Message){MESSAGE_MOVE, .move = outbox->move});
    outbox->move_state = next;
    outbox->move_sent_us = now_us;
}

static void append(Stream *packet, const uint8_t *records, size_t size) {
    assert(!packet->failed && size <= packet->size - packet->at);
    if (size > 0) {
        memcpy(packet->output + packet->at, records, size);
        packet->at += size;
    }
}

static void send_batch(ClientOutbox *outbox) {
    if (outbox->batch.at > 0 && client_connection_is_open(outbox->connection)) {
        client_connection_send_reliable(outbox->connection, outbox->batch.output, outbox->batch.at);
    }
    outbox->batch.at = 0;
}

void client_outbox_begin_batch(ClientOutbox *outbox, uint8_t room[BATCH_SIZE_MAX]) {
    if (outbox->batch.size == 0) {
        outbox->batch = stream_writer(room, BATCH_SIZE_MAX - CIPHER_TAG_SIZE);
    }
}

void client_outbox_end_batch(ClientOutbox *outbox) {
    send_batch(outbox);
    outbox->batch.size = 0;
}

static void send_reliable(ClientOutbox *outbox, const uint8_t *records, size_t size) {
    uint8_t bytes[CLIENT_PACKET_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    if (outbox->move_state != MOVE_SETTLED) {
        write_move(outbox, &packet, MOVE_SETTLED, client_connection_now_us(outbox->connection));
    }
    append(&packet, records, size);
    if (outbox->batch.at + packet.at > outbox->batch.size) {
        send_batch(outbox);
    }
    if (packet.at <= outbox->batch.size) {
        append(&outbox->batch, bytes, packet.at);
    } else {
        client_connection_send_reliable(outbox->connection, bytes, packet.at);
    }
}

// Datagrams that were passed over have arrived, and must not look as if they wait in a queue.
static PoseReport current_report(const ClientOutbox *outbox) {
    const ClientConnection *connection = outbox->connection;
    PoseReport report = {0};
    for (int path = 0; path < PATH_COUNT; path++) {
        const Seal *seal = &connection->seals[path];
        report.expected += (uint32_t)(seal->expected + connection->passed_over[path]);
        report.opened += (uint32_t)(seal->opened + connection->passed_over[path]);
    }
    return report;
}

static uint64_t report_due_us(const ClientOutbox *outbox) {
    bool is_news = current_report(outbox).opened != outbox->report.opened;
    return is_news ? outbox->report_sent_us + POSE_REPORT_INTERVAL_MS * US_PER_MS : NEVER_US;
}

static uint64_t move_due_us(const ClientOutbox *outbox) {
    if (outbox->move_state == MOVE_SETTLED) {
        return NEVER_US;
    }
    return outbox->move_sent_us +
           (outbox->move_state == MOVE_NEW ? MOVE_INTERVAL_US : MOVE_REPEAT_US);
}

static void send_datagram(ClientOutbox *outbox, Path path, const uint8_t *records, size_t size,
                          uint64_t now_us) {
    ClientConnection *connection = outbox->connection;
    assert(connection->phase == PHASE_JOINED);
    uint8_t bytes[UNRELIABLE_SIZE_MAX];
    Stream packet = stream_writer(bytes + SEAL_HEADER_SIZE, sizeof bytes - SEAL_OVERHEAD);
    // A probe of a lane that may be dead carries nothing else.
    if (path == PATH_TRANSPORT || lane_is_open(&outbox->lane, now_us)) {
        if (outbox->move_state == MOVE_NEW || now_us >= move_due_us(outbox)) {
            write_move(outbox, &packet, MOVE_SENT, now_us);
        }
        if (outbox->is_ack_new) {
            // Long after a poll, what waits in our socket would look like a queue on the path.
            uint64_t held_ms = (now_us - connection->polled_us) / US_PER_MS;
            outbox->ack.held_ms = (uint8_t)MIN_OF(held_ms, UINT8_MAX);
            outbox->is_ack_new = false;
            outbox->ack_sent_us = now_us;
            pose_request_write(&packet, &(PoseRequest){POSE_RECORD_ACK, .ack = outbox->ack});
        }
        if (now_us >= report_due_us(outbox)) {
            outbox->report = current_report(outbox);
            outbox->report_sent_us = now_us;
            pose_request_write(&packet,
                               &(PoseRequest){POSE_RECORD_REPORT, .report = outbox->report});
        }
    }
    append(&packet, records, size);
    seal_encrypt(&connection->seals[path], bytes, packet.at + SEAL_OVERHEAD);
    connection->link.send(connection->link.context,
                          path == PATH_LANE ? ROUTE_LANE : ROUTE_UNRELIABLE, bytes,
                          packet.at + SEAL_OVERHEAD);
}

void client_outbox_settle_move(ClientOutbox *outbox) {
    if (outbox->move_state != MOVE_SETTLED) {
        send_reliable(outbox, NULL, 0);
    }
}

bool client_outbox_send_records(ClientOutbox *outbox, bool reliably, const uint8_t *records,
                                size_t size) {
    if (size > (reliably ? (size_t)RECORD_SIZE_MAX : DATAGRAM_RECORDS_SIZE_MAX)) {
        return false;
    }
    if (reliably) {
        send_reliable(outbox, records, size);
    } else {
        uint64_t now_us = outbox->pose_sent_us = client_connection_now_us(outbox->connection);
        send_datagram(outbox, client_outbox_path(outbox, now_us), records, size, now_us);
    }
    return true;
}

bool client_outbox_send_message(ClientOutbox *outbox, const Message *message) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    message_write(&record, message);
    return !record.failed && client_outbox_send_records(outbox, true, bytes, record.at);
}

void client_outbox_send_pose(ClientOutbox *outbox, bool reliably, const PoseRequest *request) {
    uint8_t bytes[DATAGRAM_RECORDS_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    pose_request_write(&record, request);
    client_outbox_send_records(outbox, reliably, bytes, record.at);
}

static void send_small_message(ClientOutbox *outbox, Path path, const Message *message) {
    uint8_t bytes[DATAGRAM_RECORDS_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    message_write(&record, message);
    send_datagram(outbox, path, bytes, record.at, outbox->connection->polled_us);
}

// When a move, a report or an acknowledgement needs a datagram of its own. While poses stream, it
// rides with the next.
static uint64_t piggyback_due_us(const ClientOutbox *outbox) {
    uint64_t move_us = move_due_us(outbox);
    uint64_t report_us = report_due_us(outbox);
    if (outbox->is_ack_new) {
        report_us = MIN_OF(report_us, outbox->ack_sent_us + POSE_ACK_INTERVAL_MS * US_PER_MS);
    }
    return MAX_OF(MIN_OF(move_us, report_us), outbox->pose_sent_us + PIGGYBACK_WAIT_US);
}

void client_outbox_send_due(ClientOutbox *outbox) {
    uint64_t now_us = outbox->connection->polled_us;
    if (lane_take_probe(&outbox->lane, now_us)) {
        Message probe = {MESSAGE_LANE_PROBE, .lane_probe = {outbox->lane.token}};
        send_small_message(outbox, PATH_LANE, &probe);
    }
    if (server_clock_take_ping(&outbox->connection->clock, now_us)) {
        Message ping = {MESSAGE_CLOCK_PING,
                        .clock_ping = {client_connection_now_us(outbox->connection)}};
        send_small_message(outbox, client_outbox_path(outbox, now_us), &ping);
    }
    if (now_us >= piggyback_due_us(outbox)) {
        send_datagram(outbox, client_outbox_path(outbox, now_us), NULL, 0, now_us);
    }
}

uint64_t client_outbox_due_us(const ClientOutbox *outbox) {
    uint64_t piggyback_us = piggyback_due_us(outbox);
    return MIN_OF(piggyback_us,
                  MIN_OF(outbox->lane.probe_due_us, outbox->connection->clock.ping_due_us));
}
