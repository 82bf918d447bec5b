// A burst is what one receiver is sent at one time: datagrams that lie end to end, ready to be
// encrypted in place and sent in one system call. Streams add whole records to it.
#pragma once

#include "protocol/record.h"
#include "protocol/seal.h"

#include <string.h>

// A writer may run this far past what it reserved, so that it can copy in fixed pieces.
#define BURST_SLACK 64

typedef struct {
    uint8_t *start;
    uint8_t *at;
    uint8_t *room_end;  // of the records of the datagram being filled
    uint8_t *share_end; // the stream that is filling may begin no record past this
    size_t datagram_size;
    size_t datagrams_left; // after the one being filled
} Burst;

// Returns where to write `size` bytes, all in one datagram, or NULL if there is no room.
static inline uint8_t *burst_reserve(Burst *burst, size_t size) {
    if (burst->at >= burst->share_end) {
        return NULL;
    }
    if (size > (size_t)(burst->room_end - burst->at)) {
        if (burst->datagrams_left == 0 || size > burst->datagram_size - SEAL_OVERHEAD) {
            return NULL;
        }
        // Segmentation offload wants all datagrams but the last of one size.
        memset(burst->at, RECORD_PADDING, (size_t)(burst->room_end - burst->at));
        burst->at = burst->room_end + SEAL_OVERHEAD;
        burst->room_end += burst->datagram_size;
        burst->datagrams_left--;
    }
    burst->at += size;
    return burst->at - size;
}

// Adds whole records. Returns false if there is no room.
static inline bool burst_add(Burst *burst, const uint8_t *records, size_t size) {
    uint8_t *place = burst_reserve(burst, size);
    if (place) {
        memcpy(place, records, size);
    }
    return place != NULL;
}

// About how many more bytes it can take.
static inline size_t burst_room(const Burst *burst) {
    return (size_t)(burst->room_end - burst->at) + burst->datagrams_left * burst->datagram_size;
}
