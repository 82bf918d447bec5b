#include "server/host/players.h"

#include "server/host/connection/presence.h"
#include "server/host/connection/reliable.h"
#include "server/host/connection/unreliable.h"

#include <string.h>

bool players_at(const Host *host, uint16_t slot, OnlinePlayer *player) {
    const Connection *connection = connection_playing(host, slot);
    if (!connection) {
        return false;
    }
    *player = (OnlinePlayer){
        .slot = slot,
        .player_id = connection->player_id,
        .address = connection->address,
        .joined_us = connection->joined_us,
        .round_trip_ms = host->transport.link(host->transport.context, slot).round_trip_ms,
        .reliable_backlog = reliable_backlog(host, connection),
        .on_lane = unreliable_path(host, connection) == PATH_LANE,
        .lane_cipher = connection->seals[PATH_LANE].sending.kind,
        .refused_us = connection->last_refusal.time_us,
    };
    memcpy(player->refused_request, connection->last_refusal.request, WORD_LENGTH_MAX);
    memcpy(player->refused_reason, connection->last_refusal.reason, WORD_LENGTH_MAX);
    return true;
}

bool players_find(const Host *host, uint32_t player_id, OnlinePlayer *player) {
    size_t slot;
    return map_get(&host->slots_by_player, &player_id, sizeof player_id, &slot) &&
           players_at(host, (uint16_t)slot, player);
}

// While the disk fails no change is made, so there is none for a message to report.
static CommitNumber newest_change(const Host *host) {
    return host->journal.failing ? 0 : journal_latest(&host->journal);
}

void players_send(Host *host, uint16_t slot, const Message *message) {
    reliable_send(host, host->connections[slot], message, newest_change(host));
}

void players_send_all(Host *host, const Message *message) {
    reliable_send_all(host, message, newest_change(host));
}

void players_broadcast(Host *host, uint16_t slot, const Message *message) {
    reliable_broadcast(host, host->connections[slot], message, 0);
}

void players_refuse(Host *host, uint16_t slot, MessageType request, const char *reason,
                    const char *message) {
    Message refusal = {MESSAGE_REQUEST_REFUSED,
                       .request_refused = {message_name(request), reason, message}};
    reliable_send(host, host->connections[slot], &refusal, 0);
}

void players_disconnect(Host *host, uint16_t slot, DisconnectReason reason, const char *message) {
    connection_end(host, host->connections[slot], reason, message);
}

void players_announce_change(Host *host, uint16_t slot) {
    Connection *connection = host->connections[slot];
    Message message = {
        MESSAGE_PLAYER_UPDATED,
        .player_updated = {connection->player_id,
                           accounts_name(host->accounts, connection->player_id),
                           game_presence(host->game, slot).appearance},
    };
    connection->account_commit = journal_latest(&host->journal);
    presence_changed(connection);
    reliable_broadcast(host, connection, &message, connection->account_commit);
}
