// The steps of a load, in the order in which load.c takes them. Each is in the file of its prefix.
#pragma once

#include "server/game/content/load/loader.h"

// The built-in rates file, and then the world's own, if it has one.
void rates_read(Loader *loader, const Entry *files, size_t file_count);

// Reads a `low` and a `high`, which come together or not at all.
bool rates_read_pair(const Entry *entry, const char *low, const char *high, ContentRate *rate);

// NULL if the rates files lack the item.
const YieldRules *rates_of_yield(const Loader *loader, const char *item_id);

void requirements_read_tiers(Loader *loader, const Entry *file);
void requirements_read_item(Loader *loader, const Entry *item, ItemNotes *notes);

void items_add_hand_slots(Loader *loader);
void items_read(Loader *loader, Entry *entry);

// An item's `tool`, and an entry of tools.json.
void tools_read_inline(Loader *loader, const Entry *item, uint32_t index);
void tools_read_listed(Loader *loader, Entry *entry);
void tools_read_power(const Entry *entry, uint32_t *power_percent);

// Gives each tool its category.
void tools_classify(Loader *loader);

// Reads a kind's `toolRequired`. Returns false if nothing could ever serve.
bool tools_read_required(Loader *loader, const Entry *entry, ContentKind *kind);

void kinds_read(Loader *loader, Entry *entry);
void kinds_read_shape(const Entry *entry, ContentShape *shape);

// Reads a kind's yields and their rates. Returns false if it has nothing to give.
bool yields_read(Loader *loader, const Entry *entry, ContentKind *kind);

// Gives each tool the skill of a kind that needs it, where it has none.
void tools_learn_skills(Loader *loader);

// Settles what it takes to use and to equip each item.
void requirements_settle(Loader *loader);

// Settles how well each tool works, and which is better than which.
void ranking_settle(Loader *loader);

void spaces_read(Loader *loader, Entry *entry);

// Adds the one space of a world that names none.
void spaces_add_default(Loader *loader);

// These return false where the field is absent or bad.
bool spaces_read_position(const Entry *entry, const char *field, Position *position);
bool spaces_read_box(const Entry *entry, const char *field, ContentBox *box);
uint16_t spaces_read_yaw(const Entry *entry);

// The space that the entry's `space` names, or `fallback` if it names none. CONTENT_NONE, after a
// warning that `left_out` is left out, if there is no such space.
uint32_t spaces_read_reference(Loader *loader, const Entry *entry, uint32_t fallback,
                               const char *left_out);

// Whether the `position` that was read from an entry is in the space. If not, a warning says so.
bool spaces_check_inside(const Loader *loader, const Entry *entry, uint32_t space,
                         Position position, const char *left_out);

void areas_read(Loader *loader, const Entry *file);

// The resources of one area.
void placements_read(Loader *loader, const Entry *entry, uint32_t space);

void cosmetics_read(Loader *loader, Entry *entry);
void starter_kit_read(Loader *loader, Entry *entry);
