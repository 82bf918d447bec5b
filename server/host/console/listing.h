// Turns the rows of a log into an answer a slice at a time, so that a long one holds up no pose.
#pragma once

#include "base/buffer.h"

#include <cjson/cJSON.h>

typedef struct Call Call;

typedef struct {
    const char *key;     // of the array in the JSON
    const char *if_none; // a line for people
    size_t row_size;
    void (*add)(Call *call, const void *row, cJSON *json);
    void (*then)(Call *call); // finishes or defers the call
} ListingKind;

// A zeroed one is empty.
typedef struct {
    const ListingKind *kind;
    Buffer rows; // that are left
    Buffer json; // of the rest
} Listing;

// Copies the rows. They come newest first, and are listed as a log is read: the newest last.
void listing_start(Call *call, const ListingKind *kind, const void *rows, size_t count);
void listing_continue(Call *call);
void listing_free(Listing *listing);
