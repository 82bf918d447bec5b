// The handle: making it, polling it, and reading its figures.
#include "libgather/core/presence.h"
#include "libgather/core/state.h"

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

GatherResult client_create(const GatherClientDef *def, const ClientLink *link,
                           const uint8_t seed[ENTROPY_SEED_SIZE], GatherClient **client) {
    *client = NULL;
    if (def->size < sizeof *def || (unsigned)def->pose_mode > GATHER_POSES_ESTIMATE) {
        return GATHER_ERROR_INVALID;
    }
    GatherClient *made = calloc(1, sizeof *made);
    if (!made) {
        return GATHER_ERROR_MEMORY;
    }
    GatherResult result = connection_init(&made->connection, def, seed);
    if (result != GATHER_OK) {
        connection_free(&made->connection);
        free(made);
        return result;
    }
    made->link = *link;
    made->pose_mode = def->pose_mode;
    made->session = (GatherSession){.size = sizeof made->session, .server_name = made->server_name};
    made->stats.size = sizeof made->stats;
    client_belongings_clear(&made->belongings);
    *client = made;
    return GATHER_OK;
}

void gather_destroy(GatherClient *client) {
    if (!client) {
        return;
    }
    client->link.drop(client->link.context);
    if (client->link.destroy) {
        client->link.destroy(client->link.context);
    }
    client_players_clear(client);
    client_scenery_clear(client);
    client_belongings_clear(&client->belongings);
    client_catalog_clear(&client->catalog);
    connection_free(&client->connection);
    event_queue_free(&client->events);
    free(client);
}

void gather_poll(GatherClient *client) {
    event_queue_clear(&client->events);
    if (client->connection.phase == PHASE_CLOSED) {
        return;
    }
    uint64_t last_us = client->polled_us;
    client->polled_us = gather_now_us(client);
    client->poll_gap_us = client->polled_us - last_us;
    connection_begin_poll(client);
    client->link.service(client->link.context, client);
    if (connection_is_open(&client->connection)) {
        outbox_send_due(client);
        if (client->polled_us >= client->status_due_us) {
            client->status_due_us = client->polled_us + STATUS_INTERVAL_US;
            tracking_report_status(client);
            presence_report_status(client);
        }
    }
    connection_end_poll(client);
}

uint32_t gather_sockets(const GatherClient *client, intptr_t sockets[GATHER_SOCKETS_MAX]) {
    return client->link.sockets ? client->link.sockets(client->link.context, sockets) : 0;
}

uint32_t gather_timeout_ms(const GatherClient *client) {
    const Connection *connection = &client->connection;
    uint64_t now_us = gather_now_us(client);
    uint64_t due_us = now_us + POLL_INTERVAL_MAX_US;
    if (connection->phase != PHASE_CLOSED) {
        due_us = MIN_OF(due_us, connection->failed ? now_us : connection->deadline_us);
    }
    if (connection_is_open(connection)) {
        uint64_t outbox_us = outbox_due_us(client);
        due_us = MIN_OF(due_us, outbox_us);
    }
    if (client->link.deadline_us) {
        uint64_t link_us = client->link.deadline_us(client->link.context);
        due_us = MIN_OF(due_us, link_us);
    }
    return due_us > now_us ? (uint32_t)((due_us - now_us + US_PER_MS - 1) / US_PER_MS) : 0;
}

uint64_t gather_now_us(const GatherClient *client) {
    return client->link.now_us(client->link.context);
}

uint32_t gather_server_time_ms(const GatherClient *client) {
    return server_clock_ms(&client->clock, gather_now_us(client));
}

const GatherSession *gather_session(const GatherClient *client) {
    return &client->session;
}

void gather_stats(const GatherClient *client, GatherStats *stats) {
    GatherStats now = client->stats;
    now.on_lane =
        connection_is_open(&client->connection) && lane_is_open(&client->lane, client->polled_us);
    now.body_sequence = client->tracking.sent.body_sequence;
    now.round_trip_ms = (float)client->clock.round_trip_us / US_PER_MS;
    if (client->link.bytes_received) {
        now.bytes_received = client->link.bytes_received(client->link.context);
    }
    for (Path path = 0; path < PATH_COUNT; path++) {
        const Seal *seal = &client->connection.seals[path];
        now.datagrams_lost += seal->expected - seal->opened;
    }
    now.size = MIN_OF(stats->size, now.size);
    memcpy(stats, &now, now.size);
}

uint32_t gather_event_count(const GatherClient *client) {
    return event_queue_count(&client->events);
}

const GatherEvent *gather_event(const GatherClient *client, uint32_t index) {
    return event_queue_at(&client->events, index);
}
