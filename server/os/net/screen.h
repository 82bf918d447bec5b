// Looks at a datagram before ENet does, for what ENet would take too trustingly.
#pragma once

#include "base/common.h"

typedef enum {
    SCREEN_IGNORE,
    SCREEN_CONNECT, // asks for a new connection
    SCREEN_PASS,    // belongs to `slot`, if it came from that peer's address
    SCREEN_ABUSE    // likewise, and holds a packet that no client of ours may send
} ScreenVerdict;

typedef struct {
    ScreenVerdict verdict;
    uint16_t slot;
    uint32_t connect_id; // as ENet keeps it; the same in every repeat of one request
} Screening;

// A request to connect has its MTU rewritten to ours, since ENet adopts whatever is asked for.
Screening screen_datagram(uint8_t *data, size_t size);
