// Opens what the link brings, and hands each record to the part that it is for.
#include "libgather/core/faces.h"
#include "libgather/core/pose_inbox.h"
#include "libgather/core/pose_sender.h"
#include "libgather/core/state.h"
#include "libgather/core/voice.h"
#include "protocol/disconnect.h"

// --- Messages about the connection. ---

static void handle_welcome(GatherClient *client, const WelcomeMessage *welcome) {
    ClientConnection *connection = &client->connection;
    if (!client_players_add_self(&client->players, welcome, &connection->login->appearance)) {
        client_connection_fail_for_memory(connection);
        return;
    }
    uint32_t features = client_connection_welcome(connection, welcome);
    client_outbox_start(&client->outbox, connection, features & FEATURE_LANE);
    client->status_due_us = connection->polled_us + STATUS_INTERVAL_US;
    // The last catalog was kept until now, for the events that ended its connection.
    client_catalog_clear(&client->catalog);
    pose_sender_start(client);
    client_voice_start(client);
    event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_JOINED,
                                                     .player_id = welcome->player_id,
                                                     .text = welcome->name});
}

static void handle_transfer(GatherClient *client, const Message *message) {
    if (client_connection_is_open(&client->connection)) {
        GatherEvent event = {.type = GATHER_EVENT_TRANSFER, .text = message->transfer.world};
        event_queue_push(&client->events, &event);
        client_connection_transfer(&client->connection, &message->transfer);
    }
}

static void report_turning_back(GatherClient *client) {
    ConnectionFailure *why = &client->connection.turned_back;
    if (why->reason[0]) {
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_REFUSED,
                                                         .request = message_name(MESSAGE_TRANSFER),
                                                         .reason = why->reason,
                                                         .text = why->text});
        why->reason[0] = '\0';
    }
}

static void handle_settings(GatherClient *client, const Message *message) {
    const ServerSettingsMessage *settings = &message->server_settings;
    GatherSession *session = &client->connection.session;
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

static void handle_placed(GatherClient *client, const Message *message) {
    const PlacedMessage *placed = &message->placed;
    client_outbox_place(&client->outbox, placed->placement);
    client_player_set_root(client->players.self, placed->root);
    client->connection.session.space = placed->space;
    GatherEvent event = {.type = GATHER_EVENT_PLACED,
                         .reason = placed->cause,
                         .space = placed->space,
                         .yaw = client->players.self->shown.yaw};
    position_to_metres(placed->root.position, event.position);
    event_queue_push(&client->events, &event);
}

static void handle_synced(GatherClient *client, const Message *message) {
    (void)message;
    client->connection.retries = 0;
    if (client->connection.session.state == GATHER_STATE_JOINED) {
        client->connection.session.state = GATHER_STATE_SYNCED;
        report_turning_back(client);
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_SYNCED});
    }
}

static void handle_clock_pong(GatherClient *client, const Message *message) {
    client_connection_receive_pong(&client->connection, message->clock_pong.client_time_us,
                                   message->clock_pong.time_us);
}

static void handle_lane_echo(GatherClient *client, const Message *message) {
    client_outbox_receive_echo(&client->outbox, message->lane_echo.token);
}

static void handle_move_ack(GatherClient *client, const Message *message) {
    client_outbox_acknowledge_move(&client->outbox, message->move_ack.sequence);
}

// --- News: messages that become an event, and leave little or no state. ---

static void handle_notice(GatherClient *client, const Message *message) {
    GatherEvent event = {
        .type = GATHER_EVENT_NOTICE, .reason = message->notice.topic, .text = message->notice.text};
    event_queue_push(&client->events, &event);
}

static void handle_request_refused(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_REFUSED,
                         .request = message->request_refused.request,
                         .reason = message->request_refused.reason,
                         .text = message->request_refused.message};
    event_queue_push(&client->events, &event);
}

static void handle_call_result(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_CALL_RESULT,
                         .text = message->call_result.name,
                         .json = message->call_result.result};
    event_queue_push(&client->events, &event);
}

static void handle_request_done(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_DONE, .request = message->request_done.request};
    event_queue_push(&client->events, &event);
}

static void handle_chat_heard(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_CHAT,
                         .player_id = message->chat_heard.player_id,
                         .text = message->chat_heard.text};
    event_queue_push(&client->events, &event);
}

static void handle_level_gained(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_LEVEL_GAINED,
                         .player_id = message->level_gained.player_id,
                         .skill = message->level_gained.skill,
                         .level = message->level_gained.level};
    event_queue_push(&client->events, &event);
}

static void handle_gathering_started(GatherClient *client, const Message *message) {
    client->players.self->shown.resource_id = message->gathering_started.resource_id;
    GatherEvent event = {.type = GATHER_EVENT_GATHERING_STARTED,
                         .resource_id = message->gathering_started.resource_id};
    event_queue_push(&client->events, &event);
}

