#include "gatherbot/hostile/rogue.h"

#include "libgather/net/udp_link.h"

#include <sodium.h>

void rogue_send_plain(Rogue *rogue, ClientRoute route, const uint8_t *packet, size_t size) {
    rogue->packets_sent++;
    rogue->link.send(rogue->link.context, route, packet, size);
}

static bool tap_send(void *context, ClientRoute route, const uint8_t *packet, size_t size) {
    Rogue *rogue = context;
    if (route == ROUTE_RELIABLE) {
        if (rogue->reliable_left == 0) {
            return true;
        }
        rogue->reliable_left--;
    }
    buffer_clear(&rogue->last_sent[route]);
    buffer_append(&rogue->last_sent[route], packet, size);
    rogue_send_plain(rogue, route, packet, size);
    return true;
}

static uint64_t tap_now_us(void *context) {
    const ClientLink *link = &((Rogue *)context)->link;
    return link->now_us(link->context);
}

static void tap_connect(void *context) {
    const ClientLink *link = &((Rogue *)context)->link;
    link->connect(link->context);
}

static void tap_drop(void *context) {
    const ClientLink *link = &((Rogue *)context)->link;
    link->drop(link->context);
}

static void tap_service(void *context, GatherClient *client) {
    const ClientLink *link = &((Rogue *)context)->link;
    link->service(link->context, client);
}

static size_t tap_backlog(void *context) {
    const ClientLink *link = &((Rogue *)context)->link;
    return link->backlog(link->context);
}

GatherResult rogue_connect(Rogue *rogue, const GatherClientDef *def) {
    GatherResult result = udp_link_create(def, &rogue->link);
    if (result != GATHER_OK) {
        return result;
    }
    ClientLink tap = {.context = rogue,
                      .now_us = tap_now_us,
                      .connect = tap_connect,
                      .disconnect = tap_drop,
                      .drop = tap_drop,
                      .send = tap_send,
                      .service = tap_service,
                      .backlog = tap_backlog};
    uint8_t seed[ENTROPY_SEED_SIZE];
    randombytes_buf(seed, sizeof seed);
    result = client_create(def, &tap, seed, &rogue->client);
    if (result != GATHER_OK) {
        rogue->link.destroy(rogue->link.context);
    }
    return result;
}

void rogue_close(Rogue *rogue) {
    if (rogue->client) {
        gather_destroy(rogue->client);
        rogue->link.destroy(rogue->link.context);
    }
    for (size_t i = 0; i < COUNT_OF(rogue->last_sent); i++) {
        buffer_free(&rogue->last_sent[i]);
    }
    *rogue = (Rogue){0};
}
