// The handle: making it, polling it, and reading its events and statistics.
#include "libgather/core/pose_sender.h"
#include "libgather/core/presence.h"
#include "libgather/core/state.h"
#include "libgather/core/struct_size.h"
#include "libgather/core/voice.h"

#include <stdlib.h>
#include <string.h>

const char *gather_version(void) {
    return GATHER_VERSION;
}

const char *gather_result_text(GatherResult result) {
    switch (result) {
    case GATHER_OK:
        return "done";
    case GATHER_SKIPPED:
        return "not sent this time";
    case GATHER_ERROR_INVALID:
        return "a value is missing, too long or out of range";
    case GATHER_ERROR_NOT_JOINED:
        return "not joined to a server";
    case GATHER_ERROR_BUSY:
        return "too much is waiting to be sent";
    case GATHER_ERROR_MEMORY:
        return "out of memory";
    case GATHER_ERROR_SYSTEM:
        return "the system gave no socket, or no random numbers";
    }
    return "unknown result";
}

void gather_public_key(const uint8_t secret_key[GATHER_KEY_SIZE],
                       uint8_t public_key[GATHER_KEY_SIZE]) {
    NoiseKeyPair keys = noise_key_pair(secret_key);
    memcpy(public_key, keys.public_key, GATHER_KEY_SIZE);
    sodium_memzero(&keys, sizeof keys);
}

bool client_read_def(const GatherClientDef *given, GatherClientDef *def) {
    return struct_size_read(def, given, CLIENT_DEF_SIZES);
}

GatherResult client_create(const GatherClientDef *given, const ClientLink *link,
                           const uint8_t seed[ENTROPY_SEED_SIZE], GatherClient **client) {
    *client = NULL;
    GatherClientDef def;
    if (!client_read_def(given, &def) || (unsigned)def.pose_mode > GATHER_POSES_ESTIMATE) {
        return GATHER_ERROR_INVALID;
    }
    GatherClient *made = calloc(1, sizeof *made);
    if (!made) {
        return GATHER_ERROR_MEMORY;
    }
    GatherResult result = client_connection_init(&made->connection, &def, link, seed);
    if (result != GATHER_OK) {
        client_connection_free(&made->connection);
        free(made);
        return result;
    }
    made->pose_mode = def.pose_mode;
    made->players.ignores_others = def.pose_mode >= GATHER_POSES_COUNT;
    client_world_clear(&made->world, &made->events);
    client_voice_set_state(&made->voice, false, false, "");
    *client = made;
    return GATHER_OK;
}

void gather_destroy(GatherClient *client) {
    if (!client) {
        return;
    }
    const ClientLink *link = &client->connection.link;
    link->drop(link->context);
    if (link->destroy) {
        link->destroy(link->context);
    }
    client_players_clear(&client->players, &client->events);
    client_world_clear(&client->world, &client->events);
    object_table_clear(&client->objects, &client->events);
    pose_decoder_free(&client->decoder);
    free(client->sender.sent.frames.frames);
    client_catalog_clear(&client->catalog);
    client_voice_free(&client->voice);
    client_connection_free(&client->connection);
    event_queue_free(&client->events);
    free(client);
}

void gather_leave(GatherClient *client) {
    if (client_connection_is_open(&client->connection)) {
        client_outbox_settle_move(&client->outbox);
        client_outbox_end_batch(&client->outbox);
    }
    client_connection_leave(&client->connection);
}

// A connection ends only here, so that no handler finds the state gone from under it.
static void end_poll(GatherClient *client) {
    ClientConnection *connection = &client->connection;
    if (client->events.out_of_memory) {
        client_connection_fail_for_memory(connection);
    }
    client_connection_check_deadline(connection);
    if (connection->failed) {
        client_players_clear(&client->players, &client->events);
        client_world_clear(&client->world, &client->events);
        object_table_clear(&client->objects, &client->events);
        pose_decoder_free(&client->decoder);
        client_connection_end(connection, &client->events);
    }
}

void gather_poll(GatherClient *client) {
    ClientConnection *connection = &client->connection;
    event_queue_clear(&client->events);
    client->voice.heard.count = 0;
    if (connection->phase == PHASE_CLOSED) {
        return;
    }
    client_outbox_end_batch(&client->outbox);
    client_connection_begin_poll(connection);
    connection->link.service(connection->link.context, client);
    if (client_connection_is_open(connection)) {
        client_outbox_send_due(&client->outbox);
        if (connection->polled_us >= client->status_due_us) {
            client->status_due_us = connection->polled_us + STATUS_INTERVAL_US;
            pose_sender_report_status(client);
            presence_report_status(client);
        }
    }
    end_poll(client);
}

uint32_t gather_sockets(const GatherClient *client, intptr_t sockets[GATHER_SOCKETS_MAX]) {
    const ClientLink *link = &client->connection.link;
    return link->sockets ? link->sockets(link->context, sockets) : 0;
}

uint32_t gather_timeout_ms(const GatherClient *client) {
    const ClientConnection *connection = &client->connection;
    uint64_t now_us = gather_now_us(client);
    uint64_t due_us = now_us + POLL_INTERVAL_MAX_US;
    if (connection->phase != PHASE_CLOSED) {
        due_us = MIN_OF(due_us, connection->failed ? now_us : connection->deadline_us);
    }
    if (client_connection_is_open(connection)) {
        uint64_t outbox_us = client_outbox_due_us(&client->outbox);
        due_us = MIN_OF(due_us, outbox_us);
    }
    if (connection->link.deadline_us) {
        uint64_t link_us = connection->link.deadline_us(connection->link.context);
        due_us = MIN_OF(due_us, link_us);
    }
    return due_us > now_us ? (uint32_t)((due_us - now_us + US_PER_MS - 1) / US_PER_MS) : 0;
}

uint64_t gather_now_us(const GatherClient *client) {
    return client_connection_now_us(&client->connection);
}

uint32_t gather_server_time_ms(const GatherClient *client) {
    return server_clock_ms(&client->connection.clock, gather_now_us(client));
}

const GatherSession *gather_session(const GatherClient *client) {
    return &client->connection.session;
}

void gather_stats(const GatherClient *client, GatherStats *stats) {
    const ClientConnection *connection = &client->connection;
    GatherStats now = client->stats;
    now.on_lane = client_connection_is_open(connection) &&
                  client_outbox_path(&client->outbox, connection->polled_us) == PATH_LANE;
    now.body_sequence = client->sender.sent.body_sequence;
    now.round_trip_ms = (float)connection->clock.round_trip_us / US_PER_MS;
    now.datagrams_lost = client_connection_datagrams_lost(connection);
    if (connection->link.bytes_received) {
        now.bytes_received = connection->link.bytes_received(connection->link.context);
    }
    if (!struct_size_write(stats, &now, STATS_SIZES) && stats) {
        stats->size = 0;
    }
}

uint32_t gather_event_count(const GatherClient *client) {
    return event_queue_count(&client->events);
}

const GatherEvent *gather_event(const GatherClient *client, uint32_t index) {
    return event_queue_at(&client->events, index);
}

const Record *client_event_cause(const GatherClient *client, const GatherEvent *event) {
    return event_queue_cause(&client->events, event);
}
