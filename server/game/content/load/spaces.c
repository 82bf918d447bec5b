// The entries of spaces.json, and the coordinates that any file gives.
#include "server/game/content/load/readers.h"

#include <math.h>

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

bool spaces_read_position(const Entry *entry, const char *field, Position *position) {
    static const char *const FIELDS[AXIS_COUNT] = {"x", "y", "z"};
    Entry point;
    *position = (Position){0};
    return entry_object(entry, field, &point) && read_coordinates(&point, FIELDS, position);
}

bool spaces_read_box(const Entry *entry, const char *field, ContentBox *box) {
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

uint16_t spaces_read_yaw(const Entry *entry) {
    double degrees = 0;
    entry_real(entry, "yaw", -DEGREES_PER_TURN, DEGREES_PER_TURN, &degrees);
    return yaw_from_radians(degrees / DEGREES_PER_TURN * 2 * M_PI);
}

uint32_t spaces_read_reference(Loader *loader, const Entry *entry, uint32_t fallback,
                               const char *left_out) {
    const char *id = entry_text(entry, "space", ID_LENGTH_MAX);
    return *id ? loader_resolve(loader, entry, "space", CONTENT_SPACES, id, left_out) : fallback;
}

bool spaces_check_inside(const Loader *loader, const Entry *entry, uint32_t space,
                         Position position, const char *left_out) {
    const ContentSpace *inside = &loader->content->spaces.items[space];
    if (!content_box_contains(inside->bounds, position)) {
        entry_warn(entry, "position", "is outside the bounds of \"%s\", so %s is left out",
                   inside->id, left_out);
        return false;
    }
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

static void add(Loader *loader, ContentSpace space) {
    ARRAY_PUSH(&loader->content->spaces, space);
    loader_index_last(loader, CONTENT_SPACES);
}

void spaces_read(Loader *loader, Entry *entry) {
    ContentSpace space = {.id = loader_claim_id(loader, entry, CONTENT_SPACES)};
    if (!space.id) {
        return;
    }
    space.name = loader_name(loader, entry, space.id);
    space.bounds = EVERYWHERE;
    spaces_read_box(entry, "bounds", &space.bounds);
    space.spawn.yaw = spaces_read_yaw(entry);
    if (!spaces_read_position(entry, "spawn", &space.spawn.position)) {
        space.spawn.position = default_spawn(space.bounds);
    } else if (!content_box_contains(space.bounds, space.spawn.position)) {
        entry_error(entry, "spawn", "must be inside the bounds");
    }
    add(loader, space);
}

void spaces_add_default(Loader *loader) {
    if (loader->content->spaces.count == 0) {
        add(loader, (ContentSpace){.id = "world", .name = "World", .bounds = EVERYWHERE});
    }
}
