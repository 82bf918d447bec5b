// The client of each release that speaks this version of the wire must get on with this server, and
// its server with this client. Raising the version deletes the sessions that were recorded before.
//
// A session.txt holds the records of one scripted session, less their encryption, which
// tests/protocol pins. Each line is the sender, the microsecond of arrival, and the bytes.
// scripts/record-release has it written by naming it in RECORD_SESSION.
#include "platform/file.h"
#include "server/host/host_state.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/host/connection/raw_peer.h"
#include "tests/sim/player.h"
#include "tests/support/hex.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PAUSE_US (500 * US_PER_MS)
#define SESSION_SIZE_MAX ((size_t)1024 * 1024)

typedef struct {
    const Sim *sim;
    int handshake_left[2]; // packets, by `to_server`
    Buffer lines;
} Recording;

static Content *load_content(void) {
    return WORLD("items.json", "[{'id':'logs'},{'id':'hatchet','equipSlot':'weapon'}]",
                 "starter-kit.json", "{'items':[{'itemId':'hatchet'}]}", "resources.json",
                 "[{'id':'oak','type':'tree','toolRequired':'hatchet','depleteChance':1,"
                 "'baseCycleTicks':1,'respawnTicks':1000,'harvestYield':"
                 "[{'itemId':'logs','xpAmount':37.5,'catchLow':255,'catchHigh':255}]}]",
                 "world-areas.json",
                 "[{'resources':[{'resourceId':'oak','position':{'x':1,'y':0,'z':0}}],"
                 "'stations':[{'type':'bank','position':{'x':0,'y':0,'z':1}}]}]");
}

static Sim *create_sim(void) {
    return sim_create(
        &(SimDef){.load_content = load_content, .settings = {"Gameplay:uTickMs=100"}});
}

static void overhear(void *listener, const SimPacket *packet) {
    Recording *recording = listener;
    if (packet->kind != SIM_DATA || recording->handshake_left[packet->to_server]-- > 0) {
        return;
    }
    size_t first = packet->route == ROUTE_RELIABLE ? 0 : SEAL_HEADER_SIZE;
    buffer_printf(&recording->lines, "%s %" PRIu64 " ", packet->to_server ? "client" : "server",
                  recording->sim->network.now_us);
    for (size_t at = first; at < packet->size - CIPHER_TAG_SIZE; at++) {
        buffer_printf(&recording->lines, "%02x", packet->data[at]);
    }
    buffer_append_text(&recording->lines, "\n");
}

static void play(Sim *sim, const SimPlayer *ann, const SimPlayer *bob) {
    GatherBodyPose body = {.size = sizeof body, .head = {0.25F, 1.5F, 0}};
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        body.rotations[bone][3] = 1;
    }
    sim_run(sim, PAUSE_US);
    for (const SimPlayer *const *each = (const SimPlayer *[]){ann, bob, NULL}; *each; each++) {
        gather_move((*each)->client, (double[]){0.5, 0, 0.25}, 1);
        gather_send_body((*each)->client, &body, 0);
        gather_set_drawn((*each)->client, true);
        gather_equip((*each)->client, sim_item(ann, "hatchet"));
        gather_chat((*each)->client, "Grüß dich");
    }
    gather_start_gathering(ann->client, 1);
    sim_run(sim, PAUSE_US);
    gather_deposit(ann->client, sim_item(ann, "logs"), 1);
    sim_run(sim, PAUSE_US);
}

static void record_session(const char *path) {
    Sim *sim = create_sim();
    Recording recording = {sim, .handshake_left = {2, 3}};
    SimPlayer *ann = sim_connect(sim, (GatherClientDef){.name = "Ann", .flags = GATHER_NO_LANE});
    SIM_RUN_UNTIL(sim, ann->wire);
    ann->wire->overhear = overhear;
    ann->wire->listener = &recording;
    sim_await(ann, GATHER_EVENT_SYNCED);
    play(sim, ann, sim_join(sim, "Bob"));
    sim_destroy(sim);
    Error error = {0};
    ck_assert_msg(file_write(path, recording.lines.data, recording.lines.size, 0644, &error), "%s",
                  error.message);
    buffer_free(&recording.lines);
}

START_TEST(a_session_is_recorded) {
    record_session(getenv("RECORD_SESSION"));
}
END_TEST

