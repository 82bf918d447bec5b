#include "server/host/connection/dispatch.h"

#include "server/host/chat.h"
#include "server/host/connection/handshake.h"
#include "server/host/connection/limits.h"
#include "server/host/connection/presence.h"
#include "server/host/connection/share.h"
#include "server/host/connection/unreliable.h"
#include "server/host/players.h"

// Returns false if it ended the connection.
static bool count_against_rate(Host *host, Connection *connection) {
    if (rate_allow(&connection->records, RECORD_RATE, host->now_us)) {
        return true;
    }
    connection_end(host, connection, DISCONNECT_FLOODING, "Your game sent far too many messages.");
    return false;
}

// A walking crowd would cost as many datagrams in acknowledgements as it does in poses. Each move
// of a stream is outdated by the next, so only the last needs one, and it is the one that repeats.
static void take_move(Host *host, Connection *connection, const MoveMessage *move) {
    bool in_stream = move->sequence != connection->last_move_sequence &&
                     connection->last_move_us + MOVE_STREAM_GAP_US > host->now_us;
    connection->last_move_sequence = move->sequence;
    connection->last_move_us = host->now_us;
    game_move(host->game, connection->slot, move);
    if (!in_stream) {
        unreliable_send(host, connection,
                        &(Message){MESSAGE_MOVE_ACK, .move_ack = {move->sequence}});
    }
}

static void take_pose(Host *host, uint16_t slot, const Record *record) {
    Reach reach;
    if (relay_receive(host->relay, slot, record) && game_wants_reach(host->game, slot) &&
        relay_reach(host->relay, slot, &reach)) {
        game_reach(host->game, slot, &reach);
    }
}

static void take_request(Host *host, Connection *connection, const Message *request) {
    uint16_t slot = connection->slot;
    if (request->type != MESSAGE_STOP_GATHERING && share_is_used_up(host, connection)) {
        players_refuse(host, slot, request->type, "rate",
                       "That is too much at once, with so many players near.");
        return;
    }
    uint64_t since = host->news_cost;
    if (request->type == MESSAGE_CHAT) {
        chat_receive(host, slot, request->chat.text);
    } else if (request->type != MESSAGE_SET_APPEARANCE) {
        game_request(host->game, slot, request);
    } else if (game_set_appearance(host->game, slot, &request->set_appearance.appearance)) {
        players_announce_change(host, slot);
    }
    share_charge(host, connection, since);
}

// `lane_source` is where the message came from, if it came on the lane.
static void take_message(Host *host, Connection *connection, const Message *message,
                         const Address *lane_source) {
    uint16_t slot = connection->slot;
    switch (message->type) {
    case MESSAGE_LOGIN:
        players_refuse(host, slot, message->type, "loggedIn", "You are logged in already.");
        break;
    case MESSAGE_CLOCK_PING:
        unreliable_send(
            host, connection,
            &(Message){MESSAGE_CLOCK_PONG,
                       .clock_pong = {message->clock_ping.client_time_us, host->now_us}});
        break;
    case MESSAGE_LANE_PROBE:
        if (lane_source) {
            unreliable_probed(host, connection, *lane_source, message->lane_probe.token);
        }
        break;
    case MESSAGE_MOVE:
        take_move(host, connection, &message->move);
        break;
    default:
        take_request(host, connection, message);
    }
}

static void refuse_unreadable(Host *host, Connection *connection, MessageType type,
                              uint32_t passed_max) {
    Error why;
    if (passed_max > 0) {
        error_set(&why, "A text or a list in that %s is over its limit of %u.", message_name(type),
                  passed_max);
    } else {
        error_set(&why, "A field of that %s is missing or not valid.", message_name(type));
    }
    if (connection->stage == STAGE_PLAYING) {
        players_refuse(host, connection->slot, type, passed_max > 0 ? "tooLong" : "malformed",
                       why.message);
    } else {
        connection_end(host, connection, DISCONNECT_PROTOCOL, why.message);
    }
}

static void take_record(Host *host, Connection *connection, const Record *record,
                        const Address *lane_source) {
    bool playing = connection->stage == STAGE_PLAYING;
    if (playing && record_is_pose(record->type)) {
        take_pose(host, connection->slot, record);
        return;
    }
    Message message;
    MessageText text;
    MessageReadResult result = message_read(record, FROM_CLIENT, &message, &text);
    if (result == MESSAGE_READ_UNKNOWN) {
        return;
    }
    if (!playing && message.type != MESSAGE_LOGIN) {
        connection_end(host, connection, DISCONNECT_PROTOCOL, "The first message must be a login.");
    } else if (result == MESSAGE_READ_MALFORMED) {
        refuse_unreadable(host, connection, message.type, text.passed_max);
    } else if (playing) {
        take_message(host, connection, &message, lane_source);
    } else {
        presence_login(host, connection, &message.login);
    }
}

// From the login stage on, a connection that is ended stays allocated until the next update.
static void take_records(Host *host, Connection *connection, const uint8_t *records, size_t size,
                         const Address *lane_source) {
    Stream stream = stream_reader(records, size, NULL, 0);
    Record record;
    for (bool first = true; connection->stage != STAGE_CLOSING && record_next(&stream, &record);
         first = false) {
        if (first || count_against_rate(host, connection)) {
            take_record(host, connection, &record, lane_source);
        }
    }
    if (stream.failed) {
        connection_end(host, connection, DISCONNECT_PROTOCOL,
                       "A record is longer than the packet that holds it.");
    }
}

static void take_reliable(Host *host, Connection *connection, uint8_t *packet, size_t size) {
    if (size > CLIENT_PACKET_SIZE_MAX) {
        connection_end(host, connection, DISCONNECT_PROTOCOL, "A packet is over 4,096 bytes.");
    } else if (connection->stage < STAGE_LOGIN) {
        handshake_take_packet(host, connection, packet, size);
    } else if (noise_open(&connection->channel, packet, size)) {
        take_records(host, connection, packet, size - CIPHER_TAG_SIZE, NULL);
    } else {
        connection_end(host, connection, DISCONNECT_PROTOCOL, "A packet failed to decrypt.");
    }
}

void dispatch_packet(Host *host, Connection *connection, Channel channel, uint8_t *packet,
                     size_t size) {
    if (connection->stage == STAGE_CLOSING || !count_against_rate(host, connection)) {
        return;
    }
    if (channel == CHANNEL_RELIABLE) {
        take_reliable(host, connection, packet, size);
    } else if (connection->stage == STAGE_PLAYING &&
               seal_open(&connection->seals[PATH_ENET], packet, size)) {
        take_records(host, connection, packet + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD, NULL);
    } else {
        host->counters.packets_ignored++;
    }
}

bool dispatch_lane(Host *host, Connection *connection, Address from, uint8_t *datagram,
                   size_t size) {
    // Anyone can send these, so one counts against the player only once it proves to be theirs.
    if (!(connection->features & FEATURE_LANE) || !address_same_host(from, connection->address) ||
        size > DATAGRAM_SIZE_MAX || !seal_open(&connection->seals[PATH_LANE], datagram, size)) {
        return false;
    }
    if (count_against_rate(host, connection)) {
        take_records(host, connection, datagram + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD, &from);
    }
    return true;
}
