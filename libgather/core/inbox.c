// Opens what the link brings, and hands each record to the part that it is for.
#include "libgather/core/pose_inbox.h"
#include "libgather/core/state.h"
#include "protocol/pose/entry.h"

static void receive_settings(GatherClient *client, const ServerSettingsMessage *settings) {
    GatherSession *session = &client->session;
    session->use_legacy_hand_pose = settings->use_legacy_hand_pose;
    session->tick_ms = settings->tick_ms;
    session->view_range_m = settings->view_range_m;
    session->speed_max_m_per_s = settings->speed_max_m_per_s;
    session->hop_max_m = settings->hop_max_m;
    if (session->use_legacy_hand_pose) {
        client->players.self->shown.tracked = false;
        pose_inbox_drop_bodies(client);
    }
    GatherEvent event = {.type = GATHER_EVENT_SETTINGS,
                         .session = event_queue_keep(&client->events, session, sizeof *session)};
    event_queue_push(&client->events, &event);
}

static void receive_placed(GatherClient *client, const PlacedMessage *placed) {
    outbox_place(&client->outbox, placed->placement);
    client_player_set_root(client->players.self, placed->root);
    client->session.space = placed->space;
    GatherEvent event = {.type = GATHER_EVENT_PLACED,
                         .reason = placed->cause,
                         .space = placed->space,
                         .yaw = client->players.self->shown.yaw};
    position_to_metres(placed->root.position, event.position);
    event_queue_push(&client->events, &event);
}

static void receive_synced(GatherClient *client) {
    client->connection.retry.failures = 0;
    if (client->session.state == GATHER_STATE_JOINED) {
        client->session.state = GATHER_STATE_SYNCED;
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_SYNCED});
    }
}

static bool receive_session_message(GatherClient *client, const Message *message) {
    switch (message->type) {
    case MESSAGE_SERVER_SETTINGS:
        receive_settings(client, &message->server_settings);
        return true;
    case MESSAGE_SYNCED:
        receive_synced(client);
        return true;
    case MESSAGE_NOTICE:
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_NOTICE,
                                                         .reason = message->notice.topic,
                                                         .text = message->notice.text});
        return true;
    case MESSAGE_CLOCK_PONG:
        server_clock_receive_pong(&client->clock, gather_now_us(client),
                                  message->clock_pong.client_time_us, message->clock_pong.time_us);
        return true;
    case MESSAGE_LANE_ECHO:
        lane_receive_echo(&client->lane, client->polled_us, message->lane_echo.token);
        return true;
    case MESSAGE_MOVE_ACK:
        outbox_acknowledge_move(&client->outbox, message->move_ack.sequence);
        return true;
    case MESSAGE_PLACED:
        receive_placed(client, &message->placed);
        return true;
    case MESSAGE_REQUEST_REFUSED:
        event_queue_push(&client->events,
                         &(GatherEvent){.type = GATHER_EVENT_REFUSED,
                                        .request = message->request_refused.request,
                                        .reason = message->request_refused.reason,
                                        .text = message->request_refused.message});
        return true;
    default:
        return false;
    }
}

static void receive_message(GatherClient *client, const Record *record) {
    Message message;
    MessageText text;
    MessageReadResult result = message_read(record, FROM_SERVER, &message, &text);
    if (result == MESSAGE_READ_UNKNOWN) {
        return;
    }
    if (result == MESSAGE_READ_MALFORMED) {
        connection_fail(client, "protocol", "The server sent a message that cannot be read.");
    } else if (message.type == MESSAGE_DISCONNECTED) {
        connection_fail(client, message.disconnected.reason, message.disconnected.message);
    } else if (client->connection.phase == PHASE_LOGIN) {
        if (message.type == MESSAGE_WELCOME) {
            connection_receive_welcome(client, &message.welcome);
        }
    } else if (!client_players_receive(client, &message) &&
               !receive_session_message(client, &message) &&
               !client_scenery_receive(client, &message) &&
               !client_catalog_receive(client, &message)) {
        client_belongings_receive(client, &message);
    }
}

static void receive_records(GatherClient *client, const uint8_t *records, size_t size) {
    connection_hear(client);
    Stream packet = stream_reader(records, size, NULL, 0);
    Record record;
    while (!client->connection.failed && record_next(&packet, &record)) {
        if (!record_is_pose(record.type)) {
            receive_message(client, &record);
        } else if (client->connection.phase == PHASE_JOINED) {
            pose_inbox_receive(client, &record);
        }
    }
    if (packet.failed) {
        connection_fail(client, "protocol", "The server sent a packet that cannot be read.");
    }
}

static void receive_reliable(GatherClient *client, uint8_t *packet, size_t size) {
    Connection *connection = &client->connection;
    if (connection->phase == PHASE_HANDSHAKE) {
        connection_receive_handshake(client, packet, size);
    } else if (connection->phase == PHASE_LOGIN &&
               handshake_read_refusal(packet, size, &connection->failure)) {
        // Our side of the handshake ends one message before the server's.
        connection->failed = true;
    } else if (connection->phase == PHASE_LOGIN || connection->phase == PHASE_JOINED) {
        if (noise_open(&connection->channel, packet, size)) {
            receive_records(client, packet, size - CIPHER_TAG_SIZE);
        } else {
            connection_fail(client, "corrupt", "A packet was changed or forged on its way here.");
        }
    }
}

static void receive_datagram(GatherClient *client, Path path, uint8_t *datagram, size_t size) {
    Connection *connection = &client->connection;
    bool is_sampled = client->pose_mode == GATHER_POSES_ESTIMATE && size >= BATCH_SIZE_MIN;
    if (is_sampled && random_below(&connection->sampling, ESTIMATE_ONE_IN) != 0) {
        connection->passed_over[path]++;
        return;
    }
    Seal *seal = &connection->seals[path];
    if (!seal_open(seal, datagram, size)) {
        return;
    }
    // They came before this one, so the server is not told that they were lost.
    seal->opened = MIN_OF(seal->opened + connection->passed_over[path], seal->expected);
    connection->passed_over[path] = 0;
    uint64_t *poses = &client->stats.poses_received;
    uint64_t before = *poses;
    receive_records(client, datagram + SEAL_HEADER_SIZE, size - SEAL_OVERHEAD);
    *poses += is_sampled ? (*poses - before) * (ESTIMATE_ONE_IN - 1) : 0;
}

void client_link_received(GatherClient *client, ClientRoute route, uint8_t *packet, size_t size) {
    if (client->connection.failed) {
        return;
    }
    if (route == ROUTE_RELIABLE) {
        receive_reliable(client, packet, size);
    } else if (client->connection.phase == PHASE_JOINED) {
        receive_datagram(client, route == ROUTE_LANE ? PATH_LANE : PATH_ENET, packet, size);
    }
}
