#include "server/host/players.h"

#include "base/map.h"
#include "base/text.h"
#include "server/host/connection/connection_limits.h"

#include <assert.h>
#include <stdlib.h>

// What a new viewer is sent about a player, encoded once for all of them.
typedef struct {
    Buffer records; // empty when out of date
    uint8_t generation;
    CommitNumber after;
} Introduction;

// It stays readable after the player leaves, since their own request may be what ended them.
typedef struct {
    OnlinePlayer known; // but for the members that come from the connection
    bool in_relay;
    Rate quota;
    CommitNumber account_commit; // of the newest change to the name
    Introduction introduction;
} Occupant;

// The request that is being handled.
typedef struct {
    uint16_t slot;
    uint32_t id; // 0 if it has none, or if it has had its last word
} OpenRequest;

struct Players {
    Connections *connections;
    const Accounts *accounts;
    const Blocks *blocks;
    const Settings *settings;
    Entropy *entropy;
    Log log;
    Game *game;
    Relay *relay;

    Map slots_by_player;
    SlotSet unsynced;                // still being sent the world
    ServerSettingsMessage announced; // what they last heard
    CommitNumber announced_commit;
    OpenRequest request;
    uint64_t quota_meter;
    Rate long_bursts; // the part of the quota that all share
    PlayerCounters counters;
    Occupant by_slot[PEERS_MAX];
};

static Connection *connection_at(const Players *players, uint16_t slot) {
    assert(slot < PEERS_MAX && players->connections->by_slot[slot]);
    return players->connections->by_slot[slot];
}

static uint32_t id_at(const Players *players, uint16_t slot) {
    return players->by_slot[slot].known.player_id;
}

static const char *name_at(const Players *players, uint16_t slot) {
    return accounts_name(players->accounts, id_at(players, slot));
}

// --- Who is online. ---

uint32_t players_count(const Players *players) {
    return (uint32_t)players->slots_by_player.count;
}

uint32_t players_id_at(const Players *players, uint16_t slot) {
    return id_at(players, slot);
}

PlayerCounters players_counters(const Players *players) {
    return players->counters;
}

bool players_at(const Players *players, uint16_t slot, OnlinePlayer *player) {
    const Connection *connection = connections_playing(players->connections, slot);
    if (!connection) {
        return false;
    }
    const Link *link = &connection->link;
    *player = players->by_slot[slot].known;
    player->round_trip_ms = link_status(link).round_trip_ms;
    player->reliable_backlog = connection_backlog(connection);
    player->on_lane = link_path(link, players->connections->now_us) == PATH_LANE;
    player->lane_cipher = link->seals[PATH_LANE].sending.kind;
    return true;
}

bool players_find(const Players *players, uint32_t player_id, OnlinePlayer *player) {
    size_t slot;
    return map_get(&players->slots_by_player, &player_id, sizeof player_id, &slot) &&
           players_at(players, (uint16_t)slot, player);
}

// --- The broadcast quota. ---

uint64_t players_quota_meter(const Players *players) {
    return players->quota_meter;
}

static uint64_t time_to_pay_us(uint64_t bytes) {
    return bytes * US_PER_S / QUOTA_BYTES_PER_S;
}

static void charge(const Players *players, Rate *quota, uint64_t bytes) {
    rate_charge(quota, time_to_pay_us(bytes), players->connections->now_us);
}

static bool owes_over(const Players *players, const Rate *quota, uint64_t bytes) {
    return players->connections->now_us < rate_within_credit_us(quota, time_to_pay_us(bytes));
}

void players_charge_quota(Players *players, uint16_t slot, uint64_t since) {
    Rate *quota = &players->by_slot[slot].quota;
    uint64_t bytes = players->quota_meter - since;
    if (owes_over(players, quota, QUOTA_OWN_BURST_BYTES) &&
        !owes_over(players, &players->long_bursts, QUOTA_SHARED_BURST_BYTES)) {
        charge(players, &players->long_bursts, bytes);
    }
    charge(players, quota, bytes);
}

bool players_quota_allows(Players *players, uint16_t slot) {
    Rate *quota = &players->by_slot[slot].quota;
    bool is_shared_spent = owes_over(players, &players->long_bursts, QUOTA_SHARED_BURST_BYTES);
    if (!owes_over(players, quota, is_shared_spent ? QUOTA_OWN_BURST_BYTES : QUOTA_BURST_BYTES)) {
        return true;
    }
    if (!owes_over(players, quota, 2 * QUOTA_BURST_BYTES)) {
        charge(players, quota, QUOTA_BYTES_PER_REFUSAL);
    }
    return false;
}

