#include "gatherbot/hostile/mischief.h"

#include "base/humanoid.h"
#include "protocol/pose/request.h"

#include <string.h>

enum {
    FLOOD_PACKETS_PER_TURN = 100,
    // Just under the server's limit of 1,000 a second, so that the bot is never dropped for it.
    TOLERATED_RECORDS_PER_TURN = 9,
    REPLAY_COPIES = 3,
    // After this many turns of what the server can ignore, a bot does what it cannot.
    PRELUDE_TURNS = 2 * MISCHIEF_TURNS_PER_S,
    SPEEDER_LEAP_M = 200
};

static void send_message(Rogue *rogue, bool reliably, Message message) {
    uint8_t record[RECORD_SIZE_MAX];
    Stream stream = stream_writer(record, sizeof record);
    message_write(&stream, &message);
    client_send_records(rogue->client, reliably, record, stream.at);
}

static void flood(Rogue *rogue) {
    for (int i = 0; i < FLOOD_PACKETS_PER_TURN / 2; i++) {
        send_message(rogue, false, (Message){MESSAGE_CLOCK_PING, .clock_ping = {0}});
        send_message(rogue, false, (Message){MESSAGE_CHAT, .chat = {"Flood."}});
    }
}

// Valid requests, chosen because each is stored and is news to everyone in range.
static void pester(Rogue *rogue) {
    char avatar[AVATAR_LENGTH_MAX + 1] = {0};
    uint32_t count;
    const GatherStack *bag = gather_bag(rogue->client, &count);
    for (uint64_t i = 0; i < TOLERATED_RECORDS_PER_TURN / 3; i++) {
        uint64_t variety = 3 * rogue->turns + i;
        memset(avatar, 'a' + (int)(variety % 26), AVATAR_LENGTH_MAX);
        gather_set_appearance(rogue->client, avatar, 1.6F, false);
        gather_toggle_cosmetic(rogue->client, 1);
        gather_equip(rogue->client, bag[variety % 2].item);
    }
}

// Each refusal is one more reliable message that the server must hold.
static void ask_unheeding(Rogue *rogue) {
    for (int i = 0; i < TOLERATED_RECORDS_PER_TURN; i++) {
        send_message(rogue, false, (Message){MESSAGE_EQUIP_ITEM, .equip_item = {UINT32_MAX}});
    }
}

static void repeat_last(Rogue *rogue, ClientRoute route) {
    const Buffer *packet = &rogue->last_sent[route];
    if (packet->size > 0) {
        rogue_send_plain(rogue, route, packet->data, packet->size);
    }
}

static void replay(Rogue *rogue) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    gather_send_body(rogue->client, &body, 0);
    for (int i = 0; i < REPLAY_COPIES; i++) {
        repeat_last(rogue, ROUTE_UNRELIABLE);
        repeat_last(rogue, ROUTE_LANE);
    }
    if (rogue->turns == PRELUDE_TURNS) {
        repeat_last(rogue, ROUTE_RELIABLE);
    }
}

// A pose and a loss for each player in range in turn, with a sequence far ahead of their own.
static void impersonate(Rogue *rogue) {
    GatherClient *client = rogue->client;
    uint32_t count = gather_player_count(client);
    uint32_t victim = count > 0 ? gather_player_at(client, (uint32_t)(rogue->turns % count))->id
                                : gather_self(client)->id + 1;
    PoseHeader header = {victim, (1U << 30) + (uint32_t)rogue->turns,
                         gather_server_time_ms(client)};
    uint8_t records[DATAGRAM_SIZE_MAX];
    Stream stream = stream_writer(records, sizeof records);
    pose_request_write(&stream, &(PoseRequest){.type = POSE_RECORD_PLAIN_BODY, .header = header});
    pose_request_write(&stream, &(PoseRequest){.type = POSE_RECORD_LOSS, .header = header});
    client_send_records(client, false, records, stream.at);
}

static void speed(Rogue *rogue) {
    double position[3];
    memcpy(position, gather_self(rogue->client)->position, sizeof position);
    position[0] += SPEEDER_LEAP_M;
    client_send_move(rogue->client, (Root){position_from_metres(position), 0});
}

static void send_oversized(Rogue *rogue) {
    static const uint8_t FILLER[SERVER_PACKET_SIZE_MAX] = {SEAL_MARK};
    rogue_send_plain(rogue, ROUTE_LANE, FILLER, DATAGRAM_SIZE_MAX + 1);
    rogue_send_plain(rogue, ROUTE_LANE, FILLER, sizeof FILLER);
    rogue_send_plain(rogue, ROUTE_UNRELIABLE, FILLER, UNRELIABLE_SIZE_MAX);
    if (rogue->turns == PRELUDE_TURNS) {
        rogue_send_plain(rogue, ROUTE_RELIABLE, FILLER, sizeof FILLER);
    }
}

const Mischief *mischief_find(const char *name) {
    static const Mischief MISCHIEFS[] = {
        {"flood", .act = flood},
        {"pester", .act = pester},
        {"deaf", .act = ask_unheeding, .deaf = true},
        {"half-open", .act = NULL},
        {"replay", .act = replay},
        {"impostor", .act = impersonate},
        {"speeder", .act = speed},
        {"oversize", .act = send_oversized},
    };
    for (size_t i = 0; i < COUNT_OF(MISCHIEFS); i++) {
        if (strcmp(MISCHIEFS[i].name, name) == 0) {
            return &MISCHIEFS[i];
        }
    }
    return NULL;
}
