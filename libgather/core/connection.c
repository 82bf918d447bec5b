#include "libgather/core/connection.h"

#include "base/text.h"
#include "libgather/core/requests.h"
#include "libgather/core/state.h"
#include "protocol/disconnect.h"

#include <stdlib.h>
#include <string.h>

static LoginMessage *copy_login(LoginMessage login) {
    const char **const texts[] = {&login.name, &login.password, &login.invite,
                                  &login.appearance.avatar};
    return table_copy_row(&login, sizeof login, texts, COUNT_OF(texts));
}

static void free_login(LoginMessage *login) {
    if (login) {
        sodium_memzero((char *)login->password, strlen(login->password));
        free(login);
    }
}

static uint32_t offered_features(uint32_t flags) {
    if (flags & GATHER_NO_LANE) {
        return 0;
    }
    return FEATURE_LANE | (!(flags & GATHER_NO_AES) && cipher_has_aes() ? FEATURE_LANE_AES : 0);
}

GatherResult connection_init(Connection *connection, const GatherClientDef *def,
                             const uint8_t seed[ENTROPY_SEED_SIZE]) {
    Appearance appearance;
    if (!def->name || !def->secret_key || def->pin_count > PINS_MAX ||
        (def->pin_count > 0 && !def->pins) ||
        !requests_make_appearance(def->avatar, def->height_m, def->left_handed, &appearance)) {
        return GATHER_ERROR_INVALID;
    }
    connection->reconnects = !(def->flags & GATHER_NO_RECONNECT);
    memcpy(connection->entropy.seed, seed, ENTROPY_SEED_SIZE);
    entropy_draw(&connection->entropy, &connection->sampling, sizeof connection->sampling);
    entropy_draw(&connection->entropy, &connection->retry.random, sizeof(Random));
    connection->login = copy_login((LoginMessage){.name = def->name,
                                                  .password = def->password ? def->password : "",
                                                  .invite = def->invite ? def->invite : "",
                                                  .features = offered_features(def->flags),
                                                  .appearance = appearance});

    Identity *identity = &connection->identity;
    identity->keys = noise_key_pair(def->secret_key);
    identity->pins = calloc(MAX_OF(def->pin_count, 1), GATHER_KEY_SIZE);
    if (!connection->login || !identity->pins) {
        return GATHER_ERROR_MEMORY;
    }
    identity->pin_count = def->pin_count;
    if (def->pin_count > 0) {
        memcpy(identity->pins, def->pins, (size_t)def->pin_count * GATHER_KEY_SIZE);
    }
    return GATHER_OK;
}

void connection_free(Connection *connection) {
    free_login(connection->login);
    free(connection->identity.pins);
    sodium_memzero(connection, sizeof *connection);
}

void connection_set_appearance(GatherClient *client, const Appearance *appearance) {
    LoginMessage changed = *client->connection.login;
    changed.appearance = *appearance;
    LoginMessage *copy = copy_login(changed);
    if (!copy) {
        connection_fail_for_memory(client);
        return;
    }
    free_login(client->connection.login);
    client->connection.login = copy;
}

bool connection_is_open(const Connection *connection) {
    return connection->phase == PHASE_JOINED && !connection->failed && !connection->leaving;
}

void connection_fail(GatherClient *client, const char *reason, const char *text) {
    Connection *connection = &client->connection;
    if (!connection->failed && connection->phase != PHASE_CLOSED) {
        connection->failed = true;
        text_copy(connection->failure.reason, sizeof connection->failure.reason, reason);
        text_copy(connection->failure.text, sizeof connection->failure.text, text);
    }
}

void connection_fail_for_memory(GatherClient *client) {
    connection_fail(client, "memory", "The client ran out of memory.");
}

static void enter_phase(GatherClient *client, ConnectionPhase phase, uint64_t timeout_us) {
    client->connection.phase = phase;
    client->connection.deadline_us = client->polled_us + timeout_us;
}

