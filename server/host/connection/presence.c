#include "server/host/connection/presence.h"

#include "server/host/connection/reliable.h"
#include "server/host/connection/unreliable.h"

static void replace_earlier_session(Host *host, uint32_t player_id) {
    size_t slot;
    if (map_get(&host->slots_by_player, &player_id, sizeof player_id, &slot)) {
        connection_end(host, host->connections[slot], DISCONNECT_REPLACED,
                       "You logged in from somewhere else.");
    }
}

static void welcome(Host *host, Connection *connection, uint32_t client_features) {
    Message message = {
        MESSAGE_WELCOME,
        .welcome = {.player_id = connection->player_id,
                    .slot = connection->slot,
                    .name = accounts_name(host->accounts, connection->player_id),
                    .server_name = host->settings->server_name,
                    .time_us = host->now_us},
    };
    unreliable_open(host, connection, client_features, &message.welcome.keys);
    message.welcome.features = connection->features;
    reliable_send(host, connection, &message, connection->account_commit);
    sodium_memzero(&message, sizeof message);

    Message settings = {MESSAGE_SERVER_SETTINGS, .server_settings = host->announced};
    reliable_send(host, connection, &settings, host->announced_commit);
}

// What is stored may differ from what the login said.
static void tell_own_looks(Host *host, Connection *connection, const GamePresence *presence) {
    const char *name = accounts_name(host->accounts, connection->player_id);
    Message message = {MESSAGE_PLAYER_UPDATED,
                       .player_updated = {connection->player_id, name, presence->appearance}};
    reliable_send(host, connection, &message, presence->last_change);
}

static void enter(Host *host, Connection *connection, const Appearance *appearance) {
    uint16_t slot = connection->slot;
    map_put(&host->slots_by_player, &connection->player_id, sizeof connection->player_id, slot);
    host->counters.logins++;
    slot_set_remove(&host->timed, slot);
    slot_set_add(&host->unsynced, slot);

    game_join(host->game, slot, connection->player_id, appearance);
    GamePresence presence = game_presence(host->game, slot);
    tell_own_looks(host, connection, &presence);
    connection->in_relay = true;
    relay_join(host->relay, slot, connection->player_id, presence.space, presence.root);

    AddressText address = address_text(connection->address);
    log_event(&host->log, LOG_LEVEL_INFO, (LogFields){"join", connection->player_id, address.text},
              "%s joined from %s", accounts_name(host->accounts, connection->player_id),
              address.text);
}

void presence_login(Host *host, Connection *connection, const LoginMessage *login) {
    Verdict verdict = access_login(host, connection->slot, connection->key, login);
    if (verdict.is_pending) {
        return;
    }
    if (verdict.refusal != DISCONNECT_NONE) {
        connection_end(host, connection, verdict.refusal, verdict.why.message);
        return;
    }
    replace_earlier_session(host, verdict.player_id);
    connection->stage = STAGE_PLAYING;
    connection->player_id = verdict.player_id;
    connection->account_commit = verdict.after;
    connection->joined_us = host->now_us;
    welcome(host, connection, login->features);
    enter(host, connection, &login->appearance);
}

void presence_retry_login(Host *host, uint16_t slot, const LoginMessage *login) {
    if (host->connections[slot]->stage == STAGE_LOGIN) {
        presence_login(host, host->connections[slot], login);
    }
}

void presence_leave(Host *host, Connection *connection) {
    game_leave(host->game, connection->slot);
    relay_leave(host->relay, connection->slot);
    connection->in_relay = false;
    map_remove(&host->slots_by_player, &connection->player_id, sizeof connection->player_id);
    slot_set_remove(&host->unsynced, connection->slot);
}

void presence_update(Host *host) {
    for (uint16_t slot = 0; slot_set_next(&host->unsynced, &slot); slot++) {
        if (relay_is_synced(host->relay, slot) && game_is_synced(host->game, slot)) {
            reliable_send(host, host->connections[slot], &(Message){.type = MESSAGE_SYNCED}, 0);
            slot_set_remove(&host->unsynced, slot);
        }
    }
}

static void write_introduction(Host *host, Connection *subject, uint8_t generation) {
    GamePresence presence = game_presence(host->game, subject->slot);
    Message entered = {
        MESSAGE_PLAYER_ENTERED,
        .player_entered = {.player_id = subject->player_id,
                           .slot = subject->slot,
                           .generation = generation,
                           .name = accounts_name(host->accounts, subject->player_id),
                           .root = presence.root,
                           .appearance = presence.appearance},
    };
    uint8_t records[2 * RECORD_SIZE_MAX];
    Stream stream = stream_writer(records, sizeof records);
    message_write(&stream, &entered);
    game_describe(host->game, subject->slot, &stream);

    Introduction *introduction = &subject->introduction;
    buffer_clear(&introduction->records);
    buffer_append(&introduction->records, records, stream.at);
    introduction->generation = generation;
    introduction->after = MAX_OF(presence.last_change, subject->account_commit);
}

void presence_introduce(Host *host, Connection *viewer, Connection *subject, uint8_t generation) {
    const Introduction *introduction = &subject->introduction;
    if (introduction->records.size == 0 || introduction->generation != generation) {
        write_introduction(host, subject, generation);
    }
    reliable_send_records(host, viewer, introduction->records.data, introduction->records.size,
                          introduction->after);
}

void presence_changed(Connection *connection) {
    buffer_clear(&connection->introduction.records);
}
