// Who hears and sees whom, through a whole server and libgather's frames.
#include "base/text.h"
#include "protocol/face.h"
#include "protocol/voice.h"
#include "server/host/host_state.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <math.h>

enum {
    ROOM_MAX = 12
};

static const uint8_t OPUS[GATHER_VOICE_BYTES_MAX + 1] = {0x78, 1, 2, 3};

// Player 0 stands at the origin, and listens.
typedef struct {
    Sim *sim;
    size_t count;
    SimPlayer *players[ROOM_MAX];
    GatherVoiceFrame says[ROOM_MAX]; // nothing, if its size is 0
    uint32_t heard[ROOM_MAX];        // frames, in the last run
    GatherVoiceRoute routes[ROOM_MAX];
} Room;

static Room open_room(void) {
    return (Room){.sim = sim_create(&(SimDef){.seed = 1, .settings = {"Gameplay:fViewRange=70"}})};
}

static GatherClient *add(Room *room, double x_m, GatherVoiceMode mode) {
    size_t index = room->count++;
    char name[8];
    text_format(name, sizeof name, "Pl%c", (int)('a' + index));
    SimPlayer *player = room->players[index] = sim_join(room->sim, name);
    sim_command(room->sim, "/Teleport %s %g 0 0", name, x_m);
    room->says[index] =
        (GatherVoiceFrame){index ? sizeof(GatherVoiceFrame) : 0, mode, OPUS, 4, .level_db = -25};
    gather_listen(player->client, index ? 0 : GATHER_VOICES_MAX);
    sim_run(room->sim, US_PER_S / 2);
    return player->client;
}

static void count_heard(Room *room) {
    GatherClient *listener = room->players[0]->client;
    gather_poll(listener);
    for (uint32_t i = 0; i < gather_voice_frame_count(listener); i++) {
        const GatherVoiceFrame *frame = gather_voice_frame(listener, i);
        ck_assert_mem_eq(frame->opus, OPUS, frame->opus_size);
        size_t index = frame->player_id - room->players[0]->id;
        room->heard[index]++;
        room->routes[index] = frame->route;
    }
}

// Half a second. Returns a bit for each player who was heard.
static uint32_t talk(Room *room) {
    room->players[0]->stalled_until_us = NEVER_US;
    memset(room->heard, 0, sizeof room->heard);
    for (int frame = 0; frame < 25; frame++) {
        for (size_t i = 0; i < room->count; i++) {
            room->says[i].captured_us = gather_now_us(room->players[i]->client);
            gather_send_voice(room->players[i]->client, &room->says[i]);
        }
        sim_run(room->sim, VOICE_FRAME_US);
        count_heard(room);
    }
    uint32_t bits = 0;
    for (size_t i = 0; i < room->count; i++) {
        bits |= (uint32_t)(room->heard[i] > 0) << i;
    }
    return bits;
}

static uint32_t settle_and_talk(Room *room) {
    talk(room);
    return talk(room);
}

static void hide(const Room *room, size_t index, bool hidden) {
    OnlinePlayer listener;
    OnlinePlayer other;
    ck_assert(players_find(room->sim->host->players, room->players[0]->id, &listener));
    ck_assert(players_find(room->sim->host->players, room->players[index]->id, &other));
    relay_set_hidden(room->sim->host->relay, listener.slot, other.slot, hidden);
}

START_TEST(each_mode_has_its_range) {
    Room room = open_room();
    add(&room, 0, 0);
    add(&room, 2, GATHER_VOICE_WHISPER);
    add(&room, 4, GATHER_VOICE_WHISPER);
    add(&room, 24, GATHER_VOICE_TALK);
    add(&room, 26, GATHER_VOICE_TALK);
    add(&room, 59, GATHER_VOICE_SHOUT);
    add(&room, 61, GATHER_VOICE_SHOUT);
    add(&room, 1, GATHER_VOICE_PARTY_ONLY);
    ck_assert_uint_eq(talk(&room), 1 << 1 | 1 << 3 | 1 << 5);
    ck_assert_uint_eq(room.heard[3], 25);
    gather_listen(room.players[0]->client, 0);
    ck_assert_uint_eq(talk(&room), 0);
    sim_destroy(room.sim);
}

START_TEST(the_best_eight_are_heard_and_claimed_loudness_gains_nothing) {
    Room room = open_room();
    for (int i = 0; i <= 10; i++) {
        add(&room, i * 2, GATHER_VOICE_TALK);
    }
    room.says[9].level_db = 0;
    ck_assert_uint_eq(settle_and_talk(&room), 0x1FE);
    room.says[10].mode = GATHER_VOICE_SHOUT;
    ck_assert_uint_eq(settle_and_talk(&room), 0x4FE);
    room.says[1].size = 0;
    ck_assert_uint_eq(settle_and_talk(&room), 0x5FC);
    sim_destroy(room.sim);
}

