// The limits of a world's content. Those on text and coordinates are in protocol/limits.h.
#pragma once

enum {
    CONTENT_FILES_MAX = 1024,
    CONTENT_FILE_SIZE_MAX = 32 << 20,
    CONTENT_TOTAL_SIZE_MAX = 64 << 20,
    CONTENT_SCRIPTS_SIZE_MAX = 4 << 20, // of all together, since a reload compiles them on the loop
    CONTENT_VALUES_MAX = 2500000, // in one file, since each takes far more memory than its text

    CONTENT_MESHES_MAX = 1000,
    CONTENT_MESH_FILE_SIZE_MAX = 256 << 20,
    CONTENT_MESH_TOTAL_SIZE_MAX = 1 << 30,
    CONTENT_MESH_TRIANGLES_MAX = 4000000, // in all
    CONTENT_JUMP_HEIGHT_MAX_M = 10000,

    CONTENT_ITEMS_MAX = 100000,
    CONTENT_KINDS_MAX = 100000,
    CONTENT_COSMETICS_MAX = 100000,
    CONTENT_PLACEMENTS_MAX = 250000,
    CONTENT_FIXTURES_MAX = 100000,
    CONTENT_OBJECTS_MAX = 4096,
    CONTENT_OBJECT_RETURN_DEFAULT_S = 300,
    CONTENT_SPACES_MAX = 10000,
    CONTENT_SKILLS_MAX = 64,
    CONTENT_TIERS_MAX = 64,       // of one skill's tools
    CONTENT_YIELDS_MAX = 32,      // of one kind
    CONTENT_REQUIREMENTS_MAX = 8, // of one item or door
    CONTENT_SPOTS_MAX = 1000,     // of one area's `fishing`
    CONTENT_OWN_FIELDS_MAX = 128, // that game.json lists
    CONTENT_KEY_LENGTH_MAX = 255,

    CONTENT_STATIONS_MAX = 1000, // kinds
    CONTENT_RECIPES_MAX = 20000,
    CONTENT_BONUS_LEVELS_MAX = 16, // of one recipe
    CONSUMABLE_ID_LENGTH_MAX = 58, // so that "uses:" and the id name a stored value
    CONTENT_STORES_MAX = 1000,
    CONTENT_CURRENCIES_MAX = 8,

    CONTENT_TICKS_MAX = 10000000, // of any cadence or timer
    CONTENT_RATE_MAX = 10000,     // of a low or a high
    CONTENT_POWER_MAX = 100,      // of a tool, as a multiple of the rate
    CONTENT_LENGTH_MAX_M = 100,   // of a shape, a tool or a reach
    CONTENT_SCALE_MAX = 1000,     // of a model

    REPORT_PROBLEMS_MAX = 1000,       // errors, and as many warnings; the rest are only counted
    REPORT_COMPARISONS_MAX = 1000000, // of ids, in one load, to guess what typos meant

    BAG_SIZE_DEFAULT = 28,
    LEVEL_MAX_DEFAULT = 99,
    XP_TENTHS_MAX = 2000000000
};
