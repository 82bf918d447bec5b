// Entries that have been encoded lately, so that receivers who want the same one share the work. A
// crowd is sent millions a second, and few of them differ.
#pragma once

#include "base/prefetch.h"
#include "server/relay/scheduler/burst.h"
#include "server/relay/streams/poses/sender.h"

enum {
    ENTRY_CACHE_SET_BITS = 13,
    ENTRY_CACHE_SIZE = 1 << 19 // some tens of milliseconds of the largest crowd's
};

// An EntryChoice in one word, which is hashed and compared whole. It is never
// 0, since frame numbers start higher.
typedef uint64_t EntryKey;

static inline EntryKey entry_key(EntryChoice choice) {
    return (uint64_t)choice.number << 32 | (uint32_t)choice.slot << 16 | choice.baseline_age << 8 |
           choice.baseline_level << 4 | choice.level;
}

static inline EntryChoice entry_choice(EntryKey key) {
    return (EntryChoice){(uint32_t)(key >> 32), (uint16_t)(key >> 16), key & 15, key >> 8 & 255,
                         key >> 4 & 15};
}

typedef struct {
    EntryKey key;
    uint32_t position; // of its bytes, counted since the start
    uint16_t size;
    bool has_pose;
} CachedEntry;

// The bytes lie in a ring, so the oldest make way by themselves. A zeroed one is empty.
typedef struct {
    CachedEntry sets[1 << ENTRY_CACHE_SET_BITS][2];
    uint32_t written;
    uint8_t bytes[ENTRY_CACHE_SIZE + POSE_ENTRY_SIZE_MAX + BURST_SLACK];
} EntryCache;

void entry_cache_encode(EntryCache *cache, const PoseSenders *senders, EntryKey key,
                        CachedEntry *entry);

static inline CachedEntry *entry_cache_set(EntryCache *cache, EntryKey key) {
    return cache->sets[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - ENTRY_CACHE_SET_BITS)];
}

// Where the entry is, or else the older of its set, which it will replace.
static inline CachedEntry *entry_cache_place(EntryCache *cache, EntryKey key) {
    CachedEntry *set = entry_cache_set(cache, key);
    bool is_second_older = (int32_t)(set[1].position - set[0].position) < 0;
    return set + ((set[1].key == key) | ((set[0].key != key) & is_second_older));
}

// Valid until the next call.
static inline const CachedEntry *entry_cache_get(EntryCache *cache, const PoseSenders *senders,
                                                 EntryKey key) {
    CachedEntry *entry = entry_cache_place(cache, key);
    if (entry->key != key ||
        cache->written - entry->position > ENTRY_CACHE_SIZE - POSE_ENTRY_SIZE_MAX) {
        entry_cache_encode(cache, senders, key, entry);
    }
    return entry;
}

// A hint: entry_cache_get will soon be called. The entry's set should have been fetched by now.
static inline void entry_cache_prefetch(EntryCache *cache, const PoseSenders *senders,
                                        EntryKey key) {
    const CachedEntry *entry = entry_cache_place(cache, key);
    if (entry->key == key) {
        prefetch_bytes(cache->bytes + entry->position % ENTRY_CACHE_SIZE, BURST_SLACK);
    } else {
        EntryChoice choice = entry_choice(key);
        sender_prefetch_frame(senders, choice.slot, choice.number);
        sender_prefetch_frame(senders, choice.slot, choice.number - choice.baseline_age);
    }
}

// They may be read BURST_SLACK past their end.
static inline const uint8_t *entry_cache_bytes(const EntryCache *cache, const CachedEntry *entry) {
    return cache->bytes + entry->position % ENTRY_CACHE_SIZE;
}
