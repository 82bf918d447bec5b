#include "server/host/connection/sinks.h"

#include "server/host/connection/limits.h"
#include "server/host/connection/presence.h"
#include "server/host/connection/reliable.h"
#include "server/host/connection/share.h"
#include "server/host/connection/unreliable.h"

static bool has_room(void *context, uint16_t slot) {
    const Host *host = context;
    return reliable_backlog(host, host->connections[slot]) < QUEUE_ROOM_BYTES;
}

static void send_message(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    Host *host = context;
    reliable_send(host, host->connections[slot], message, after);
}

static void broadcast(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    Host *host = context;
    presence_changed(host->connections[slot]);
    reliable_broadcast(host, host->connections[slot], message, after);
}

static void moved(void *context, uint16_t slot, uint32_t space, Root root, bool jumped) {
    Host *host = context;
    Connection *connection = host->connections[slot];
    presence_changed(connection);
    if (connection->in_relay) {
        relay_move(host->relay, slot, space, root, jumped);
    }
}

GameSink sinks_for_game(Host *host) {
    return (GameSink){host, send_message, broadcast, moved, has_room};
}

static bool entered(void *context, uint16_t viewer, uint16_t subject, uint8_t generation) {
    Host *host = context;
    if (!has_room(host, viewer)) {
        return false;
    }
    uint64_t since = host->news_cost;
    presence_introduce(host, host->connections[viewer], host->connections[subject], generation);
    share_charge(host, host->connections[subject], since);
    return true;
}

static void jumped(void *context, uint16_t viewer, uint16_t subject, uint8_t generation) {
    Host *host = context;
    GamePresence presence = game_presence(host->game, subject);
    Message message = {
        MESSAGE_PLAYER_TELEPORTED,
        .player_teleported = {host->connections[subject]->player_id, generation, presence.root},
    };
    reliable_send(host, host->connections[viewer], &message, presence.last_change);
}

static void left(void *context, uint16_t viewer, uint16_t subject) {
    Host *host = context;
    // When everyone leaves at once, a million of these would only delay the reason.
    if (!host->stopping && connection_playing(host, viewer)) {
        Message message = {MESSAGE_PLAYER_LEFT,
                           .player_left = {host->connections[subject]->player_id}};
        reliable_send(host, host->connections[viewer], &message, 0);
    }
}

static void send_reliable(void *context, uint16_t slot, uint16_t subject, const uint8_t *records,
                          size_t size) {
    (void)subject;
    Host *host = context;
    reliable_send_records(host, host->connections[slot], records, size, 0);
}

static void prefetch(void *context, uint16_t slot) {
    const Host *host = context;
    unreliable_prefetch(host->connections[slot], true);
}

static RelayLink link_of(void *context, uint16_t slot) {
    const Host *host = context;
    const Connection *connection = host->connections[slot];
    TransportLink link = host->transport.link(host->transport.context, slot);
    return (RelayLink){
        .datagram_size_max = unreliable_datagram_size_max(unreliable_path(host, connection)),
        // What waits for the disk takes no bandwidth, so poses need not make room for it.
        .reliable_backlog = link.reliable_backlog,
        .has_reliable_unsent = link.reliable_backlog + connection->outbox.records.size > 0,
        .datagrams_sent = connection->datagrams_sent,
        .round_trip_ms = link.round_trip_ms,
    };
}

static void send_datagrams(void *context, uint16_t slot, uint8_t *datagrams, size_t size) {
    Host *host = context;
    unreliable_send_datagrams(host, host->connections[slot], datagrams, size);
}

RelayCallbacks sinks_for_relay(Host *host) {
    return (RelayCallbacks){host,          entered,  jumped,  left,
                            send_reliable, prefetch, link_of, send_datagrams};
}
