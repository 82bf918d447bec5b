#include "server/tester/world.h"

#include "server/host/console.h"
#include "server/host/host.h"
#include "server/journal/memory_store.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define START_UNIX_S INT64_C(1893499200)

struct TestPlayer {
    TestWorld *world;
    uint16_t slot; // NO_SLOT once they are gone
    bool is_secure;
    NoiseChannel channel;
    Seal seal;
    Buffer inbox; // records; or until it is secure, the last packet
    size_t read;
};

struct TestWorld {
    Settings settings;
    MemoryStore *store;
    Host *host;
    uint64_t now_us;
    Buffer answer;
    ARRAY(TestPlayer *) players;
};

// --- The transport. ---

static void take_keys(TestPlayer *player, const uint8_t *records, size_t size) {
    Stream stream = stream_reader(records, size, NULL, 0);
    Message message;
    MessageText text;
    for (Record record; record_next(&stream, &record);) {
        if (record.type == MESSAGE_WELCOME &&
            message_read(&record, FROM_SERVER, &message, &text) == MESSAGE_READ_OK) {
            seal_init(&player->seal, CIPHER_CHACHA20_POLY1305, message.welcome.slot,
                      message.welcome.keys.to_server[PATH_TRANSPORT],
                      message.welcome.keys.to_client[PATH_TRANSPORT]);
        }
    }
}

static void deliver(void *handle, Channel channel, const uint8_t *data, size_t size) {
    TestPlayer *player = handle;
    uint8_t packet[SERVER_PACKET_SIZE_MAX];
    memcpy(packet, data, size);
    if (!player->is_secure) {
        buffer_clear(&player->inbox);
        buffer_append(&player->inbox, packet, size);
    } else if (channel == CHANNEL_RELIABLE && noise_decrypt(&player->channel, packet, size)) {
        take_keys(player, packet, size - CIPHER_TAG_SIZE);
        buffer_append(&player->inbox, packet, size - CIPHER_TAG_SIZE);
    } else if (channel == CHANNEL_UNRELIABLE && seal_decrypt(&player->seal, packet, size)) {
        buffer_append(&player->inbox, packet + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD);
    }
}

static void close_connection(void *handle, DisconnectReason reason) {
    (void)reason;
    ((TestPlayer *)handle)->slot = NO_SLOT;
}

static TransportStatus status(void *handle) {
    (void)handle;
    return (TransportStatus){0};
}

static const Transport TRANSPORT = {.send = deliver, .close = close_connection, .status = status};

// --- Services. What needs files is refused. ---

#define NO_FILES "a test has no files and no database"

static void reread(void *context, RereadDone *done, void *request) {
    (void)context;
    done(request, &(Reread){.errors = NO_FILES "\n", .warnings = ""});
}

static void run_job(void *context, JobStep *work, JobStep *done, void *request) {
    (void)context;
    work(request);
    done(request);
}

static void backup(void *context, const char *path, BackupDone *done, void *request) {
    (void)context;
    done(request, path, 0, NO_FILES);
}

static void read_log(void *context, const LogQuery *query, LogRead *done, void *request) {
    (void)context, (void)query;
    done(request, NULL, NO_FILES);
}

static void read_feed(void *context, FeedQuery query, FeedRead *done, void *request) {
    (void)context, (void)query;
    done(request, NULL, NO_FILES);
}

static void ignore(void *context) {
    (void)context;
}

static ProcessFigures figures(void *context) {
    (void)context;
    return (ProcessFigures){0};
}

static void run_query(void *store, Query *query, QueryDone *done, void *request) {
    memory_store_query(store, query);
    done(request, NULL);
}

// --- The world. ---

TestWorld *test_world_create(const Settings *settings, Content *content, Log log) {
    static const uint8_t SECRET_KEY[NOISE_KEY_SIZE] = "the server of a test";
    TestWorld *world = memory_alloc(1, sizeof *world);
    // The rules of the game are as configured, but anybody may join.
    settings_init(&world->settings);
    world->settings.game = settings->game;
    world->settings.relay = settings->relay;
    world->settings.seed = settings->seed ? settings->seed : 1;
    world->settings.script_steps_max = settings->script_steps_max;
    world->settings.script_memory_max_kib = settings->script_memory_max_kib;
    world->settings.script_calls_per_s = settings->script_calls_per_s;
    world->settings.max_player_count = PLAYERS_MAX;
    world->store = memory_store_create();
    world->host = host_create(&(HostDef){.settings = &world->settings,
                                         .content = content,
                                         .stored = memory_store_source(world->store),
                                         .identity = noise_key_pair(SECRET_KEY),
                                         .services = {.context = world->store,
                                                      .reread = reread,
                                                      .query = run_query,
                                                      .run_job = run_job,
                                                      .backup = backup,
                                                      .read_log = read_log,
                                                      .read_feed = read_feed,
                                                      .quit = ignore,
                                                      .settings_changed = ignore,
                                                      .figures = figures},
                                         .log = log,
                                         .unix_s = START_UNIX_S});
    test_world_run(world, 0);
    return world;
}

