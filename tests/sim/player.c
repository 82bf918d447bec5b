#include "tests/sim/player.h"

#include "base/text.h"
#include "tests/sim/cluster.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

static uint64_t link_now_us(void *context) {
    // Its own clock, which has nothing to do with the server's.
    const SimPlayer *player = context;
    return player->sim->network.now_us + 1000 * US_PER_S - player->clock_lost_us;
}

static void link_drop(void *context) {
    SimPlayer *player = context;
    if (player->wire) {
        sim_wire_drop(player->wire->network, player->wire);
        player->wire = NULL;
    }
}

// In a cluster, an address's port says which world it is.
static Sim *world_at(Sim *home, const char *address) {
    const char *colon = home->cluster && address ? strrchr(address, ':') : NULL;
    return colon ? home->cluster->worlds[strtol(colon + 1, NULL, 10) - PROTOCOL_DEFAULT_PORT]
                 : home;
}

static void link_connect(void *context, const char *address) {
    SimPlayer *player = context;
    link_drop(player);
    player->address.port++;
    player->wire = sim_wire_connect(&world_at(player->sim, address)->network, player->address,
                                    player->conditions);
}

static void link_disconnect(void *context) {
    SimPlayer *player = context;
    if (player->wire) {
        sim_wire_close(player->wire->network, player->wire);
    }
}

static bool link_send(void *context, ClientRoute route, const uint8_t *packet, size_t size) {
    SimPlayer *player = context;
    if (player->wire) {
        sim_wire_send(player->wire->network, player->wire, route, packet, size);
    }
    return true;
}

static void link_service(void *context, GatherClient *client) {
    SimPlayer *player = context;
    SimWire *wire = player->wire;
    if (!wire) {
        return;
    }
    for (size_t i = 0; i < wire->inbox.count && player->wire == wire; i++) {
        const SimPacket *packet = &wire->inbox.items[i];
        if (packet->kind == SIM_CONNECTED) {
            client_link_connected(client);
        } else if (packet->kind == SIM_DATA) {
            client_link_received(client, packet->route, packet->data, packet->size);
        } else {
            player->wire = NULL;
            client_link_closed(client, packet->reason);
        }
    }
    sim_wire_clear_inbox(wire);
}

static uint64_t link_bytes_received(void *context) {
    const SimWire *wire = ((SimPlayer *)context)->wire;
    return wire ? wire->bytes_received : 0;
}

SimPlayer *sim_connect(Sim *sim, GatherClientDef def) {
    SimPlayer *player = memory_alloc(1, sizeof *player);
    *player = (SimPlayer){.sim = sim, .conditions = &sim->conditions};
    player->address =
        (Address)ADDRESS_IPV4(127, 0, 0, 1, (uint16_t)random_next(&sim->network.random));
    ARRAY_PUSH(&sim->players, player);

    uint8_t key[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(key, (const uint8_t *)def.name, strlen(def.name));
    def.size = sizeof def;
    def.secret_key = def.secret_key ? def.secret_key : key;
    uint64_t seed[ENTROPY_SEED_SIZE / 8] = {random_next(&sim->network.random)};
    ClientLink link = {.context = player,
                       .now_us = link_now_us,
                       .connect = link_connect,
                       .disconnect = link_disconnect,
                       .drop = link_drop,
                       .send = link_send,
                       .service = link_service,
                       .bytes_received = link_bytes_received};
    ck_assert_int_eq(client_create(&def, &link, (uint8_t *)seed, &player->client), GATHER_OK);
    return player;
}

SimPlayer *sim_join(Sim *sim, const char *name) {
    GatherClientDef def = {
        .name = name, .pose_mode = GATHER_POSES_ANNOUNCE, .flags = GATHER_NO_RECONNECT};
    SimPlayer *player = sim_connect(sim, def);
    sim_await(player, GATHER_EVENT_SYNCED);
    return player;
}

void sim_player_destroy(SimPlayer *player) {
    Sim *sim = player->sim;
    for (size_t i = 0; i < sim->players.count; i++) {
        if (sim->players.items[i] == player) {
            sim->players.items[i] = sim->players.items[--sim->players.count];
        }
    }
    link_drop(player);
    gather_destroy(player->client);
    for (size_t i = 0; i < player->heard.count; i++) {
        free(player->heard.items[i]);
    }
    free(player->heard.items);
    free(player);
}

static void remember(SimPlayer *player, const GatherEvent *event) {
    const char *json = event->json ? event->json : "";
    size_t text_size =
        strlen(event->request) + strlen(event->reason) + strlen(event->text) + strlen(json) + 4;
    SimHeard *heard = memory_alloc(1, sizeof *heard + text_size);
    heard->time_us = player->sim->network.now_us;
    memcpy(&heard->event, event, offsetof(GatherEvent, session));
    heard->event.request_id = event->request_id;
    heard->event.json = json;
    const char **strings[] = {&heard->event.request, &heard->event.reason, &heard->event.text,
                              &heard->event.json};
    char *text = (char *)(heard + 1);
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        size_t size = strlen(*strings[i]) + 1;
        *strings[i] = memcpy(text, *strings[i], size);
        text += size;
    }
    ARRAY_PUSH(&player->heard, heard);
}

uint64_t sim_player_update(SimPlayer *player) {
    uint64_t now_us = player->sim->network.now_us;
    if (now_us < player->stalled_until_us) {
        return player->stalled_until_us;
    }
    bool has_input = player->wire && player->wire->inbox.count > 0;
    if (has_input || now_us >= player->due_us) {
        gather_poll(player->client);
        for (uint32_t i = 0; i < gather_event_count(player->client); i++) {
            const GatherEvent *event = gather_event(player->client, i);
            player->id = event->type == GATHER_EVENT_JOINED ? event->player_id : player->id;
            (player->listen ? player->listen : remember)(player, event);
        }
        player->due_us = NEVER_US;
    }
    // Asked every time, since the test may have made a request since the last poll.
    uint32_t timeout_ms = gather_timeout_ms(player->client);
    player->due_us = MIN_OF(player->due_us, now_us + MAX_OF(timeout_ms, 1) * US_PER_MS);
    return player->due_us;
}

const GatherEvent *sim_await(SimPlayer *player, GatherEventType type) {
    char awaited[32];
    text_format(awaited, sizeof awaited, "event %d", type);
    uint64_t limit_us = player->sim->network.now_us + SIM_PATIENCE_US;
    for (size_t i = 0;; i++) {
        while (i == player->heard.count) {
            sim_step_or_fail(player->sim, limit_us, awaited);
        }
        SimHeard *heard = player->heard.items[i];
        if (heard->event.type == type && !heard->claimed) {
            heard->claimed = true;
            return &heard->event;
        }
    }
}

size_t sim_count(const SimPlayer *player, GatherEventType type) {
    size_t count = 0;
    for (size_t i = 0; i < player->heard.count; i++) {
        count += player->heard.items[i]->event.type == type;
    }
    return count;
}

uint32_t sim_item(const SimPlayer *player, const char *id) {
    uint32_t item = gather_catalog_find(player->client, GATHER_TABLE_ITEMS, id);
    ck_assert_msg(item != 0, "no item %s", id);
    return item;
}
