#include "server/host/dispatch.h"
#include "server/host/voice.h"

#include "server/host/access.h"
#include "server/host/connection/connection_limits.h"
#include "server/host/host_state.h"
#include "server/host/loading/fetch.h"
#include "server/host/requests.h"
#include "server/host/safety.h"
#include "server/host/scripts.h"
#include "server/host/worlds/neighbours.h"

#include <assert.h>
#include <string.h>

static void end_for_protocol(Host *host, Connection *connection, const char *message) {
    connections_end(&host->connections, connection, DISCONNECT_PROTOCOL, message);
}

// Returns false if it ended the connection.
static bool count_against_rate(Host *host, Connection *connection) {
    connection->heard_us = host->now_us;
    if (rate_allow(&connection->records, RECORD_RATE, host->now_us)) {
        return true;
    }
    connections_end(&host->connections, connection, DISCONNECT_FLOODING,
                    "Your game sent far too many messages.");
    return false;
}

static void handle_login(Host *host, Connection *connection, const LoginMessage *login) {
    Verdict verdict = access_login(host, connection->slot, connection->link.client_key, login);
    connection->login_is_pending = verdict.is_pending;
    if (verdict.refusal != DISCONNECT_NONE) {
        connections_end(&host->connections, connection, verdict.refusal, verdict.why.message);
    } else if (verdict.is_pending) {
        // It may have to outwait the lease of a world that has died.
        connection->deadline_us =
            MAX_OF(connection->deadline_us, host->fetches[connection->slot].deadline_us + US_PER_S);
    } else {
        neighbours_note_login(host, connection->slot, verdict.player_id);
        players_join(host->players, connection, verdict.player_id, login, verdict.after);
        safety_player_joined(host, connection->slot);
        fetch_clear(&host->fetches[connection->slot]);
        voice_refresh(host, verdict.player_id);
        scripts_player_joined(host->scripts, connection->slot);
        feed_add(&host->journal, host->unix_s, "playerJoined", verdict.player_id, NULL);
    }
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
        players_refuse(host->players, connection->slot, type,
                       passed_max > 0 ? "tooLong" : "malformed", why.message);
    } else {
        end_for_protocol(host, connection, why.message);
    }
}

static void hold_record(Host *host, Connection *connection, const Record *record) {
    buffer_append(&connection->held_records, record, sizeof *record);
    buffer_append(&connection->held_records, record->body, record->size);
    slot_set_add(&host->waiting, connection->slot);
    if (connection->held_records.size > HELD_REQUESTS_SIZE_MAX) {
        connections_end(&host->connections, connection, DISCONNECT_FLOODING,
                        "Your game sent far too many messages.");
    }
}

// `lane_source` is where the record came from, if it came on the lane.
static void handle_record(Host *host, Connection *connection, const Record *record,
                          const Address *lane_source, RequestTry try) {
    bool playing = connection->stage == STAGE_PLAYING;
    if (playing && record_is_pose(record->type)) {
        handle_pose(host, connection->slot, record);
        return;
    }
    if (!playing && record->type == RECORD_TICKET) {
        access_add_ticket_part(host, connection->slot, record);
        return;
    }
    Message message;
    MessageText text;
    MessageReadResult result = message_read(record, FROM_CLIENT, &message, &text);
    if (result == MESSAGE_READ_UNKNOWN) {
        return;
    }
    if (slot_set_has(&host->waiting, connection->slot) && requests_keep_order(message.type)) {
        hold_record(host, connection, record);
        return;
    }
    bool must_wait = false;
    if (playing) {
        players_begin_request(host->players, connection->slot, &message);
    }
    if (!playing && message.type != MESSAGE_LOGIN) {
        end_for_protocol(host, connection, "The first message must be a login.");
    } else if (result == MESSAGE_READ_MALFORMED) {
        refuse_unreadable(host, connection, message.type, text.passed_max);
    } else if (!playing) {
        handle_login(host, connection, &message.login);
    } else if (message.type == MESSAGE_LANE_PROBE && lane_source) {
        link_answer_probe(&connection->link, host->now_us, &host->entropy, *lane_source,
                          message.lane_probe.token);
    } else {
        must_wait = !requests_handle(host, connection->slot, &message, try);
    }
    players_end_request(host->players, must_wait ? NULL : &message);
    if (must_wait) {
        hold_record(host, connection, record);
    }
    scripts_run_events(host->scripts);
}

