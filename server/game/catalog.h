// The numbers by which the game and the wire know content, and its definitions as players get them.
//
// An id keeps its number for the life of the process, whatever is reloaded, and an id that only the
// database has gets one too. That is how things outlive the content that defined them.
#pragma once

#include "base/buffer.h"
#include "protocol/message.h"
#include "server/game/content/content.h"
#include "server/game/tables.h"

typedef struct {
    char *id;
    uint32_t index;   // in the content in force, or CONTENT_NONE
    bool by_operator; // a space that exists whether or not content has it
    Buffer announced; // its definition, as players last had it
} CatalogEntry;

typedef struct {
    ARRAY(CatalogEntry) entries; // by number, from 1
    ARRAY(uint32_t) numbers;     // by index in the content
    Map by_id;
} CatalogTable;

// A zeroed one is empty.
typedef struct {
    const Content *content;
    CatalogTable tables[CONTENT_TABLE_COUNT];
    Buffer game_announced; // the game's own numbers, as players last had them
} Catalog;

void catalog_free(Catalog *catalog);

// Equipment slots are the one table whose numbers can run out.
bool catalog_can_adopt(const Catalog *catalog, const Content *content);
void catalog_adopt(Catalog *catalog, const Content *content);

// The id's number, which it is given if it has none.
uint32_t catalog_intern(Catalog *catalog, ContentTable table, const char *id);

// The same for a visitor of stored rows. An id that content lacks is no fault.
bool catalog_restore_id(Catalog *catalog, ContentTable table, const char *id, uint32_t *number,
                        Error *error);

// 0 if the id has no number.
uint32_t catalog_find(const Catalog *catalog, ContentTable table, const char *id);

// The number of an index in the content; 0 for CONTENT_NONE.
uint32_t catalog_number(const Catalog *catalog, ContentTable table, uint32_t index);

// NULL for a number that was never given out.
CatalogEntry *catalog_entry(const Catalog *catalog, ContentTable table, uint32_t number);

const char *catalog_id(const Catalog *catalog, ContentTable table, uint32_t number);
void catalog_copy_id(const Catalog *catalog, ContentTable table, uint32_t number, StoredId id);

// These take any number, and return NULL where the content in force has nothing for it.
const ContentItem *catalog_item(const Catalog *catalog, uint32_t item);
const ContentKind *catalog_kind(const Catalog *catalog, uint32_t kind);
const ContentSkill *catalog_skill(const Catalog *catalog, uint32_t skill);
const ContentSpace *catalog_space(const Catalog *catalog, uint32_t space);
const ContentCosmetic *catalog_cosmetic(const Catalog *catalog, uint32_t cosmetic);
const ContentStation *catalog_station(const Catalog *catalog, uint32_t station);
const ContentRecipe *catalog_recipe(const Catalog *catalog, uint32_t recipe);
const ContentStore *catalog_store(const Catalog *catalog, uint32_t store);

// An item that content has lost goes by its id, does not stack, and cannot be traded.
const char *catalog_item_name(const Catalog *catalog, uint32_t item);
uint32_t catalog_stack_max(const Catalog *catalog, uint32_t item);
bool catalog_is_tradeable(const Catalog *catalog, uint32_t item);

// --- Spaces: those of content, and bare ones that an operator has named. ---

// Where new players start.
uint32_t catalog_first_space(const Catalog *catalog);

bool catalog_has_space(const Catalog *catalog, uint32_t space);

// Only content sets bounds; any other space is as large as the protocol allows.
ContentBox catalog_space_bounds(const Catalog *catalog, uint32_t space);

// Never NULL. It lasts as long as the content.
const Collider *catalog_collider(const Catalog *catalog, uint32_t space);

// --- Definitions. ---

typedef struct {
    void (*send)(void *context, const Message *definition);
    void *context;
    bool accept_swings; // at every kind, whatever content says
} DefinitionSink;

// For a player who joins.
void catalog_define_all(const Catalog *catalog, DefinitionSink sink);

// Those that are new or different since the last call, for everyone.
void catalog_define_changes(Catalog *catalog, DefinitionSink sink);
