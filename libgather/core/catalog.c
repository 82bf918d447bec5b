#include "libgather/core/catalog.h"

#include "base/text.h"
#include "libgather/core/table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

const ClientCatalogTable *client_catalog_table(const ClientCatalog *catalog, GatherTable which) {
    return (unsigned)which < CATALOG_TABLE_COUNT ? &catalog->tables[which] : NULL;
}

const ClientCatalogEntry *client_catalog_entry(const ClientCatalog *catalog, GatherTable which,
                                               uint32_t number) {
    const ClientCatalogTable *table = client_catalog_table(catalog, which);
    bool defined = table && number < table->entries.count && table->entries.items[number].row;
    return defined ? &table->entries.items[number] : NULL;
}

void *client_catalog_row(const ClientCatalog *catalog, GatherTable which, uint32_t number) {
    const ClientCatalogEntry *entry = client_catalog_entry(catalog, which, number);
    return entry ? entry->row : NULL;
}

void client_catalog_clear(ClientCatalog *catalog) {
    for (size_t which = 0; which < CATALOG_TABLE_COUNT; which++) {
        ClientCatalogTable *table = &catalog->tables[which];
        for (size_t number = 0; number < table->entries.count; number++) {
            free(table->entries.items[number].row);
        }
        free(table->entries.items);
        map_free(&table->number_by_id);
    }
    free(catalog->game);
    *catalog = (ClientCatalog){0};
}

// The first of `texts` is the row's id.
static bool define(ClientCatalog *catalog, GatherTable which, uint32_t number, void *row,
                   size_t size, const char **const texts[], size_t text_count) {
    assert(number > 0 && number <= CATALOG_NUMBER_MAX);
    ClientCatalogTable *table = &catalog->tables[which];
    void *copy = table_copy_row(row, size, texts, text_count);
    const char *id = *texts[0];
    if (!copy || !ARRAY_TRY_RESERVE(&table->entries, (size_t)number + 1) ||
        !map_try_put(&table->number_by_id, id, strlen(id), number)) {
        free(copy);
        return false;
    }
    table->entries.count = MAX_OF(table->entries.count, (size_t)number + 1);
    free(table->entries.items[number].row);
    table->entries.items[number] = (ClientCatalogEntry){copy, id};
    return true;
}

static bool define_game(ClientCatalog *catalog, const GameDefinedMessage *sent) {
    ClientGame *game = catalog->game ? catalog->game : malloc(sizeof *game);
    if (!game) {
        return false;
    }
    catalog->game = game;
    game->shown = (GatherGame){.size = sizeof game->shown,
                               .bag_size = sent->bag_size,
                               .level_max = sent->level_count,
                               .level_xp = game->level_xp,
                               .cosmetic_slot_count = sent->cosmetic_slot_count,
                               .cosmetic_slots = game->cosmetic_slots};
    for (uint32_t i = 0; i < sent->level_count; i++) {
        game->level_xp[i] = sent->level_xp_tenths[i] / 10.0;
    }
    for (uint32_t i = 0; i < sent->cosmetic_slot_count; i++) {
        text_copy(game->slot_names[i], sizeof game->slot_names[i], sent->cosmetic_slots[i]);
        game->cosmetic_slots[i] = game->slot_names[i];
    }
    return true;
}

static const char *as_object(const char *fields) {
    return *fields ? fields : "{}";
}

static bool define_slot(ClientCatalog *catalog, const Message *message) {
    const char *id = message->slot_defined.id;
    const char **const texts[] = {&id};
    return define(catalog, GATHER_TABLE_SLOTS, message->slot_defined.slot, &id, sizeof id, texts,
                  COUNT_OF(texts));
}

static bool define_skill(ClientCatalog *catalog, const Message *message) {
    const GatherSkill *known =
        client_catalog_row(catalog, GATHER_TABLE_SKILLS, message->skill_defined.skill);
    GatherSkill row = known ? *known : (GatherSkill){.size = sizeof row, .level = 1};
    row.id = message->skill_defined.id;
    const char **const texts[] = {&row.id};
    return define(catalog, GATHER_TABLE_SKILLS, message->skill_defined.skill, &row, sizeof row,
                  texts, COUNT_OF(texts));
}