static void handle_gathering_stopped(GatherClient *client, const Message *message) {
    client->players.self->shown.resource_id = 0;
    GatherEvent event = {.type = GATHER_EVENT_GATHERING_STOPPED,
                         .reason = message->gathering_stopped.reason};
    event_queue_push(&client->events, &event);
}

static void handle_crafting_started(GatherClient *client, const Message *message) {
    client->world.crafting = message->crafting_started.recipe;
    GatherEvent event = {.type = GATHER_EVENT_CRAFTING_STARTED,
                         .recipe = message->crafting_started.recipe,
                         .quantity = message->crafting_started.count};
    event_queue_push(&client->events, &event);
}

static void handle_crafting_stopped(GatherClient *client, const Message *message) {
    client->world.crafting = 0;
    GatherEvent event = {.type = GATHER_EVENT_CRAFTING_STOPPED,
                         .reason = message->crafting_stopped.reason};
    event_queue_push(&client->events, &event);
}

static void handle_crafting_failed(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_CRAFTING_FAILED,
                         .recipe = message->crafting_failed.recipe};
    event_queue_push(&client->events, &event);
}

static void handle_item_gained(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_ITEM_GAINED,
                         .item = message->item_gained.item,
                         .quantity = message->item_gained.quantity};
    event_queue_push(&client->events, &event);
}

static void handle_xp_gained(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_XP_GAINED,
                         .skill = message->xp_gained.skill,
                         .xp = message->xp_gained.xp_tenths / 10.0};
    event_queue_push(&client->events, &event);
}

static void handle_swing_landed(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_SWING_LANDED,
                         .resource_id = message->swing_landed.resource_id};
    event_queue_push(&client->events, &event);
}

static void handle_voice_state(GatherClient *client, const Message *message) {
    client_voice_set_state(&client->voice, message->voice_state.muted,
                           message->voice_state.on_stage, message->voice_state.party);
    event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_VOICE_STATE});
}

static void handle_game_message(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_GAME_MESSAGE,
                         .player_id = message->game_message_heard.player_id,
                         .reason = message->game_message_heard.topic,
                         .json = message->game_message_heard.data};
    event_queue_push(&client->events, &event);
}

static void handle_block_updated(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_BLOCK,
                         .player_id = message->block_updated.player_id,
                         .text = message->block_updated.name,
                         .quantity = message->block_updated.is_blocked};
    event_queue_push(&client->events, &event);
}

static void handle_report_filed(GatherClient *client, const Message *message) {
    GatherEvent event = {.type = GATHER_EVENT_REPORTED,
                         .player_id = message->report_filed.player_id,
                         .sequence = message->report_filed.report_id};
    event_queue_push(&client->events, &event);
}

static void handle_object(GatherClient *client, const Message *message) {
    ClientConnection *connection = &client->connection;
    double time_ms = server_clock_unwrap_ms(&connection->clock, connection->polled_us,
                                            message->object_moved.time_ms);
    if (!object_table_receive(&client->objects, &client->events, message, client_now_ms(client),
                              time_ms)) {
        client_connection_fail_for_memory(connection);
    }
}

// --- Dispatch. ---

typedef void MessageHandler(GatherClient *client, const Message *message);

// A message without a row here is for the catalog, the players or the world, which keep its state.
static MessageHandler *const HANDLERS[] = {
    [MESSAGE_SERVER_SETTINGS] = handle_settings,
    [MESSAGE_SYNCED] = handle_synced,
    [MESSAGE_TRANSFER] = handle_transfer,
    [MESSAGE_PLACED] = handle_placed,
    [MESSAGE_CLOCK_PONG] = handle_clock_pong,
    [MESSAGE_LANE_ECHO] = handle_lane_echo,
    [MESSAGE_MOVE_ACK] = handle_move_ack,
    [MESSAGE_NOTICE] = handle_notice,
    [MESSAGE_REQUEST_REFUSED] = handle_request_refused,
    [MESSAGE_REQUEST_DONE] = handle_request_done,
    [MESSAGE_CALL_RESULT] = handle_call_result,
    [MESSAGE_CHAT_HEARD] = handle_chat_heard,
    [MESSAGE_LEVEL_GAINED] = handle_level_gained,
    [MESSAGE_GATHERING_STARTED] = handle_gathering_started,
    [MESSAGE_GATHERING_STOPPED] = handle_gathering_stopped,
    [MESSAGE_CRAFTING_STARTED] = handle_crafting_started,
    [MESSAGE_CRAFTING_STOPPED] = handle_crafting_stopped,
    [MESSAGE_CRAFTING_FAILED] = handle_crafting_failed,
    [MESSAGE_ITEM_GAINED] = handle_item_gained,
    [MESSAGE_XP_GAINED] = handle_xp_gained,
    [MESSAGE_SWING_LANDED] = handle_swing_landed,
    [MESSAGE_GAME_MESSAGE_HEARD] = handle_game_message,
    [MESSAGE_BLOCK_UPDATED] = handle_block_updated,
    [MESSAGE_REPORT_FILED] = handle_report_filed,
    [MESSAGE_OBJECT_ENTERED] = handle_object,
    [MESSAGE_OBJECT_OWNED] = handle_object,
    [MESSAGE_OBJECT_MOVED] = handle_object,
    [MESSAGE_OBJECT_OFFERED] = handle_object,
    [MESSAGE_OBJECT_LEFT] = handle_object,
    [MESSAGE_VOICE_STATE] = handle_voice_state,
};

