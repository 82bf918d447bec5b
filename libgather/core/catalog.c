#include "libgather/core/catalog.h"

#include "libgather/core/state.h"

#include <stdlib.h>
#include <string.h>

static const CatalogEntry *find(const GatherClient *client, GatherTable which, uint32_t number) {
    if ((unsigned)which >= CATALOG_TABLE_COUNT) {
        return NULL;
    }
    const CatalogTable *table = &client->catalog.tables[which];
    bool defined = number < table->entries.count && table->entries.items[number].row;
    return defined ? &table->entries.items[number] : NULL;
}

static void *find_row(const GatherClient *client, GatherTable which, uint32_t number) {
    const CatalogEntry *entry = find(client, which, number);
    return entry ? entry->row : NULL;
}

void client_catalog_clear(Catalog *catalog) {
    for (size_t which = 0; which < CATALOG_TABLE_COUNT; which++) {
        CatalogTable *table = &catalog->tables[which];
        for (size_t number = 0; number < table->entries.count; number++) {
            free(table->entries.items[number].row);
        }
        free(table->entries.items);
        map_free(&table->number_by_id);
    }
    *catalog = (Catalog){0};
}

// One event stands for a whole run of definitions.
static void announce(GatherClient *client) {
    const GatherEvent *last = event_queue_at(&client->events, gather_event_count(client) - 1);
    if (!last || last->type != GATHER_EVENT_CATALOG) {
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_CATALOG});
    }
}

// The first of `texts` is the row's id.
static void define(GatherClient *client, GatherTable which, uint32_t number, void *row, size_t size,
                   const char **const texts[], size_t text_count) {
    if (number == 0 || number > CATALOG_NUMBER_MAX) {
        connection_fail(client, "protocol", "The server's catalog has a number out of range.");
        return;
    }
    CatalogTable *table = &client->catalog.tables[which];
    void *copy = table_copy_row(row, size, texts, text_count);
    const char *id = *texts[0];
    if (!copy || !ARRAY_TRY_RESERVE(&table->entries, (size_t)number + 1) ||
        !map_try_put(&table->number_by_id, id, strlen(id), number)) {
        free(copy);
        connection_fail_for_memory(client);
        return;
    }
    table->entries.count = MAX_OF(table->entries.count, (size_t)number + 1);
    free(table->entries.items[number].row);
    table->entries.items[number] = (CatalogEntry){copy, id};
    announce(client);
}

static void define_slot(GatherClient *client, const SlotDefinedMessage *slot) {
    const char *id = slot->id;
    const char **const texts[] = {&id};
    define(client, GATHER_TABLE_SLOTS, slot->slot, &id, sizeof id, texts, COUNT_OF(texts));
}

static void define_skill(GatherClient *client, const SkillDefinedMessage *skill) {
    const GatherSkill *known = gather_skill(client, skill->skill);
    GatherSkill row = known ? *known : (GatherSkill){.size = sizeof row, .level = 1};
    row.id = skill->id;
    const char **const texts[] = {&row.id};
    define(client, GATHER_TABLE_SKILLS, skill->skill, &row, sizeof row, texts, COUNT_OF(texts));
}

static void define_space(GatherClient *client, const SpaceDefinedMessage *space) {
    GatherSpace row = {.size = sizeof row, .id = space->id, .name = space->name};
    position_to_metres(space->min, row.min);
    position_to_metres(space->max, row.max);
    const char **const texts[] = {&row.id, &row.name};
    define(client, GATHER_TABLE_SPACES, space->space, &row, sizeof row, texts, COUNT_OF(texts));
}

static void define_item(GatherClient *client, const ItemDefinedMessage *item) {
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
                      .icon = item->icon};
    const char **const texts[] = {&row.id,    &row.name, &row.type,           &row.weapon_type,
                                  &row.model, &row.icon, &row.equipped_model, &row.tool_category};
    define(client, GATHER_TABLE_ITEMS, item->item, &row, sizeof row, texts, COUNT_OF(texts));
}

static void define_kind(GatherClient *client, const KindDefinedMessage *kind) {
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
                      .depleted_scale = kind->depleted_scale};
    const char **const texts[] = {&row.id,   &row.name,  &row.type,
                                  &row.tool, &row.model, &row.depleted_model};
    define(client, GATHER_TABLE_KINDS, kind->kind, &row, sizeof row, texts, COUNT_OF(texts));
}

