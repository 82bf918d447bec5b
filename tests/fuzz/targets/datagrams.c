// Datagrams as they come off the socket, through the filter and ENet into a whole server. They seem
// to come from the server's own port on loopback, so its answers reach nobody else.
#include "protocol/greeting.h"
#include "server/host/host_state.h"
#include "server/os/udp/peers.h"
#include "server/os/udp/udp_limits.h"
#include "tests/fuzz/small_world.h"

#include <enet/enet.h>
#include <stdlib.h>

// The first byte of each piece is the time since the last, in milliseconds.
static void receive_all(Sim *sim, UdpSocket *udp, Peers *peers, FuzzBytes input) {
    uint64_t now_us = 0;
    for (FuzzBytes piece; fuzz_next_piece(&input, &piece);) {
        now_us += fuzz_take_byte(&piece) * US_PER_MS;
        peers_set_time(peers, now_us);
        host_set_time(sim->host, now_us, sim->host->unix_s);
        piece.size = MIN_OF(piece.size, DATAGRAM_READ_SIZE);
        if (piece.size > 0 && !(piece.data[0] & LANE_BIT)) {
            Datagram datagram = {{udp_address(udp), 0}, fuzz_copy(piece), piece.size};
            peers_receive(peers, sim->host, &datagram);
            free(datagram.data);
        }
        peers_sweep(peers, sim->host);
        host_update(sim->host);
        peers_flush(peers);
    }
}

static int run(const uint8_t *data, size_t size) {
    Sim *sim = small_world_start();
    UdpSocket *udp = udp_open((Address)ADDRESS_IPV4(127, 0, 0, 1, 0), NULL);
    Peers *peers = udp ? peers_create(udp, NULL) : NULL;
    FUZZ_REQUIRE(peers);
    receive_all(sim, udp, peers, (FuzzBytes){data, size});
    small_world_end(sim);
    peers_destroy(peers);
    udp_close(udp);
    return 0;
}

static void append_command(Buffer *seed, uint16_t slot, ENetProtocol command, const void *payload,
                           size_t size) {
    ENetProtocolHeader header = {.peerID = htons(slot | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)};
    buffer_append(seed, &(uint8_t){0}, 1);
    buffer_append(seed, &header, sizeof header);
    buffer_append(seed, &command, enet_protocol_command_size(command.header.command));
    buffer_append(seed, payload, size);
    buffer_append_text(seed, FUZZ_MARK);
}

static ENetProtocolCommandHeader reliably(uint8_t command, uint8_t channel, uint16_t sequence) {
    return (ENetProtocolCommandHeader){command | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE, channel,
                                       htons(sequence)};
}

static void append_connect(Buffer *seed) {
    ENetProtocolConnect connect = {.header = reliably(ENET_PROTOCOL_COMMAND_CONNECT, 0xFF, 1),
                                   .incomingSessionID = 0xFF,
                                   .outgoingSessionID = 0xFF,
                                   .windowSize = htonl(ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE),
                                   .channelCount = htonl(CHANNEL_COUNT),
                                   .packetThrottleInterval = htonl(5000),
                                   .connectID = 1};
    append_command(seed, ENET_PROTOCOL_MAXIMUM_PEER_ID, (ENetProtocol){.connect = connect}, "", 0);
    ENetProtocolAcknowledge answer = {{ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, 0xFF, htons(1)},
                                      .receivedReliableSequenceNumber = htons(1)};
    append_command(seed, 0, (ENetProtocol){.acknowledge = answer}, "", 0);
}

static void sow(FuzzCorpus *corpus) {
    Buffer *seed = fuzz_new_seed(corpus);
    append_connect(seed);
    uint8_t packet[GREETING_SIZE_MAX];
    Stream hello = stream_writer(packet, sizeof packet);
    greeting_serialize(&hello, &(Greeting){GREETING_HELLO, PROTOCOL_VERSION_MIN,
                                           PROTOCOL_VERSION_MAX, NULL, NULL});
    ENetProtocolSendReliable whole = {reliably(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, 0, 1),
                                      htons((uint16_t)hello.at)};
    append_command(seed, 0, (ENetProtocol){.sendReliable = whole}, packet, hello.at);

    for (uint16_t half = 0; half < 2; half++) {
        ENetProtocolSendFragment fragment = {
            .header = reliably(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, 0, 2 + half),
            .startSequenceNumber = htons(2),
            .dataLength = htons(16),
            .fragmentCount = htonl(2),
            .fragmentNumber = htonl(half),
            .totalLength = htonl(32),
            .fragmentOffset = htonl(16 * half)};
        append_command(seed, 0, (ENetProtocol){.sendFragment = fragment}, "half a public key", 16);
    }
    ENetProtocolSendUnsequenced loose = {
        {ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED, 1, 0}, htons(1), htons(1)};
    append_command(seed, 0, (ENetProtocol){.sendUnsequenced = loose}, "x", 1);
    ENetProtocolDisconnect farewell = {reliably(ENET_PROTOCOL_COMMAND_DISCONNECT, 0xFF, 2), 0};
    append_command(seed, 0, (ENetProtocol){.disconnect = farewell}, "", 0);
}

const FuzzTarget FUZZ_DATAGRAMS = {"datagrams", run, sow};
