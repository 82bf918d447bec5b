// Where things are: spaces.json, and the resources and fixtures of world-areas.json.
#include "base/did_you_mean.h"
#include "base/text.h"
#include "server/game/content/load/meshes.h"
#include "server/game/content/load/readers.h"
#include "server/game/content/odds.h"
#include "server/journal/worlds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// --- Coordinates and spaces. ---

#define COORDINATE_MAX_M (COORDINATE_MAX_MM / 1000.0)
#define DEGREES_PER_TURN 360.0

enum {
    AXIS_Y = 1,
    AXIS_COUNT = 3
};

static const ContentBox EVERYWHERE = {
    {{-COORDINATE_MAX_MM, -COORDINATE_MAX_MM, -COORDINATE_MAX_MM}},
    {{COORDINATE_MAX_MM, COORDINATE_MAX_MM, COORDINATE_MAX_MM}}};

// Heights may be left out, and then keep the value that `position` has.
static bool read_coordinates(const Entry *entry, const char *const fields[AXIS_COUNT],
                             Position *position) {
    double metres[AXIS_COUNT];
    position_to_metres(*position, metres);
    bool whole = true;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        if (axis != AXIS_Y || entry_has(entry, fields[axis])) {
            whole &=
                entry_require(entry, fields[axis]) &&
                entry_real(entry, fields[axis], -COORDINATE_MAX_M, COORDINATE_MAX_M, &metres[axis]);
        }
    }
    *position = position_from_metres(metres);
    return whole;
}

// This and read_box return false where the field is absent or bad.
static bool read_position(const Entry *entry, const char *field, Position *position) {
    static const char *const FIELDS[AXIS_COUNT] = {"x", "y", "z"};
    Entry point;
    *position = (Position){0};
    return entry_object(entry, field, &point) && read_coordinates(&point, FIELDS, position);
}

static bool read_box(const Entry *entry, const char *field, ContentBox *box) {
    static const char *const MINS[AXIS_COUNT] = {"minX", "minY", "minZ"};
    static const char *const MAXES[AXIS_COUNT] = {"maxX", "maxY", "maxZ"};
    Entry bounds;
    if (!entry_object(entry, field, &bounds)) {
        return false;
    }
    ContentBox read = EVERYWHERE;
    bool whole = read_coordinates(&bounds, MINS, &read.min);
    whole &= read_coordinates(&bounds, MAXES, &read.max);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        if (read.max.mm[axis] < read.min.mm[axis]) {
            entry_error(&bounds, MAXES[axis], "must not be below %s", MINS[axis]);
            whole = false;
        }
    }
    if (whole) {
        *box = read;
    }
    return whole;
}

static uint16_t read_yaw(const Entry *entry) {
    double degrees = 0;
    entry_real(entry, "yaw", -DEGREES_PER_TURN, DEGREES_PER_TURN, &degrees);
    return yaw_from_radians(degrees / DEGREES_PER_TURN * 2 * M_PI);
}

// The space that the entry's `space` names, or `fallback` if it names none. CONTENT_NONE, after a
// warning that `left_out` is left out, if there is no such space.
static uint32_t read_space_of(Loader *loader, const Entry *entry, uint32_t fallback,
                              const char *left_out) {
    const char *id = entry_text(entry, "space", ID_LENGTH_MAX);
    return *id ? loader_resolve(loader, entry, "space", CONTENT_SPACES, id, left_out) : fallback;
}

static bool check_inside(const Loader *loader, const Entry *entry, uint32_t space,
                         Position position, const char *left_out) {
    const ContentSpace *inside = &loader->content->spaces.items[space];
    if (!content_box_contains(inside->bounds, position)) {
        entry_warn(entry, "position", "is outside the bounds of \"%s\", so %s is left out",
                   inside->id, left_out);
        return false;
    }
    meshes_check_reach(loader, entry, inside, position);
    return true;
}