static void dispatch(GatherClient *client, const Message *message, const Record *record) {
    EventQueue *events = &client->events;
    uint32_t event_count = event_queue_count(events);
    events->request_id = message->request_id;
    if ((size_t)message->type < COUNT_OF(HANDLERS) && HANDLERS[message->type]) {
        HANDLERS[message->type](client, message);
    } else if (!client_players_receive(&client->players, events, message) ||
               !client_world_receive(&client->world, events, message) ||
               !client_catalog_receive(&client->catalog, events, message)) {
        client_connection_fail_for_memory(&client->connection);
    }
    events->request_id = 0;
    if (event_queue_count(events) > event_count) {
        event_queue_set_cause(events, record);
    }
}

static void receive_message(GatherClient *client, const Record *record) {
    ClientConnection *connection = &client->connection;
    Message message;
    MessageText text;
    MessageReadResult result = message_read(record, FROM_SERVER, &message, &text);
    if (result == MESSAGE_READ_UNKNOWN) {
        return;
    }
    if (result == MESSAGE_READ_MALFORMED) {
        client_connection_fail(connection, "protocol",
                               "The server sent a message that cannot be read.");
    } else if (message.type == MESSAGE_DISCONNECTED) {
        client_connection_fail(connection, message.disconnected.reason,
                               message.disconnected.message);
    } else if (connection->phase == PHASE_JOINED) {
        dispatch(client, &message, record);
    } else if (message.type == MESSAGE_WELCOME) {
        handle_welcome(client, &message.welcome);
    }
}

static void receive_records(GatherClient *client, const uint8_t *records, size_t size) {
    client_connection_hear(&client->connection);
    Stream packet = stream_reader(records, size, NULL, 0);
    Record record;
    while (!client->connection.failed && record_next(&packet, &record)) {
        if (!record_is_pose(record.type)) {
            receive_message(client, &record);
        } else if (record.type == VOICE_RECORD_HEARD) {
            client_voice_receive(client, &record);
        } else if (record.type == FACE_RECORD_SEEN) {
            faces_receive(client, &record);
        } else if (client->connection.phase == PHASE_JOINED) {
            pose_inbox_receive(client, &record);
        }
    }
    if (packet.failed) {
        client_connection_fail(&client->connection, "protocol",
                               "The server sent a packet that cannot be read.");
    }
}

static void receive_reliable(GatherClient *client, uint8_t *packet, size_t size) {
    ClientConnection *connection = &client->connection;
    if (connection->phase == PHASE_HANDSHAKE) {
        client_connection_continue_handshake(&client->connection, packet, size);
    } else if (connection->phase == PHASE_LOGIN &&
               client_handshake_read_refusal(packet, size, &connection->failure)) {
        // Our side of the handshake ends one message before the server's.
        connection->failed = true;
    } else if (connection->phase == PHASE_LOGIN || connection->phase == PHASE_JOINED) {
        if (noise_decrypt(&connection->channel, packet, size)) {
            receive_records(client, packet, size - CIPHER_TAG_SIZE);
        } else {
            client_connection_fail(&client->connection, "corrupt",
                                   "A packet was changed or forged on its way here.");
        }
    }
}

static void receive_datagram(GatherClient *client, Path path, uint8_t *datagram, size_t size) {
    ClientConnection *connection = &client->connection;
    bool is_sampled = client->pose_mode == GATHER_POSES_ESTIMATE && size >= SAMPLED_SIZE_MIN;
    if (is_sampled && random_below(&connection->sampling, ESTIMATE_ONE_IN) != 0) {
        connection->passed_over[path]++;
        return;
    }
    Seal *seal = &connection->seals[path];
    if (!seal_decrypt(seal, datagram, size)) {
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
        receive_datagram(client, route == ROUTE_LANE ? PATH_LANE : PATH_TRANSPORT, packet, size);
    }
}

void client_link_connected(GatherClient *client) {
    client_connection_start_handshake(&client->connection);
}

void client_link_closed(GatherClient *client, uint32_t reason) {
    client_connection_fail(&client->connection, disconnect_word(reason),
                           reason == DISCONNECT_NONE ? "The connection to the server was lost."
                                                     : "The server closed the connection.");
}

void client_link_failed(GatherClient *client, const char *reason, const char *text) {
    client_connection_fail(&client->connection, reason, text);
}