// --- Reliable messages. ---

// Of a message to one player. A type that is not listed keeps its place among their own affairs,
// which is always safe.
static Topic topic_of(const Players *players, const Message *message) {
    switch (message->type) {
    case MESSAGE_WELCOME:
        return (Topic){TOPIC_WELCOME, 0};
    case MESSAGE_PLACED:
        return (Topic){TOPIC_CONTEXT, 0};
    case MESSAGE_CHAT_HEARD:
    case MESSAGE_NOTICE:
        return (Topic){TOPIC_LIVE, NO_SLOT};
    case MESSAGE_GAME_MESSAGE_HEARD: {
        // A player's waits for what their broadcasts wait for, so that all of theirs stay in order.
        // One from a script may report a change.
        OnlinePlayer sender;
        return players_find(players, message->game_message_heard.player_id, &sender)
                   ? (Topic){TOPIC_LIVE, sender.slot}
                   : (Topic){TOPIC_OWN, NO_SLOT};
    }
    case MESSAGE_REQUEST_DONE:
    case MESSAGE_REQUEST_REFUSED:
        // One from before commits failed may follow from a change that is stuck. A later one
        // cannot, since storage is checked before a request looks at anything that is stored.
        return (Topic){players->connections->journal->failing ? TOPIC_LIVE : TOPIC_OWN, NO_SLOT};
    // Every message about a thing begins with its id, so any member of the union reads it.
    case MESSAGE_RESOURCE_ENTERED:
    case MESSAGE_RESOURCE_MOVED:
    case MESSAGE_RESOURCE_LEFT:
    case MESSAGE_RESOURCE_DEPLETED:
    case MESSAGE_RESOURCE_RESPAWNED:
        return (Topic){TOPIC_RESOURCE, message->resource_entered.resource_id};
    case MESSAGE_GROUND_ITEM_ENTERED:
    case MESSAGE_GROUND_ITEM_LEFT:
        return (Topic){TOPIC_GROUND_ITEM, message->ground_item_entered.ground_item_id};
    case MESSAGE_OBJECT_ENTERED:
    case MESSAGE_OBJECT_OWNED:
    case MESSAGE_OBJECT_MOVED:
    case MESSAGE_OBJECT_OFFERED:
    case MESSAGE_OBJECT_LEFT:
        return (Topic){TOPIC_OBJECT, message->object.object_id};
    case MESSAGE_FIXTURE_ENTERED:
    case MESSAGE_FIXTURE_LEFT:
        return (Topic){TOPIC_FIXTURE, message->fixture_entered.fixture_id};
    default:
        return (Topic){record_is_catalog(message->type) ? TOPIC_CONTEXT : TOPIC_OWN, 0};
    }
}

// Returns the record's size. A message out of bounds is our own mistake, but not worth every
// player's connection: it is reported, and left out.
static size_t encode(const Players *players, const Message *message,
                     uint8_t record[RECORD_SIZE_MAX]) {
    Stream stream = stream_writer(record, RECORD_SIZE_MAX);
    message_write(&stream, message);
    if (stream.failed) {
        log_line(&players->log, LOG_LEVEL_ERROR,
                 "a %s message is out of the protocol's bounds; not sent",
                 message_name(message->type));
        return 0;
    }
    return stream.at;
}

static size_t encode_for(Players *players, uint16_t slot, const Message *message,
                         uint8_t record[RECORD_SIZE_MAX]) {
    OpenRequest *request = &players->request;
    if (request->id == 0 || request->slot != slot) {
        return encode(players, message, record);
    }
    Message answer = *message;
    answer.request_id = request->id;
    if (message->request_id != 0 || message->type == MESSAGE_REQUEST_REFUSED) {
        request->id = 0;
    }
    return encode(players, &answer, record);
}

static void queue(Players *players, uint16_t slot, Ordering ordering, const uint8_t *records,
                  size_t size) {
    if (size > 0) {
        connections_queue(players->connections, connection_at(players, slot), ordering, records,
                          size);
        players->quota_meter += size + QUOTA_BYTES_PER_MESSAGE;
    }
}

