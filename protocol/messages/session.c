#include "protocol/messages/specs.h"

static void login(Stream *stream, Message *message) {
    LoginMessage *fields = &message->login;
    stream_text(stream, &fields->name, NAME_LENGTH_MAX);
    stream_text(stream, &fields->password, PASSWORD_LENGTH_MAX);
    stream_text(stream, &fields->invite, PASSWORD_LENGTH_MAX);
    stream_varint(stream, &fields->features);
    appearance_serialize(stream, &fields->appearance);
}

static void welcome(Stream *stream, Message *message) {
    WelcomeMessage *fields = &message->welcome;
    stream_varint(stream, &fields->player_id);
    stream_u16(stream, &fields->slot);
    stream_text(stream, &fields->name, NAME_LENGTH_MAX);
    stream_text(stream, &fields->server_name, TITLE_LENGTH_MAX);
    stream_varint(stream, &fields->features);
    stream_u64(stream, &fields->time_us);
    session_keys_serialize(stream, &fields->keys);
}

static void disconnected(Stream *stream, Message *message) {
    DisconnectedMessage *fields = &message->disconnected;
    stream_text(stream, &fields->reason, WORD_LENGTH_MAX);
    stream_text(stream, &fields->message, SENTENCE_LENGTH_MAX);
}

static void server_settings(Stream *stream, Message *message) {
    ServerSettingsMessage *fields = &message->server_settings;
    stream_bool(stream, &fields->use_legacy_hand_pose);
    stream_varint(stream, &fields->tick_ms);
    stream_f32(stream, &fields->view_range_m);
    stream_f32(stream, &fields->speed_max_m_per_s);
    stream_f32(stream, &fields->hop_max_m);
}

static void notice(Stream *stream, Message *message) {
    NoticeMessage *fields = &message->notice;
    stream_text(stream, &fields->topic, WORD_LENGTH_MAX);
    stream_text(stream, &fields->text, SENTENCE_LENGTH_MAX);
}

static void clock_ping(Stream *stream, Message *message) {
    ClockPingMessage *fields = &message->clock_ping;
    stream_u64(stream, &fields->client_time_us);
}

static void clock_pong(Stream *stream, Message *message) {
    ClockPongMessage *fields = &message->clock_pong;
    stream_u64(stream, &fields->client_time_us);
    stream_u64(stream, &fields->time_us);
}

static void lane_probe(Stream *stream, Message *message) {
    LaneProbeMessage *fields = &message->lane_probe;
    stream_u64(stream, &fields->token);
}

static void lane_echo(Stream *stream, Message *message) {
    LaneEchoMessage *fields = &message->lane_echo;
    stream_u64(stream, &fields->token);
}

static void move(Stream *stream, Message *message) {
    MoveMessage *fields = &message->move;
    stream_u16(stream, &fields->sequence);
    stream_u16(stream, &fields->placement);
    root_serialize(stream, &fields->root);
}

static void move_ack(Stream *stream, Message *message) {
    MoveAckMessage *fields = &message->move_ack;
    stream_u16(stream, &fields->sequence);
}

static void placed(Stream *stream, Message *message) {
    PlacedMessage *fields = &message->placed;
    stream_u16(stream, &fields->placement);
    stream_text(stream, &fields->cause, WORD_LENGTH_MAX);
    stream_varint(stream, &fields->space);
    root_serialize(stream, &fields->root);
}

static void request_refused(Stream *stream, Message *message) {
    RequestRefusedMessage *fields = &message->request_refused;
    stream_text(stream, &fields->request, WORD_LENGTH_MAX);
    stream_text(stream, &fields->reason, WORD_LENGTH_MAX);
    stream_text(stream, &fields->message, SENTENCE_LENGTH_MAX);
}

static const MessageSpec SPECS[] = {
    {MESSAGE_LOGIN, "login", FROM_CLIENT, login},
    {MESSAGE_WELCOME, "welcome", FROM_SERVER, welcome},
    {MESSAGE_DISCONNECTED, "disconnected", FROM_SERVER, disconnected},
    {MESSAGE_SERVER_SETTINGS, "serverSettings", FROM_SERVER, server_settings},
    {MESSAGE_SYNCED, "synced", FROM_SERVER, NULL},
    {MESSAGE_NOTICE, "notice", FROM_SERVER, notice},
    {MESSAGE_CLOCK_PING, "clockPing", FROM_CLIENT, clock_ping},
    {MESSAGE_CLOCK_PONG, "clockPong", FROM_SERVER, clock_pong},
    {MESSAGE_LANE_PROBE, "laneProbe", FROM_CLIENT, lane_probe},
    {MESSAGE_LANE_ECHO, "laneEcho", FROM_SERVER, lane_echo},
    {MESSAGE_MOVE, "move", FROM_CLIENT, move},
    {MESSAGE_MOVE_ACK, "moveAck", FROM_SERVER, move_ack},
    {MESSAGE_PLACED, "placed", FROM_SERVER, placed},
    {MESSAGE_REQUEST_REFUSED, "requestRefused", FROM_SERVER, request_refused},
};

const MessageGroup SESSION_MESSAGES = {SPECS, COUNT_OF(SPECS)};
