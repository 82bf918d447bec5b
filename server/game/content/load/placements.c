// The resources of one area: those of its `resources`, and the spots that its `fishing` asks for.
#include "base/text.h"
#include "server/game/content/load/readers.h"
#include "server/game/content/odds.h"

#include <stdlib.h>

enum {
    AXIS_Y = 1
};

typedef struct {
    const Entry *entry;
    uint32_t space;
    bool has_waters;
    ContentBox waters; // where its spots move
} Area;

typedef struct {
    char text[CONTENT_KEY_LENGTH_MAX + 1];
} Key;

// Older manifests name a resource by the item that it yields.
static uint32_t read_kind(Loader *loader, const Entry *entry, const char *field) {
    const char *id = entry_id(entry, field);
    if (!id) {
        return CONTENT_NONE;
    }
    size_t kind;
    if (!map_get_text(&loader->claimed[CONTENT_KINDS], id, NULL) &&
        map_get_text(&loader->kinds_by_yield, id, &kind)) {
        return (uint32_t)kind;
    }
    return loader_resolve(loader, entry, field, CONTENT_KINDS, id, "this resource");
}

// The waters, flattened to the height nearest `height_mm`.
static ContentBox surface_of(ContentBox waters, int32_t height_mm) {
    height_mm = MIN_OF(MAX_OF(height_mm, waters.min.mm[AXIS_Y]), waters.max.mm[AXIS_Y]);
    waters.min.mm[AXIS_Y] = height_mm;
    waters.max.mm[AXIS_Y] = height_mm;
    return waters;
}

static bool add(Loader *loader, const Entry *entry, ContentPlacement placement, const Key *key) {
    Content *content = loader->content;
    if (!loader_has_room(entry, content->placements.count, CONTENT_PLACEMENTS_MAX, "resources")) {
        return false;
    }
    placement.key = loader_keep(loader, key->text);
    map_put_text(&loader->placement_keys, key->text, 0);
    ARRAY_PUSH(&content->placements, placement);
    return true;
}

// A spot with no coordinates is known by its area, its kind and its number among those. The same
// key always starts at the same place.
static bool scatter(Loader *loader, const Area *area, const Entry *entry, uint32_t kind) {
    Key key;
    text_format(key.text, sizeof key.text, "%s/%s", area->entry->name,
                loader->content->kinds.items[kind].id);
    size_t number = 0;
    map_get_text(&loader->scattered, key.text, &number);
    map_put_text(&loader->scattered, key.text, ++number);
    Key numbered;
    text_format(numbered.text, sizeof numbered.text, "%s#%zu", key.text, number);

    Random random = {0};
    for (const char *at = numbered.text; *at; at++) {
        random.state = random_next(&random) + (unsigned char)*at;
    }
    ContentPlacement spot = {.kind = kind, .space = area->space, .moves = true};
    spot.area = surface_of(area->waters, 0);
    spot.position = odds_position_in(spot.area, &random);
    return add(loader, entry, spot, &numbered);
}

// One with coordinates is known by its `id`, or else by its kind and its place.
static void place(Loader *loader, const Area *area, const Entry *entry, ContentPlacement placed) {
    const Content *content = loader->content;
    const char *id = entry_text(entry, "id", ID_LENGTH_MAX);
    const char *kind = content->kinds.items[placed.kind].id;
    const int32_t *mm = placed.position.mm;
    Key key;
    if (*id) {
        text_format(key.text, sizeof key.text, "%s=%s", kind, id);
    } else {
        text_format(key.text, sizeof key.text, "%s/%s@%d,%d,%d",
                    content->spaces.items[area->space].id, kind, mm[0], mm[1], mm[2]);
    }
    if (!map_get_text(&loader->placement_keys, key.text, NULL)) {
        add(loader, entry, placed, &key);
    } else if (*id) {
        entry_error(entry, "id", "\"%s\" is a duplicate of an earlier resource", id);
    } else {
        entry_warn(entry, "position", "another \"%s\" stands there, so this one is left out", kind);
    }
}

static void read_resource(Loader *loader, const Area *area, const Entry *entry) {
    ContentPlacement placed = {.kind = read_kind(loader, entry, "resourceId"),
                               .space = area->space};
    bool has_position = spaces_read_position(entry, "position", &placed.position);
    if (placed.kind == CONTENT_NONE) {
        return;
    }
    uint32_t skill = loader->content->kinds.items[placed.kind].skill;
    placed.moves = area->has_waters && loader->skill_rules[skill].resources_move;
    if (has_position) {
        placed.area = surface_of(area->waters, placed.position.mm[AXIS_Y]);
        if (spaces_check_inside(loader, entry, area->space, placed.position, "this resource")) {
            place(loader, area, entry, placed);
        }
    } else if (placed.moves) {
        scatter(loader, area, entry, placed.kind);
    } else if (!entry_has(entry, "position")) {
        entry_warn(entry, "position", "is missing, so this resource is left out");
    }
}

// The spots take the kinds of `spotTypes` in turn.
static void read_fishing(Loader *loader, const Area *area, const Entry *fishing) {
    bool enabled = true;
    entry_flag(fishing, "enabled", &enabled);
    if (!enabled) {
        return;
    }
    ARRAY(uint32_t) kinds = {0};
    Entry type;
    for (EntryList types = entry_list(fishing, "spotTypes"); entry_next(&types, &type);) {
        uint32_t kind = read_kind(loader, &type, NULL);
        if (kind != CONTENT_NONE) {
            ARRAY_PUSH(&kinds, kind);
        }
    }
    uint32_t count = (uint32_t)MIN_OF(kinds.count, CONTENT_SPOTS_MAX);
    entry_whole(fishing, "spotCount", 0, CONTENT_SPOTS_MAX, &count);
    if (!entry_has(fishing, "spotTypes")) {
        entry_warn(fishing, "spotTypes", "is missing, so the spots are left out");
    } else if (!area->has_waters) {
        entry_warn(area->entry, "bounds",
                   "are missing, or outside the space, so the fishing spots are left out");
    } else {
        bool has_room = kinds.count > 0;
        for (uint32_t i = 0; i < count && has_room; i++) {
            has_room = scatter(loader, area, fishing, kinds.items[i % kinds.count]);
        }
    }
    free(kinds.items);
}

// Returns false if nothing is left.
static bool clip(ContentBox *box, ContentBox to) {
    for (size_t axis = 0; axis < COUNT_OF(to.min.mm); axis++) {
        box->min.mm[axis] = MAX_OF(box->min.mm[axis], to.min.mm[axis]);
        box->max.mm[axis] = MIN_OF(box->max.mm[axis], to.max.mm[axis]);
    }
    return content_box_contains(*box, box->min);
}

void placements_read(Loader *loader, const Entry *entry, uint32_t space) {
    Area area = {.entry = entry, .space = space};
    Entry fishing;
    bool has_fishing = entry_object(entry, "fishing", &fishing);
    bool bounded = spaces_read_box(entry, "bounds", &area.waters);
    bounded |= has_fishing && spaces_read_box(&fishing, "bounds", &area.waters);
    area.has_waters = bounded && clip(&area.waters, loader->content->spaces.items[space].bounds);

    Entry resource;
    for (EntryList list = entry_list(entry, "resources"); entry_next_object(&list, &resource);) {
        read_resource(loader, &area, &resource);
    }
    if (has_fishing) {
        read_fishing(loader, &area, &fishing);
    }
}
