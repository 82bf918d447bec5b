#include "server/host/connection/connections.h"

#include "base/text.h"
#include "server/host/connection/connection_limits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void set_deadline(Connections *connections, Connection *connection, uint64_t after_us) {
    connection->deadline_us = connections->now_us + after_us;
    slot_set_add(&connections->timed, connection->slot);
    connections->next_deadline_us = MIN_OF(connections->next_deadline_us, connection->deadline_us);
}

// Lets the slot's next packet go at once.
void connections_hurry(Connections *connections, uint16_t slot) {
    slot_set_remove(&connections->pacing.served, slot);
    slot_set_remove(&connections->pacing.waiting, slot);
}

// --- Opening. ---

Connection *connections_open(Connections *connections, const TransportPeer *peer) {
    assert(peer->unreliable_size_max >= TRANSPORT_DATAGRAM_SIZE_MIN &&
           peer->unreliable_size_max <= DATAGRAM_SIZE_MAX);
    assert(!peer->transport->send_lane || (peer->lane_size_max >= TRANSPORT_DATAGRAM_SIZE_MIN &&
                                           peer->lane_size_max <= DATAGRAM_SIZE_MAX));
    Link link = {.peer = *peer, .bytes_sent = &connections->counters.bytes_sent};
    uint16_t slot = 0;
    while (slot < PEERS_MAX && connections->by_slot[slot]) {
        slot++;
    }
    if (slot == PEERS_MAX) {
        connections->counters.disconnects[DISCONNECT_FULL]++;
        link_refuse(&link, DISCONNECT_FULL, "The server has no room for another connection.");
        peer->transport->close(peer->handle, DISCONNECT_FULL);
        return NULL;
    }
    Connection *connection = memory_alloc(1, sizeof *connection);
    *connection = (Connection){.slot = slot, .heard_us = connections->now_us, .link = link};
    connections->by_slot[slot] = connection;
    connections->handles[slot] = peer->handle;
    connections_extend_deadline(connections, connection);
    return connection;
}

void connections_extend_deadline(Connections *connections, Connection *connection) {
    assert(connection->stage == STAGE_JOINING);
    set_deadline(connections, connection, HANDSHAKE_STEP_TIMEOUT_US);
}

void connections_start_playing(Connections *connections, Connection *connection) {
    assert(connection->stage == STAGE_JOINING && connection->link.is_secure);
    connection->stage = STAGE_PLAYING;
    slot_set_remove(&connections->timed, connection->slot);
}

// --- Ending. ---

static void free_slot(Connections *connections, Connection *connection) {
    uint16_t slot = connection->slot;
    assert(connections->by_slot[slot] == connection);
    connections->by_slot[slot] = NULL;
    slot_set_remove(&connections->unsent, slot);
    slot_set_remove(&connections->held, slot);
    slot_set_remove(&connections->timed, slot);
    connections_hurry(connections, slot);
    link_free(&connection->link);
    outbox_free(&connection->outbox);
    buffer_free(&connection->farewell);
    buffer_free(&connection->held_records);
    free(connection);
}

void connections_free(Connections *connections) {
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        if (connections->by_slot[slot]) {
            free_slot(connections, connections->by_slot[slot]);
        }
    }
}

// Whatever still waits for the disk is never told.
static void close_now(Connections *connections, Connection *connection) {
    assert(connection->stage == STAGE_CLOSING);
    Link *link = &connection->link;
    if (link->is_secure) {
        link_send_reliable(link, connection->farewell.data, connection->farewell.size);
    }
    link->peer.transport->close(link->peer.handle, connection->ending);
    free_slot(connections, connection);
}

static void start_closing(Connections *connections, Connection *connection, DisconnectReason reason,
                          const char *message) {
    Stage was = connection->stage;
    connection->stage = STAGE_CLOSING;
    connection->ending = reason;
    connections->counters.disconnects[reason] += message || was == STAGE_PLAYING;
    connections->ended(connections->context, connection, was, message);
}

void connections_end(Connections *connections, Connection *connection, DisconnectReason reason,
                     const char *message) {
    if (connection->stage == STAGE_CLOSING) {
        return;
    }
    char sentence[SENTENCE_LENGTH_MAX + 1];
    text_escape(sentence, sizeof sentence, message);
    start_closing(connections, connection, reason, sentence);
    if (!connection->link.is_secure) {
        link_refuse(&connection->link, reason, sentence);
        close_now(connections, connection);
        return;
    }
    uint8_t record[RECORD_SIZE_MAX];
    Stream stream = stream_writer(record, sizeof record);
    message_write(&stream, &(Message){MESSAGE_DISCONNECTED,
                                      .disconnected = {disconnect_word(reason), sentence}});
    buffer_append(&connection->farewell, record, stream.failed ? 0 : stream.at);
    bool can_wait = !connections->journal->failing && reason != DISCONNECT_TOO_SLOW;
    set_deadline(connections, connection, can_wait ? CLOSING_TIMEOUT_US : 0);
    slot_set_add(&connections->unsent, connection->slot);
}

void connections_lost(Connections *connections, Connection *connection, DisconnectReason reason) {
    if (connection->stage != STAGE_CLOSING) {
        start_closing(connections, connection, reason, NULL);
    }
    free_slot(connections, connection);
}

// --- Sending. ---

static size_t queue_size_max(const Connection *connection) {
    return QUEUE_SIZE_MAX + connection->catalog_size;
}

static void end_at_next_flush(Connections *connections, Connection *connection,
                              DisconnectReason reason) {
    if (connection->stage != STAGE_CLOSING && connection->ending == DISCONNECT_NONE) {
        connection->ending = reason;
        slot_set_add(&connections->unsent, connection->slot);
    }
}