// Sends one side's records at their times: as `client`, or else as the server.
static void replay(Sim *sim, const char *path, RawPeer *client) {
    Buffer text = {0};
    Error error = {0};
    ck_assert_msg(file_read(path, SESSION_SIZE_MAX, &text, &error), "%s", error.message);
    char *rest = (char *)text.data;
    for (char *line; (line = strsep(&rest, "\n")) && line[0] != '\0';) {
        if (strcmp(strsep(&line, " "), client ? "client" : "server") != 0) {
            continue;
        }
        uint64_t time_us = strtoull(strsep(&line, " "), NULL, 10);
        sim_run(sim, time_us - MIN_OF(time_us, sim->network.now_us));
        uint8_t records[SERVER_PACKET_SIZE_MAX];
        size_t size = hex_to_bytes(line, records, sizeof records);
        if (client) {
            raw_send_records(client, ROUTE_RELIABLE, records, size);
        } else {
            link_send_reliable(&sim->host->connections.by_slot[0]->link, records, size);
        }
    }
    sim_run(sim, PAUSE_US);
    buffer_free(&text);
}

static void serve_old_client(const char *path) {
    Sim *sim = create_sim();
    RawPeer ann = raw_secure(sim, "Ann");
    replay(sim, path, &ann);
    ck_assert_uint_eq(players_counters(sim->host->players).requests_refused, 0);
    ck_assert_int_gt(cJSON_GetObjectItem(sim_command(sim, "/Status"), "posesAccepted")->valueint,
                     1);
    const MemoryStore *store = sim->disk.store;
    ck_assert_str_eq(memory_store_text(store, "bank_items", 0, "item"), "logs");
    ck_assert_str_eq(memory_store_text(store, "equipped_items", 0, "item"), "hatchet");
    ck_assert_int_eq(memory_store_integer(store, "characters", 0, "z_mm"), 250);
    sim_destroy(sim);
}

// The real server shakes hands, and then says nothing: its welcome waits for the disk.
static void hear_old_server(const char *path) {
    Sim *sim = create_sim();
    sim->disk.commit_us = SIM_PATIENCE_US;
    SimPlayer *ann = sim_connect(sim, (GatherClientDef){.name = "Ann",
                                                        .flags = GATHER_NO_LANE,
                                                        .pose_mode = GATHER_POSES_ANNOUNCE});
    SIM_RUN_UNTIL(sim, host_player_count(sim->host) == 1);
    replay(sim, path, NULL);
    ck_assert_int_eq(gather_session(ann->client)->state, GATHER_STATE_SYNCED);
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_CHAT)->text, "Grüß dich");
    ck_assert_double_eq(sim_await(ann, GATHER_EVENT_XP_GAINED)->xp, 37.5);
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_BANK)->item, sim_item(ann, "logs"));
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_BODY_POSE)->player_id, 2);
    ck_assert(gather_resource(ann->client, 1)->depleted);
    const GatherPlayer *bob = gather_player(ann->client, 2);
    ck_assert_str_eq(bob->name, "Bob");
    ck_assert(bob->drawn);
    ck_assert_double_eq(bob->position[2], 0.25);
    ck_assert_uint_eq(bob->equipment[0].item, sim_item(ann, "hatchet"));
    sim_destroy(sim);
}

// This build's own session comes first, so that the next release's is known to replay.
static void visit_sessions(void (*check)(const char *path)) {
    char path[] = "/tmp/gatherd-session-XXXXXX";
    close(mkstemp(path));
    record_session(path);
    check(path);
    unlink(path);
    glob_t found = {0};
    glob("tests/compatibility/releases/*/session.txt", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check(found.gl_pathv[i]);
    }
    globfree(&found);
}

START_TEST(the_server_accepts_each_releases_client) {
    visit_sessions(serve_old_client);
}
END_TEST

START_TEST(the_client_reads_each_releases_server) {
    visit_sessions(hear_old_server);
}
END_TEST

void test_register(TCase *tests) {
    if (getenv("RECORD_SESSION")) {
        tcase_add_test(tests, a_session_is_recorded);
    }
    tcase_add_test(tests, the_server_accepts_each_releases_client);
    tcase_add_test(tests, the_client_reads_each_releases_server);
}
