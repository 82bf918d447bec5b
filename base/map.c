#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Open addressing with linear probing. Most keys are numbers, so short ones are kept in place.
struct MapEntry {
    uint32_t hash; // 0 marks a free entry
    uint32_t key_size;
    union {
        uint8_t in_place[8];
        uint8_t *allocated;
    } key;
    size_t value;
};

static bool is_in_place(const MapEntry *entry) {
    return entry->key_size <= sizeof entry->key.in_place;
}

static const uint8_t *key_of(const MapEntry *entry) {
    return is_in_place(entry) ? entry->key.in_place : entry->key.allocated;
}

static void free_key(MapEntry *entry) {
    if (!is_in_place(entry)) {
        free(entry->key.allocated);
    }
}

// FNV-1a, folded so that the high bits reach the index.
static uint32_t hash_of(const uint8_t *key, size_t size) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ key[i]) * UINT64_C(0x100000001b3);
    }
    return (uint32_t)(hash ^ (hash >> 32)) | UINT32_C(0x80000000);
}

// The key's entry, or the free one where it belongs.
static MapEntry *probe(const Map *map, uint32_t hash, const void *key, size_t size) {
    for (size_t at = hash;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->hash == 0 || (entry->hash == hash && entry->key_size == size &&
                                 memcmp(key_of(entry), key, size) == 0)) {
            return entry;
        }
    }
}

static MapEntry *find(const Map *map, const void *key, size_t size) {
    if (map->count == 0) {
        return NULL;
    }
    MapEntry *entry = probe(map, hash_of(key, size), key, size);
    return entry->hash != 0 ? entry : NULL;
}

static bool grow(Map *map) {
    Map grown = {.capacity = MAX_OF(map->capacity * 2, 8), .count = map->count};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        const MapEntry *entry = &map->entries[i];
        if (entry->hash != 0) {
            *probe(&grown, entry->hash, key_of(entry), entry->key_size) = *entry;
        }
    }
    free(map->entries);
    *map = grown;
    return true;
}

void map_free(Map *map) {
    for (size_t i = 0; i < map->capacity; i++) {
        free_key(&map->entries[i]);
    }
    free(map->entries);
    *map = (Map){0};
}

bool map_try_put(Map *map, const void *key, size_t key_size, size_t value) {
    if (map->count * 4 >= map->capacity * 3 && !grow(map)) {
        return false;
    }
    uint32_t hash = hash_of(key, key_size);
    MapEntry *entry = probe(map, hash, key, key_size);
    if (entry->hash == 0) {
        MapEntry added = {.hash = hash, .key_size = (uint32_t)key_size};
        uint8_t *copy = added.key.in_place;
        if (!is_in_place(&added)) {
            copy = added.key.allocated = malloc(key_size);
        }
        if (!copy) {
            return false;
        }
        memcpy(copy, key, key_size);
        *entry = added;
        map->count++;
    }
    entry->value = value;
    return true;
}

void map_put(Map *map, const void *key, size_t key_size, size_t value) {
    memory_require(map_try_put(map, key, key_size, value));
}

bool map_get(const Map *map, const void *key, size_t key_size, size_t *value) {
    const MapEntry *entry = find(map, key, key_size);
    if (entry && value) {
        *value = entry->value;
    }
    return entry != NULL;
}

bool map_remove(Map *map, const void *key, size_t key_size) {
    MapEntry *entry = find(map, key, key_size);
    if (!entry) {
        return false;
    }
    free_key(entry);
    // Close the gap with later entries that probed past it, so that no tombstones build up.
    size_t mask = map->capacity - 1;
    size_t gap = (size_t)(entry - map->entries);
    for (size_t at = (gap + 1) & mask; map->entries[at].hash != 0; at = (at + 1) & mask) {
        if (((at - map->entries[at].hash) & mask) >= ((at - gap) & mask)) {
            map->entries[gap] = map->entries[at];
            gap = at;
        }
    }
    map->entries[gap] = (MapEntry){0};
    map->count--;
    return true;
}

void map_put_text(Map *map, const char *key, size_t value) {
    map_put(map, key, strlen(key), value);
}

bool map_get_text(const Map *map, const char *key, size_t *value) {
    return map_get(map, key, strlen(key), value);
}

bool map_remove_text(Map *map, const char *key) {
    return map_remove(map, key, strlen(key));
}