// The origin, or the point of the bounds that is nearest to it.
static Position default_spawn(ContentBox bounds) {
    Position spawn;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        spawn.mm[axis] = MIN_OF(MAX_OF(0, bounds.min.mm[axis]), bounds.max.mm[axis]);
    }
    return spawn;
}

void areas_read_space(Loader *loader, Entry *entry) {
    ContentSpace space = {.id = loader_claim_id(loader, entry)};
    if (!space.id) {
        return;
    }
    space.name = loader_name(loader, entry, space.id);
    space.bounds = EVERYWHERE;
    read_box(entry, "bounds", &space.bounds);
    space.spawn.yaw = read_yaw(entry);
    if (!read_position(entry, "spawn", &space.spawn.position)) {
        space.spawn.position = default_spawn(space.bounds);
    } else if (!content_box_contains(space.bounds, space.spawn.position)) {
        entry_error(entry, "spawn", "must be inside the bounds");
    }
    meshes_read(loader, entry, &space);
    meshes_check_arrival(entry, "spawn", &space, &space.spawn.position);
    content_append(loader->content, CONTENT_SPACES, &space);
}

void areas_add_default_space(Loader *loader) {
    if (loader->content->spaces.count == 0) {
        content_append(loader->content, CONTENT_SPACES,
                       &(ContentSpace){.id = "world",
                                       .name = "World",
                                       .scene = "",
                                       .collision_mesh = "",
                                       .bounds = EVERYWHERE});
    }
}

// --- An area's `resources`, and the spots that its `fishing` asks for. ---

typedef struct {
    const Entry *entry;
    uint32_t space;
    bool has_waters;
    ContentBox waters; // where its spots move
    const Content *content;
    size_t first_placement;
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

static bool add_placement(Loader *loader, const Entry *entry, ContentPlacement placement,
                          const Key *key) {
    Content *content = loader->content;
    if (!loader_has_room(entry, content->placements.count, CONTENT_PLACEMENTS_MAX, "resources")) {
        return false;
    }
    placement.key = loader_keep(loader, key->text);
    map_put_text(&loader->placement_keys, key->text, 0);
    ARRAY_PUSH(&content->placements, placement);
    return true;
}

// It looks only at the area's latest placements, so that a vast area loads in linear time.
static double clearance_in_area(const void *context, Position position, double limit_m) {
    const Area *area = context;
    size_t count = area->content->placements.count;
    for (size_t i = count - MIN_OF(count - area->first_placement, CONTENT_SPOTS_MAX); i < count;
         i++) {
        double away_m = position_distance_m(position, area->content->placements.items[i].position);
        limit_m = MIN_OF(limit_m, away_m);
    }
    return limit_m;
}

// A spot with no coordinates is known by its area, its kind and its number among those. The same
// key always starts at the same place, unless another resource is there.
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
    spot.position = odds_spot_position(spot.area, &random, clearance_in_area, area);
    return add_placement(loader, entry, spot, &numbered);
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
        add_placement(loader, entry, placed, &key);
    } else if (*id) {
        entry_error(entry, "id", "\"%s\" is a duplicate of an earlier resource", id);
    } else {
        entry_warn(entry, "position", "another \"%s\" stands there, so this one is left out", kind);
    }
}

