// What a server sends, into a real client: before the welcome, and after.
#include "base/humanoid.h"
#include "tests/fuzz/shown.h"
#include "tests/fuzz/small_world.h"
#include "tests/fuzz/stand_in.h"
#include "tests/fuzz/visit.h"

// What a game does each frame.
static void play_frame(GatherClient *client, const GatherBodyPose *body) {
    for (uint32_t i = 0; i < gather_event_count(client); i++) {
        shown_read_event(gather_event(client, i));
    }
    shown_present_players(client);
    gather_move(client, (double[]){1, 0, 2}, 0);
    gather_send_body(client, body, 0);
    gather_timeout_ms(client);
}

static void play(FuzzBytes input, StandInStage stage, GatherPoseMode pose_mode) {
    StandIn server;
    stand_in_start(&server, stage, pose_mode);
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    for (Step step; step_next(&input, &step);) {
        stand_in_play(&server, &step);
        play_frame(server.client, &body);
    }
    shown_read_world(server.client);
    stand_in_end(&server);
}

// The first byte says how far the server gets in good order.
static int run_handshake(const uint8_t *data, size_t size) {
    FuzzBytes input = {data, size};
    StandInStage stage = fuzz_take_byte(&input) % STAND_IN_WELCOMED;
    play(input, stage, GATHER_POSES_ANNOUNCE);
    return 0;
}

static Buffer *new_seed(FuzzCorpus *corpus, uint8_t first) {
    Buffer *seed = fuzz_new_seed(corpus);
    buffer_append(seed, &first, 1);
    return seed;
}

static void append_greeting(Buffer *seed, Greeting greeting) {
    uint8_t packet[GREETING_SIZE_MAX];
    Stream stream = stream_writer(packet, sizeof packet);
    greeting_serialize(&stream, &greeting);
    step_append(seed, STEP_PLAIN, ROUTE_RELIABLE, packet, stream.at);
}

static void sow_handshake(FuzzCorpus *corpus) {
    append_greeting(new_seed(corpus, STAND_IN_CONNECTED),
                    (Greeting){GREETING_ACCEPTANCE, 1, 1, NULL, NULL});
    append_greeting(new_seed(corpus, STAND_IN_SECURED),
                    (Greeting){GREETING_REFUSAL, 1, 1, "full", "The server is full."});
    const uint8_t proof[NOISE_OVERHEAD_MAX + 2] = {9};
    step_append(new_seed(corpus, STAND_IN_ACCEPTED), STEP_PLAIN, ROUTE_RELIABLE, proof,
                sizeof proof);

    Buffer *seed = new_seed(corpus, STAND_IN_SECURED);
    WelcomeMessage welcome = {.player_id = 1, .name = "Ann", .features = FEATURE_LANE};
    step_append_message(seed, ROUTE_RELIABLE, (Message){MESSAGE_WELCOME, .welcome = welcome});
    step_append_message(seed, ROUTE_LANE, (Message){MESSAGE_LANE_ECHO, .lane_echo = {5}});
    const uint8_t sealed[SEAL_OVERHEAD + 4] = {SEAL_MARK};
    step_append(seed, STEP_PLAIN, ROUTE_LANE, sealed, sizeof sealed);
    step_append_message(seed, ROUTE_RELIABLE,
                        (Message){MESSAGE_DISCONNECTED, .disconnected = {"shutdown", "Bye."}});
    step_append_wait(seed, 200);
}

// The first byte says what the client does with poses.
static int run_records(const uint8_t *data, size_t size) {
    FuzzBytes input = {data, size};
    GatherPoseMode pose_mode = fuzz_take_byte(&input) % (GATHER_POSES_COUNT + 1);
    play(input, STAND_IN_WELCOMED, pose_mode);
    return 0;
}

// Appends all that the peer has been sent since its welcome.
static void append_heard(Buffer *seed, RawPeer *peer) {
    Stream *rest = &peer->records;
    step_append_records(seed, ROUTE_RELIABLE, rest->input + rest->at, rest->size - rest->at);
    for (size_t i = peer->taken; i < peer->wire->inbox.count; i++) {
        SimPacket packet = peer->wire->inbox.items[i];
        Seal *seal = &peer->seals[packet.route == ROUTE_LANE ? PATH_LANE : PATH_TRANSPORT];
        if (packet.route == ROUTE_RELIABLE) {
            FUZZ_REQUIRE(noise_decrypt(&peer->channel, packet.data, packet.size));
            step_append_records(seed, packet.route, packet.data, packet.size - CIPHER_TAG_SIZE);
        } else if (seal_decrypt(seal, packet.data, packet.size)) {
            step_append_records(seed, packet.route, packet.data + SEAL_HEADER_SIZE,
                                packet.size - SEAL_OVERHEAD);
            step_append_wait(seed, 3);
        }
    }
}

// What a real server tells both players of each visit.
static void sow_records(FuzzCorpus *corpus) {
    FuzzCorpus visits = {0};
    visit_sow(&visits);
    for (size_t i = 0; i < visits.seeds.count; i++) {
        Sim *sim = small_world_start();
        RawPeer bystander = raw_join(sim, "Bystander");
        RawPeer visitor = raw_join(sim, "Visitor");
        const Buffer *visit = &visits.seeds.items[i];
        visit_play(&visitor, NULL, (FuzzBytes){visit->data, visit->size});
        append_heard(new_seed(corpus, GATHER_POSES_ANNOUNCE), &bystander);
        append_heard(new_seed(corpus, GATHER_POSES_ANNOUNCE), &visitor);
        small_world_end(sim);
    }
    fuzz_corpus_free(&visits);

    // The client's own id, as that of another player.
    PlayerEnteredMessage twin = {.player_id = 1, .appearance.height_mm = HEIGHT_DEFAULT_MM};
    step_append_message(new_seed(corpus, GATHER_POSES_ANNOUNCE), ROUTE_RELIABLE,
                        (Message){MESSAGE_PLAYER_ENTERED, .player_entered = twin});
}

const FuzzTarget FUZZ_CLIENT_HANDSHAKE = {"client-handshake", run_handshake, sow_handshake};
const FuzzTarget FUZZ_CLIENT_RECORDS = {"client-records", run_records, sow_records};