static void define_cosmetic(GatherClient *client, const CosmeticDefinedMessage *cosmetic) {
    const GatherCosmetic *known = gather_cosmetic(client, cosmetic->cosmetic);
    bool granted = known && known->owned && !known->free_for_all;
    GatherCosmetic row = {.size = sizeof row,
                          .id = cosmetic->id,
                          .name = cosmetic->name,
                          .slot = cosmetic->slot,
                          .model = cosmetic->model,
                          .free_for_all = cosmetic->free_for_all,
                          .owned = cosmetic->free_for_all || granted};
    const char **const texts[] = {&row.id, &row.name, &row.slot, &row.model};
    define(client, GATHER_TABLE_COSMETICS, cosmetic->cosmetic, &row, sizeof row, texts,
           COUNT_OF(texts));
}

static void update_skill(GatherClient *client, const SkillUpdatedMessage *update) {
    GatherSkill *skill = find_row(client, GATHER_TABLE_SKILLS, update->skill);
    if (skill) {
        skill->level = update->level;
        skill->xp = update->xp_tenths / 10.0;
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_SKILL,
                                                         .skill = update->skill,
                                                         .level = skill->level,
                                                         .xp = skill->xp});
    }
}

static void update_ownership(GatherClient *client, const CosmeticOwnedMessage *update) {
    GatherCosmetic *cosmetic = find_row(client, GATHER_TABLE_COSMETICS, update->cosmetic);
    if (cosmetic) {
        cosmetic->owned = update->owned || cosmetic->free_for_all;
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_COSMETIC_OWNED,
                                                         .cosmetic = update->cosmetic,
                                                         .quantity = update->owned});
    }
}

bool client_catalog_receive(GatherClient *client, const Message *message) {
    switch (message->type) {
    case MESSAGE_SLOT_DEFINED:
        define_slot(client, &message->slot_defined);
        return true;
    case MESSAGE_SKILL_DEFINED:
        define_skill(client, &message->skill_defined);
        return true;
    case MESSAGE_SPACE_DEFINED:
        define_space(client, &message->space_defined);
        return true;
    case MESSAGE_ITEM_DEFINED:
        define_item(client, &message->item_defined);
        return true;
    case MESSAGE_KIND_DEFINED:
        define_kind(client, &message->kind_defined);
        return true;
    case MESSAGE_COSMETIC_DEFINED:
        define_cosmetic(client, &message->cosmetic_defined);
        return true;
    case MESSAGE_SKILL_UPDATED:
        update_skill(client, &message->skill_updated);
        return true;
    case MESSAGE_COSMETIC_OWNED:
        update_ownership(client, &message->cosmetic_owned);
        return true;
    default:
        return false;
    }
}

uint32_t gather_catalog_count(const GatherClient *client, GatherTable table) {
    if ((unsigned)table >= CATALOG_TABLE_COUNT) {
        return 0;
    }
    return (uint32_t)MAX_OF(client->catalog.tables[table].entries.count, 1) - 1;
}

uint32_t gather_catalog_find(const GatherClient *client, GatherTable table, const char *id) {
    size_t number = 0;
    if ((unsigned)table < CATALOG_TABLE_COUNT && id) {
        map_get_text(&client->catalog.tables[table].number_by_id, id, &number);
    }
    return (uint32_t)number;
}

const char *gather_catalog_id(const GatherClient *client, GatherTable table, uint32_t number) {
    const CatalogEntry *entry = find(client, table, number);
    return entry ? entry->id : "";
}

const GatherSkill *gather_skill(const GatherClient *client, uint32_t skill) {
    return find_row(client, GATHER_TABLE_SKILLS, skill);
}

const GatherSpace *gather_space(const GatherClient *client, uint32_t space) {
    return find_row(client, GATHER_TABLE_SPACES, space);
}

const GatherItem *gather_item(const GatherClient *client, uint32_t item) {
    return find_row(client, GATHER_TABLE_ITEMS, item);
}

const GatherKind *gather_kind(const GatherClient *client, uint32_t kind) {
    return find_row(client, GATHER_TABLE_KINDS, kind);
}

const GatherCosmetic *gather_cosmetic(const GatherClient *client, uint32_t cosmetic) {
    return find_row(client, GATHER_TABLE_COSMETICS, cosmetic);
}
