// What every part of the relay is handed: the rules, the way out to the host, and the time.
#pragma once

#include "server/relay/load.h"
#include "server/relay/rules.h"

// How datagrams can reach one receiver just now.
typedef struct {
    size_t datagram_size_max; // sealed; it differs between the lane and ENet
    size_t reliable_backlog;  // bytes on their way, for which streams make room
    bool has_reliable_unsent; // those, or any that wait for the disk
    uint64_t datagrams_sent;  // on both paths
    uint32_t round_trip_ms;
} RelayLink;

// None of these calls back into the relay, except to read from it.
typedef struct {
    void *context;
    // Announces `subject` to `viewer`. Returns false, having done nothing, if the viewer's queue
    // is too long; the relay tries again later.
    bool (*entered)(void *context, uint16_t viewer, uint16_t subject, uint8_t generation);
    // The subject jumped, and the viewer still sees them.
    void (*jumped)(void *context, uint16_t viewer, uint16_t subject, uint8_t generation);
    void (*left)(void *context, uint16_t viewer, uint16_t subject);
    // Whole records about the subject, in order with its announcements.
    void (*send_reliable)(void *context, uint16_t viewer, uint16_t subject, const uint8_t *records,
                          size_t size);
    // A hint: datagrams will soon be sent to this slot.
    void (*prefetch)(void *context, uint16_t slot);
    RelayLink (*link)(void *context, uint16_t slot);
    // Seals in place and sends `size` bytes of datagrams that lie end to end. Each has room for
    // its header and tag (seal.h), and all but the last are `datagram_size_max` long.
    void (*send_datagrams)(void *context, uint16_t slot, uint8_t *datagrams, size_t size);
} RelayCallbacks;

typedef struct {
    RelayRules rules;
    RelayCallbacks callbacks;
    uint64_t now_us;
    Load load;
} RelayContext;

// The pose clock, which clients keep in step with.
static inline uint32_t context_now_ms(const RelayContext *context) {
    return (uint32_t)(context->now_us / US_PER_MS);
}

static inline RelayLink context_link(const RelayContext *context, uint16_t slot) {
    return context->callbacks.link(context->callbacks.context, slot);
}

// When whatever a player is owed from now may leave. Under load it waits, to share a packet.
static inline uint64_t context_next_send_us(const RelayContext *context, uint16_t slot) {
    return load_next_burst_us(&context->load, slot, context->now_us);
}
