#include "server/host/connection/connection.h"

#include "base/text.h"
#include "server/host/connection/handshake.h"
#include "server/host/connection/limits.h"
#include "server/host/connection/presence.h"
#include "server/host/connection/reliable.h"

#include <assert.h>
#include <stdlib.h>

void connection_open(Host *host, uint16_t slot, Address from) {
    assert(slot < PEERS_MAX && !host->connections[slot]);
    Connection *connection = memory_alloc(1, sizeof *connection);
    connection->slot = slot;
    connection->address = from;
    host->connections[slot] = connection;
    connection_set_deadline(host, connection, HANDSHAKE_STEP_TIMEOUT_US);
    if (host->stopping) {
        connection_end(host, connection, DISCONNECT_SHUTDOWN, "The server is stopping.");
        return;
    }
    Verdict verdict = access_connect(host, slot, from);
    if (verdict.refusal != DISCONNECT_NONE) {
        connection_end(host, connection, verdict.refusal, verdict.why.message);
    }
}

Connection *connection_playing(const Host *host, uint16_t slot) {
    Connection *connection = slot < PEERS_MAX ? host->connections[slot] : NULL;
    return connection && connection->stage == STAGE_PLAYING ? connection : NULL;
}

void connection_set_deadline(Host *host, Connection *connection, uint64_t after_us) {
    connection->deadline_us = host->now_us + after_us;
    slot_set_add(&host->timed, connection->slot);
    host->next_deadline_us = MIN_OF(host->next_deadline_us, connection->deadline_us);
}

void connection_destroy(Host *host, Connection *connection) {
    uint16_t slot = connection->slot;
    access_leave(host, slot);
    slot_set_remove(&host->unsent, slot);
    pacing_release(&host->pacing, slot);
    slot_set_remove(&host->held, slot);
    slot_set_remove(&host->timed, slot);
    host->connections[slot] = NULL;
    handshake_free(connection);
    outbox_free(&connection->outbox);
    buffer_free(&connection->farewell);
    buffer_free(&connection->introduction.records);
    sodium_memzero(connection, sizeof *connection);
    free(connection);
}

static void close_now(Host *host, Connection *connection) {
    uint16_t slot = connection->slot;
    DisconnectReason reason = connection->ending;
    connection_destroy(host, connection);
    host->transport.close(host->transport.context, slot, reason);
}

static void log_end(Host *host, const Connection *connection, DisconnectReason reason,
                    const char *message) {
    AddressText address = address_text(connection->address);
    LogFields fields = {.player_id = connection->player_id, .address = address.text};
    if (connection->stage != STAGE_PLAYING) {
        fields.event = "refuse";
        log_event(&host->log, LOG_LEVEL_INFO, fields, "refused %s (%s): %s", address.text,
                  disconnect_word(reason), message);
        return;
    }
    fields.event = "leave";
    LogLevel level = reason == DISCONNECT_SHUTDOWN ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO;
    log_event(&host->log, level, fields, "%s left (%s)%s%s",
              accounts_name(host->accounts, connection->player_id), disconnect_word(reason),
              message[0] ? ": " : "", message);
}

static void leave(Host *host, Connection *connection, DisconnectReason reason) {
    bool was_playing = connection->stage == STAGE_PLAYING;
    host->counters.disconnects[reason]++;
    connection->ending = reason;
    connection->stage = STAGE_CLOSING;
    if (was_playing) {
        presence_leave(host, connection);
    }
}

void connection_end(Host *host, Connection *connection, DisconnectReason reason,
                    const char *message) {
    if (connection->stage == STAGE_CLOSING) {
        return;
    }
    char sentence[SENTENCE_LENGTH_MAX + 1];
    text_escape(sentence, sizeof sentence, message);
    log_end(host, connection, reason, sentence);
    bool is_secure = connection->stage >= STAGE_LOGIN;
    leave(host, connection, reason);
    if (!is_secure) {
        handshake_refuse(host, connection, reason, sentence);
        close_now(host, connection);
        return;
    }
    Message farewell = {MESSAGE_DISCONNECTED, .disconnected = {disconnect_word(reason), sentence}};
    reliable_encode(&connection->farewell, &farewell);
    bool can_wait = !host->journal.failing && reason != DISCONNECT_TOO_SLOW;
    connection_set_deadline(host, connection, can_wait ? CLOSING_TIMEOUT_US : 0);
    slot_set_add(&host->unsent, connection->slot);
}

void connection_lost(Host *host, Connection *connection, DisconnectReason reason) {
    if (connection->stage == STAGE_PLAYING) {
        log_end(host, connection, reason, "");
        leave(host, connection, reason);
    }
    connection_destroy(host, connection);
}

// Whatever still waits for the disk is never told.
static void say_farewell(Host *host, Connection *connection) {
    reliable_send_now(host, connection, connection->farewell.data, connection->farewell.size);
    close_now(host, connection);
}

static void expire(Host *host, Connection *connection) {
    if (connection->stage == STAGE_CLOSING) {
        say_farewell(host, connection);
    } else {
        connection_end(host, connection, DISCONNECT_TIMEOUT, "Logging in took too long.");
    }
}

static void expire_all(Host *host) {
    if (host->now_us < host->next_deadline_us) {
        return;
    }
    host->next_deadline_us = NEVER_US;
    for (uint16_t slot = 0; slot_set_next(&host->timed, &slot); slot++) {
        Connection *connection = host->connections[slot];
        if (connection->deadline_us <= host->now_us) {
            expire(host, connection);
        } else {
            host->next_deadline_us = MIN_OF(host->next_deadline_us, connection->deadline_us);
        }
    }
}

static void flush(Host *host, Connection *connection) {
    if (connection->stage == STAGE_PLAYING && connection->ending != DISCONNECT_NONE) {
        connection_end(host, connection, connection->ending,
                       connection->ending == DISCONNECT_STORAGE
                           ? "The server has been unable to save for too long."
                           : "Your connection is not keeping up with the server.");
    }
    reliable_flush(host, connection);
    if (connection->stage == STAGE_CLOSING && connection->outbox.records.size == 0) {
        say_farewell(host, connection);
    }
}

static void flush_a_slice(Host *host) {
    for (int flushes = 0; flushes < FLUSHES_PER_UPDATE && !slot_set_is_empty(&host->unsent);) {
        while (!slot_set_next(&host->unsent, &host->flush_cursor)) {
            host->flush_cursor = 0;
        }
        uint16_t slot = host->flush_cursor++;
        slot_set_remove(&host->unsent, slot);
        if (!pacing_holds_back(&host->pacing, slot)) {
            flush(host, host->connections[slot]);
            flushes++;
        }
    }
}

uint64_t connection_update_all(Host *host) {
    pacing_update(&host->pacing, &host->unsent, host->now_us);
    flush_a_slice(host);
    expire_all(host);
    uint64_t pacing_us = pacing_due_us(&host->pacing);
    return slot_set_is_empty(&host->unsent) ? MIN_OF(host->next_deadline_us, pacing_us)
                                            : host->now_us;
}
