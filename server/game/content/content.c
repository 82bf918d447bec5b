#include "server/game/content/content.h"

#include "base/did_you_mean.h"
#include "base/text.h"
#include "protocol/limits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *noun;
    size_t offset; // of its ARRAY in Content
    size_t entry_size;
} TABLES[CONTENT_TABLE_COUNT] = {
    [CONTENT_SLOTS] = {"equipment slot", offsetof(Content, slots), sizeof(ContentSlot)},
    [CONTENT_SKILLS] = {"skill", offsetof(Content, skills), sizeof(ContentSkill)},
    [CONTENT_ITEMS] = {"item", offsetof(Content, items), sizeof(ContentItem)},
    [CONTENT_KINDS] = {"kind of resource", offsetof(Content, kinds), sizeof(ContentKind)},
    [CONTENT_SPACES] = {"space", offsetof(Content, spaces), sizeof(ContentSpace)},
    [CONTENT_COSMETICS] = {"cosmetic", offsetof(Content, cosmetics), sizeof(ContentCosmetic)},
    [CONTENT_STATIONS] = {"station", offsetof(Content, stations), sizeof(ContentStation)},
    [CONTENT_RECIPES] = {"recipe", offsetof(Content, recipes), sizeof(ContentRecipe)},
    [CONTENT_STORES] = {"store", offsetof(Content, stores), sizeof(ContentStore)},
};

// Every ARRAY has this layout. It is copied, since C allows no cast between them.
typedef ARRAY(char) AnyArray;

static AnyArray array_of(const Content *content, ContentTable table) {
    AnyArray array;
    memcpy(&array, (const char *)content + TABLES[table].offset, sizeof array);
    return array;
}

void content_destroy(Content *content) {
    if (!content) {
        return;
    }
    for (size_t i = 0; i < content->blocks.count; i++) {
        free(content->blocks.items[i]);
    }
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        map_free(&content->indices[table]);
        free(array_of(content, table).items);
    }
    for (size_t i = 0; i < content->meshes.count; i++) {
        mesh_destroy(content->meshes.items[i]);
    }
    free(content->meshes.items);
    free(content->space_files.items);
    free(content->blocks.items);
    free(content->placements.items);
    free(content->fixtures.items);
    free(content->objects.items);
    free(content->starter_kit.items);
    free(content->scripts.items);
    free(content);
}

uint32_t content_find(const Content *content, ContentTable table, const char *id) {
    char lowered[ID_LENGTH_MAX + 1];
    if (table == CONTENT_SKILLS && text_copy(lowered, sizeof lowered, id)) {
        for (char *letter = lowered; *letter; letter++) {
            *letter = text_lower(*letter);
        }
        id = lowered;
    }
    size_t index;
    return map_get_text(&content->indices[table], id, &index) ? (uint32_t)index : CONTENT_NONE;
}

size_t content_count(const Content *content, ContentTable table) {
    return array_of(content, table).count;
}

const char *content_id(const Content *content, ContentTable table, uint32_t index) {
    AnyArray array = array_of(content, table);
    assert(index < array.count);
    const char *id;
    memcpy(&id, array.items + index * TABLES[table].entry_size, sizeof id);
    return id;
}

const char *content_noun(ContentTable table) {
    return TABLES[table].noun;
}

uint32_t content_append(Content *content, ContentTable table, const void *entry) {
    AnyArray array = array_of(content, table);
    size_t size = TABLES[table].entry_size;
    uint32_t index = (uint32_t)array.count++;
    memory_require(memory_try_reserve(&array.items, &array.capacity, array.count, size));
    memcpy(array.items + index * size, entry, size);
    memcpy((char *)content + TABLES[table].offset, &array, sizeof array);
    map_put_text(&content->indices[table], content_id(content, table, index), index);
    return index;
}

const char *content_nearest(const Content *content, ContentTable table, const char *typed) {
    DidYouMean typo = {.typed = typed};
    size_t count = content_count(content, table);
    for (uint32_t i = 0; i < count; i++) {
        did_you_mean_offer(&typo, content_id(content, table, i));
    }
    return typo.best;
}

bool content_tool_fits(const Content *content, const ContentKind *kind, uint32_t item) {
    if (kind->tool_item != CONTENT_NONE) {
        return item == kind->tool_item;
    }
    return *kind->tool && strcmp(content->items.items[item].tool.category, kind->tool) == 0;
}

const char *content_cosmetic_slot(const Content *content, const char *name) {
    for (uint32_t i = 0; i < content->cosmetic_slot_count; i++) {
        if (text_equal_nocase(content->cosmetic_slots[i], name)) {
            return content->cosmetic_slots[i];
        }
    }
    return NULL;
}

const ContentWare *content_find_ware(const ContentStore *store, uint32_t item) {
    for (uint32_t i = 0; i < store->ware_count; i++) {
        if (store->wares[i].item == item) {
            return &store->wares[i];
        }
    }
    return NULL;
}

uint32_t content_buyback(const Content *content, const ContentStore *store, uint32_t item) {
    return item == store->currency || !content->items.items[item].tradeable
               ? 0
               : buyback_price(content->items.items[item].value, store->buyback_millionths);
}

bool content_box_contains(ContentBox box, Position position) {
    for (size_t axis = 0; axis < COUNT_OF(position.mm); axis++) {
        if (position.mm[axis] < box.min.mm[axis] || position.mm[axis] > box.max.mm[axis]) {
            return false;
        }
    }
    return true;
}