static void send_ordered(Players *players, uint16_t slot, const Message *message,
                         Ordering ordering) {
    uint8_t record[RECORD_SIZE_MAX];
    size_t size = encode_for(players, slot, message, record);
    if (message->type == MESSAGE_REQUEST_REFUSED) {
        OnlinePlayer *known = &players->by_slot[slot].known;
        const RequestRefusedMessage *refusal = &message->request_refused;
        text_copy(known->refused_request, sizeof known->refused_request, refusal->request);
        text_copy(known->refused_reason, sizeof known->refused_reason, refusal->reason);
        known->refused_us = players->connections->now_us;
        players->counters.requests_refused++;
    } else if (record_is_catalog(message->type)) {
        connection_at(players, slot)->catalog_size += size;
    }
    queue(players, slot, ordering, record, size);
}

static void send_message(void *players, uint16_t slot, const Message *message, CommitNumber after) {
    send_ordered(players, slot, message, (Ordering){topic_of(players, message), after});
}

static void send_to_all(Players *players, const Message *message, CommitNumber after) {
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        if (connections_playing(players->connections, slot)) {
            send_message(players, slot, message, after);
        }
    }
}

static void broadcast(Players *players, uint16_t slot, const Message *message, TopicKind kind,
                      CommitNumber after) {
    send_message(players, slot, message, after);

    uint8_t record[RECORD_SIZE_MAX];
    size_t size = encode(players, message, record);
    uint16_t viewers[PEERS_MAX];
    size_t count =
        players->by_slot[slot].in_relay ? relay_viewers(players->relay, slot, viewers) : 0;
    for (size_t i = 0; i < count; i++) {
        queue(players, viewers[i], (Ordering){{kind, slot}, after}, record, size);
    }
}

static void broadcast_change(void *context, uint16_t slot, const Message *message,
                             CommitNumber after) {
    Players *players = context;
    buffer_clear(&players->by_slot[slot].introduction.records);
    broadcast(players, slot, message, TOPIC_PLAYER, after);
}

// While the disk fails no change is made, so there is none for a message to report.
static CommitNumber newest_change(const Players *players) {
    const Journal *journal = players->connections->journal;
    return journal->failing ? 0 : journal_latest(journal);
}

void players_send(Players *players, uint16_t slot, const Message *message) {
    send_message(players, slot, message, newest_change(players));
}

void players_send_all(Players *players, const Message *message) {
    send_to_all(players, message, newest_change(players));
}

void players_broadcast(Players *players, uint16_t slot, const Message *message) {
    broadcast(players, slot, message, TOPIC_LIVE, 0);
}

void players_refuse(Players *players, uint16_t slot, MessageType request, const char *reason,
                    const char *message) {
    Message refusal = {MESSAGE_REQUEST_REFUSED,
                       .request_refused = {message_name(request), reason, message}};
    send_message(players, slot, &refusal, 0);
}

void players_begin_request(Players *players, uint16_t slot, const Message *request) {
    assert(players->request.id == 0);
    players->request = (OpenRequest){slot, request->request_id};
}

void players_end_request(Players *players, const Message *request) {
    uint16_t slot = players->request.slot;
    if (request && players->request.id != 0 && connections_playing(players->connections, slot)) {
        Message done = {MESSAGE_REQUEST_DONE, .request_done = {message_name(request->type)}};
        players_send(players, slot, &done);
    }
    players->request.id = 0;
}

uint32_t players_put_off_request(Players *players) {
    uint32_t id = players->request.id;
    players->request.id = 0;
    return id;
}

static Message describe_player(const Players *players, uint16_t slot) {
    return (Message){MESSAGE_PLAYER_UPDATED,
                     .player_updated = {id_at(players, slot), name_at(players, slot),
                                        game_presence(players->game, slot).appearance}};
}

void players_announce_change(Players *players, uint16_t slot) {
    Message message = describe_player(players, slot);
    players->by_slot[slot].account_commit = journal_latest(players->connections->journal);
    broadcast_change(players, slot, &message, players->by_slot[slot].account_commit);
}

