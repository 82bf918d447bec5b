// Why a request is refused. The words are a promise to clients; the messages are for people.
#pragma once

#include "base/common.h"

typedef enum {
    REFUSAL_NONE,
    REFUSAL_RATE,
    REFUSAL_STORAGE,
    REFUSAL_NO_RESOURCE,
    REFUSAL_DEPLETED,
    REFUSAL_TOO_FAR,
    REFUSAL_LEVEL,
    REFUSAL_NO_TOOL,
    REFUSAL_TOOL_LEVEL,
    REFUSAL_NO_BAIT,
    REFUSAL_BAG_FULL,
    REFUSAL_UNKNOWN_ITEM,
    REFUSAL_NOT_HELD,
    REFUSAL_QUANTITY,
    REFUSAL_STACK_FULL,
    REFUSAL_NOT_EQUIPPABLE,
    REFUSAL_EMPTY_SLOT,
    REFUSAL_NO_GROUND_ITEM,
    REFUSAL_NO_BANK,
    REFUSAL_BANK_FULL,
    REFUSAL_NO_DOOR,
    REFUSAL_UNKNOWN_COSMETIC,
    REFUSAL_UNKNOWN_SLOT,
    REFUSAL_NOT_OWNED,
    REFUSAL_TOO_MANY,
    REFUSAL_APPEARANCE,
    REFUSAL_TOO_FAST,
    REFUSAL_OUT_OF_BOUNDS,
    REFUSAL_BLOCKED,
    REFUSAL_FLYING,
    REFUSAL_NO_PLAYER,
    REFUSAL_BUSY,
    REFUSAL_NO_TRADE,
    REFUSAL_NOT_TRADEABLE,
    REFUSAL_STALE_REVISION,
    REFUSAL_NO_OBJECT,
    REFUSAL_OWNED,
    REFUSAL_GRIP,
    REFUSAL_TOPIC,
    REFUSAL_LIMIT,
    REFUSAL_NO_RECIPE,
    REFUSAL_NO_STATION,
    REFUSAL_NO_INPUTS,
    REFUSAL_NO_SHOP,
    REFUSAL_NOT_SOLD,
    REFUSAL_NOT_BOUGHT,
    REFUSAL_OUT_OF_STOCK,
    REFUSAL_CANNOT_AFFORD,
    REFUSAL_COUNT
} RefusalReason;

// A zeroed one refuses nothing.
typedef struct {
    RefusalReason reason;
    char message[256];
} Refusal;

// With the reason's usual message.
Refusal refusal_of(RefusalReason reason);
Refusal refusal_saying(RefusalReason reason, const char *format, ...) PRINTF_LIKE(2, 3);

const char *refusal_word(RefusalReason reason);