// The link is secure by now, so a connection that is ended stays allocated until the next update.
static void handle_records(Host *host, Connection *connection, const uint8_t *records, size_t size,
                           const Address *lane_source) {
    Stream stream = stream_reader(records, size, NULL, 0);
    Record record;
    for (bool first = true; connection->stage != STAGE_CLOSING && !connection->login_is_pending &&
                            record_next(&stream, &record);
         first = false) {
        if (first || count_against_rate(host, connection)) {
            handle_record(host, connection, &record, lane_source, REQUEST_FIRST_TRY);
        }
    }
    if (stream.failed) {
        end_for_protocol(host, connection, "A record is longer than the packet that holds it.");
    } else if (connection->login_is_pending) {
        // A client need not wait for its welcome, so what follows a slow login is kept.
        buffer_append(&connection->held_records, records + stream.at, size - stream.at);
        if (connection->held_records.size > CLIENT_PACKET_SIZE_MAX) {
            end_for_protocol(host, connection, "Over 4,096 bytes came before the welcome.");
        }
    }
}

void dispatch_login(Host *host, uint16_t slot, const LoginMessage *login) {
    Connection *connection = host->connections.by_slot[slot];
    assert(connection && connection->stage == STAGE_JOINING);
    handle_login(host, connection, login);
    if (connection->stage == STAGE_PLAYING && connection->held_records.size > 0) {
        Buffer held = connection->held_records;
        connection->held_records = (Buffer){0};
        handle_records(host, connection, held.data, held.size, NULL);
        buffer_free(&held);
    }
}

static void resume_requests(Host *host, Connection *connection) {
    Buffer held = connection->held_records;
    connection->held_records = (Buffer){0};
    slot_set_remove(&host->waiting, connection->slot);
    Record record;
    for (size_t at = 0; at < held.size && connection->stage == STAGE_PLAYING;
         at += sizeof record + record.size) {
        memcpy(&record, held.data + at, sizeof record);
        record.body = held.data + at + sizeof record;
        handle_record(host, connection, &record, NULL, at == 0 ? REQUEST_RETRY : REQUEST_FIRST_TRY);
    }
    buffer_free(&held);
}

void dispatch_resume_requests(Host *host) {
    for (uint16_t slot = 0; slot_set_next(&host->waiting, &slot); slot++) {
        if (fetch_is_ready(&host->fetches[slot])) {
            resume_requests(host, host->connections.by_slot[slot]);
        }
    }
}

static void handle_handshake(Host *host, Connection *connection, uint8_t *packet, size_t size) {
    Error why;
    DisconnectReason refusal =
        link_handshake(&connection->link, &host->identity, &host->entropy, packet, size, &why);
    if (refusal == DISCONNECT_NONE) {
        connections_extend_deadline(&host->connections, connection);
    } else {
        connections_end(&host->connections, connection, refusal, why.message);
    }
}

static void handle_reliable(Host *host, Connection *connection, uint8_t *packet, size_t size) {
    if (size > CLIENT_PACKET_SIZE_MAX) {
        end_for_protocol(host, connection, "A packet is over 4,096 bytes.");
    } else if (!connection->link.is_secure) {
        handle_handshake(host, connection, packet, size);
    } else if (noise_decrypt(&connection->link.channel, packet, size)) {
        handle_records(host, connection, packet, size - CIPHER_TAG_SIZE, NULL);
    } else {
        end_for_protocol(host, connection, "A packet failed to decrypt.");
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
               seal_decrypt(&connection->link.seals[PATH_TRANSPORT], packet, size)) {
        handle_records(host, connection, packet + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD, NULL);
    } else {
        host->connections.counters.packets_ignored++;
    }
}

// Anyone can send these, so one counts against the player only once it proves to be theirs.
void dispatch_lane(Host *host, Address from, uint8_t *datagram, size_t size) {
    uint16_t slot = NO_SLOT;
    seal_peek_slot(datagram, size, &slot);
    Connection *connection = connections_playing(&host->connections, slot);
    if (!connection || !link_open_lane_datagram(&connection->link, from, datagram, size)) {
        host->connections.counters.packets_ignored++;
    } else if (count_against_rate(host, connection)) {
        handle_records(host, connection, datagram + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD, &from);
    }
}
