// Looks at a datagram before ENet does, for what ENet would take too trustingly.
#pragma once

#include "base/common.h"

typedef enum {
    FILTER_IGNORE,
    FILTER_CONNECT, // asks for a new connection
    FILTER_PASS,    // belongs to `peer_id`, if it came from that peer's address
    FILTER_ABUSE    // likewise, and holds a packet that no client of ours may send
} FilterVerdict;

typedef struct {
    FilterVerdict verdict;
    uint16_t peer_id;
    uint32_t connect_id; // as ENet keeps it; the same in every repeat of one request
} FilterResult;

// A request to connect has its MTU lowered to ours, since ENet adopts whatever is asked for, from
// 576 up.
FilterResult filter_datagram(uint8_t *data, size_t size);
