// The client's copy of the tables of content. A zeroed one is empty.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "gather/catalog.h"
#include "libgather/core/event_queue.h"
#include "protocol/message.h"

enum {
    CATALOG_TABLE_COUNT = GATHER_TABLE_RECIPES + 1
};

typedef struct {
    void *row;      // a public struct, with its strings behind it
    const char *id; // in the row
} ClientCatalogEntry;

typedef struct {
    ARRAY(ClientCatalogEntry) entries; // by number
    Map number_by_id;
} ClientCatalogTable;

typedef struct {
    GatherGame shown; // which points to the rest
    double level_xp[LEVELS_MAX];
    const char *cosmetic_slots[COSMETIC_SLOTS_MAX];
    char slot_names[COSMETIC_SLOTS_MAX][WORD_LENGTH_MAX + 1];
} ClientGame;

typedef struct {
    ClientGame *game; // or NULL
    ClientCatalogTable tables[CATALOG_TABLE_COUNT];
} ClientCatalog;

void client_catalog_clear(ClientCatalog *catalog);

// NULL for a table or a number that it does not have.
const ClientCatalogTable *client_catalog_table(const ClientCatalog *catalog, GatherTable which);
const ClientCatalogEntry *client_catalog_entry(const ClientCatalog *catalog, GatherTable which,
                                               uint32_t number);
void *client_catalog_row(const ClientCatalog *catalog, GatherTable which, uint32_t number);

// Applies the catalog's messages, and those about the player's skills and cosmetics, which are kept
// in its rows. It ignores any other. Returns false if memory ran out.
bool client_catalog_receive(ClientCatalog *catalog, EventQueue *events, const Message *message);