START_TEST(stage_and_party_carry_anywhere_but_not_past_a_block) {
    Room room = open_room();
    add(&room, 0, 0);
    add(&room, 300, GATHER_VOICE_TALK);
    add(&room, 400, GATHER_VOICE_PARTY_ONLY);
    add(&room, 500, GATHER_VOICE_TALK);
    add(&room, 1, GATHER_VOICE_TALK);
    sim_command(room.sim, "/Stage Plb");
    sim_command(room.sim, "/Party Pla red");
    sim_command(room.sim, "/Party Plc red");
    sim_command(room.sim, "/Party Pld blue");
    ck_assert_uint_eq(talk(&room), 1 << 1 | 1 << 2 | 1 << 4);
    ck_assert_int_eq(room.routes[1], GATHER_ROUTE_STAGE);
    ck_assert_int_eq(room.routes[2], GATHER_ROUTE_PARTY);
    ck_assert_str_eq(gather_voice_state(room.players[0]->client)->party, "red");
    ck_assert_int_eq(
        cJSON_GetArraySize(cJSON_GetObjectItem(sim_command(room.sim, "/Voice"), "players")), 4);
    for (int hidden = 1; hidden >= 0; hidden--) {
        for (size_t i = 1; i < room.count; i++) {
            hide(&room, i, hidden);
        }
        ck_assert_uint_eq(talk(&room), hidden ? 0 : 1 << 1 | 1 << 2 | 1 << 4);
    }
    room.says[1].mode = GATHER_VOICE_WHISPER;
    sim_command(room.sim, "/Unparty Pla");
    ck_assert_uint_eq(settle_and_talk(&room), 1 << 4);
    sim_destroy(room.sim);
}

START_TEST(a_script_seats_players_unless_it_fails) {
    static const char SCRIPT[] =
        "gather.rpc('seat', function(p) p:setStage(true) p:setParty('red') end)\n"
        "gather.rpc('slip', function(p) p:setStage(false) p:setParty('a\\nb') end)\n"
        "gather.rpc('part', function(p) p:setParty(nil) end)";
    const FileImage files[] = {{"items.json", "[]", 2}, {"scripts/a.lua", SCRIPT, strlen(SCRIPT)}};
    Sim *sim = sim_create(&(SimDef){.files = {files, COUNT_OF(files)}});
    GatherClient *ann = sim_join(sim, "Ann")->client;
    static const char *const CALLS[][2] = {{"seat", "red"}, {"slip", "red"}, {"part", ""}};
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        gather_call(ann, CALLS[i][0], NULL);
        sim_run(sim, US_PER_S);
        ck_assert(gather_voice_state(ann)->on_stage);
        ck_assert_str_eq(gather_voice_state(ann)->party, CALLS[i][1]);
    }
    sim_destroy(sim);
}

// Past the client's own checks.
static void send_raw(GatherClient *client, uint16_t sequence, const uint8_t *opus, size_t size) {
    uint8_t record[VOICE_RECORD_SIZE_MAX];
    VoiceFrame frame = {.sequence = sequence, .opus = opus, .opus_size = size};
    client_send_records(client, false, record,
                        voice_frame_write(VOICE_RECORD_SPOKEN, frame, record));
}

START_TEST(a_mute_holds_through_a_new_login_until_it_runs_out) {
    Room room = open_room();
    add(&room, 0, 0);
    add(&room, 1, GATHER_VOICE_TALK);
    sim_command(room.sim, "/Mute Plb 1m");
    ck_assert_uint_eq(talk(&room), 0);
    room.players[1] = sim_join(room.sim, "Plb");
    sim_run(room.sim, US_PER_S);
    ck_assert(gather_voice_state(room.players[1]->client)->muted);
    send_raw(room.players[1]->client, 0, OPUS, 4);
    ck_assert_uint_eq(talk(&room), 0);
    room.sim->clock_step_s = 120;
    sim_run(room.sim, 2 * US_PER_S);
    ck_assert_uint_eq(talk(&room), 1 << 1);
    sim_destroy(room.sim);
}

START_TEST(bad_frames_and_floods_go_no_further) {
    Room room = open_room();
    add(&room, 0, 0);
    GatherClient *liar = add(&room, 1, GATHER_VOICE_TALK);
    room.says[1].size = 0;
    send_raw(liar, 0, OPUS, 0);
    send_raw(liar, 1, OPUS, sizeof OPUS);
    send_raw(liar, 2, (uint8_t[]){0x18, 0}, 2);    // 60 ms
    send_raw(liar, 3, (uint8_t[]){0x7B, 0x3F}, 2); // 63 frames
    ck_assert_uint_eq(talk(&room), 0);
    for (uint16_t sequence = 0; sequence < 500; sequence++) {
        send_raw(liar, sequence, OPUS, GATHER_VOICE_BYTES_MAX);
    }
    ck_assert_uint_eq(talk(&room), 1 << 1);
    VoiceCounters counters = relay_voice_counters(room.sim->host->relay);
    ck_assert_uint_eq(counters.accepted, VOICE_RATE.burst);
    ck_assert_uint_eq(counters.accepted + counters.refused, 504);
    sim_destroy(room.sim);
}

