// A hash table from keys of any bytes, which it copies, to numbers: most often an index into an
// array that the caller owns. A zeroed Map is empty.
#pragma once

#include "base/common.h"

typedef struct MapEntry MapEntry;

typedef struct {
    MapEntry *entries;
    size_t capacity;
    size_t count;
} Map;

void map_free(Map *map);

// Adds the key, or replaces its value.
bool map_try_put(Map *map, const void *key, size_t key_size, size_t value);
void map_put(Map *map, const void *key, size_t key_size, size_t value);

// `value` may be NULL.
bool map_get(const Map *map, const void *key, size_t key_size, size_t *value);

// Returns whether the key was there.
bool map_remove(Map *map, const void *key, size_t key_size);

// The same, with a string as the key.
void map_put_text(Map *map, const char *key, size_t value);
bool map_get_text(const Map *map, const char *key, size_t *value);
bool map_remove_text(Map *map, const char *key);