void players_announce_settings(Players *players) {
    const Settings *settings = players->settings;
    ServerSettingsMessage was = players->announced;
    ServerSettingsMessage now = {.use_legacy_hand_pose = settings->relay.use_legacy_hand_pose,
                                 .tick_ms = settings->game.tick_ms,
                                 .view_range_m = settings->relay.view_range_m,
                                 .speed_max_m_per_s = settings->game.speed_max_m_per_s,
                                 .hop_max_m = settings->game.hop_max_m};
    if (now.use_legacy_hand_pose != was.use_legacy_hand_pose || now.tick_ms != was.tick_ms ||
        now.view_range_m != was.view_range_m || now.speed_max_m_per_s != was.speed_max_m_per_s ||
        now.hop_max_m != was.hop_max_m) {
        players->announced = now;
        players->announced_commit = journal_latest(players->connections->journal);
        send_to_all(players, &(Message){MESSAGE_SERVER_SETTINGS, .server_settings = now},
                    players->announced_commit);
    }
}

void players_announce_storage(Players *players) {
    const char *text = players->connections->journal->failing
                           ? "The server cannot save just now, so your things cannot change."
                           : "The server can save again.";
    send_to_all(players, &(Message){MESSAGE_NOTICE, .notice = {"storage", text}}, 0);
}

// --- Blocks. ---

void players_review_block(Players *players, uint16_t slot, uint32_t other_id) {
    size_t other;
    if (map_get(&players->slots_by_player, &other_id, sizeof other_id, &other)) {
        bool hidden = blocks_separate(players->blocks, id_at(players, slot), other_id);
        relay_set_hidden(players->relay, slot, (uint16_t)other, hidden);
        relay_set_hidden(players->relay, (uint16_t)other, slot, hidden);
    }
}

// For one who joins, before anyone is told of them.
static void apply_blocks(Players *players, uint16_t slot) {
    const PlayerBlocks *own = blocks_of(players->blocks, id_at(players, slot));
    for (size_t i = 0; i < own->blocked.count; i++) {
        players_review_block(players, slot, own->blocked.items[i]);
    }
    for (size_t i = 0; i < own->blocked_by.count; i++) {
        players_review_block(players, slot, own->blocked_by.items[i]);
    }
}

// --- Coming and going. ---

static uint32_t offered_features(const Settings *settings) {
    return (settings->use_lane ? FEATURE_LANE : 0) |
           (settings->use_aes && cipher_has_aes() ? FEATURE_LANE_AES : 0);
}

static void welcome(Players *players, Connection *connection, uint32_t client_features) {
    uint16_t slot = connection->slot;
    Message message = {MESSAGE_WELCOME, .welcome = {.player_id = id_at(players, slot),
                                                    .slot = slot,
                                                    .name = name_at(players, slot),
                                                    .server_name = players->settings->server_name,
                                                    .time_us = players->connections->now_us}};
    message.welcome.world = players->settings->database[0] ? players->settings->world_name : NULL;
    link_open_datagrams(&connection->link, slot,
                        client_features & offered_features(players->settings), players->entropy,
                        &message.welcome.keys);
    message.welcome.features = connection->link.features;
    send_message(players, slot, &message, players->by_slot[slot].account_commit);
    sodium_memzero(&message, sizeof message);

    Message settings = {MESSAGE_SERVER_SETTINGS, .server_settings = players->announced};
    send_message(players, slot, &settings, players->announced_commit);
}

void players_join(Players *players, Connection *connection, uint32_t player_id,
                  const LoginMessage *login, CommitNumber after) {
    OnlinePlayer earlier;
    if (players_find(players, player_id, &earlier)) {
        players_disconnect(players, earlier.slot, DISCONNECT_REPLACED,
                           "You logged in from somewhere else.");
    }
    uint16_t slot = connection->slot;
    Occupant *occupant = &players->by_slot[slot];
    assert(!occupant->in_relay);
    *occupant = (Occupant){.known = {.slot = slot,
                                     .player_id = player_id,
                                     .address = connection->link.peer.address,
                                     .joined_us = players->connections->now_us},
                           .account_commit = after};
    map_put(&players->slots_by_player, &player_id, sizeof player_id, slot);
    slot_set_add(&players->unsynced, slot);
    players->counters.logins++;
    connections_start_playing(players->connections, connection);
    welcome(players, connection, login->features);

    game_join(players->game, slot, player_id, &login->appearance);
    GamePresence presence = game_presence(players->game, slot);
    Message own = describe_player(players, slot); // what is stored may differ from the login
    send_message(players, slot, &own, presence.last_change);
    occupant->in_relay = true;
    relay_join(players->relay, slot, player_id, presence.space, presence.root);
    apply_blocks(players, slot);

    AddressText address = address_text(occupant->known.address);
    log_event(&players->log, LOG_LEVEL_INFO, (LogFields){"join", player_id, address.text},
              "%s joined from %s", name_at(players, slot), address.text);
}