static bool define_space(ClientCatalog *catalog, const Message *message) {
    GatherSpace row = {
        .size = sizeof row, .id = message->space_defined.id, .name = message->space_defined.name};
    position_to_metres(message->space_defined.min, row.min);
    position_to_metres(message->space_defined.max, row.max);
    row.collision_mesh = message->space_defined.collision_mesh;
    row.scene = message->space_defined.scene;
    const char **const texts[] = {&row.id, &row.name, &row.collision_mesh, &row.scene};
    return define(catalog, GATHER_TABLE_SPACES, message->space_defined.space, &row, sizeof row,
                  texts, COUNT_OF(texts));
}

static bool define_item(ClientCatalog *catalog, const ItemDefinedMessage *item) {
    GatherItem row = {.size = sizeof row,
                      .id = item->id,
                      .name = item->name,
                      .type = item->type,
                      .weapon_type = item->weapon_type,
                      .tool_category = item->tool_category,
                      .slot = item->slot,
                      .two_handed = item->two_handed,
                      .stack_max = item->stack_max,
                      .model = item->model,
                      .equipped_model = item->equipped_model,
                      .icon = item->icon,
                      .fields = as_object(item->fields),
                      .tradeable = item->tradeable,
                      .gathered = item->gathered,
                      .value = item->value};
    const char **const texts[] = {&row.id,    &row.name, &row.type,           &row.weapon_type,
                                  &row.model, &row.icon, &row.equipped_model, &row.tool_category,
                                  &row.fields};
    return define(catalog, GATHER_TABLE_ITEMS, item->item, &row, sizeof row, texts,
                  COUNT_OF(texts));
}

static bool define_kind(ClientCatalog *catalog, const KindDefinedMessage *kind) {
    GatherKind row = {.size = sizeof row,
                      .id = kind->id,
                      .name = kind->name,
                      .type = kind->type,
                      .skill = kind->skill,
                      .level = kind->level,
                      .tool = kind->tool,
                      .accepts_swings = kind->accepts_swings,
                      .model = kind->model,
                      .depleted_model = kind->depleted_model,
                      .scale = kind->scale,
                      .depleted_scale = kind->depleted_scale,
                      .fields = as_object(kind->fields)};
    const char **const texts[] = {&row.id,    &row.name,           &row.type,  &row.tool,
                                  &row.model, &row.depleted_model, &row.fields};
    return define(catalog, GATHER_TABLE_KINDS, kind->kind, &row, sizeof row, texts,
                  COUNT_OF(texts));
}

static bool define_cosmetic(ClientCatalog *catalog, const Message *message) {
    const GatherCosmetic *known =
        client_catalog_row(catalog, GATHER_TABLE_COSMETICS, message->cosmetic_defined.cosmetic);
    bool granted = known && known->owned && !known->free_for_all;
    GatherCosmetic row = {.size = sizeof row,
                          .id = message->cosmetic_defined.id,
                          .name = message->cosmetic_defined.name,
                          .slot = message->cosmetic_defined.slot,
                          .model = message->cosmetic_defined.model,
                          .free_for_all = message->cosmetic_defined.free_for_all,
                          .owned = message->cosmetic_defined.free_for_all || granted};
    const char **const texts[] = {&row.id, &row.name, &row.slot, &row.model};
    return define(catalog, GATHER_TABLE_COSMETICS, message->cosmetic_defined.cosmetic, &row,
                  sizeof row, texts, COUNT_OF(texts));
}

