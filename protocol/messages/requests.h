// What a player asks of the game. Items, slots and cosmetics are numbers from the catalog.
#pragma once

#include "protocol/messages/fields.h"

typedef struct {
    uint32_t resource_id;
} ResourceGatherMessage;

typedef struct {
    uint32_t item;
} EquipItemMessage;

typedef struct {
    uint32_t slot;
} UnequipItemMessage;

typedef struct {
    uint32_t item;
    uint32_t quantity;
} DropItemMessage;

typedef struct {
    uint32_t ground_item_id;
} PickUpItemMessage;

// At the nearest bank in reach.
typedef struct {
    uint32_t item;
    uint32_t quantity;
} BankDepositMessage;

// `bankDepositAll` has no fields. Everything in the bag but tools and bait.

typedef struct {
    uint32_t item;
    uint32_t quantity;
} BankWithdrawMessage;

typedef struct {
    uint32_t fixture_id;
} UseDoorMessage;

typedef struct {
    const char *text;
} ChatMessage;

typedef struct {
    uint32_t cosmetic;
} EquipCosmeticMessage;

typedef struct {
    uint32_t cosmetic;
} ToggleCosmeticMessage;

typedef struct {
    uint32_t cosmetic;
} DetachCosmeticMessage;

typedef struct {
    const char *slot; // empty for every slot
} DetachAllCosmeticsMessage;

// Replaces all that is worn, or nothing.
typedef struct {
    CosmeticList cosmetics;
} SetCosmeticsMessage;

typedef struct {
    Appearance appearance;
} SetAppearanceMessage;
