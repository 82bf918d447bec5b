#include "libgather/core/outbox.h"

#include "libgather/core/state.h"

#include <string.h>

enum {
    PASSENGERS_SIZE_MAX = 48, // a move and a report
    DATAGRAM_RECORDS_SIZE_MAX = UNRELIABLE_SIZE_MAX - SEAL_OVERHEAD - PASSENGERS_SIZE_MAX
};

_Static_assert(RECORD_SIZE_MAX + PASSENGERS_SIZE_MAX + CIPHER_TAG_SIZE <= CLIENT_PACKET_SIZE_MAX,
               "the longest record fits behind a move");

void outbox_move(Outbox *outbox, Root root) {
    if (outbox->move_state != MOVE_NEW) {
        outbox->move.sequence++;
    }
    outbox->move.root = root;
    outbox->move_state = MOVE_NEW;
}

void outbox_acknowledge_move(Outbox *outbox, uint16_t sequence) {
    if (outbox->move_state == MOVE_SENT && sequence == outbox->move.sequence) {
        outbox->move_state = MOVE_SETTLED;
    }
}

void outbox_place(Outbox *outbox, uint16_t placement) {
    outbox->move.placement = placement;
    outbox->move_state = MOVE_SETTLED;
}

static void write_move(Outbox *outbox, Stream *packet, MoveState next, uint64_t now_us) {
    message_write(packet, &(Message){MESSAGE_MOVE, .move = outbox->move});
    outbox->move_state = next;
    outbox->move_sent_us = now_us;
}

static void append(Stream *packet, const uint8_t *records, size_t size) {
    if (size > 0) {
        memcpy(packet->output + packet->at, records, size);
        packet->at += size;
    }
}

static void send_reliable(GatherClient *client, const uint8_t *records, size_t size) {
    uint8_t bytes[CLIENT_PACKET_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    if (client->connection.phase == PHASE_JOINED && client->outbox.move_state != MOVE_SETTLED) {
        write_move(&client->outbox, &packet, MOVE_SETTLED, gather_now_us(client));
    }
    append(&packet, records, size);
    noise_seal(&client->connection.channel, bytes, packet.at);
    if (!client->link.send(client->link.context, ROUTE_RELIABLE, bytes,
                           packet.at + CIPHER_TAG_SIZE)) {
        // The channel's counter has moved on, so nothing after this could be read.
        connection_fail_for_memory(client);
    }
}

// Datagrams that were passed over have arrived, and must not look as if they wait in a queue.
static PoseReport current_report(const GatherClient *client) {
    const Connection *connection = &client->connection;
    PoseReport report = {0};
    for (int path = 0; path < PATH_COUNT; path++) {
        const Seal *seal = &connection->seals[path];
        report.expected += (uint32_t)(seal->expected + connection->passed_over[path]);
        report.opened += (uint32_t)(seal->opened + connection->passed_over[path]);
    }
    return report;
}

static uint64_t report_due_us(const GatherClient *client) {
    bool is_news = current_report(client).opened != client->outbox.report.opened;
    return is_news ? client->outbox.report_sent_us + POSE_REPORT_INTERVAL_MS * US_PER_MS : NEVER_US;
}

static uint64_t move_due_us(const Outbox *outbox) {
    if (outbox->move_state == MOVE_SETTLED) {
        return NEVER_US;
    }
    return outbox->move_sent_us +
           (outbox->move_state == MOVE_NEW ? MOVE_INTERVAL_US : MOVE_REPEAT_US);
}

static void send_datagram(GatherClient *client, Path path, const uint8_t *records, size_t size,
                          uint64_t now_us) {
    Outbox *outbox = &client->outbox;
    uint8_t bytes[UNRELIABLE_SIZE_MAX];
    Stream packet = stream_writer(bytes + SEAL_HEADER_SIZE, sizeof bytes - SEAL_OVERHEAD);
    // A probe of a lane that may be dead takes no passengers.
    if (path == PATH_ENET || lane_is_open(&client->lane, now_us)) {
        if (outbox->move_state == MOVE_NEW || now_us >= move_due_us(outbox)) {
            write_move(outbox, &packet, MOVE_SENT, now_us);
        }
        // Long after a poll, what waits unread in our socket would look like a queue on the path.
        if (now_us >= report_due_us(client) && now_us <= client->polled_us + REPORT_AGE_MAX_US) {
            outbox->report = current_report(client);
            outbox->report_sent_us = now_us;
            pose_request_write(&packet,
                               &(PoseRequest){POSE_RECORD_REPORT, .report = outbox->report});
        }
    }
    append(&packet, records, size);
    seal_close(&client->connection.seals[path], bytes, packet.at + SEAL_OVERHEAD);
    client->link.send(client->link.context, path == PATH_LANE ? ROUTE_LANE : ROUTE_UNRELIABLE,
                      bytes, packet.at + SEAL_OVERHEAD);
}

static Path path_in_use(const GatherClient *client, uint64_t now_us) {
    return lane_is_open(&client->lane, now_us) ? PATH_LANE : PATH_ENET;
}

void outbox_settle_move(GatherClient *client) {
    if (client->outbox.move_state != MOVE_SETTLED) {
        send_reliable(client, NULL, 0);
    }
}

bool outbox_send_records(GatherClient *client, bool reliably, const uint8_t *records, size_t size) {
    if (size > (reliably ? (size_t)RECORD_SIZE_MAX : DATAGRAM_RECORDS_SIZE_MAX)) {
        return false;
    }
    if (reliably) {
        send_reliable(client, records, size);
    } else {
        uint64_t now_us = client->outbox.pose_sent_us = gather_now_us(client);
        send_datagram(client, path_in_use(client, now_us), records, size, now_us);
    }
    return true;
}

bool outbox_send_message(GatherClient *client, const Message *message) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    message_write(&record, message);
    return !record.failed && outbox_send_records(client, true, bytes, record.at);
}

