#include "bench/abuse/scenarios.h"

#include "base/humanoid.h"
#include "protocol/pose/request.h"

#include <string.h>

enum {
    FLOOD_PACKETS_PER_TURN = 100,
    // Just under the server's limit of 1,000 a second, so that the bot is never dropped for it.
    TOLERATED_RECORDS_PER_TURN = 9,
    REPLAY_COPIES = 3,
    // After this many turns of what the server can ignore, a bot does what it cannot.
    PRELUDE_TURNS = 2 * ABUSE_TURNS_PER_S,
    SPEEDER_LEAP_M = 200
};

static void send_message(Abuser *abuser, bool reliably, Message message) {
    uint8_t record[RECORD_SIZE_MAX];
    Stream stream = stream_writer(record, sizeof record);
    message_write(&stream, &message);
    client_send_records(abuser->client, reliably, record, stream.at);
}

static void flood(Abuser *abuser) {
    for (int i = 0; i < FLOOD_PACKETS_PER_TURN / 2; i++) {
        send_message(abuser, false, (Message){MESSAGE_CLOCK_PING, .clock_ping = {0}});
        send_message(abuser, false, (Message){MESSAGE_CHAT, .chat = {"Flood."}});
    }
}

// Valid requests, chosen because each is stored and is news to everyone in range.
static void pester(Abuser *abuser) {
    char avatar[AVATAR_LENGTH_MAX + 1] = {0};
    uint32_t count;
    const GatherStack *bag = gather_bag(abuser->client, &count);
    for (uint64_t i = 0; i < TOLERATED_RECORDS_PER_TURN / 3; i++) {
        uint64_t variety = 3 * abuser->turns + i;
        memset(avatar, 'a' + (int)(variety % 26), AVATAR_LENGTH_MAX);
        gather_set_appearance(abuser->client, avatar, 1.6F, false);
        gather_toggle_cosmetic(abuser->client, 1);
        gather_equip(abuser->client, bag[variety % 2].item);
    }
}

// Each refusal is one more reliable message that the server must hold.
static void ask_unheeding(Abuser *abuser) {
    for (int i = 0; i < TOLERATED_RECORDS_PER_TURN; i++) {
        send_message(abuser, false, (Message){MESSAGE_EQUIP_ITEM, .equip_item = {UINT32_MAX}});
    }
}

static void repeat_last(Abuser *abuser, ClientRoute route) {
    const Buffer *packet = &abuser->last_sent[route];
    if (packet->size > 0) {
        abuser_send_plain(abuser, route, packet->data, packet->size);
    }
}

static void replay(Abuser *abuser) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    gather_send_body(abuser->client, &body, 0);
    for (int i = 0; i < REPLAY_COPIES; i++) {
        repeat_last(abuser, ROUTE_UNRELIABLE);
        repeat_last(abuser, ROUTE_LANE);
    }
    if (abuser->turns == PRELUDE_TURNS) {
        repeat_last(abuser, ROUTE_RELIABLE);
    }
}

// A pose and a loss for each player in range in turn, with a sequence far ahead of their own.
static void impersonate(Abuser *abuser) {
    GatherClient *client = abuser->client;
    uint32_t count = gather_player_count(client);
    uint32_t victim = count > 0 ? gather_player_at(client, (uint32_t)(abuser->turns % count))->id
                                : gather_self(client)->id + 1;
    PoseHeader header = {victim, (1U << 30) + (uint32_t)abuser->turns,
                         gather_server_time_ms(client)};
    uint8_t records[DATAGRAM_SIZE_MAX];
    Stream stream = stream_writer(records, sizeof records);
    pose_request_write(&stream, &(PoseRequest){.type = POSE_RECORD_PLAIN_BODY, .header = header});
    pose_request_write(&stream, &(PoseRequest){.type = POSE_RECORD_LOSS, .header = header});
    client_send_records(client, false, records, stream.at);
}

static void speed(Abuser *abuser) {
    double position[3];
    memcpy(position, gather_self(abuser->client)->position, sizeof position);
    position[0] += SPEEDER_LEAP_M;
    client_send_move(abuser->client, (Root){position_from_metres(position), 0});
}

static void send_oversized(Abuser *abuser) {
    static const uint8_t FILLER[SERVER_PACKET_SIZE_MAX] = {SEAL_MARK};
    abuser_send_plain(abuser, ROUTE_LANE, FILLER, DATAGRAM_SIZE_MAX + 1);
    abuser_send_plain(abuser, ROUTE_LANE, FILLER, sizeof FILLER);
    abuser_send_plain(abuser, ROUTE_UNRELIABLE, FILLER, UNRELIABLE_SIZE_MAX);
    if (abuser->turns == PRELUDE_TURNS) {
        abuser_send_plain(abuser, ROUTE_RELIABLE, FILLER, sizeof FILLER);
    }
}

const AbuseScenario *abuse_scenario_find(const char *name) {
    static const AbuseScenario SCENARIOS[] = {
        {"flood", .act = flood},
        {"pester", .act = pester},
        {"deaf", .act = ask_unheeding, .deaf = true},
        {"half-open", .act = NULL},
        {"replay", .act = replay},
        {"impostor", .act = impersonate},
        {"speeder", .act = speed},
        {"oversize", .act = send_oversized},
    };
    for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++) {
        if (strcmp(SCENARIOS[i].name, name) == 0) {
            return &SCENARIOS[i];
        }
    }
    return NULL;
}
