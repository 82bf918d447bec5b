#include "server/game/catalog.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>

void catalog_free(Catalog *catalog) {
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        CatalogTable *own = &catalog->tables[table];
        for (size_t i = 0; i < own->entries.count; i++) {
            free(own->entries.items[i].id);
            buffer_free(&own->entries.items[i].announced);
        }
        free(own->entries.items);
        free(own->numbers.items);
        map_free(&own->by_id);
    }
}

bool catalog_can_adopt(const Catalog *catalog, const Content *content) {
    size_t count = catalog->tables[CONTENT_SLOTS].entries.count;
    for (size_t i = 0; i < content->slots.count; i++) {
        count += catalog_find(catalog, CONTENT_SLOTS, content->slots.items[i].id) == 0;
    }
    return count <= EQUIPMENT_SLOTS_MAX;
}

void catalog_adopt(Catalog *catalog, const Content *content) {
    catalog->content = content;
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        CatalogTable *own = &catalog->tables[table];
        for (size_t i = 0; i < own->entries.count; i++) {
            own->entries.items[i].index = CONTENT_NONE;
        }
        own->numbers.count = 0;
        for (uint32_t index = 0; index < content_count(content, table); index++) {
            uint32_t number = catalog_intern(catalog, table, content_id(content, table, index));
            own->entries.items[number - 1].index = index;
            ARRAY_PUSH(&own->numbers, number);
        }
    }
}

uint32_t catalog_intern(Catalog *catalog, ContentTable table, const char *id) {
    uint32_t number = catalog_find(catalog, table, id);
    if (number != 0) {
        return number;
    }
    CatalogTable *own = &catalog->tables[table];
    ARRAY_PUSH(&own->entries, (CatalogEntry){.id = memory_copy_text(id), .index = CONTENT_NONE});
    map_put_text(&own->by_id, id, own->entries.count);
    return (uint32_t)own->entries.count;
}

uint32_t catalog_find(const Catalog *catalog, ContentTable table, const char *id) {
    size_t number = 0;
    map_get_text(&catalog->tables[table].by_id, id, &number);
    return (uint32_t)number;
}

uint32_t catalog_number(const Catalog *catalog, ContentTable table, uint32_t index) {
    return index == CONTENT_NONE ? 0 : catalog->tables[table].numbers.items[index];
}

CatalogEntry *catalog_entry(const Catalog *catalog, ContentTable table, uint32_t number) {
    const CatalogTable *own = &catalog->tables[table];
    return number > 0 && number <= own->entries.count ? &own->entries.items[number - 1] : NULL;
}

const char *catalog_id(const Catalog *catalog, ContentTable table, uint32_t number) {
    const CatalogEntry *entry = catalog_entry(catalog, table, number);
    assert(entry);
    return entry->id;
}

void catalog_copy_id(const Catalog *catalog, ContentTable table, uint32_t number, StoredId id) {
    text_copy(id, sizeof(StoredId), catalog_id(catalog, table, number));
}

static uint32_t index_of(const Catalog *catalog, ContentTable table, uint32_t number) {
    const CatalogEntry *entry = catalog_entry(catalog, table, number);
    return entry ? entry->index : CONTENT_NONE;
}

const ContentItem *catalog_item(const Catalog *catalog, uint32_t item) {
    uint32_t index = index_of(catalog, CONTENT_ITEMS, item);
    return index == CONTENT_NONE ? NULL : &catalog->content->items.items[index];
}

const ContentKind *catalog_kind(const Catalog *catalog, uint32_t kind) {
    uint32_t index = index_of(catalog, CONTENT_KINDS, kind);
    return index == CONTENT_NONE ? NULL : &catalog->content->kinds.items[index];
}

const ContentSkill *catalog_skill(const Catalog *catalog, uint32_t skill) {
    uint32_t index = index_of(catalog, CONTENT_SKILLS, skill);
    return index == CONTENT_NONE ? NULL : &catalog->content->skills.items[index];
}

const ContentSpace *catalog_space(const Catalog *catalog, uint32_t space) {
    uint32_t index = index_of(catalog, CONTENT_SPACES, space);
    return index == CONTENT_NONE ? NULL : &catalog->content->spaces.items[index];
}

const ContentCosmetic *catalog_cosmetic(const Catalog *catalog, uint32_t cosmetic) {
    uint32_t index = index_of(catalog, CONTENT_COSMETICS, cosmetic);
    return index == CONTENT_NONE ? NULL : &catalog->content->cosmetics.items[index];
}

const char *catalog_item_name(const Catalog *catalog, uint32_t item) {
    const ContentItem *known = catalog_item(catalog, item);
    return known ? known->name : catalog_id(catalog, CONTENT_ITEMS, item);
}

uint32_t catalog_stack_max(const Catalog *catalog, uint32_t item) {
    const ContentItem *known = catalog_item(catalog, item);
    return known ? known->stack_max : 1;
}