void players_leave(Players *players, const Connection *connection, const char *message) {
    uint16_t slot = connection->slot;
    Occupant *occupant = &players->by_slot[slot];
    assert(occupant->in_relay && connection->stage == STAGE_CLOSING);
    uint32_t player_id = occupant->known.player_id;
    AddressText address = address_text(occupant->known.address);
    log_event(&players->log,
              connection->ending == DISCONNECT_SHUTDOWN ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO,
              (LogFields){"leave", player_id, address.text}, "%s left (%s)%s%s",
              name_at(players, slot), disconnect_word(connection->ending),
              message && message[0] ? ": " : "", message ? message : "");

    game_leave(players->game, slot);
    relay_leave(players->relay, slot);
    occupant->in_relay = false;
    buffer_free(&occupant->introduction.records);
    map_remove(&players->slots_by_player, &player_id, sizeof player_id);
    slot_set_remove(&players->unsynced, slot);
}

void players_disconnect(Players *players, uint16_t slot, DisconnectReason reason,
                        const char *message) {
    connections_end(players->connections, connection_at(players, slot), reason, message);
}

void players_update(Players *players) {
    for (uint16_t slot = 0; slot_set_next(&players->unsynced, &slot); slot++) {
        if (relay_is_synced(players->relay, slot) && game_is_synced(players->game, slot)) {
            send_message(players, slot, &(Message){.type = MESSAGE_SYNCED}, 0);
            slot_set_remove(&players->unsynced, slot);
        }
    }
}

// --- The game's callbacks. ---

static bool has_room(void *context, uint16_t slot) {
    const Players *players = context;
    return connections_has_room(players->connections, connection_at(players, slot));
}

static void on_moved(void *context, uint16_t slot, uint32_t space, Root root, bool jumped) {
    Players *players = context;
    buffer_clear(&players->by_slot[slot].introduction.records);
    if (players->by_slot[slot].in_relay) {
        relay_move(players->relay, slot, space, root, jumped);
    }
}

static bool is_blocked(void *players, uint32_t a, uint32_t b) {
    return blocks_separate(((const Players *)players)->blocks, a, b);
}

// What does not fit in a datagram goes reliably, which is no worse for the receiver.
static void post(Players *players, uint16_t slot, uint16_t subject, const uint8_t *record,
                 size_t size, bool reliably) {
    if (reliably || size > UNRELIABLE_MESSAGE_SIZE_MAX) {
        queue(players, slot, (Ordering){{TOPIC_LIVE, subject}, 0}, record, size);
    } else if (players->by_slot[slot].in_relay) {
        relay_post(players->relay, slot, record, size);
        players->quota_meter += size + QUOTA_BYTES_PER_MESSAGE;
    }
}

static void send_unreliable(void *players, uint16_t slot, const Message *message) {
    uint8_t record[RECORD_SIZE_MAX];
    post(players, slot, NO_SLOT, record, encode(players, message, record), false);
}

static void send_to_viewers(void *context, uint16_t slot, const Message *message, bool reliably) {
    Players *players = context;
    uint8_t record[RECORD_SIZE_MAX];
    size_t size = encode(players, message, record);
    uint16_t viewers[PEERS_MAX];
    size_t count = relay_viewers(players->relay, slot, viewers);
    for (size_t i = 0; i < count; i++) {
        post(players, viewers[i], slot, record, size, reliably);
    }
}

static void stream_object(void *players, uint16_t owner, const ObjectMovedMessage *moved) {
    relay_move_object(((Players *)players)->relay, owner, moved);
}

GameCallbacks players_game_callbacks(Players *players) {
    return (GameCallbacks){players,    send_message,    broadcast_change, on_moved,     has_room,
                           is_blocked, send_unreliable, send_to_viewers,  stream_object};
}

// --- The relay's callbacks. ---

static void write_introduction(Players *players, uint16_t slot, uint8_t generation) {
    GamePresence presence = game_presence(players->game, slot);
    Message entered = {MESSAGE_PLAYER_ENTERED,
                       .player_entered = {.player_id = id_at(players, slot),
                                          .slot = slot,
                                          .generation = generation,
                                          .name = name_at(players, slot),
                                          .root = presence.root,
                                          .appearance = presence.appearance}};
    uint8_t records[2 * RECORD_SIZE_MAX];
    Stream stream = stream_writer(records, sizeof records);
    message_write(&stream, &entered);
    game_describe(players->game, slot, &stream);

    Introduction *introduction = &players->by_slot[slot].introduction;
    buffer_clear(&introduction->records);
    buffer_append(&introduction->records, records, stream.at);
    introduction->generation = generation;
    introduction->after = MAX_OF(presence.last_change, players->by_slot[slot].account_commit);
}

