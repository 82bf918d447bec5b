// The state of one content_load, and what its readers share.
#pragma once

#include "server/game/content/load/entry.h"

// A level for each skill, or 0.
typedef struct {
    uint8_t of[CONTENT_SKILLS_MAX];
} SkillLevels;

// An entry of tier-requirements.json.
typedef struct {
    const char *id;
    SkillLevels levels;
} Tier;

// What a tool of one tier does, unless its item says otherwise.
typedef struct {
    const char *id;
    uint32_t level; // a tool of an unknown tier works as the nearest tier below its level
    uint32_t power_percent;
    uint32_t roll_ticks;
} ToolTier;

// What the rates files say of one skill's kinds and tools.
typedef struct {
    const char *tool_category; // of all its tools, or empty
    bool exact_tools;
    bool tool_sets_cadence;
    bool tried_in_turn;
    bool resources_move;
    uint32_t cycle_ticks;
    uint32_t respawn_ticks;
    double deplete_chance;
    ContentRate easiest;
    ContentShape shape;
    float tool_length_m;
    ToolTier tiers[CONTENT_TIERS_MAX];
    uint32_t tier_count;
} SkillRules;

// What the rates files say of the kinds whose first yield is one item.
typedef struct {
    const char *own_item; // its id, if only the world's own file lists it; or else NULL
    uint32_t skill;
    ContentRate rate;
    uint32_t deplete_ticks;
} YieldRules;

// What is known of an item before its tool and its requirements can be settled.
typedef struct {
    const char *file;
    const char *tier;
    const char *attack_type;
    SkillLevels levels;
    bool has_own_levels;
    bool has_tool_data;
    double priority; // the higher the better, whichever way its file runs; or 0
} ItemNotes;

// A recipe that has been read. Its id depends on the others of its file.
typedef struct {
    ContentRecipe recipe; // whose id is the entry's own, or empty
    const char *file;
    const char *prefix; // the file's name
    const char *output; // the first ones, as the file has them
    const char *input;  // or NULL
    bool is_left_out;
} RecipeDraft;

// One kind of file: a row of the table in load.c. It has one of the three readers.
typedef struct Loader Loader;
typedef struct {
    const char *path;   // a * stands for any file's name in that folder
    ContentTable table; // whose ids it defines, or NO_TABLE
    size_t count_max;   // of that table
    void (*read_entry)(Loader *loader, Entry *entry); // for each object in the file's lists
    void (*read_json)(Loader *loader, const Entry *root);
    void (*read_bytes)(Loader *loader, const FileImage *file);
    void (*then)(Loader *loader); // once all such files are read, even if there are none
    bool is_older_layout;         // it gives way to the folder that replaced it
} FileKind;

#define NO_TABLE CONTENT_TABLE_COUNT

struct Loader {
    Content *content;
    Report *report;

    ContentAssets assets;
    Map meshes_by_path;
    size_t mesh_bytes;
    size_t mesh_triangles;

    // From game.json.
    bool skills_are_listed; // so no other file adds one
    const char *own_fields[CONTENT_OWN_FIELDS_MAX];
    size_t own_field_count;

    // From the rates files.
    const FileImage *own_rates; // or NULL
    double tick_ms;
    const char *currency; // an item's id
    SkillRules defaults;
    SkillRules skill_rules[CONTENT_SKILLS_MAX];
    ARRAY(YieldRules) yield_rules;
    Map yield_rules_by_item;
    Map skills_by_type; // for a kind that names no skill
    Map skills_by_tool; // by each word for the category of the skill's tools

    ARRAY(Tier) tiers;
    Map tiers_by_name;
    ARRAY(ItemNotes) item_notes; // beside content->items
    Map categories;              // that some item has, each to the skill that needs it
    Map kinds_by_yield;          // by the id of the first yield's item
    Map placement_keys;
    Map scattered; // how many spots with no coordinates each area has of each kind
    ARRAY(RecipeDraft) recipes;

    const FileKind *file_kind;        // of the file that is being read
    ARRAY(EntryFile *) files;         // in the order in which they were opened
    Map claimed[CONTENT_TABLE_COUNT]; // each id met, left out or not, to its place in `files`
    bool has_file[NO_TABLE + 1];
    bool damaged[NO_TABLE + 1]; // a file could not be read, so a missing id is no news
    size_t comparisons;
    size_t scripts_size;
};

void loader_destroy(Loader *loader);

// Parses a file. Its `json` is NULL after an error; otherwise loader_close reports what was not
// read of it, and frees it.
Entry loader_open(Loader *loader, const FileImage *image);
void loader_close(const Entry *root);

// Memory, and a copy of text, that last as long as the content.
void *loader_alloc(Loader *loader, size_t count, size_t size);
const char *loader_keep(Loader *loader, const char *text);
const char *loader_keep_lowered(Loader *loader, const char *text);

// entry_text, kept.
const char *loader_text(Loader *loader, const Entry *entry, const char *field, size_t length_max);

// The entry's `name`, kept; or else `fallback`.
const char *loader_name(Loader *loader, const Entry *entry, const char *fallback);

// Whether a list of `count` may grow. If not, the entry gets an error.
bool loader_has_room(const Entry *entry, size_t count, size_t count_max, const char *plural);

// Names the entry by its `id`, and returns that, kept. NULL if it is bad, or taken in the table
// that the file fills. content_append then adds the entry.
const char *loader_claim_id(Loader *loader, Entry *entry);
const char *loader_claim_id_in(Loader *loader, Entry *entry, const char *field);

// The index of the `id` that a field holds. If there is none, a warning says so, and that
// `left_out` is left out.
uint32_t loader_resolve(Loader *loader, const Entry *entry, const char *field, ContentTable table,
                        const char *id, const char *left_out);

// The end of a message about a typo; empty if `nearest` is NULL, or too far off to be meant.
typedef struct {
    char text[ID_LENGTH_MAX + 32];
} Guess;

Guess loader_guess(const char *typed, const char *nearest);

// Whether the load can afford `count` more comparisons to guess what a typo meant.
bool loader_may_compare(Loader *loader, size_t count);

// The maker's own fields of an item or a kind, as entry_take_own_fields gives them, kept.
const char *loader_own_fields(Loader *loader, const Entry *entry);

// The skill with this name, which is added if it is new. CONTENT_NONE after an error, and with a
// warning if game.json lists the skills and not this one.
uint32_t loader_skill(Loader *loader, const Entry *entry, const char *field, const char *name);

// The same, where a name that is new or not listed is no sign of a typo.
uint32_t loader_declare_skill(Loader *loader, const Entry *entry, const char *field,
                              const char *name);
