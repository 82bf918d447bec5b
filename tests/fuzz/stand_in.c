#include "tests/fuzz/stand_in.h"

#include "protocol/greeting.h"

#include <stdlib.h>
#include <string.h>

static const uint8_t KEY[NOISE_KEY_SIZE] = "one key serves for everything";

static uint64_t link_now_us(void *context) {
    return ((StandIn *)context)->now_us;
}

static void link_connect(void *context, const char *address) {
    (void)address;
    ((StandIn *)context)->connecting = true;
}

static void link_end(void *context) {
    (void)context;
}

static bool link_send(void *context, ClientRoute route, const uint8_t *packet, size_t size) {
    StandIn *server = context;
    FUZZ_REQUIRE(size <= (route == ROUTE_RELIABLE ? CLIENT_PACKET_SIZE_MAX : DATAGRAM_SIZE_MAX));
    if (route == ROUTE_RELIABLE && server->reply.size == 0) {
        buffer_append(&server->reply, packet, size);
    }
    return true;
}

static void link_service(void *context, GatherClient *client) {
    StandIn *server = context;
    if (server->connecting) {
        server->connecting = false;
        client_link_connected(client);
    }
    if (server->packet) {
        client_link_received(client, server->route, server->packet, server->packet_size);
    }
}

static void deliver(StandIn *server, ClientRoute route, const uint8_t *packet, size_t size) {
    buffer_clear(&server->reply);
    server->route = route;
    server->packet = fuzz_copy((FuzzBytes){packet, size});
    server->packet_size = size;
    gather_poll(server->client);
    free(server->packet);
    server->packet = NULL;
}

static void deliver_sealed(StandIn *server, ClientRoute route, const uint8_t *records,
                           size_t size) {
    uint8_t packet[STEP_SIZE_MAX + SEAL_OVERHEAD];
    if (route == ROUTE_RELIABLE) {
        noise_encrypt(&server->channel, memcpy(packet, records, size), size);
        size += CIPHER_TAG_SIZE;
    } else {
        memcpy(packet + SEAL_HEADER_SIZE, records, size);
        size += SEAL_OVERHEAD;
        seal_encrypt(&server->seals[route == ROUTE_LANE ? PATH_LANE : PATH_TRANSPORT], packet,
                     size);
    }
    deliver(server, route, packet, size);
}

static void shake_hands(StandIn *server, StandInStage stage) {
    Buffer *sent = &server->reply;
    NoiseKeyPair identity = noise_key_pair(KEY);
    NoiseHandshake handshake;
    noise_start(&handshake, NOISE_RESPONDER, &identity, KEY, sent->data, sent->size);
    uint8_t packet[GREETING_SIZE_MAX];
    Stream stream = stream_writer(packet, sizeof packet);
    greeting_serialize(&stream, &(Greeting){GREETING_ACCEPTANCE, PROTOCOL_VERSION_MAX,
                                            PROTOCOL_VERSION_MAX, NULL, NULL});
    deliver(server, ROUTE_RELIABLE, packet, stream.at);
    if (stage == STAND_IN_ACCEPTED) {
        return;
    }
    const uint8_t *payload;
    size_t size;
    FUZZ_REQUIRE(noise_read(&handshake, sent->data, sent->size, &payload, &size));
    deliver(server, ROUTE_RELIABLE, packet,
            noise_write(&handshake, (uint8_t[]){PROTOCOL_VERSION_MAX, 0}, 2, packet));
    FUZZ_REQUIRE(noise_read(&handshake, sent->data, sent->size, &payload, &size));
    server->channel = noise_finish(&handshake);
}

static void welcome(StandIn *server) {
    // The keys are all zeros, here and in the seeds that hold a welcome of their own.
    WelcomeMessage fields = {.player_id = 1, .name = "Ann", .features = FEATURE_LANE};
    uint8_t record[RECORD_SIZE_MAX];
    Stream stream = stream_writer(record, sizeof record);
    message_write(&stream, &(Message){MESSAGE_WELCOME, .welcome = fields});
    deliver_sealed(server, ROUTE_RELIABLE, record, stream.at);
    FUZZ_REQUIRE(gather_session(server->client)->state == GATHER_STATE_JOINED);
}

void stand_in_start(StandIn *server, StandInStage stage, GatherPoseMode pose_mode) {
    *server = (StandIn){.now_us = US_PER_S};
    GatherClientDef def = {
        .size = sizeof def, .name = "Ann", .secret_key = KEY, .pose_mode = pose_mode};
    ClientLink link = {.context = server,
                       .now_us = link_now_us,
                       .connect = link_connect,
                       .disconnect = link_end,
                       .drop = link_end,
                       .send = link_send,
                       .service = link_service};
    FUZZ_REQUIRE(client_create(&def, &link, KEY, &server->client) == GATHER_OK);
    gather_poll(server->client);
    if (stage >= STAND_IN_ACCEPTED) {
        shake_hands(server, stage);
    }
    if (stage == STAND_IN_WELCOMED) {
        welcome(server);
    }
}

void stand_in_end(StandIn *server) {
    gather_destroy(server->client);
    buffer_free(&server->reply);
}

void stand_in_play(StandIn *server, const Step *step) {
    server->now_us += step->wait_us;
    if (step->kind == STEP_RECORDS) {
        deliver_sealed(server, step->route, step->bytes, step->size);
    } else if (step->kind == STEP_PLAIN) {
        deliver(server, step->route, step->bytes, step->size);
    } else {
        gather_poll(server->client);
    }
}
