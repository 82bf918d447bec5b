#include "libgather/core/connection.h"

#include "base/text.h"
#include "libgather/core/client_limits.h"
#include "libgather/core/table.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool fits(const char *text, size_t length_max) {
    return strlen(text) <= length_max && text_is_valid(text, strlen(text));
}

bool client_appearance_make(const char *avatar, float height_m, bool left_handed,
                            Appearance *appearance) {
    avatar = avatar ? avatar : "";
    float height_mm = height_m == 0 ? HEIGHT_DEFAULT_MM : roundf(height_m * 1000);
    if (!(height_mm >= HEIGHT_MIN_MM && height_mm <= HEIGHT_MAX_MM) ||
        !fits(avatar, AVATAR_LENGTH_MAX)) {
        return false;
    }
    *appearance = (Appearance){avatar, (uint16_t)height_mm, left_handed};
    return true;
}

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

GatherResult client_connection_init(ClientConnection *connection, const GatherClientDef *def,
                                    const ClientLink *link, const uint8_t seed[ENTROPY_SEED_SIZE]) {
    Appearance appearance;
    if (!def->name || !def->secret_key || def->pin_count > PINS_MAX ||
        (def->pin_count > 0 && !def->pins) ||
        !client_appearance_make(def->avatar, def->height_m, def->left_handed, &appearance)) {
        return GATHER_ERROR_INVALID;
    }
    connection->link = *link;
    connection->session = (GatherSession){.size = sizeof(GatherSession),
                                          .server_name = connection->server_name,
                                          .world = connection->world,
                                          .address = connection->address};
    connection->reconnects = !(def->flags & GATHER_NO_RECONNECT);
    memcpy(connection->entropy.seed, seed, ENTROPY_SEED_SIZE);
    entropy_draw(&connection->entropy, &connection->sampling, sizeof connection->sampling);
    entropy_draw(&connection->entropy, &connection->retry_jitter, sizeof(Random));
    connection->login = copy_login((LoginMessage){.name = def->name,
                                                  .password = def->password ? def->password : "",
                                                  .invite = def->invite ? def->invite : "",
                                                  .features = offered_features(def->flags),
                                                  .appearance = appearance});

    ClientIdentity *identity = &connection->identity;
    identity->keys = noise_key_pair(def->secret_key);
    identity->pins = calloc(MAX_OF(def->pin_count, 1), GATHER_KEY_SIZE);
    if (!connection->login || !identity->pins ||
        !destinations_init(&connection->destinations, def->server ? def->server : "")) {
        return GATHER_ERROR_MEMORY;
    }
    identity->pin_count = def->pin_count;
    if (def->pin_count > 0) {
        memcpy(identity->pins, def->pins, (size_t)def->pin_count * GATHER_KEY_SIZE);
    }
    return client_connection_set_ticket(connection, def->ticket);
}

GatherResult client_connection_set_ticket(ClientConnection *connection, const char *ticket) {
    char *copy = NULL;
    if (ticket && ticket[0]) {
        size_t size = strlen(ticket) + 1;
        copy = malloc(size);
        if (!copy) {
            return GATHER_ERROR_MEMORY;
        }
        memcpy(copy, ticket, size);
    }
    if (connection->ticket) {
        sodium_memzero(connection->ticket, strlen(connection->ticket));
        free(connection->ticket);
    }
    connection->ticket = copy;
    return GATHER_OK;
}

void client_connection_free(ClientConnection *connection) {
    free_login(connection->login);
    client_connection_set_ticket(connection, NULL);
    free(connection->identity.pins);
    destinations_free(&connection->destinations);
    sodium_memzero(connection, sizeof *connection);
}

void client_connection_set_appearance(ClientConnection *connection, const Appearance *appearance) {
    LoginMessage changed = *connection->login;
    changed.appearance = *appearance;
    LoginMessage *copy = copy_login(changed);
    if (!copy) {
        client_connection_fail_for_memory(connection);
        return;
    }
    free_login(connection->login);
    connection->login = copy;
}

uint64_t client_connection_now_us(const ClientConnection *connection) {
    return connection->link.now_us(connection->link.context);
}

bool client_connection_is_open(const ClientConnection *connection) {
    return connection->phase == PHASE_JOINED && !connection->failed && !connection->leaving;
}

void client_connection_fail(ClientConnection *connection, const char *reason, const char *text) {
    if (!connection->failed && connection->phase != PHASE_CLOSED) {
        connection->failed = true;
        text_copy(connection->failure.reason, sizeof connection->failure.reason, reason);
        text_copy(connection->failure.text, sizeof connection->failure.text, text);
    }
}

