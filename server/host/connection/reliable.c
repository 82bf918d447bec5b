#include "server/host/connection/reliable.h"

#include "base/text.h"
#include "server/host/connection/limits.h"

#include <string.h>

// Returns the record's size. A message out of bounds is our own mistake, but not worth every
// player's session: it is reported, and left out.
static size_t encode(const Log *log, const Message *message, uint8_t record[RECORD_SIZE_MAX]) {
    Stream stream = stream_writer(record, RECORD_SIZE_MAX);
    message_write(&stream, message);
    if (stream.failed) {
        log_line(log, LOG_LEVEL_ERROR, "a %s message is out of the protocol's bounds; not sent",
                 message_name(message->type));
        return 0;
    }
    return stream.at;
}

void reliable_encode(Buffer *records, const Message *message) {
    uint8_t record[RECORD_SIZE_MAX];
    buffer_append(records, record, encode(&(Log){0}, message, record));
}

static size_t queue_size_max(const Connection *connection) {
    return QUEUE_SIZE_MAX + connection->catalog_size;
}

static void give_up(Host *host, Connection *connection, DisconnectReason reason) {
    if (connection->ending == DISCONNECT_NONE) {
        connection->ending = reason;
        slot_set_add(&host->unsent, connection->slot);
    }
}

void reliable_send_records(Host *host, Connection *connection, const uint8_t *records, size_t size,
                           CommitNumber after) {
    // Nothing follows a gap: once a record is left out, the connection is ending.
    if (connection->outbox.records.size >= queue_size_max(connection)) {
        give_up(host, connection, host->journal.failing ? DISCONNECT_STORAGE : DISCONNECT_TOO_SLOW);
        return;
    }
    outbox_append(&connection->outbox, records, size, after > host->journal.committed ? after : 0);
    slot_set_add(&host->unsent, connection->slot);
    host->news_cost += size + SHARE_BYTES_PER_MESSAGE;
    if (connection->outbox.records.size >= PACING_FULL_SIZE) {
        pacing_release(&host->pacing, connection->slot);
    }
}

static void note_refusal(Host *host, Connection *connection, const RequestRefusedMessage *refusal) {
    LastRefusal *last = &connection->last_refusal;
    text_copy(last->request, sizeof last->request, refusal->request);
    text_copy(last->reason, sizeof last->reason, refusal->reason);
    last->time_us = host->now_us;
    host->counters.requests_refused++;
}

// While the disk fails, what waits for it may wait long, so the words that say so go first.
static bool explains_the_wait(const Host *host, const Message *message) {
    const char *topic = "";
    if (message->type == MESSAGE_REQUEST_REFUSED) {
        topic = message->request_refused.reason;
    } else if (message->type == MESSAGE_NOTICE) {
        topic = message->notice.topic;
    }
    return host->journal.failing && strcmp(topic, "storage") == 0;
}

static bool is_welcomed(const Connection *connection) {
    return connection->channel.sending.counter > 0;
}

void reliable_send(Host *host, Connection *connection, const Message *message, CommitNumber after) {
    uint8_t record[RECORD_SIZE_MAX];
    size_t size = encode(&host->log, message, record);
    if (message->type == MESSAGE_REQUEST_REFUSED) {
        note_refusal(host, connection, &message->request_refused);
    } else if (record_is_catalog(message->type)) {
        connection->catalog_size += size;
    }
    if (explains_the_wait(host, message) && is_welcomed(connection)) {
        reliable_flush(host, connection);
        reliable_send_now(host, connection, record, size);
    } else {
        reliable_send_records(host, connection, record, size, after);
    }
}

void reliable_broadcast(Host *host, Connection *about, const Message *message, CommitNumber after) {
    uint8_t record[RECORD_SIZE_MAX];
    size_t size = encode(&host->log, message, record);
    reliable_send_records(host, about, record, size, after);

    uint16_t viewers[PEERS_MAX];
    size_t count = about->in_relay ? relay_viewers(host->relay, about->slot, viewers) : 0;
    for (size_t i = 0; i < count; i++) {
        reliable_send_records(host, host->connections[viewers[i]], record, size, after);
    }
}

void reliable_send_all(Host *host, const Message *message, CommitNumber after) {
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        Connection *connection = connection_playing(host, slot);
        if (connection) {
            reliable_send(host, connection, message, after);
        }
    }
}

void reliable_send_now(Host *host, Connection *connection, const uint8_t *records, size_t size) {
    uint8_t packet[SERVER_PACKET_SIZE_MAX];
    memcpy(packet, records, size);
    noise_encrypt(&connection->channel, packet, size);
    host->transport.send(host->transport.context, connection->slot, CHANNEL_RELIABLE, packet,
                         size + CIPHER_TAG_SIZE);
    host->counters.bytes_sent += size + CIPHER_TAG_SIZE;
    pacing_count_packet(&host->pacing, connection->slot);
}

// As many whole records as one packet takes.
static size_t packet_share(const uint8_t *records, size_t size) {
    size_t room = SERVER_PACKET_SIZE_MAX - CIPHER_TAG_SIZE;
    if (size <= room) {
        return size;
    }
    Stream stream = stream_reader(records, room, NULL, 0);
    size_t whole = 0;
    for (Record record; record_next(&stream, &record);) {
        whole = stream.at;
    }
    return whole;
}

static size_t transport_backlog(const Host *host, const Connection *connection) {
    return host->transport.link(host->transport.context, connection->slot).reliable_backlog;
}

void reliable_flush(Host *host, Connection *connection) {
    Outbox *outbox = &connection->outbox;
    if (outbox->records.size == 0) {
        return;
    }
    size_t ready = outbox_ready(outbox, host->journal.committed);
    for (size_t sent = 0; sent < ready;) {
        size_t size = packet_share(outbox->records.data + sent, ready - sent);
        reliable_send_now(host, connection, outbox->records.data + sent, size);
        sent += size;
    }
    outbox_consume(outbox, ready);
    if (outbox->records.size > 0) {
        slot_set_add(&host->held, connection->slot);
    }
    if (transport_backlog(host, connection) > queue_size_max(connection)) {
        give_up(host, connection, DISCONNECT_TOO_SLOW);
    }
}

size_t reliable_backlog(const Host *host, const Connection *connection) {
    return connection->outbox.records.size + transport_backlog(host, connection);
}
