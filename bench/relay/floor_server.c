// The floor's server. It prints its port, waits to hear from every receiver, and sends until it is
// stopped. It opens whatever else they send.
#include "base/memory.h"
#include "bench/relay/floor.h"

#include <netinet/udp.h>

enum {
    MESSAGES_MAX = 32,
    SEND_BUFFER_SIZE = 128 * 1024
};

typedef struct {
    Seal seal;
    struct sockaddr_in name;
} Receiver;

typedef struct {
    int socket;
    Receiver *receivers;
    size_t receiver_count;
    size_t heard_count;
    size_t batch_size;
    size_t message_size; // a batch with offload, and a datagram without

    struct mmsghdr messages[MESSAGES_MAX];
    struct iovec payloads[MESSAGES_MAX];
    unsigned message_count;
    size_t used;
    uint8_t sending[SEND_BUFFER_SIZE];

    struct mmsghdr reads[FLOOR_READ_BATCH];
    struct iovec read_payloads[FLOOR_READ_BATCH];
    struct sockaddr_in read_names[FLOOR_READ_BATCH];
    uint8_t reading[FLOOR_READ_BATCH][DATAGRAM_SIZE_MAX];
} Floor;

static struct mmsghdr message_for(struct sockaddr_in *name, struct iovec *payload) {
    return (struct mmsghdr){
        .msg_hdr = {
            .msg_name = name, .msg_namelen = sizeof *name, .msg_iov = payload, .msg_iovlen = 1}};
}

static void receive(Floor *server) {
    for (int count = FLOOR_READ_BATCH; count == FLOOR_READ_BATCH;) {
        count = recvmmsg(server->socket, server->reads, FLOOR_READ_BATCH, 0, NULL);
        for (int i = 0; i < count; i++) {
            uint8_t *datagram = server->reading[i];
            size_t size = server->reads[i].msg_len;
            uint16_t slot;
            if (seal_peek_slot(datagram, size, &slot) && slot < server->receiver_count &&
                seal_decrypt(&server->receivers[slot].seal, datagram, size)) {
                server->heard_count += server->receivers[slot].name.sin_port == 0;
                server->receivers[slot].name = server->read_names[i];
            }
        }
    }
}

static void flush(Floor *server) {
    sendmmsg(server->socket, server->messages, server->message_count, 0);
    server->message_count = 0;
    server->used = 0;
}

static void send_message(Floor *server, Receiver *receiver, size_t size) {
    if (server->message_count == MESSAGES_MAX || server->used + size > SEND_BUFFER_SIZE) {
        flush(server);
    }
    uint8_t *data = server->sending + server->used;
    server->used += size;
    for (size_t at = 0; at < size; at += DATAGRAM_SIZE_MAX) {
        seal_encrypt(&receiver->seal, data + at, MIN_OF(size - at, DATAGRAM_SIZE_MAX));
    }
    unsigned index = server->message_count++;
    server->payloads[index] = (struct iovec){data, size};
    server->messages[index] = message_for(&receiver->name, &server->payloads[index]);
}

static void send_for_ever(Floor *server, uint64_t batches_per_s) {
    uint64_t start_us = support_tick();
    for (uint64_t sent = 0;;) {
        uint64_t due = (support_tick() - start_us) * batches_per_s / US_PER_S;
        receive(server);
        for (; sent < due; sent++) {
            Receiver *receiver = &server->receivers[sent % server->receiver_count];
            for (size_t at = 0; at < server->batch_size; at += server->message_size) {
                send_message(server, receiver,
                             MIN_OF(server->batch_size - at, server->message_size));
            }
        }
        flush(server);
    }
}

int main(int argc, char **argv) {
    support_expect_arguments(
        argc, 5, "floor_server RECEIVERS BATCH_BYTES BATCHES_PER_S aes|chacha offload|plain");
    Floor *server = memory_alloc(1, sizeof *server);
    server->receiver_count = (size_t)support_number(argv[1], 1, PLAYERS_MAX);
    server->batch_size = (size_t)support_number(argv[2], SEAL_OVERHEAD, FLOOR_BATCH_SIZE_MAX);
    if (server->batch_size % DATAGRAM_SIZE_MAX < SEAL_OVERHEAD) {
        server->batch_size -= server->batch_size % DATAGRAM_SIZE_MAX;
    }
    server->receivers = memory_alloc(server->receiver_count, sizeof(Receiver));
    for (size_t slot = 0; slot < server->receiver_count; slot++) {
        floor_seal_init(&server->receivers[slot].seal, argv[4], (uint16_t)slot);
    }
    for (size_t i = 0; i < FLOOR_READ_BATCH; i++) {
        server->read_payloads[i] = (struct iovec){server->reading[i], DATAGRAM_SIZE_MAX};
        server->reads[i] = message_for(&server->read_names[i], &server->read_payloads[i]);
    }
    server->socket = support_listen();
    server->message_size = DATAGRAM_SIZE_MAX;
    if (strcmp(argv[5], "offload") == 0) {
        server->message_size = server->batch_size;
        support_require(setsockopt(server->socket, SOL_UDP, UDP_SEGMENT, &(int){DATAGRAM_SIZE_MAX},
                                   sizeof(int)) == 0,
                        "UDP_SEGMENT");
    }
    while (server->heard_count < server->receiver_count) {
        support_tick();
        receive(server);
    }
    send_for_ever(server, (uint64_t)support_number(argv[3], 1, 1000000));
}
