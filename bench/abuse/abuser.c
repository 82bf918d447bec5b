#include "bench/abuse/abuser.h"

#include "libgather/net/udp_link.h"

#include <sodium.h>

void abuser_send_plain(Abuser *abuser, ClientRoute route, const uint8_t *packet, size_t size) {
    abuser->packets_sent++;
    abuser->link.send(abuser->link.context, route, packet, size);
}

static bool tap_send(void *context, ClientRoute route, const uint8_t *packet, size_t size) {
    Abuser *abuser = context;
    if (route == ROUTE_RELIABLE) {
        if (abuser->reliable_left == 0) {
            return true;
        }
        abuser->reliable_left--;
    }
    buffer_clear(&abuser->last_sent[route]);
    buffer_append(&abuser->last_sent[route], packet, size);
    abuser_send_plain(abuser, route, packet, size);
    return true;
}

static uint64_t tap_now_us(void *context) {
    const ClientLink *link = &((Abuser *)context)->link;
    return link->now_us(link->context);
}

static void tap_connect(void *context, const char *address) {
    const ClientLink *link = &((Abuser *)context)->link;
    link->connect(link->context, address);
}

static void tap_drop(void *context) {
    const ClientLink *link = &((Abuser *)context)->link;
    link->drop(link->context);
}

static void tap_service(void *context, GatherClient *client) {
    const ClientLink *link = &((Abuser *)context)->link;
    link->service(link->context, client);
}

static size_t tap_backlog(void *context) {
    const ClientLink *link = &((Abuser *)context)->link;
    return link->backlog(link->context);
}

GatherResult abuser_connect(Abuser *abuser, const GatherClientDef *def) {
    GatherResult result = udp_link_create(def, &abuser->link);
    if (result != GATHER_OK) {
        return result;
    }
    ClientLink tap = {.context = abuser,
                      .now_us = tap_now_us,
                      .connect = tap_connect,
                      .disconnect = tap_drop,
                      .drop = tap_drop,
                      .send = tap_send,
                      .service = tap_service,
                      .backlog = tap_backlog};
    uint8_t seed[ENTROPY_SEED_SIZE];
    randombytes_buf(seed, sizeof seed);
    result = client_create(def, &tap, seed, &abuser->client);
    if (result != GATHER_OK) {
        abuser->link.destroy(abuser->link.context);
    }
    return result;
}

void abuser_close(Abuser *abuser) {
    if (abuser->client) {
        gather_destroy(abuser->client);
        abuser->link.destroy(abuser->link.context);
    }
    for (size_t i = 0; i < COUNT_OF(abuser->last_sent); i++) {
        buffer_free(&abuser->last_sent[i]);
    }
    *abuser = (Abuser){0};
}