void test_world_destroy(TestWorld *world) {
    host_destroy(world->host);
    memory_store_destroy(world->store);
    for (size_t i = 0; i < world->players.count; i++) {
        buffer_free(&world->players.items[i]->inbox);
        free(world->players.items[i]);
    }
    free(world->players.items);
    buffer_free(&world->answer);
    free(world);
}

const Host *test_world_host(const TestWorld *world) {
    return world->host;
}

void test_world_query(const TestWorld *world, Query *query) {
    memory_store_query(world->store, query);
}

void test_world_run(TestWorld *world, uint64_t duration_us) {
    uint64_t end_us = world->now_us + duration_us;
    for (;;) {
        host_set_time(world->host, world->now_us,
                      START_UNIX_S + (int64_t)(world->now_us / US_PER_S));
        uint64_t due_us = host_update(world->host);
        Batch batch;
        if (host_take_batch(world->host, &batch)) {
            memory_store_apply(world->store, &batch);
            buffer_free(&batch.changes);
            host_committed(world->host, batch.number);
        } else if (due_us > world->now_us && world->now_us == end_us) {
            return;
        } else {
            world->now_us = MAX_OF(world->now_us, MIN_OF(due_us, end_us));
        }
    }
}

static void keep_answer(void *caller, const ConsoleAnswer *answer) {
    buffer_append_text(caller, answer->text);
}

const char *test_world_command(TestWorld *world, const char *line) {
    buffer_clear(&world->answer);
    console_run(world->host, &(ConsoleCall){.actor = {ROLE_OPERATOR, .name = "test"},
                                            .line = line,
                                            .json = true,
                                            .answer = keep_answer,
                                            .caller = &world->answer});
    test_world_run(world, 0);
    return buffer_text(&world->answer);
}

// --- Players. ---

static bool send_packet(TestPlayer *player, const uint8_t *data, size_t size) {
    uint8_t packet[CLIENT_PACKET_SIZE_MAX]; // the host decrypts in place
    if (player->slot == NO_SLOT) {
        return false;
    }
    host_received(player->world->host, player->slot, CHANNEL_RELIABLE, memcpy(packet, data, size),
                  size);
    test_world_run(player->world, 0);
    return true;
}

static void shake_hands(TestPlayer *player, const char *name) {
    uint8_t packet[CLIENT_PACKET_SIZE_MAX];
    Stream hello = stream_writer(packet, sizeof packet);
    greeting_serialize(&hello, &(Greeting){GREETING_HELLO, PROTOCOL_VERSION_MAX,
                                           PROTOCOL_VERSION_MAX, NULL, NULL});
    send_packet(player, packet, hello.at);

    uint8_t secret[NOISE_KEY_SIZE];
    crypto_hash_sha256(secret, (const uint8_t *)name, strlen(name));
    NoiseKeyPair identity = noise_key_pair(secret);
    NoiseHandshake handshake;
    noise_start(&handshake, NOISE_INITIATOR, &identity, identity.public_key, packet, hello.at);
    const uint8_t *payload;
    size_t size;
    if (send_packet(player, packet, noise_write(&handshake, NULL, 0, packet)) &&
        noise_read(&handshake, player->inbox.data, player->inbox.size, &payload, &size)) {
        send_packet(player, packet, noise_write(&handshake, NULL, 0, packet));
        player->channel = noise_finish(&handshake);
        player->is_secure = true;
    }
    buffer_clear(&player->inbox);
}

TestPlayer *test_world_join(TestWorld *world, const char *name) {
    TestPlayer *player = memory_alloc(1, sizeof *player);
    ARRAY_PUSH(&world->players, player);
    player->world = world;
    TransportPeer peer = {&TRANSPORT, player, ADDRESS_IPV4(127, 0, 0, 1, 1),
                          .unreliable_size_max = UNRELIABLE_SIZE_MAX};
    player->slot = host_connected(world->host, &peer);
    shake_hands(player, name);
    test_player_send(
        player, &(Message){MESSAGE_LOGIN,
                           .login = {.name = name, .appearance.height_mm = HEIGHT_DEFAULT_MM}});
    return player;
}

void test_player_leave(TestPlayer *player) {
    if (player->slot != NO_SLOT) {
        host_disconnected(player->world->host, player->slot, DISCONNECT_NONE);
        player->slot = NO_SLOT;
        test_world_run(player->world, 0);
    }
}

bool test_player_send(TestPlayer *player, const Message *message) {
    uint8_t packet[RECORD_SIZE_MAX + CIPHER_TAG_SIZE];
    Stream stream = stream_writer(packet, RECORD_SIZE_MAX);
    message_write(&stream, message);
    if (stream.failed || !player->is_secure) {
        return false;
    }
    noise_encrypt(&player->channel, packet, stream.at);
    return send_packet(player, packet, stream.at + CIPHER_TAG_SIZE);
}

bool test_player_receive(TestPlayer *player, Message *message, MessageText *text) {
    Stream stream = stream_reader(player->inbox.data, player->inbox.size, NULL, 0);
    stream.at = player->read;
    for (Record record; record_next(&stream, &record);) {
        player->read = stream.at;
        if (!record_is_catalog(record.type) &&
            message_read(&record, FROM_SERVER, message, text) == MESSAGE_READ_OK) {
            return true;
        }
    }
    buffer_clear(&player->inbox);
    player->read = 0;
    return false;
}
