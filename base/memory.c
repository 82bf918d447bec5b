#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *memory_alloc(size_t count, size_t size) {
    void *block = calloc(MAX_OF(count, 1), MAX_OF(size, 1));
    memory_require(block != NULL);
    return block;
}

char *memory_copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(memory_alloc(size, 1), text, size);
}

bool memory_try_reserve(void *items_address, size_t *capacity, size_t total, size_t item_size) {
    if (total <= *capacity) {
        return true;
    }
    size_t grown = MAX_OF(total, *capacity + *capacity / 2 + 4);
    if (grown > SIZE_MAX / 2 / item_size) {
        return false;
    }
    char *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items) {
        return false;
    }
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