_Static_assert(NAME_LENGTH_MAX == 63 && PASSWORD_LENGTH_MAX == 255, "the failures state these");

static bool fits(const char *text, size_t length_max) {
    return strlen(text) <= length_max && text_is_valid(text, strlen(text));
}

static void start_linking(GatherClient *client) {
    const LoginMessage *login = client->connection.login;
    if (!fits(login->name, NAME_LENGTH_MAX)) {
        connection_fail(client, "badName", "The name is over 63 bytes, or is not UTF-8.");
    } else if (!fits(login->password, PASSWORD_LENGTH_MAX)) {
        connection_fail(client, "password", "The password is over 255 bytes, or is not UTF-8.");
    } else {
        enter_phase(client, PHASE_LINKING, CONNECT_TIMEOUT_US);
        client->session.state = GATHER_STATE_CONNECTING;
        client->link.connect(client->link.context);
    }
}

static void send_handshake_reply(GatherClient *client) {
    const Handshake *handshake = &client->connection.handshake;
    if (!client->link.send(client->link.context, ROUTE_RELIABLE, handshake->reply,
                           handshake->reply_size)) {
        connection_fail_for_memory(client);
    }
}

void client_link_connected(GatherClient *client) {
    Connection *connection = &client->connection;
    if (connection->phase != PHASE_LINKING || connection->failed) {
        return;
    }
    uint8_t secret[NOISE_KEY_SIZE];
    entropy_draw(&connection->entropy, secret, sizeof secret);
    handshake_start(&connection->handshake, &connection->identity, secret);
    sodium_memzero(secret, sizeof secret);
    enter_phase(client, PHASE_HANDSHAKE, LOGIN_TIMEOUT_US);
    send_handshake_reply(client);
}

static void log_in(GatherClient *client) {
    Connection *connection = &client->connection;
    const uint8_t *server_key = connection->handshake.noise.remote_identity;
    memcpy(client->session.server_key, server_key, GATHER_KEY_SIZE);
    if (connection->identity.pin_count == 0) {
        memcpy(connection->identity.pins, server_key, GATHER_KEY_SIZE);
        connection->identity.pin_count = 1;
    }
    connection->channel = noise_finish(&connection->handshake.noise);
    connection->phase = PHASE_LOGIN;
    if (!outbox_send_message(client, &(Message){MESSAGE_LOGIN, .login = *connection->login})) {
        connection_fail(client, "notAllowed", "The invite is over 255 bytes, or is not UTF-8.");
    }
}

void connection_receive_handshake(GatherClient *client, uint8_t *packet, size_t size) {
    Connection *connection = &client->connection;
    HandshakeStep step = handshake_receive(&connection->handshake, &connection->identity, packet,
                                           size, &connection->failure);
    if (step == HANDSHAKE_FAILED) {
        connection->failed = true;
        return;
    }
    send_handshake_reply(client);
    if (step == HANDSHAKE_DONE) {
        log_in(client);
    }
}

void connection_receive_welcome(GatherClient *client, const WelcomeMessage *welcome) {
    Connection *connection = &client->connection;
    if (!client_players_add_self(client, welcome, &connection->login->appearance)) {
        connection_fail_for_memory(client);
        return;
    }
    uint32_t features = welcome->features & connection->login->features;
    for (Path path = 0; path < PATH_COUNT; path++) {
        bool aes = path == PATH_LANE && (features & FEATURE_LANE_AES);
        seal_init(&connection->seals[path], aes ? CIPHER_AES_256_GCM : CIPHER_CHACHA20_POLY1305,
                  welcome->slot, welcome->keys.to_server[path], welcome->keys.to_client[path]);
    }
    enter_phase(client, PHASE_JOINED, SILENCE_TIMEOUT_US);
    connection->has_joined = true;
    client->session.state = GATHER_STATE_JOINED;
    client->session.player_id = welcome->player_id;
    text_copy(client->server_name, sizeof client->server_name, welcome->server_name);
    client->status_due_us = client->polled_us + STATUS_INTERVAL_US;
    client->outbox = (Outbox){0};
    // The last catalog was kept until now, for the events that ended its connection.
    client_catalog_clear(&client->catalog);
    server_clock_start(&client->clock, client->polled_us, welcome->time_us);
    lane_start(&client->lane, features & FEATURE_LANE, client->polled_us);
    tracking_start(client);
    requests_repeat_wishes(client);
    event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_JOINED,
                                                     .player_id = welcome->player_id,
                                                     .text = welcome->name});
}

