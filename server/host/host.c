#include "server/host/host.h"
#include "server/host/voice.h"

#include "gather/api.h"
#include "server/host/access.h"
#include "server/host/api.h"
#include "server/host/connection/connection_limits.h"
#include "server/host/console.h"
#include "server/host/console/json.h"
#include "server/host/dispatch.h"
#include "server/host/host_state.h"
#include "server/host/loading/fetch.h"
#include "server/host/safety/reports.h"
#include "server/host/scripts.h"
#include "server/host/worlds/neighbours.h"

#include <assert.h>
#include <stdlib.h>

static void on_connection_ended(void *context, Connection *connection, Stage was,
                                const char *message) {
    Host *host = context;
    uint32_t player_id = access_leave(host, connection->slot);
    fetch_clear(&host->fetches[connection->slot]);
    slot_set_remove(&host->waiting, connection->slot);
    if (was == STAGE_PLAYING) {
        scripts_player_leaving(host->scripts, connection->slot);
        players_leave(host->players, connection, message);
        cJSON *fields = cJSON_CreateObject();
        json_text(fields, "reason", disconnect_word(connection->ending));
        feed_add(&host->journal, host->unix_s, "playerLeft", player_id, fields);
    } else if (message) {
        AddressText address = address_text(connection->link.peer.address);
        log_event(&host->log, LOG_LEVEL_INFO, (LogFields){"refuse", 0, address.text},
                  "refused %s (%s): %s", address.text, disconnect_word(connection->ending),
                  message);
    }
}

static void on_travel_failed(Host *host, uint32_t player_id, const char *world,
                             const char *reason) {
    cJSON *event = scripts_emit(host->scripts, "transferFailed", player_id);
    if (event) {
        json_text(event, "world", world);
        json_text(event, "reason", reason);
    }
}

static Game *create_game(Host *host, const HostDef *def) {
    uint64_t seed = host->settings->seed;
    if (seed == 0) {
        entropy_draw(&host->entropy, &seed, sizeof seed);
    }
    return game_create(&(GameDef){
        .content = def->content,
        .rules = host->settings->game,
        .world = host_is_shared(host) ? settings_place_name(host->settings) : NULL,
        .seed = seed,
        .journal = &host->journal,
        .stored = def->stored,
        .callbacks = players_game_callbacks(host->players),
        .log = host->log,
        .now_us = host->now_us,
        .unix_s = host->unix_s,
    });
}

Host *host_create(const HostDef *def) {
    Host *host = memory_alloc(1, sizeof *host);
    host->now_us = host->started_us = def->now_us;
    host->unix_s = def->unix_s;
    host->settings = def->settings;
    host->log = def->log;
    host->services = def->services;
    host->identity = def->identity;
    host->entropy = def->entropy;
    host->connections = (Connections){.journal = &host->journal,
                                      .ended = on_connection_ended,
                                      .context = host,
                                      .now_us = host->now_us};

    host->console = console_create(host, def->stored); // first: it completes the settings
    host->reads = reads_create(&host->services);
    host->holds = holds_create(&host->journal, host->reads,
                               host_is_shared(host) ? host->settings->world_name : NULL);
    host->residents = residents_create(host, def->stored);
    host->fetches = memory_alloc(PEERS_MAX, sizeof *host->fetches);
    host->accounts = accounts_create(&host->journal, def->stored, &host->services);
    host->access = access_create(&host->journal, def->stored, host->now_us);
    host->voice = voice_create();
    host->api = api_create(&host->journal, def->stored);
    host->blocks = blocks_create(&host->journal);
    host->reports = reports_create(&host->journal, def->stored);
    host->players = players_create(&(PlayersDef){&host->connections, host->accounts, host->blocks,
                                                 host->settings, &host->entropy, host->log});
    host->game = create_game(host, def);
    host->relay =
        relay_create(&(RelayDef){host->settings->relay, players_relay_callbacks(host->players)});
    relay_set_time(host->relay, host->now_us);
    players_attach(host->players, host->game, host->relay);
    host->travel = travel_create(host, on_travel_failed);
    host->neighbours = neighbours_create(host);
    host->scripts = scripts_create(host, def->cpu_clock);
    return host;
}

