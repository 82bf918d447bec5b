// Lists of accounts, which are read and written out a page at a time.
#pragma once

#include "server/host/console/call.h"

typedef struct {
    const char *key;                     // of the array in the JSON
    Condition any[QUERY_CONDITIONS_MAX]; // as in a Select, but a text is `text`
    FoldedName text;
    void (*describe)(const AccountRow *row, cJSON *json);
    const char *row_text;
    // It may add items, and then ends the array and finishes the call. Of the `total` that match,
    // at most CONSOLE_ROWS_MAX are listed.
    void (*finish)(Call *call, size_t total);
} AccountListing;

// It takes over the call, whose row must say `uses_database`.
void listing_start(Call *call, const AccountListing *listing);
