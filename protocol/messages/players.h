// What everyone in range learns of a player. All but entering and leaving go to the player too.
#pragma once

#include "protocol/messages/fields.h"

// Their equipment, cosmetics, tool and pose state follow, where they have any.
typedef struct {
    uint32_t player_id;
    uint16_t slot;
    uint8_t generation;
    const char *name;
    Root root;
    Appearance appearance;
} PlayerEnteredMessage;

typedef struct {
    uint32_t player_id;
} PlayerLeftMessage;

// To those who still see the player afterwards.
typedef struct {
    uint32_t player_id;
    uint8_t generation;
    Root root;
} PlayerTeleportedMessage;

typedef struct {
    uint32_t player_id;
    const char *name;
    Appearance appearance;
} PlayerUpdatedMessage;

// The whole of it.
typedef struct {
    uint32_t player_id;
    Equipment equipment;
} EquipmentUpdatedMessage;

// All that is worn.
typedef struct {
    uint32_t player_id;
    CosmeticList cosmetics;
} CosmeticsUpdatedMessage;

typedef struct {
    uint32_t player_id;
    uint32_t item;
    uint32_t slot;
    uint32_t resource_id;
} GatheringToolShowMessage;

typedef struct {
    uint32_t player_id;
    uint32_t slot;
} GatheringToolHideMessage;

typedef struct {
    uint32_t player_id; // 0 for the server itself
    const char *text;
} ChatHeardMessage;

typedef struct {
    uint32_t player_id;
    uint32_t skill;
    uint32_t level;
} LevelGainedMessage;
