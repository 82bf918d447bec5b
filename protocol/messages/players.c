#include "protocol/messages/specs.h"

static void player_entered(Stream *stream, Message *message) {
    PlayerEnteredMessage *fields = &message->player_entered;
    stream_varint(stream, &fields->player_id);
    stream_u16(stream, &fields->slot);
    stream_u8(stream, &fields->generation);
    stream_text(stream, &fields->name, NAME_LENGTH_MAX);
    root_serialize(stream, &fields->root);
    appearance_serialize(stream, &fields->appearance);
}

static void player_left(Stream *stream, Message *message) {
    PlayerLeftMessage *fields = &message->player_left;
    stream_varint(stream, &fields->player_id);
}

static void player_teleported(Stream *stream, Message *message) {
    PlayerTeleportedMessage *fields = &message->player_teleported;
    stream_varint(stream, &fields->player_id);
    stream_u8(stream, &fields->generation);
    root_serialize(stream, &fields->root);
}

static void player_updated(Stream *stream, Message *message) {
    PlayerUpdatedMessage *fields = &message->player_updated;
    stream_varint(stream, &fields->player_id);
    stream_text(stream, &fields->name, NAME_LENGTH_MAX);
    appearance_serialize(stream, &fields->appearance);
}

static void equipment_updated(Stream *stream, Message *message) {
    EquipmentUpdatedMessage *fields = &message->equipment_updated;
    stream_varint(stream, &fields->player_id);
    equipment_serialize(stream, &fields->equipment);
}

static void cosmetics_updated(Stream *stream, Message *message) {
    CosmeticsUpdatedMessage *fields = &message->cosmetics_updated;
    stream_varint(stream, &fields->player_id);
    cosmetic_list_serialize(stream, &fields->cosmetics);
}

static void gathering_tool_show(Stream *stream, Message *message) {
    GatheringToolShowMessage *fields = &message->gathering_tool_show;
    stream_varint(stream, &fields->player_id);
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->slot);
    stream_varint(stream, &fields->resource_id);
}

static void gathering_tool_hide(Stream *stream, Message *message) {
    GatheringToolHideMessage *fields = &message->gathering_tool_hide;
    stream_varint(stream, &fields->player_id);
    stream_varint(stream, &fields->slot);
}

static void chat_heard(Stream *stream, Message *message) {
    ChatHeardMessage *fields = &message->chat_heard;
    stream_varint(stream, &fields->player_id);
    stream_text(stream, &fields->text, SENTENCE_LENGTH_MAX);
}

static void level_gained(Stream *stream, Message *message) {
    LevelGainedMessage *fields = &message->level_gained;
    stream_varint(stream, &fields->player_id);
    stream_varint(stream, &fields->skill);
    stream_varint(stream, &fields->level);
}

static const MessageSpec SPECS[] = {
    {MESSAGE_PLAYER_ENTERED, "playerEntered", FROM_SERVER, player_entered},
    {MESSAGE_PLAYER_LEFT, "playerLeft", FROM_SERVER, player_left},
    {MESSAGE_PLAYER_TELEPORTED, "playerTeleported", FROM_SERVER, player_teleported},
    {MESSAGE_PLAYER_UPDATED, "playerUpdated", FROM_SERVER, player_updated},
    {MESSAGE_EQUIPMENT_UPDATED, "equipmentUpdated", FROM_SERVER, equipment_updated},
    {MESSAGE_COSMETICS_UPDATED, "cosmeticsUpdated", FROM_SERVER, cosmetics_updated},
    {MESSAGE_GATHERING_TOOL_SHOW, "gatheringToolShow", FROM_SERVER, gathering_tool_show},
    {MESSAGE_GATHERING_TOOL_HIDE, "gatheringToolHide", FROM_SERVER, gathering_tool_hide},
    {MESSAGE_CHAT_HEARD, "chatHeard", FROM_SERVER, chat_heard},
    {MESSAGE_LEVEL_GAINED, "levelGained", FROM_SERVER, level_gained},
};

const MessageGroup PLAYERS_MESSAGES = {SPECS, COUNT_OF(SPECS)};