void host_destroy(Host *host) {
    connections_free(&host->connections);
    neighbours_destroy(host->neighbours);
    travel_destroy(host->travel);
    scripts_destroy(host->scripts);
    relay_destroy(host->relay);
    game_destroy(host->game);
    players_destroy(host->players);
    api_destroy(host->api);
    access_destroy(host->access);
    voice_destroy(host->voice);
    reports_destroy(host->reports);
    blocks_destroy(host->blocks);
    accounts_destroy(host->accounts);
    console_destroy(host->console);
    for (size_t slot = 0; slot < PEERS_MAX; slot++) {
        fetch_clear(&host->fetches[slot]);
    }
    free(host->fetches);
    residents_destroy(host->residents);
    holds_destroy(host->holds);
    reads_destroy(host->reads);
    journal_free(&host->journal);
    sodium_memzero(host, sizeof *host);
    free(host);
}

void host_set_time(Host *host, uint64_t now_us, int64_t unix_s) {
    host->now_us = host->connections.now_us = now_us;
    host->unix_s = unix_s;
    game_set_time(host->game, now_us, unix_s);
    relay_set_time(host->relay, now_us);
}

uint64_t host_update(Host *host) {
    uint64_t access_us = access_update(host, dispatch_login);
    uint32_t player_count = host_player_count(host);
    dispatch_resume_requests(host);
    uint64_t console_us = console_update(host);
    uint64_t api_us = api_update(host);
    uint64_t worlds_us = neighbours_update(host);
    uint64_t game_us = game_update(host->game);
    // A script may start something in the game, which must then be asked again when it has work.
    uint64_t runs = scripts_counters(host->scripts).runs;
    uint64_t scripts_us = scripts_update(host->scripts);
    game_us =
        scripts_counters(host->scripts).runs > runs ? host->now_us : MIN_OF(game_us, scripts_us);
    uint64_t residents_us = residents_update(host->residents);
    uint64_t voice_us = voice_update(host);
    uint64_t relay_us = relay_update(host->relay);
    players_update(host->players);
    uint64_t connections_us = connections_update(&host->connections);
    if (host_player_count(host) != player_count) {
        return host->now_us; // someone was dropped, which may have moved the other deadlines
    }
    uint64_t next_us = MIN_OF(MIN_OF(console_us, game_us), MIN_OF(relay_us, connections_us));
    next_us = MIN_OF(next_us, MIN_OF(voice_us, residents_us));
    return MIN_OF(MIN_OF(next_us, worlds_us), MIN_OF(access_us, api_us));
}

uint32_t host_player_count(const Host *host) {
    return players_count(host->players);
}

// --- Transports. ---

static Connection *connection_of(const Host *host, uint16_t slot) {
    assert(slot < PEERS_MAX && host->connections.by_slot[slot]);
    return host->connections.by_slot[slot];
}

uint16_t host_connected(Host *host, const TransportPeer *peer) {
    Connection *connection = connections_open(&host->connections, peer);
    if (!connection) {
        return NO_SLOT;
    }
    Verdict verdict = {.refusal = DISCONNECT_SHUTDOWN, .why = {"The server is stopping."}};
    if (!host->stopping) {
        verdict = access_connect(host, connection->slot, peer);
    }
    if (verdict.refusal != DISCONNECT_NONE) {
        connections_end(&host->connections, connection, verdict.refusal, verdict.why.message);
        return NO_SLOT;
    }
    return connection->slot;
}

void host_received(Host *host, uint16_t slot, Channel channel, uint8_t *data, size_t size) {
    host->connections.counters.bytes_received += size;
    dispatch_packet(host, connection_of(host, slot), channel, data, size);
}