static bool define_station(ClientCatalog *catalog, const StationDefinedMessage *station) {
    GatherStation row = {.size = sizeof row,
                         .id = station->id,
                         .name = station->name,
                         .description = station->description,
                         .model = station->model,
                         .scale = station->scale,
                         .y_offset_m = station->y_offset_m};
    const char **const texts[] = {&row.id, &row.name, &row.description, &row.model};
    return define(catalog, GATHER_TABLE_STATIONS, station->station, &row, sizeof row, texts,
                  COUNT_OF(texts));
}

static bool define_recipe(ClientCatalog *catalog, const RecipeDefinedMessage *recipe) {
    GatherRecipe row = {.size = sizeof row,
                        .id = recipe->id,
                        .name = recipe->name,
                        .category = recipe->category,
                        .available = recipe->available,
                        .skill = recipe->skill,
                        .level = recipe->level,
                        .xp = recipe->xp_tenths / 10.0,
                        .ticks = recipe->ticks,
                        .inputs = recipe->inputs,
                        .substitutes = recipe->substitutes,
                        .tools = recipe->tools,
                        .consumables = recipe->consumables,
                        .outputs = recipe->outputs,
                        .builds = recipe->builds,
                        .station_count = recipe->station_count};
    memcpy(row.stations, recipe->stations, sizeof row.stations);
    const char **const texts[] = {&row.id, &row.name, &row.category};
    return define(catalog, GATHER_TABLE_RECIPES, recipe->recipe, &row, sizeof row, texts,
                  COUNT_OF(texts));
}

static void update_skill(ClientCatalog *catalog, EventQueue *events,
                         const SkillUpdatedMessage *update) {
    GatherSkill *skill = client_catalog_row(catalog, GATHER_TABLE_SKILLS, update->skill);
    if (skill) {
        skill->level = update->level;
        skill->xp = update->xp_tenths / 10.0;
        event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_SKILL,
                                                .skill = update->skill,
                                                .level = skill->level,
                                                .xp = skill->xp});
    }
}

static void update_ownership(ClientCatalog *catalog, EventQueue *events, uint32_t number,
                             bool owned) {
    GatherCosmetic *cosmetic = client_catalog_row(catalog, GATHER_TABLE_COSMETICS, number);
    if (cosmetic) {
        cosmetic->owned = owned || cosmetic->free_for_all;
        event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_COSMETIC_OWNED,
                                                .cosmetic = number,
                                                .quantity = owned});
    }
}

// One event stands for a whole run of definitions.
static bool announce(EventQueue *events, bool defined) {
    const GatherEvent *last = event_queue_at(events, event_queue_count(events) - 1);
    if (defined && (!last || last->type != GATHER_EVENT_CATALOG)) {
        event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_CATALOG});
    }
    return defined;
}

bool client_catalog_receive(ClientCatalog *catalog, EventQueue *events, const Message *message) {
    switch (message->type) {
    case MESSAGE_GAME_DEFINED:
        return announce(events, define_game(catalog, &message->game_defined));
    case MESSAGE_SLOT_DEFINED:
        return announce(events, define_slot(catalog, message));
    case MESSAGE_SKILL_DEFINED:
        return announce(events, define_skill(catalog, message));
    case MESSAGE_SPACE_DEFINED:
        return announce(events, define_space(catalog, message));
    case MESSAGE_ITEM_DEFINED:
        return announce(events, define_item(catalog, &message->item_defined));
    case MESSAGE_KIND_DEFINED:
        return announce(events, define_kind(catalog, &message->kind_defined));
    case MESSAGE_COSMETIC_DEFINED:
        return announce(events, define_cosmetic(catalog, message));
    case MESSAGE_STATION_DEFINED:
        return announce(events, define_station(catalog, &message->station_defined));
    case MESSAGE_RECIPE_DEFINED:
        return announce(events, define_recipe(catalog, &message->recipe_defined));
    case MESSAGE_SKILL_UPDATED:
        update_skill(catalog, events, &message->skill_updated);
        return true;
    case MESSAGE_COSMETIC_OWNED:
        update_ownership(catalog, events, message->cosmetic_owned.cosmetic,
                         message->cosmetic_owned.owned);
        return true;
    default:
        return true;
    }
}
