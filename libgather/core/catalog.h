// The client's copy of the tables of content. A zeroed Catalog is empty.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "gather/catalog.h"
#include "protocol/message.h"

enum {
    CATALOG_TABLE_COUNT = GATHER_TABLE_COSMETICS + 1
};

typedef struct {
    void *row;      // a public struct, with its strings behind it
    const char *id; // in the row
} CatalogEntry;

typedef struct {
    ARRAY(CatalogEntry) entries; // by number
    Map number_by_id;
} CatalogTable;

typedef struct {
    CatalogTable tables[CATALOG_TABLE_COUNT];
} Catalog;

void client_catalog_clear(Catalog *catalog);

// Takes the catalog's messages, and those about the player's skills and cosmetics, which are kept
// in its rows. Returns false for any other.
bool client_catalog_receive(GatherClient *client, const Message *message);