void client_connection_fail_for_memory(ClientConnection *connection) {
    client_connection_fail(connection, "memory", "The client ran out of memory.");
}

static void enter_phase(ClientConnection *connection, ConnectionPhase phase, uint64_t timeout_us) {
    connection->phase = phase;
    connection->deadline_us = connection->polled_us + timeout_us;
    connection->woke_us = 0;
}

// A traveller is in no world meanwhile, so they give up sooner.
static uint64_t patience_us(const ClientConnection *connection, uint64_t usual_us) {
    return connection->destinations.is_travelling ? TRAVEL_TIMEOUT_US : usual_us;
}

_Static_assert(NAME_LENGTH_MAX == 63 && PASSWORD_LENGTH_MAX == 255 && TICKET_LENGTH_MAX == 16384,
               "the failures state these");

static void start_linking(ClientConnection *connection) {
    const LoginMessage *login = connection->login;
    if (!fits(login->name, NAME_LENGTH_MAX)) {
        client_connection_fail(connection, "badName",
                               "The name is over 63 bytes, or is not UTF-8.");
    } else if (!fits(login->password, PASSWORD_LENGTH_MAX)) {
        client_connection_fail(connection, "password",
                               "The password is over 255 bytes, or is not UTF-8.");
    } else {
        enter_phase(connection, PHASE_LINKING, patience_us(connection, CONNECT_TIMEOUT_US));
        connection->session.state = GATHER_STATE_CONNECTING;
        connection->link.connect(connection->link.context,
                                 destinations_address(&connection->destinations));
    }
}

static void send_handshake_reply(ClientConnection *connection) {
    const ClientHandshake *handshake = &connection->handshake;
    if (!connection->link.send(connection->link.context, ROUTE_RELIABLE, handshake->reply,
                               handshake->reply_size)) {
        client_connection_fail_for_memory(connection);
    }
}

void client_connection_start_handshake(ClientConnection *connection) {
    if (connection->phase != PHASE_LINKING || connection->failed) {
        return;
    }
    uint8_t secret[NOISE_KEY_SIZE];
    entropy_draw(&connection->entropy, secret, sizeof secret);
    client_handshake_start(&connection->handshake, &connection->identity, secret);
    sodium_memzero(secret, sizeof secret);
    enter_phase(connection, PHASE_HANDSHAKE, patience_us(connection, LOGIN_TIMEOUT_US));
    send_handshake_reply(connection);
}

void client_connection_send_reliable(ClientConnection *connection, uint8_t *records, size_t size) {
    assert(connection->phase == PHASE_LOGIN || connection->phase == PHASE_JOINED);
    assert(size + CIPHER_TAG_SIZE <= CLIENT_PACKET_SIZE_MAX);
    noise_encrypt(&connection->channel, records, size);
    if (!connection->link.send(connection->link.context, ROUTE_RELIABLE, records,
                               size + CIPHER_TAG_SIZE)) {
        // The channel's counter has moved on, so nothing after this could be read.
        client_connection_fail_for_memory(connection);
    }
}

// Returns false if it has failed the connection.
static bool send_ticket(ClientConnection *connection) {
    const char *rest = connection->ticket ? connection->ticket : "";
    if (!fits(rest, TICKET_LENGTH_MAX)) {
        client_connection_fail(connection, "ticket",
                               "The ticket is over 16,384 bytes, or is not UTF-8.");
    }
    while (*rest && !connection->failed) {
        Record part = {RECORD_TICKET, (const uint8_t *)rest,
                       MIN_OF(strlen(rest), (size_t)TICKET_PART_LENGTH_MAX)};
        rest += part.size;
        uint8_t bytes[CLIENT_PACKET_SIZE_MAX];
        Stream packet = stream_writer(bytes, sizeof bytes - CIPHER_TAG_SIZE);
        record_write(&packet, &part);
        client_connection_send_reliable(connection, bytes, packet.at);
    }
    return !connection->failed;
}

static void remember_home_key(ClientConnection *connection) {
    const uint8_t *server_key = connection->handshake.noise.remote_identity;
    memcpy(connection->session.server_key, server_key, GATHER_KEY_SIZE);
    if (connection->identity.pin_count == 0) {
        memcpy(connection->identity.pins, server_key, GATHER_KEY_SIZE);
        connection->identity.pin_count = 1;
    }
}

