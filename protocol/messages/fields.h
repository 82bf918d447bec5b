// The fields with parts of their own that messages are made of.
#pragma once

#include "protocol/limits.h"
#include "protocol/root.h"
#include "protocol/seal.h"

enum {
    FEATURE_LANE = 1,
    FEATURE_LANE_AES = 2 // AES-256-GCM on the lane, in place of ChaCha20-Poly1305
};

typedef struct {
    const char *avatar; // an id that means something to the game
    uint16_t height_mm;
    bool left_handed;
} Appearance;

typedef struct {
    uint32_t slot;
    uint32_t item;
    uint32_t quantity;
} EquippedItem;

// The slots that hold something. A two-handed weapon is listed once, in the weapon slot.
typedef struct {
    uint32_t count;
    EquippedItem items[EQUIPMENT_SLOTS_MAX];
} Equipment;

typedef struct {
    uint32_t count;
    uint32_t cosmetics[COSMETICS_WORN_MAX];
} CosmeticList;

void appearance_serialize(Stream *stream, Appearance *appearance);
void equipment_serialize(Stream *stream, Equipment *equipment);
void cosmetic_list_serialize(Stream *stream, CosmeticList *list);
void session_keys_serialize(Stream *stream, SessionKeys *keys);
