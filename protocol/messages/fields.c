#include "protocol/messages/fields.h"

void appearance_serialize(Stream *stream, Appearance *appearance) {
    stream_text(stream, &appearance->avatar, AVATAR_LENGTH_MAX);
    stream_u16(stream, &appearance->height_mm);
    stream_bool(stream, &appearance->left_handed);
}

void equipment_serialize(Stream *stream, Equipment *equipment) {
    stream_count(stream, &equipment->count, EQUIPMENT_SLOTS_MAX);
    for (uint32_t i = 0; i < equipment->count; i++) {
        stream_count(stream, &equipment->items[i].slot, EQUIPMENT_SLOTS_MAX);
        stream_varint(stream, &equipment->items[i].item);
        stream_varint(stream, &equipment->items[i].quantity);
    }
}

void cosmetic_list_serialize(Stream *stream, CosmeticList *list) {
    stream_count(stream, &list->count, COSMETICS_WORN_MAX);
    for (uint32_t i = 0; i < list->count; i++) {
        stream_varint(stream, &list->cosmetics[i]);
    }
}

void session_keys_serialize(Stream *stream, SessionKeys *keys) {
    for (int path = 0; path < PATH_COUNT; path++) {
        stream_bytes(stream, keys->to_server[path], CIPHER_KEY_SIZE);
        stream_bytes(stream, keys->to_client[path], CIPHER_KEY_SIZE);
    }
}