void connection_hear(GatherClient *client) {
    if (connection_is_open(&client->connection)) {
        client->connection.deadline_us = client->polled_us + SILENCE_TIMEOUT_US;
    }
}

void client_link_closed(GatherClient *client, uint32_t reason) {
    connection_fail(client, disconnect_word(reason),
                    reason == DISCONNECT_NONE ? "The connection to the server was lost."
                                              : "The server closed the connection.");
}

void client_link_failed(GatherClient *client, const char *reason, const char *text) {
    connection_fail(client, reason, text);
}

void gather_leave(GatherClient *client) {
    Connection *connection = &client->connection;
    if (connection->leaving || connection->phase == PHASE_CLOSED) {
        return;
    }
    if (connection_is_open(connection)) {
        outbox_settle_move(client);
        client->link.disconnect(client->link.context);
        connection->deadline_us = gather_now_us(client) + LEAVE_TIMEOUT_US;
    } else {
        connection_fail(client, "left", "");
    }
    connection->leaving = true;
    client->session.state = GATHER_STATE_LEAVING;
}

void connection_begin_poll(GatherClient *client) {
    Connection *connection = &client->connection;
    if (connection->phase == PHASE_WAITING) {
        if (!connection->failed && client->polled_us >= connection->deadline_us) {
            start_linking(client);
        }
    } else if (client->poll_gap_us > STALL_US) {
        connection->deadline_us += client->poll_gap_us;
    }
}

static void end(GatherClient *client) {
    Connection *connection = &client->connection;
    client->link.drop(client->link.context);
    client_players_clear(client);
    client_scenery_clear(client);
    client_belongings_clear(&client->belongings);
    for (Path path = 0; path < PATH_COUNT; path++) {
        const Seal *seal = &connection->seals[path];
        client->stats.datagrams_lost += seal->expected - seal->opened;
        connection->passed_over[path] = 0;
    }
    sodium_memzero(connection->seals, sizeof connection->seals);
    sodium_memzero(&connection->channel, sizeof connection->channel);
    connection->failed = false;

    const char *reason = connection->leaving ? "left" : connection->failure.reason;
    const char *text = connection->leaving ? "You left." : connection->failure.text;
    bool may_retry = connection->reconnects && connection->has_joined;
    uint64_t retry_us = may_retry ? retry_wait_us(&connection->retry, reason) : 0;
    bool retries = retry_us > 0;
    enter_phase(client, retries ? PHASE_WAITING : PHASE_CLOSED, retry_us);
    client->session.state = retries ? GATHER_STATE_WAITING : GATHER_STATE_CLOSED;
    event_queue_end(&client->events, reason, text, (uint32_t)(retry_us / US_PER_MS));
}

void connection_end_poll(GatherClient *client) {
    Connection *connection = &client->connection;
    if (client->events.out_of_memory) {
        connection_fail_for_memory(client);
    }
    if (connection->phase != PHASE_WAITING && client->polled_us >= connection->deadline_us) {
        if (connection->phase == PHASE_LINKING) {
            connection_fail(client, "unreachable",
                            "No server answered. Check the address, that gatherd runs there and "
                            "listens to the network, and that UDP gets through.");
        } else {
            connection_fail(client, "timeout", "The server stopped answering.");
        }
    }
    if (connection->failed) {
        end(client);
    }
}
