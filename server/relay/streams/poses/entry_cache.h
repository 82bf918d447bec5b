// Entries that have been encoded lately, so that receivers who want the same one share the work. A
// crowd is sent millions a second, and few of them differ.
#pragma once

#include "server/relay/scheduler/burst.h"
#include "server/relay/streams/poses/sender.h"

enum {
    ENTRY_CACHE_INDEX_BITS = 14,
    ENTRY_CACHE_SIZE = 1 << 19 // some tens of milliseconds of the largest crowd's
};

// All that an entry's bytes depend on.
typedef struct {
    uint16_t slot;
    uint32_t number;
    unsigned level;
    unsigned baseline_age; // 0 for none
    unsigned baseline_level;
} EntryKey;

typedef struct {
    uint64_t key;
    uint32_t position; // of its bytes, counted since the start
    uint16_t size;
    bool has_pose;
} CachedEntry;

// The bytes lie in a ring, so the oldest make way by themselves. A zeroed one is empty.
typedef struct {
    uint32_t written;
    CachedEntry index[1 << ENTRY_CACHE_INDEX_BITS];
    uint8_t bytes[ENTRY_CACHE_SIZE + POSE_ENTRY_SIZE_MAX + BURST_SLACK];
} EntryCache;

void entry_cache_encode(EntryCache *cache, const PoseSenders *senders, EntryKey key,
                        CachedEntry *entry);

// Valid until the next call.
static inline const CachedEntry *entry_cache_get(EntryCache *cache, const PoseSenders *senders,
                                                 EntryKey key) {
    uint64_t packed = (uint64_t)key.number << 32 | (uint32_t)key.slot << 16 | 1U << 15 |
                      key.baseline_age << 8 | key.baseline_level << 4 | key.level;
    CachedEntry *entry =
        &cache->index[packed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - ENTRY_CACHE_INDEX_BITS)];
    if (entry->key != packed ||
        cache->written - entry->position > ENTRY_CACHE_SIZE - POSE_ENTRY_SIZE_MAX) {
        entry->key = packed;
        entry_cache_encode(cache, senders, key, entry);
    }
    return entry;
}

// They may be read BURST_SLACK past their end.
static inline const uint8_t *entry_cache_bytes(const EntryCache *cache, const CachedEntry *entry) {
    return cache->bytes + entry->position % ENTRY_CACHE_SIZE;
}