void connections_queue(Connections *connections, Connection *connection, Ordering ordering,
                       const uint8_t *records, size_t size) {
    assert(connection->stage != STAGE_JOINING);
    // Nothing follows a gap: once a record is left out, the connection is ending.
    if (outbox_size(&connection->outbox) >= queue_size_max(connection)) {
        end_at_next_flush(connections, connection,
                          connections->journal->failing ? DISCONNECT_STORAGE : DISCONNECT_TOO_SLOW);
        return;
    }
    outbox_append(&connection->outbox, connections->journal, ordering, records, size);
    slot_set_add(&connections->unsent, connection->slot);
    if (outbox_size(&connection->outbox) >= PACING_FULL_SIZE) {
        connections_hurry(connections, connection->slot);
    }
}

size_t connection_backlog(const Connection *connection) {
    return outbox_size(&connection->outbox) + link_status(&connection->link).reliable_backlog;
}

static bool is_window_full(const Connections *connections) {
    return connections->pacing.packets >= PACING_PACKETS;
}

bool connections_has_room(const Connections *connections, const Connection *connection) {
    bool is_rush = connections->pacing.was_full || is_window_full(connections);
    return connection_backlog(connection) < (is_rush ? QUEUE_RUSH_ROOM_BYTES : QUEUE_ROOM_BYTES);
}

void connections_journal_changed(Connections *connections) {
    slot_set_add_all(&connections->unsent, &connections->held);
    connections->held = (SlotSet){0};
    if (connections->journal->failing) {
        slot_set_add_all(&connections->unsent, &connections->pacing.waiting);
        for (uint16_t slot = 0; slot_set_next(&connections->unsent, &slot); slot++) {
            outbox_bypass_stuck(&connections->by_slot[slot]->outbox, connections->journal);
        }
    }
}

static void flush(Connections *connections, Connection *connection) {
    if (connection->stage == STAGE_PLAYING && connection->ending != DISCONNECT_NONE) {
        connections_end(connections, connection, connection->ending,
                        connection->ending == DISCONNECT_STORAGE
                            ? "The server has been unable to save for too long."
                            : "Your connection is not keeping up with the server.");
    }
    Outbox *outbox = &connection->outbox;
    outbox_release(outbox, connections->journal);
    if (outbox->ready.size > 0) {
        connections->pacing.packets +=
            link_send_reliable(&connection->link, outbox->ready.data, outbox->ready.size);
        slot_set_add(&connections->pacing.served, connection->slot);
        outbox_clear_ready(outbox);
    }
    if (link_status(&connection->link).reliable_backlog > queue_size_max(connection)) {
        end_at_next_flush(connections, connection, DISCONNECT_TOO_SLOW);
    }
    if (outbox->held.size > 0) {
        slot_set_add(&connections->held, connection->slot);
    } else if (connection->stage == STAGE_CLOSING) {
        close_now(connections, connection);
    }
}

static void flush_a_slice(Connections *connections) {
    SlotSet *unsent = &connections->unsent;
    for (int flushes = 0; flushes < FLUSHES_PER_UPDATE && !slot_set_is_empty(unsent);) {
        while (!slot_set_next(unsent, &connections->flush_cursor)) {
            connections->flush_cursor = 0;
        }
        uint16_t slot = connections->flush_cursor++;
        slot_set_remove(unsent, slot);
        if (is_window_full(connections) && slot_set_has(&connections->pacing.served, slot)) {
            slot_set_add(&connections->pacing.waiting, slot);
        } else {
            flush(connections, connections->by_slot[slot]);
            flushes++;
        }
    }
}

// --- Time. ---

static void expire_all(Connections *connections) {
    connections->next_deadline_us = NEVER_US;
    for (uint16_t slot = 0; slot_set_next(&connections->timed, &slot); slot++) {
        Connection *connection = connections->by_slot[slot];
        if (connection->deadline_us > connections->now_us) {
            connections->next_deadline_us =
                MIN_OF(connections->next_deadline_us, connection->deadline_us);
        } else if (connection->stage == STAGE_CLOSING) {
            close_now(connections, connection);
        } else {
            connections_end(connections, connection, DISCONNECT_TIMEOUT,
                            "Logging in took too long.");
        }
    }
}

double connections_bytes_per_month(const Connections *connections) {
    TrafficMark since = connections->traffic_marks[0];
    double seconds = (double)MAX_OF(connections->now_us - since.at_us, US_PER_S) / US_PER_S;
    return (double)(connections->counters.bytes_sent - since.bytes_sent) / seconds * (30 * 86400);
}

uint64_t connections_update(Connections *connections) {
    uint64_t now_us = connections->now_us;
    TrafficMark *marks = connections->traffic_marks;
    if (marks[1].at_us == 0 || now_us - marks[1].at_us >= 5 * US_PER_S) {
        TrafficMark mark = {now_us, connections->counters.bytes_sent};
        marks[0] = marks[1].at_us == 0 ? mark : marks[1];
        marks[1] = mark;
    }
    if (now_us >= connections->pacing.window_end_us) {
        slot_set_add_all(&connections->unsent, &connections->pacing.waiting);
        bool was_full = is_window_full(connections);
        memset(&connections->pacing, 0, sizeof connections->pacing);
        connections->pacing.was_full = was_full;
        connections->pacing.window_end_us = now_us + PACING_WINDOW_US;
    }
    flush_a_slice(connections);
    if (now_us >= connections->next_deadline_us) {
        expire_all(connections);
    }
    if (!slot_set_is_empty(&connections->unsent)) {
        return now_us;
    }
    return slot_set_is_empty(&connections->pacing.waiting)
               ? connections->next_deadline_us
               : MIN_OF(connections->next_deadline_us, connections->pacing.window_end_us);
}
