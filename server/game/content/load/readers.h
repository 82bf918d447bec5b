// The steps of a load, which load.c's table puts in order. Each is in the file of its prefix.
#pragma once

#include "server/game/content/load/loader.h"

void game_read_numbers(Loader *loader, const Entry *root);
// For whatever game.json does not set.
void game_add_default_numbers(Loader *loader);

// The built-in rates file, and over it the world's own, if one was taken.
void rates_take_own(Loader *loader, const FileImage *file);
void rates_read(Loader *loader);
// Warns of the world's own rates for items that it lacks.
void rates_check_yields(Loader *loader);
// NULL if the rates files lack the item.
const YieldRules *rates_of_yield(const Loader *loader, const char *item_id);

// Fields that a kind or a tool may have as well. A `low` and a `high` come together or not at all.
bool rates_read_pair(const Entry *entry, const char *low, const char *high, ContentRate *rate);
void rates_read_power(const Entry *entry, uint32_t *power_percent);
void rates_read_shape(const Entry *entry, ContentShape *shape);

void items_read_tiers(Loader *loader, const Entry *root);
void items_add_hand_slots(Loader *loader);
void items_read(Loader *loader, Entry *entry);
// Settles what it takes to use and to equip each item.
void items_settle_requirements(Loader *loader);
void items_read_cosmetic(Loader *loader, Entry *entry);
void items_read_starter_kit(Loader *loader, Entry *entry);

// An item's `tool`, and an entry of tools.json.
void tools_read_inline(Loader *loader, const Entry *item, uint32_t index);
void tools_read_listed(Loader *loader, Entry *entry);
// Gives each tool its category.
void tools_classify(Loader *loader);
// Reads a kind's `toolRequired`. Returns false if nothing could ever serve.
bool tools_read_required(Loader *loader, const Entry *entry, ContentKind *kind);
// Gives each tool the skill of a kind that needs it, where it has none.
void tools_learn_skills(Loader *loader);
// Settles how well each tool works, and which is better than which.
void tools_rank(Loader *loader);

void kinds_read(Loader *loader, Entry *entry);

void recipes_read_station(Loader *loader, Entry *entry);
// The kind of station with this id, which is added if it is a usual one; or CONTENT_NONE.
uint32_t recipes_find_station(Loader *loader, const char *id);
void recipes_read(Loader *loader, Entry *entry);
// Gives the recipes their ids, and adds those that are not left out.
void recipes_settle(Loader *loader);

void stores_read(Loader *loader, Entry *entry);
// Warns of each loop of buying, making and selling that prints money.
void money_loops_report(Loader *loader);

void areas_read_space(Loader *loader, Entry *entry);
// Adds the one space of a world that names none.
void areas_add_default_space(Loader *loader);
void areas_read(Loader *loader, const Entry *root);