void outbox_send_pose(GatherClient *client, bool reliably, const PoseRequest *request) {
    uint8_t bytes[DATAGRAM_RECORDS_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    pose_request_write(&record, request);
    outbox_send_records(client, reliably, bytes, record.at);
}

static void send_small_message(GatherClient *client, Path path, const Message *message) {
    uint8_t bytes[DATAGRAM_RECORDS_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    message_write(&record, message);
    send_datagram(client, path, bytes, record.at, client->polled_us);
}

// When a move or a report needs a datagram of its own. While poses stream, it rides with the next.
static uint64_t passengers_due_us(const GatherClient *client) {
    uint64_t move_us = move_due_us(&client->outbox);
    uint64_t report_us = report_due_us(client);
    return MAX_OF(MIN_OF(move_us, report_us), client->outbox.pose_sent_us + RIDE_WAIT_US);
}

void outbox_send_due(GatherClient *client) {
    uint64_t now_us = client->polled_us;
    if (lane_take_probe(&client->lane, now_us)) {
        Message probe = {MESSAGE_LANE_PROBE, .lane_probe = {client->lane.token}};
        send_small_message(client, PATH_LANE, &probe);
    }
    if (server_clock_take_ping(&client->clock, now_us)) {
        Message ping = {MESSAGE_CLOCK_PING, .clock_ping = {gather_now_us(client)}};
        send_small_message(client, path_in_use(client, now_us), &ping);
    }
    if (now_us >= passengers_due_us(client)) {
        send_datagram(client, path_in_use(client, now_us), NULL, 0, now_us);
    }
}

uint64_t outbox_due_us(const GatherClient *client) {
    uint64_t passengers_us = passengers_due_us(client);
    return MIN_OF(passengers_us, MIN_OF(client->lane.probe_due_us, client->clock.ping_due_us));
}
