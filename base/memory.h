// Allocation, and arrays that grow.
//
// A program that runs out of memory aborts: what it told anyone is on disk, and it is restarted.
// The two libraries live in somebody else's process, so they use only the `try` forms, here and in
// the containers, and report the failure.
#pragma once

#include "base/common.h"

#include <stdlib.h>

// Aborts unless `allocated`. It is inline so that analysers see that it does.
static inline void memory_require(bool allocated) {
    if (!allocated) {
        abort();
    }
}

// Zeroed, and never NULL. Release it with free.
void *memory_alloc(size_t count, size_t size);
char *memory_copy_text(const char *text);

// A zeroed one is empty. Its owner frees `items`.
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// Makes room for `total` items, which may move them. The new room is zeroed.
#define ARRAY_TRY_RESERVE(array, total)                                                            \
    memory_try_reserve(&(array)->items, &(array)->capacity, (total), sizeof *(array)->items)
#define ARRAY_RESERVE(array, total) memory_require(ARRAY_TRY_RESERVE(array, total))

#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        ARRAY_RESERVE(array, (array)->count + 1);                                                  \
        (array)->items[(array)->count++] = (__VA_ARGS__);                                          \
    } while (0)

// Removes a value that is there from an array whose order does not matter.
#define ARRAY_DROP(array, value)                                                                   \
    do {                                                                                           \
        size_t at = 0;                                                                             \
        while ((array)->items[at] != (value)) {                                                    \
            at++;                                                                                  \
        }                                                                                          \
        (array)->items[at] = (array)->items[--(array)->count];                                     \
    } while (0)

// `items_address` is the address of a pointer of any type.
bool memory_try_reserve(void *items_address, size_t *capacity, size_t total, size_t item_size);