static void log_in(ClientConnection *connection) {
    if (!destinations_key(&connection->destinations)) {
        remember_home_key(connection);
    }
    connection->channel = noise_finish(&connection->handshake.noise);
    connection->phase = PHASE_LOGIN;
    if (!send_ticket(connection)) {
        return;
    }
    uint8_t bytes[CLIENT_PACKET_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes - CIPHER_TAG_SIZE);
    message_write(&packet, &(Message){MESSAGE_LOGIN, .login = *connection->login});
    if (packet.failed) {
        // Every other field was checked before the link was made.
        client_connection_fail(connection, "notAllowed",
                               "The invite is over 255 bytes, or is not UTF-8.");
    } else {
        client_connection_send_reliable(connection, bytes, packet.at);
    }
}

void client_connection_continue_handshake(ClientConnection *connection, uint8_t *packet,
                                          size_t size) {
    const uint8_t *vouched = destinations_key(&connection->destinations);
    Pins pins = vouched ? (Pins){vouched, 1}
                        : (Pins){connection->identity.pins, connection->identity.pin_count};
    HandshakeStep step =
        client_handshake_receive(&connection->handshake, pins, packet, size, &connection->failure);
    if (step == HANDSHAKE_FAILED) {
        connection->failed = true;
        return;
    }
    send_handshake_reply(connection);
    if (step == HANDSHAKE_DONE) {
        log_in(connection);
    }
}

uint32_t client_connection_welcome(ClientConnection *connection, const WelcomeMessage *welcome) {
    assert(connection->phase == PHASE_LOGIN);
    uint32_t features = welcome->features & connection->login->features;
    for (Path path = 0; path < PATH_COUNT; path++) {
        bool aes = path == PATH_LANE && (features & FEATURE_LANE_AES);
        seal_init(&connection->seals[path], aes ? CIPHER_AES_256_GCM : CIPHER_CHACHA20_POLY1305,
                  welcome->slot, welcome->keys.to_server[path], welcome->keys.to_client[path]);
    }
    enter_phase(connection, PHASE_JOINED, SILENCE_TIMEOUT_US);
    connection->has_joined = true;
    connection->session.state = GATHER_STATE_JOINED;
    connection->session.player_id = welcome->player_id;
    text_copy(connection->server_name, sizeof connection->server_name, welcome->server_name);
    text_copy(connection->world, sizeof connection->world, welcome->world ? welcome->world : "");
    text_copy(connection->address, sizeof connection->address,
              destinations_address(&connection->destinations));
    destinations_arrive(&connection->destinations);
    server_clock_start(&connection->clock, connection->polled_us, welcome->time_us);
    return features;
}

void client_connection_hear(ClientConnection *connection) {
    if (client_connection_is_open(connection) && connection->woke_us == 0) {
        connection->deadline_us = connection->polled_us + SILENCE_TIMEOUT_US;
    }
}

void client_connection_receive_pong(ClientConnection *connection, uint64_t sent_us,
                                    uint64_t server_us) {
    server_clock_receive_pong(&connection->clock, client_connection_now_us(connection), sent_us,
                              server_us);
    if (sent_us >= connection->woke_us) {
        connection->woke_us = 0;
        client_connection_hear(connection);
    }
}

void client_connection_transfer(ClientConnection *connection, const TransferMessage *transfer) {
    char text[SENTENCE_LENGTH_MAX + 1];
    text_format(text, sizeof text, "You are on your way to %s.", transfer->world);
    client_connection_fail(connection, "transfer", text);
    destinations_depart(&connection->destinations, transfer);
}

void client_connection_leave(ClientConnection *connection) {
    if (connection->leaving || connection->phase == PHASE_CLOSED) {
        return;
    }
    if (client_connection_is_open(connection)) {
        connection->link.disconnect(connection->link.context);
        connection->deadline_us = client_connection_now_us(connection) + LEAVE_TIMEOUT_US;
    } else {
        client_connection_fail(connection, "left", "");
    }
    connection->leaving = true;
    connection->session.state = GATHER_STATE_LEAVING;
}

void client_connection_begin_poll(ClientConnection *connection) {
    uint64_t last_us = connection->polled_us;
    connection->polled_us = client_connection_now_us(connection);
    uint64_t gap_us = connection->polled_us - last_us;
    if (connection->phase == PHASE_WAITING) {
        if (!connection->failed && connection->polled_us >= connection->deadline_us) {
            start_linking(connection);
        }
    } else if (gap_us > SLEEP_US && client_connection_is_open(connection)) {
        connection->woke_us = connection->polled_us;
        connection->deadline_us =
            connection->polled_us + WAKING_TIMEOUT_US + 2 * connection->clock.round_trip_us;
        server_clock_hurry(&connection->clock);
    } else if (gap_us > STALL_US) {
        connection->deadline_us += gap_us;
    }
}

