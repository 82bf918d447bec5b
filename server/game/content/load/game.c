// game.json: the game's own numbers. It is read first, since every other file is checked by them.
#include "server/game/content/load/readers.h"

#include <math.h>

enum {
    GROWTH_MAX = 10
};

// --- Experience. ---

// The curve of Hyperscape's manifests: four times the experience between a level and the next.
static double usual_points(uint32_t level) {
    return floor(level + 300 * exp2(level / 7.0));
}

// Returns false after an error.
static bool add_level(Levels *levels, const Entry *entry, double xp) {
    double xp_tenths = round(xp * 10);
    if (xp_tenths > XP_TENTHS_MAX) {
        entry_error(entry, NULL, "level %u would take more than the limit of %d experience",
                    levels->count + 1, XP_TENTHS_MAX / 10);
        return false;
    }
    if (levels->count == 0 ? xp_tenths != 0 : xp_tenths <= levels->xp_tenths[levels->count - 1]) {
        entry_error(entry, NULL, "level 1 must take 0 experience, and each later one more");
        return false;
    }
    levels->xp_tenths[levels->count++] = (uint32_t)xp_tenths;
    return true;
}

static void read_listed_levels(const Entry *root, Levels *levels) {
    Entry value;
    double xp;
    for (EntryList list = entry_list(root, "experience"); entry_next(&list, &value);) {
        if (!loader_has_room(&value, levels->count, LEVELS_MAX, "levels") ||
            !entry_require(&value, NULL) || !entry_real(&value, NULL, 0, INFINITY, &xp) ||
            !add_level(levels, &value, xp)) {
            return;
        }
    }
    uint32_t level_max;
    if (levels->count < 2) {
        entry_error(root, "experience", "must list at least two levels");
    } else if (entry_whole(root, "maxLevel", 2, levels->count, &level_max)) {
        levels->count = level_max;
    }
}

static void read_growing_levels(const Entry *curve, uint32_t level_max, Levels *levels) {
    double step = 1;
    double growth = 1;
    entry_require(curve, "first");
    entry_real(curve, "first", 0.1, XP_TENTHS_MAX / 10.0, &step);
    entry_real(curve, "growth", 1, GROWTH_MAX, &growth);
    double xp = 0;
    while (levels->count < level_max && add_level(levels, curve, xp)) {
        xp += step;
        step *= growth;
    }
}

static void add_usual_levels(const Entry *entry, uint32_t level_max, Levels *levels) {
    double points = 0;
    while (levels->count < level_max && add_level(levels, entry, floor(points / 4))) {
        points += usual_points(levels->count);
    }
}

static void read_levels(const Entry *root, Levels *levels) {
    if (cJSON_IsArray(entry_peek(root, "experience"))) {
        read_listed_levels(root, levels);
        return;
    }
    uint32_t level_max = LEVEL_MAX_DEFAULT;
    entry_whole(root, "maxLevel", 2, LEVELS_MAX, &level_max);
    Entry curve;
    if (entry_object(root, "experience", &curve)) {
        read_growing_levels(&curve, level_max, levels);
    } else {
        add_usual_levels(root, level_max, levels);
    }
}

// --- Lists of names. ---

static void read_skills(Loader *loader, const Entry *root) {
    Entry value;
    for (EntryList list = entry_list(root, "skills"); entry_next(&list, &value);) {
        const char *name = entry_id(&value, NULL);
        if (name) {
            loader_declare_skill(loader, &value, NULL, name);
        }
    }
    loader->skills_are_listed = entry_has(root, "skills");
}

static void read_cosmetic_slots(Loader *loader, const Entry *root) {
    Content *content = loader->content;
    Entry value;
    for (EntryList list = entry_list(root, "cosmeticSlots");
         entry_next(&list, &value) &&
         loader_has_room(&value, content->cosmetic_slot_count, COSMETIC_SLOTS_MAX, "slots");) {
        const char *slot = loader_text(loader, &value, NULL, WORD_LENGTH_MAX);
        if (content_cosmetic_slot(content, slot)) {
            entry_error(&value, NULL, "\"%s\" is listed twice", slot);
        } else if (entry_check_id(&value, NULL, slot)) {
            content->cosmetic_slots[content->cosmetic_slot_count++] = slot;
        }
    }
}

static void read_own_fields(Loader *loader, const Entry *root) {
    Entry value;
    for (EntryList list = entry_list(root, "fields");
         entry_next(&list, &value) &&
         loader_has_room(&value, loader->own_field_count, CONTENT_OWN_FIELDS_MAX, "fields");) {
        const char *name = entry_id(&value, NULL);
        if (name) {
            loader->own_fields[loader->own_field_count++] = loader_keep(loader, name);
        }
    }
}

void game_read_numbers(Loader *loader, const Entry *root) {
    Entry file;
    if (entry_object(root, NULL, &file)) {
        entry_whole(&file, "bagSize", 1, BAG_SIZE_MAX, &loader->content->bag_size);
        read_levels(&file, &loader->content->levels);
        read_skills(loader, &file);
        read_cosmetic_slots(loader, &file);
        read_own_fields(loader, &file);
    }
}

void game_add_default_numbers(Loader *loader) {
    static const char *const SLOTS[] = {"Head",  "Chest",       "Arms", "Legs", "Feet",
                                        "Hands", "Accessories", "Hair", "Face"};
    Content *content = loader->content;
    content->bag_size = content->bag_size ? content->bag_size : BAG_SIZE_DEFAULT;
    if (content->levels.count < 2) {
        content->levels.count = 0;
        add_usual_levels(NULL, LEVEL_MAX_DEFAULT, &content->levels);
    }
    if (content->cosmetic_slot_count == 0) {
        for (size_t i = 0; i < COUNT_OF(SLOTS); i++) {
            content->cosmetic_slots[content->cosmetic_slot_count++] = SLOTS[i];
        }
    }
}
