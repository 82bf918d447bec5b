#include "server/host/connection/dispatch.h"

#include "server/host/connection/handshake.h"
#include "server/host/connection/limits.h"
#include "server/host/connection/presence.h"
#include "server/host/connection/unreliable.h"
#include "server/host/players.h"
#include "server/host/requests.h"

// Returns false if it ended the connection.
static bool count_against_rate(Host *host, Connection *connection) {
    if (rate_allow(&connection->records, RECORD_RATE, host->now_us)) {
        return true;
    }
    connection_end(host, connection, DISCONNECT_FLOODING, "Your game sent far too many messages.");
    return false;
}

static void handle_pose(Host *host, uint16_t slot, const Record *record) {
    Reach reach;
    if (relay_receive(host->relay, slot, record) && game_wants_reach(host->game, slot) &&
        relay_reach(host->relay, slot, &reach)) {
        game_reach(host->game, slot, &reach);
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

// `lane_source` is where the record came from, if it came on the lane.
static void handle_record(Host *host, Connection *connection, const Record *record,
                          const Address *lane_source) {
    bool playing = connection->stage == STAGE_PLAYING;
    if (playing && record_is_pose(record->type)) {
        handle_pose(host, connection->slot, record);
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
    } else if (!playing) {
        presence_login(host, connection, &message.login);
    } else if (message.type == MESSAGE_LANE_PROBE && lane_source) {
        unreliable_probed(host, connection, *lane_source, message.lane_probe.token);
    } else {
        requests_handle(host, connection->slot, &message);
    }
}

// From the login stage on, a connection that is ended stays allocated until the next update.
static void handle_records(Host *host, Connection *connection, const uint8_t *records, size_t size,
                           const Address *lane_source) {
    Stream stream = stream_reader(records, size, NULL, 0);
    Record record;
    for (bool first = true; connection->stage != STAGE_CLOSING && record_next(&stream, &record);
         first = false) {
        if (first || count_against_rate(host, connection)) {
            handle_record(host, connection, &record, lane_source);
        }
    }
    if (stream.failed) {
        connection_end(host, connection, DISCONNECT_PROTOCOL,
                       "A record is longer than the packet that holds it.");
    }
}

static void handle_reliable(Host *host, Connection *connection, uint8_t *packet, size_t size) {
    if (size > CLIENT_PACKET_SIZE_MAX) {
        connection_end(host, connection, DISCONNECT_PROTOCOL, "A packet is over 4,096 bytes.");
    } else if (connection->stage < STAGE_LOGIN) {
        handshake_take_packet(host, connection, packet, size);
    } else if (noise_decrypt(&connection->channel, packet, size)) {
        handle_records(host, connection, packet, size - CIPHER_TAG_SIZE, NULL);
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
        handle_reliable(host, connection, packet, size);
    } else if (connection->stage == STAGE_PLAYING &&
               seal_decrypt(&connection->seals[PATH_TRANSPORT], packet, size)) {
        handle_records(host, connection, packet + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD, NULL);
    } else {
        host->counters.packets_ignored++;
    }
}

bool dispatch_lane(Host *host, Connection *connection, Address from, uint8_t *datagram,
                   size_t size) {
    // Anyone can send these, so one counts against the player only once it proves to be theirs.
    if (!(connection->features & FEATURE_LANE) || !address_same_host(from, connection->address) ||
        size > DATAGRAM_SIZE_MAX || !seal_decrypt(&connection->seals[PATH_LANE], datagram, size)) {
        return false;
    }
    if (count_against_rate(host, connection)) {
        handle_records(host, connection, datagram + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD, &from);
    }
    return true;
}
