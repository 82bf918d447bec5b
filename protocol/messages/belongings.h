// What only the player learns of themselves. The `Updated` messages are state; the rest is news.
#pragma once

#include "protocol/messages/fields.h"

typedef struct {
    uint32_t index; // from 0
    uint32_t item;  // 0 when it is empty
    uint32_t quantity;
} BagUpdatedMessage;

typedef struct {
    uint32_t item;
    uint32_t quantity; // 0 when none is left
} BankUpdatedMessage;

typedef struct {
    uint32_t skill;
    uint32_t level;
    uint32_t xp_tenths;
} SkillUpdatedMessage;

// Of a cosmetic that is not free for all.
typedef struct {
    uint32_t cosmetic;
    bool owned;
} CosmeticOwnedMessage;

typedef struct {
    uint32_t resource_id;
} GatheringStartedMessage;

typedef struct {
    const char *reason;
} GatheringStoppedMessage;

typedef struct {
    uint32_t item;
    uint32_t quantity;
} ItemGainedMessage;

typedef struct {
    uint32_t skill;
    uint32_t xp_tenths;
} XpGainedMessage;

// The server took a motion for a swing at this resource.
typedef struct {
    uint32_t resource_id;
} SwingLandedMessage;