START_TEST(the_body_waits_for_the_voice) {
    Room room = open_room();
    GatherClient *listener = add(&room, 0, 0);
    GatherClient *speaker = add(&room, 1, GATHER_VOICE_TALK);
    uint32_t id = room.players[1]->id;
    GatherHandPose hands = {sizeof hands,
                            true,
                            true,
                            .eye_height = 1.5f,
                            .head.rotation[3] = 1,
                            .palms = {{.rotation[3] = 1}, {.rotation[3] = 1}}};
    GatherPresence presence = {.size = sizeof presence};
    for (int i = 0; i < 60; i++) {
        hands.head.position[1] = 1 + (float)i / 100;
        gather_send_hands(speaker, &hands);
        gather_send_voice(speaker, &room.says[1]);
        sim_run(room.sim, 34 * US_PER_MS);
        gather_set_voice_delay(listener, id, 150);
        ck_assert(
            gather_present(listener, id, &presence, NULL, &(GatherHandPose){.size = sizeof hands}));
    }
    ck_assert_float_eq_tol(presence.delay_ms, 150, 1);
    sim_destroy(room.sim);
}

static float seen_tongue(Room *room, size_t index) {
    GatherFace face = {sizeof face, GATHER_FACE_ARKIT, .gaze_yaw = 0.3f,
                       .arkit[GATHER_ARKIT_TONGUE_OUT] = 0.6f};
    for (int i = 0; i < 100; i++) {
        gather_send_face(room->players[index]->client, &face);
        sim_run(room->sim, 11 * US_PER_MS);
    }
    GatherFace seen = {.size = sizeof seen};
    gather_face(room->players[0]->client, room->players[index]->id, &seen);
    ck_assert_float_eq_tol(seen.gaze_yaw, seen.kind == GATHER_FACE_ARKIT ? 0.3f : 0, 0.01f);
    return seen.arkit[GATHER_ARKIT_TONGUE_OUT];
}

START_TEST(faces_reach_only_those_near) {
    Room room = open_room();
    GatherClient *viewer = add(&room, 0, 0);
    GatherClient *near = add(&room, 9, 0);
    add(&room, 11, 0);
    ck_assert_float_eq_tol(seen_tongue(&room, 1), 0.6f, 0.005f);
    ck_assert_float_eq(seen_tongue(&room, 2), 0);
    GatherFace face = {.size = sizeof face};
    sim_run(room.sim, US_PER_S);
    ck_assert(gather_face(viewer, room.players[1]->id, &face));
    ck_assert_int_eq(face.kind, GATHER_FACE_VRM);
    hide(&room, 1, true);
    ck_assert_float_eq(seen_tongue(&room, 1), 0);
    face.gaze_pitch = NAN;
    ck_assert_int_eq(gather_send_face(near, &face), GATHER_ERROR_INVALID);
    sim_destroy(room.sim);
}

START_TEST(records_have_the_documented_bytes) {
    uint8_t record[VOICE_RECORD_SIZE_MAX];
    VoiceFrame frame = {
        GATHER_ROUTE_PARTY, 7, 250, GATHER_VOICE_SHOUT, true, 25, 0x102, 0x304, OPUS, 2};
    const uint8_t heard[] = {54, 12, 1, 7, 0xFA, 1, 6, 25, 2, 1, 4, 3, 0x78, 1};
    ck_assert_uint_eq(voice_frame_write(VOICE_RECORD_HEARD, frame, record), sizeof heard);
    ck_assert_mem_eq(record, heard, sizeof heard);
    FaceFrame face = {7, 0x304, {GATHER_FACE_VRM, {-1, 2}, {[0] = 9, [11] = 255}}};
    const uint8_t seen[] = {57, 10, 7, 4, 3, 0, 0xFF, 2, 1, 9, 8, 255};
    ck_assert_uint_eq(face_frame_write(FACE_RECORD_SEEN, face, record), sizeof seen);
    ck_assert_mem_eq(record, seen, sizeof seen);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, each_mode_has_its_range);
    tcase_add_test(tests, the_best_eight_are_heard_and_claimed_loudness_gains_nothing);
    tcase_add_test(tests, stage_and_party_carry_anywhere_but_not_past_a_block);
    tcase_add_test(tests, a_script_seats_players_unless_it_fails);
    tcase_add_test(tests, a_mute_holds_through_a_new_login_until_it_runs_out);
    tcase_add_test(tests, bad_frames_and_floods_go_no_further);
    tcase_add_test(tests, the_body_waits_for_the_voice);
    tcase_add_test(tests, faces_reach_only_those_near);
    tcase_add_test(tests, records_have_the_documented_bytes);
}