void host_disconnected(Host *host, uint16_t slot, DisconnectReason reason) {
    connections_lost(&host->connections, connection_of(host, slot), reason);
}

uint64_t host_last_heard_us(const Host *host, uint16_t slot) {
    return connection_of(host, slot)->heard_us;
}

void host_lane_received(Host *host, Address from, uint8_t *data, size_t size) {
    host->connections.counters.bytes_received += size;
    dispatch_lane(host, from, data, size);
}

void host_prefetch(const Host *host, const uint8_t *data, size_t size) {
    uint16_t slot;
    if (seal_peek_slot(data, size, &slot) && slot < PEERS_MAX && host->connections.by_slot[slot]) {
        connections_prefetch(&host->connections, slot, false);
        relay_prefetch(host->relay, slot);
    }
}

size_t host_answer_ping(Host *host, const uint8_t *data, size_t size, uint8_t answer[PING_SIZE]) {
    PingAnswer fields = {
        .version_min = PROTOCOL_VERSION_MIN,
        .version_max = PROTOCOL_VERSION_MAX,
        .players = host_player_count(host),
        .players_max = host->settings->max_player_count,
        .needs_password = host->settings->password[0] != '\0',
        .release = GATHER_VERSION,
        .server_name = host->settings->server_name,
    };
    Stream question = stream_reader(data, size, NULL, 0);
    ping_serialize(&question, &fields.token);
    if (question.failed || !rate_allow(&host->pings, PING_RATE, host->now_us)) {
        host->connections.counters.packets_ignored++;
        return 0;
    }
    Stream stream = stream_writer(answer, PING_SIZE);
    ping_answer_serialize(&stream, &fields);
    return stream.failed ? 0 : stream.at;
}

// --- The store. ---

bool host_take_batch(Host *host, Batch *batch) {
    if (scripts_hold_batch(host->scripts) || host->journal.taken > host->journal.committed) {
        return false;
    }
    if (host_is_shared(host)) {
        caches_announce(host->neighbours->caches);
    }
    return journal_take(&host->journal, batch);
}

void host_world_message(Host *host, const WorldMessage *message) {
    neighbours_hear(host, message);
}

void host_committed(Host *host, CommitNumber number) {
    bool was_failing = host->journal.failing;
    host->journal.committed = number;
    host->journal.failing = false;
    connections_journal_changed(&host->connections);
    if (was_failing) {
        log_event(&host->log, LOG_LEVEL_INFO, (LogFields){.event = "storage"},
                  "saving works again, and nothing was lost");
        players_announce_storage(host->players);
    }
}

void host_commit_failed(Host *host, const char *cause) {
    host->commit_failures++;
    error_set(&host->storage_failure, "%s", cause);
    if (!host->journal.failing) {
        host->journal.failing = true;
        connections_journal_changed(&host->connections);
        log_event(&host->log, LOG_LEVEL_ERROR, (LogFields){.event = "storage"},
                  "cannot save: %s; changes are refused until a retry succeeds", cause);
        players_announce_storage(host->players);
    }
}

// --- Starting and stopping. ---

void host_start(Host *host) {
    feed_add(&host->journal, host->unix_s, "serverStarted", 0, NULL);
    directory_start(&host->neighbours->directory, host);
}

void host_stop(Host *host, const char *message) {
    if (host->stopping) {
        return;
    }
    host->stopping = true;
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        Connection *connection = host->connections.by_slot[slot];
        if (connection) {
            connections_end(&host->connections, connection, DISCONNECT_SHUTDOWN, message);
        }
    }
    game_checkpoint(host->game);
}

bool host_is_stopped(const Host *host) {
    // Every connection that is closing has a deadline.
    return host->stopping && !scripts_hold_batch(host->scripts) &&
           slot_set_is_empty(&host->connections.timed) &&
           host->journal.committed == journal_latest(&host->journal);
}
