#include "server/host/host.h"

#include "server/host/connection/presence.h"
#include "server/host/connection/reliable.h"
#include "server/host/connection/sinks.h"
#include "server/host/console.h"

#include <stdlib.h>

static GameRules game_rules_of(const Settings *settings) {
    return (GameRules){
        .tick_ms = settings->tick_ms,
        .speed_max_m_per_s = settings->speed_max_m_per_s,
        .hop_max_m = settings->hop_max_m,
        .resource_range_m = settings->resource_range_m,
        .accept_swings = settings->accept_swings,
    };
}

static RelayRules relay_rules_of(const Settings *settings) {
    return (RelayRules){
        .use_legacy_hand_pose = settings->use_legacy_hand_pose,
        .view_range_m = settings->view_range_m,
        .client_budget_kbit_per_s = settings->client_budget_kbit_per_s,
        .total_budget_kbit_per_s = settings->total_budget_kbit_per_s,
    };
}

static ServerSettingsMessage announcement_of(const Settings *settings) {
    return (ServerSettingsMessage){
        .use_legacy_hand_pose = settings->use_legacy_hand_pose,
        .tick_ms = settings->tick_ms,
        .view_range_m = settings->view_range_m,
        .speed_max_m_per_s = settings->speed_max_m_per_s,
        .hop_max_m = settings->hop_max_m,
    };
}

static Game *create_game(Host *host, const HostDef *def) {
    uint64_t seed = host->settings->seed;
    if (seed == 0) {
        entropy_draw(&host->entropy, &seed, sizeof seed);
    }
    return game_create(&(GameDef){
        .content = def->content,
        .rules = game_rules_of(host->settings),
        .seed = seed,
        .journal = &host->journal,
        .stored = def->stored,
        .sink = sinks_for_game(host),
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
    host->transport = def->transport;
    host->services = def->services;
    host->identity = def->identity;
    host->entropy = def->entropy;

    host->console = console_create(host, def->stored); // first: it completes the settings
    host->accounts = accounts_create(&host->journal, def->stored);
    host->access = access_create(&host->journal, def->stored, host->now_us);
    host->game = create_game(host, def);
    host->relay = relay_create(&(RelayDef){relay_rules_of(host->settings), sinks_for_relay(host)});
    relay_set_time(host->relay, host->now_us);
    host->announced = announcement_of(host->settings);
    return host;
}

void host_destroy(Host *host) {
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        if (host->connections[slot]) {
            connection_destroy(host, host->connections[slot]);
        }
    }
    relay_destroy(host->relay);
    game_destroy(host->game);
    access_destroy(host->access);
    accounts_destroy(host->accounts);
    console_destroy(host->console);
    map_free(&host->slots_by_player);
    journal_free(&host->journal);
    sodium_memzero(host, sizeof *host);
    free(host);
}

void host_set_time(Host *host, uint64_t now_us, int64_t unix_s) {
    host->now_us = now_us;
    host->unix_s = unix_s;
    game_set_time(host->game, now_us, unix_s);
    relay_set_time(host->relay, now_us);
}

uint64_t host_update(Host *host) {
    uint64_t access_us = access_update(host, presence_retry_login);
    uint32_t player_count = host_player_count(host);
    uint64_t console_us = console_update(host);
    uint64_t game_us = game_update(host->game);
    uint64_t relay_us = relay_update(host->relay);
    presence_update(host);
    uint64_t connections_us = connection_update_all(host);
    if (host_player_count(host) != player_count) {
        return host->now_us; // someone was dropped, which may have moved the other deadlines
    }
    uint64_t next_us = MIN_OF(MIN_OF(console_us, game_us), MIN_OF(relay_us, connections_us));
    return MIN_OF(next_us, access_us);
}

uint32_t host_player_count(const Host *host) {
    return (uint32_t)host->slots_by_player.count;
}

void host_apply_settings(Host *host) {
    GameRules game_rules = game_rules_of(host->settings);
    RelayRules relay_rules = relay_rules_of(host->settings);
    game_set_rules(host->game, &game_rules);
    relay_set_rules(host->relay, &relay_rules);

    ServerSettingsMessage was = host->announced;
    ServerSettingsMessage now = announcement_of(host->settings);
    if (now.use_legacy_hand_pose != was.use_legacy_hand_pose || now.tick_ms != was.tick_ms ||
        now.view_range_m != was.view_range_m || now.speed_max_m_per_s != was.speed_max_m_per_s ||
        now.hop_max_m != was.hop_max_m) {
        host->announced = now;
        host->announced_commit = journal_latest(&host->journal);
        reliable_send_all(host, &(Message){MESSAGE_SERVER_SETTINGS, .server_settings = now},
                          host->announced_commit);
    }
}

bool host_take_batch(Host *host, Batch *batch) {
    return journal_take(&host->journal, batch);
}

static void tell_of_storage(Host *host, const char *text) {
    reliable_send_all(host, &(Message){MESSAGE_NOTICE, .notice = {"storage", text}}, 0);
}

void host_committed(Host *host, CommitNumber number) {
    host->journal.committed = number;
    slot_set_add_all(&host->unsent, &host->held);
    host->held = (SlotSet){0};
    if (host->journal.failing) {
        host->journal.failing = false;
        log_event(&host->log, LOG_LEVEL_INFO, (LogFields){.event = "storage"},
                  "saving works again, and nothing was lost");
        tell_of_storage(host, "The server can save again.");
    }
}

void host_commit_failed(Host *host, const char *cause) {
    host->counters.commit_failures++;
    error_set(&host->storage_failure, "%s", cause);
    if (!host->journal.failing) {
        host->journal.failing = true;
        log_event(&host->log, LOG_LEVEL_ERROR, (LogFields){.event = "storage"},
                  "cannot save: %s; changes are refused until a retry succeeds", cause);
        tell_of_storage(host, "The server cannot save just now, so your things cannot change.");
    }
}

void host_stop(Host *host, const char *message) {
    if (host->stopping) {
        return;
    }
    host->stopping = true;
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        if (host->connections[slot]) {
            connection_end(host, host->connections[slot], DISCONNECT_SHUTDOWN, message);
        }
    }
    game_checkpoint(host->game);
}

bool host_is_stopped(const Host *host) {
    // Every connection that is closing has a deadline.
    return host->stopping && slot_set_is_empty(&host->timed) &&
           host->journal.committed == journal_latest(&host->journal);
}
