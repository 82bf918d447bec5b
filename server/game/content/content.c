#include "server/game/content/content.h"

#include "base/nearest.h"
#include "base/text.h"
#include "protocol/limits.h"

#include <stdlib.h>
#include <string.h>

void content_destroy(Content *content) {
    if (!content) {
        return;
    }
    for (size_t i = 0; i < content->blocks.count; i++) {
        free(content->blocks.items[i]);
    }
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        map_free(&content->indices[table]);
    }
    free(content->blocks.items);
    free(content->slots.items);
    free(content->skills.items);
    free(content->items.items);
    free(content->kinds.items);
    free(content->spaces.items);
    free(content->cosmetics.items);
    free(content->placements.items);
    free(content->fixtures.items);
    free(content->starter_kit.items);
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
    const size_t counts[CONTENT_TABLE_COUNT] = {
        [CONTENT_SLOTS] = content->slots.count,   [CONTENT_SKILLS] = content->skills.count,
        [CONTENT_ITEMS] = content->items.count,   [CONTENT_KINDS] = content->kinds.count,
        [CONTENT_SPACES] = content->spaces.count, [CONTENT_COSMETICS] = content->cosmetics.count};
    return counts[table];
}

const char *content_id(const Content *content, ContentTable table, uint32_t index) {
    switch (table) {
    case CONTENT_SLOTS:
        return content->slots.items[index].id;
    case CONTENT_SKILLS:
        return content->skills.items[index].id;
    case CONTENT_ITEMS:
        return content->items.items[index].id;
    case CONTENT_KINDS:
        return content->kinds.items[index].id;
    case CONTENT_SPACES:
        return content->spaces.items[index].id;
    default:
        return content->cosmetics.items[index].id;
    }
}

const char *content_nearest(const Content *content, ContentTable table, const char *typed) {
    Nearest nearest = {.typed = typed};
    size_t count = content_count(content, table);
    for (uint32_t i = 0; i < count; i++) {
        nearest_offer(&nearest, content_id(content, table, i));
    }
    return nearest.best;
}

bool content_tool_fits(const Content *content, const ContentKind *kind, uint32_t item) {
    if (kind->tool_item != CONTENT_NONE) {
        return item == kind->tool_item;
    }
    return *kind->tool && strcmp(content->items.items[item].tool.category, kind->tool) == 0;
}

bool content_box_contains(ContentBox box, Position position) {
    for (size_t axis = 0; axis < COUNT_OF(position.mm); axis++) {
        if (position.mm[axis] < box.min.mm[axis] || position.mm[axis] > box.max.mm[axis]) {
            return false;
        }
    }
    return true;
}