static void read_resource(Loader *loader, const Area *area, const Entry *entry) {
    ContentPlacement placed = {.kind = read_kind(loader, entry, "resourceId"),
                               .space = area->space};
    bool has_position = read_position(entry, "position", &placed.position);
    if (placed.kind == CONTENT_NONE) {
        return;
    }
    uint32_t skill = loader->content->kinds.items[placed.kind].skill;
    placed.moves = area->has_waters && loader->skill_rules[skill].resources_move;
    if (has_position) {
        placed.area = surface_of(area->waters, placed.position.mm[AXIS_Y]);
        if (check_inside(loader, entry, area->space, placed.position, "this resource")) {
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
        entry_abandon(fishing);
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

static void read_resources(Loader *loader, const Entry *entry, uint32_t space) {
    Area area = {.entry = entry,
                 .space = space,
                 .content = loader->content,
                 .first_placement = loader->content->placements.count};
    Entry fishing;
    bool has_fishing = entry_object(entry, "fishing", &fishing);
    bool bounded = read_box(entry, "bounds", &area.waters);
    bounded |= has_fishing && read_box(&fishing, "bounds", &area.waters);
    area.has_waters = bounded && clip(&area.waters, loader->content->spaces.items[space].bounds);

    Entry resource;
    for (EntryList list = entry_list(entry, "resources"); entry_next_object(&list, &resource);) {
        read_resource(loader, &area, &resource);
    }
    if (has_fishing) {
        read_fishing(loader, &area, &fishing);
    }
}

// --- Fixtures, and where the areas are in the file. ---

static bool read_place(Loader *loader, const Entry *entry, uint32_t space, Position *position,
                       const char *left_out) {
    if (!entry_has(entry, "position")) {
        entry_warn(entry, "position", "is missing, so %s is left out", left_out);
        return false;
    }
    return read_position(entry, "position", position) &&
           check_inside(loader, entry, space, *position, left_out);
}

static void add_fixture(Loader *loader, const Entry *entry, const ContentFixture *fixture) {
    Content *content = loader->content;
    if (loader_has_room(entry, content->fixtures.count, CONTENT_FIXTURES_MAX, "fixtures")) {
        ARRAY_PUSH(&content->fixtures, *fixture);
    }
}

static void place_fixture(Loader *loader, const Entry *entry, ContentFixture fixture,
                          const char *left_out) {
    fixture.name = loader_name(loader, entry, fixture.name);
    fixture.to_space = CONTENT_NONE;
    if (read_place(loader, entry, fixture.space, &fixture.position, left_out)) {
        add_fixture(loader, entry, &fixture);
    }
}

static void read_store(Loader *loader, const Entry *entry, uint32_t space) {
    const char *id = entry_id(entry, "storeId");
    uint32_t store = id ? loader_resolve(loader, entry, "storeId", CONTENT_STORES, id, "this shop")
                        : CONTENT_NONE;
    if (store == CONTENT_NONE) {
        entry_abandon(entry);
        return;
    }
    const char *name = loader->content->stores.items[store].name;
    place_fixture(loader, entry, (ContentFixture){CONTENT_STORE, store, name, .space = space},
                  "this shop");
}

// An entry of `stations` or `npcs` is a store, a bank, a station, or nothing that we know.
static void read_station(Loader *loader, const Entry *entry, const char *list, uint32_t space) {
    const char *type = entry_text(entry, "type", TITLE_LENGTH_MAX);
    if (entry_has(entry, "storeId") || strcmp(type, "store") == 0) {
        read_store(loader, entry, space);
        return;
    }
    if (strcmp(type, "bank") == 0) {
        place_fixture(loader, entry,
                      (ContentFixture){CONTENT_BANK, CONTENT_NONE, "Bank", .space = space},
                      "this bank");
        return;
    }
    uint32_t kind = recipes_find_station(loader, type);
    if (kind != CONTENT_NONE) {
        const char *name = loader->content->stations.items[kind].name;
        place_fixture(loader, entry, (ContentFixture){CONTENT_STATION, kind, name, .space = space},
                      "this station");
        return;
    }
    DidYouMean typo = {.typed = type};
    did_you_mean_offer(&typo, "bank");
    size_t kinds = loader->content->stations.count;
    for (size_t i = 0; i < kinds && loader_may_compare(loader, 1); i++) {
        did_you_mean_offer(&typo, loader->content->stations.items[i].id);
    }
    entry_abandon(entry);
    if (!*type) {
        entry_warn(entry, "type", "is missing, so this entry is ignored");
    } else if (entry_is_typo(type, typo.best)) {
        entry_warn(entry, "type",
                   "\"%s\" is unknown, so this entry is ignored; did you mean \"%s\"?", type,
                   typo.best);
    } else {
        entry_note_ignored(entry, "%s of type \"%s\"", list, type);
    }
}

static void read_stations(Loader *loader, const Entry *area, const char *field, uint32_t space) {
    Entry entry;
    for (EntryList list = entry_list(area, field); entry_next(&list, &entry);) {
        read_station(loader, &entry, field, space);
    }
}

static bool read_exit(Loader *loader, const Entry *to, ContentFixture *door) {
    WorldPlace *exit = loader_alloc(loader, 1, sizeof *exit);
    door->exit = exit;
    door->to_space = CONTENT_NONE;
    const char *world = entry_id(to, "world");
    if (world && !worlds_is_name(world)) {
        entry_error(to, "world", "must be " WORLD_NAME_RULE);
    }
    text_copy(exit->world, sizeof exit->world, world ? world : "");
    text_copy(exit->space, sizeof exit->space, entry_text(to, "space", ID_LENGTH_MAX));
    exit->has_position = read_position(to, "position", &exit->root.position);
    exit->root.yaw = exit->has_position ? read_yaw(to) : 0;
    return world != NULL;
}

static bool read_destination(Loader *loader, const Entry *entry, ContentFixture *door) {
    Entry to;
    if (!entry_require(entry, "to") || !entry_object(entry, "to", &to)) {
        return false;
    }
    if (entry_has(&to, "world")) {
        return read_exit(loader, &to, door);
    }
    door->to_space = read_space_of(loader, &to, door->space, "this door");
    if (door->to_space == CONTENT_NONE) {
        entry_abandon(&to);
        return false;
    }
    if (!entry_has(&to, "position")) {
        door->to = loader->content->spaces.items[door->to_space].spawn;
        return true;
    }
    door->to.yaw = read_yaw(&to);
    if (!read_place(loader, &to, door->to_space, &door->to.position, "this door")) {
        return false;
    }
    meshes_check_arrival(&to, "position", &loader->content->spaces.items[door->to_space],
                         &door->to.position);
    return true;
}

static bool read_lock_level(Loader *loader, const Entry *entry, ContentLock *lock) {
    ContentRequirement needed = {.skill = loader_resolve(loader, entry, NULL, CONTENT_SKILLS,
                                                         entry->json->string, "this door")};
    if (!entry_require(entry, NULL) || !entry_level(entry, NULL, &needed.level) ||
        needed.skill == CONTENT_NONE ||
        !loader_has_room(entry, lock->level_count, CONTENT_REQUIREMENTS_MAX, "skills of a door")) {
        return false;
    }
    lock->levels[lock->level_count++] = needed;
    return true;
}

static bool read_lock_item(Loader *loader, const Entry *entry, ContentLock *lock) {
    const char *id = entry_id(entry, "itemId");
    ContentStack needed = {CONTENT_NONE, 1};
    entry_whole(entry, "quantity", 1, INT32_MAX, &needed.quantity);
    if (id) {
        needed.item = loader_resolve(loader, entry, "itemId", CONTENT_ITEMS, id, "this door");
    }
    if (needed.item == CONTENT_NONE ||
        !loader_has_room(entry, lock->item_count, CONTENT_REQUIREMENTS_MAX, "items of a door")) {
        return false;
    }
    lock->items[lock->item_count++] = needed;
    return true;
}

// A lock that is not understood must not leave the door open, so this returns false for it.
static bool read_lock(Loader *loader, const Entry *entry, ContentFixture *door) {
    Entry requirements;
    if (!entry_object(entry, "requirements", &requirements)) {
        return true;
    }
    ContentLock *lock = loader_alloc(loader, 1, sizeof *lock);
    door->lock = lock;
    bool whole = true;
    Entry member;
    for (EntryList all = entry_members(&requirements, NULL); entry_next(&all, &member);) {
        Entry part;
        if (strcmp(member.json->string, "skills") == 0) {
            for (EntryList list = entry_members(&member, NULL); entry_next(&list, &part);) {
                whole &= read_lock_level(loader, &part, lock);
            }
        } else if (strcmp(member.json->string, "items") == 0) {
            for (EntryList list = entry_list(&member, NULL); entry_next_object(&list, &part);) {
                whole &= read_lock_item(loader, &part, lock);
            }
        } else {
            entry_error(&member, NULL, "is unknown; a door can ask for \"skills\" and \"items\"");
            entry_abandon(&member);
        }
    }
    return whole;
}

static void read_doors(Loader *loader, const Entry *area, uint32_t space) {
    Entry entry;
    for (EntryList list = entry_list(area, "doors"); entry_next_object(&list, &entry);) {
        ContentFixture door = {.type = CONTENT_DOOR, .space = space};
        door.name = loader_name(loader, &entry, "Door");
        bool placed = read_place(loader, &entry, space, &door.position, "this door");
        bool lock_is_known = read_lock(loader, &entry, &door);
        if (read_destination(loader, &entry, &door) && placed && lock_is_known) {
            add_fixture(loader, &entry, &door);
        }
    }
}

static void read_objects(Loader *loader, const Entry *area, uint32_t space) {
    Content *content = loader->content;
    Entry entry;
    for (EntryList list = entry_list(area, "objects"); entry_next_object(&list, &entry);) {
        ContentObject object = {entry_id(&entry, "kind"), space, .root.yaw = read_yaw(&entry),
                                .return_s = CONTENT_OBJECT_RETURN_DEFAULT_S};
        entry_flag(&entry, "canBeSnatched", &object.can_be_snatched);
        entry_whole(&entry, "returnSeconds", 0, INT32_MAX, &object.return_s);
        if (read_place(loader, &entry, space, &object.root.position, "this object") &&
            object.kind &&
            loader_has_room(&entry, content->objects.count, CONTENT_OBJECTS_MAX, "objects")) {
            object.kind = loader_keep(loader, object.kind);
            ARRAY_PUSH(&content->objects, object);
        }
    }
}

static void read_area(Loader *loader, Entry *area) {
    entry_name_by(area, "id");
    entry_peek(area, "name"); // a label for whoever edits the file
    uint32_t space = read_space_of(loader, area, CONTENT_FIRST_SPACE, "this area");
    if (space != CONTENT_NONE) {
        read_resources(loader, area, space);
        read_stations(loader, area, "npcs", space);
        read_stations(loader, area, "stations", space);
        read_doors(loader, area, space);
        read_objects(loader, area, space);
    } else {
        entry_abandon(area);
    }
}

// As against a group of areas, whose members are all objects with any names.
static bool is_area(const Entry *entry) {
    static const char *const LISTS[] = {"resources", "npcs", "stations", "doors", "objects"};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const cJSON *list = entry_peek(entry, LISTS[i]);
        if (list && !cJSON_IsObject(list)) {
            return true;
        }
    }
    return entry_has(entry, "bounds") ||
           cJSON_HasObjectItem(entry_peek(entry, "fishing"), "spotTypes");
}

// Returns how many areas it holds, at any depth.
static size_t read_group(Loader *loader, const Entry *group) {
    EntryList members =
        cJSON_IsArray(group->json) ? entry_list(group, NULL) : entry_members(group, NULL);
    size_t count = 0;
    Entry member;
    while (entry_next(&members, &member)) {
        if (is_area(&member)) {
            read_area(loader, &member);
            count++;
        } else if (cJSON_IsArray(member.json) || cJSON_IsObject(member.json)) {
            size_t inside = read_group(loader, &member);
            // It may be the misspelt `resources` of an area that has nothing else.
            if (inside == 0 && cJSON_IsArray(member.json) && member.json->child) {
                entry_ignore(&member, NULL);
            }
            count += inside;
        } else {
            entry_ignore(&member, NULL);
        }
    }
    return count;
}

void areas_read(Loader *loader, const Entry *root) {
    if (read_group(loader, root) == 0) {
        entry_warn(root, NULL, "holds no area: no object in it has bounds or resources");
    }
}