static bool on_entered(void *context, uint16_t viewer, uint16_t subject, uint8_t generation) {
    Players *players = context;
    if (!has_room(players, viewer)) {
        return false;
    }
    const Introduction *introduction = &players->by_slot[subject].introduction;
    if (introduction->records.size == 0 || introduction->generation != generation) {
        write_introduction(players, subject, generation);
    }
    uint64_t since = players->quota_meter;
    queue(players, viewer, (Ordering){{TOPIC_ENTERED, subject}, introduction->after},
          introduction->records.data, introduction->records.size);
    // Never to the shared quota, which a crowd that joins at once would spend.
    charge(players, &players->by_slot[subject].quota, players->quota_meter - since);
    return true;
}

static void on_jumped(void *context, uint16_t viewer, uint16_t subject, uint8_t generation) {
    Players *players = context;
    GamePresence presence = game_presence(players->game, subject);
    Message message = {MESSAGE_PLAYER_TELEPORTED,
                       .player_teleported = {id_at(players, subject), generation, presence.root}};
    send_ordered(players, viewer, &message,
                 (Ordering){{TOPIC_PLAYER, subject}, presence.last_change});
}

static void on_left(void *context, uint16_t viewer, uint16_t subject) {
    Players *players = context;
    // When everyone leaves at once, a million of these would only delay the reason.
    if (connections_playing(players->connections, viewer) &&
        connection_at(players, subject)->ending != DISCONNECT_SHUTDOWN) {
        Message message = {MESSAGE_PLAYER_LEFT, .player_left = {id_at(players, subject)}};
        send_ordered(players, viewer, &message, (Ordering){{TOPIC_LEFT, subject}, 0});
    }
}

static void send_stream_state(void *players, uint16_t viewer, uint16_t subject,
                              const uint8_t *records, size_t size) {
    queue(players, viewer, (Ordering){{TOPIC_LIVE, subject}, 0}, records, size);
}

static void prefetch(void *context, uint16_t slot) {
    const Players *players = context;
    connections_prefetch(players->connections, slot, true);
}

static RelayLink link_of(void *context, uint16_t slot) {
    const Players *players = context;
    const Connection *connection = connection_at(players, slot);
    const Link *link = &connection->link;
    TransportStatus status = link_status(link);
    return (RelayLink){
        .datagram_size_max =
            link_datagram_size_max(link, link_path(link, players->connections->now_us)),
        // What waits for the disk takes no bandwidth, so poses need not make room for it.
        .reliable_backlog = status.reliable_backlog,
        .has_reliable_unsent = status.reliable_backlog + outbox_size(&connection->outbox) > 0,
        .datagrams_sent = link->datagrams_sent,
        .round_trip_ms = status.round_trip_ms,
    };
}

static void send_datagrams(void *context, uint16_t slot, uint8_t *datagrams, size_t size) {
    Players *players = context;
    link_send_datagrams(&connection_at(players, slot)->link, players->connections->now_us,
                        datagrams, size);
}

RelayCallbacks players_relay_callbacks(Players *players) {
    return (RelayCallbacks){players,           on_entered, on_jumped, on_left,
                            send_stream_state, prefetch,   link_of,   send_datagrams};
}

// --- Life. ---

Players *players_create(const PlayersDef *def) {
    Players *players = memory_alloc(1, sizeof *players);
    players->connections = def->connections;
    players->accounts = def->accounts;
    players->blocks = def->blocks;
    players->settings = def->settings;
    players->entropy = def->entropy;
    players->log = def->log;
    players_announce_settings(players);
    players->announced_commit = 0; // the settings that it starts with are no change
    return players;
}

void players_attach(Players *players, Game *game, Relay *relay) {
    players->game = game;
    players->relay = relay;
}

void players_destroy(Players *players) {
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        if (players->by_slot[slot].in_relay) {
            buffer_free(&players->by_slot[slot].introduction.records);
        }
    }
    map_free(&players->slots_by_player);
    free(players);
}