void client_connection_check_deadline(ClientConnection *connection) {
    if (connection->phase == PHASE_WAITING || connection->polled_us < connection->deadline_us) {
        return;
    }
    if (connection->phase == PHASE_LINKING) {
        client_connection_fail(connection, "unreachable",
                               "No server answered. Check the address, that gatherd runs there and "
                               "listens to the network, and that UDP gets through.");
    } else {
        client_connection_fail(connection, "timeout", "The server stopped answering.");
    }
}

// Whether the cause may pass by itself. A kick, a ban or a second login must not be fought.
static bool is_transient(const char *reason) {
    static const char *const TRANSIENT[] = {
        "closed",  "timeout",     "shutdown", "full",    "tooSlow",       "addressLimit",
        "storage", "unreachable", "address",  "corrupt", "ticketExpired", "transfer"};
    for (size_t i = 0; i < COUNT_OF(TRANSIENT); i++) {
        if (strcmp(reason, TRANSIENT[i]) == 0) {
            return true;
        }
    }
    return false;
}

// How long to wait before connecting again, or 0 to give up.
static uint64_t backoff_us(ClientConnection *connection, const char *reason) {
    // Another world may have taken over the address of one that the player was sent to.
    bool is_gone = destinations_key(&connection->destinations) && strcmp(reason, "serverKey") == 0;
    if (!connection->reconnects || !connection->has_joined || !(is_transient(reason) || is_gone)) {
        return 0;
    }
    if (is_gone || connection->retries >= RETRIES_BEFORE_HOME) {
        destinations_alternate(&connection->destinations);
    }
    uint32_t longest_us = RETRY_FIRST_US;
    for (uint32_t i = 0; i < connection->retries && longest_us < RETRY_MAX_US; i++) {
        longest_us = MIN_OF(2 * longest_us, RETRY_MAX_US);
    }
    connection->retries++;
    // At random, so that a server that has restarted is not met by everyone at once.
    return longest_us - random_below(&connection->retry_jitter, longest_us / 2);
}

uint64_t client_connection_datagrams_lost(const ClientConnection *connection) {
    uint64_t lost = connection->datagrams_lost;
    for (Path path = 0; path < PATH_COUNT; path++) {
        lost += connection->seals[path].expected - connection->seals[path].opened;
    }
    return lost;
}

static void turn_back(ClientConnection *connection) {
    const ConnectionFailure *failure = &connection->failure;
    ConnectionFailure *why = &connection->turned_back;
    bool was_silent = connection->phase == PHASE_LINKING;
    text_copy(why->reason, sizeof why->reason, was_silent ? "unreachable" : failure->reason);
    text_format(why->text, sizeof why->text, "You could not enter %s at %s. %s",
                connection->destinations.target_name,
                destinations_address(&connection->destinations),
                was_silent ? "It cannot be reached from where you are." : failure->text);
    destinations_return(&connection->destinations);
}

void client_connection_end(ClientConnection *connection, EventQueue *events) {
    assert(connection->failed && connection->phase != PHASE_CLOSED);
    connection->link.drop(connection->link.context);
    connection->datagrams_lost = client_connection_datagrams_lost(connection);
    memset(connection->passed_over, 0, sizeof connection->passed_over);
    sodium_memzero(connection->seals, sizeof connection->seals);
    sodium_memzero(&connection->channel, sizeof connection->channel);
    connection->failed = false;

    if (connection->destinations.is_travelling && !connection->leaving) {
        if (connection->phase == PHASE_JOINED) {
            event_queue_end(events, connection->failure.reason, connection->failure.text, 1);
        } else {
            turn_back(connection);
        }
        enter_phase(connection, PHASE_WAITING, 0);
        connection->session.state = GATHER_STATE_WAITING;
        return;
    }
    const char *reason = connection->leaving ? "left" : connection->failure.reason;
    const char *text = connection->leaving ? "You left." : connection->failure.text;
    uint64_t retry_us = backoff_us(connection, reason);
    bool retries = retry_us > 0;
    enter_phase(connection, retries ? PHASE_WAITING : PHASE_CLOSED, retry_us);
    connection->session.state = retries ? GATHER_STATE_WAITING : GATHER_STATE_CLOSED;
    event_queue_end(events, reason, text, (uint32_t)(retry_us / US_PER_MS));
}
