#include "server/game/catalog.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void catalog_free(Catalog *catalog) {
    buffer_free(&catalog->game_announced);
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        CatalogTable *own = &catalog->tables[table];
        for (size_t i = 0; i < own->entries.count; i++) {
            free(own->entries.items[i].id);
            buffer_free(&own->entries.items[i].announced);
        }
        free(own->entries.items);
        free(own->numbers.items);
        map_free(&own->by_id);
    }
}

bool catalog_can_adopt(const Catalog *catalog, const Content *content) {
    size_t count = catalog->tables[CONTENT_SLOTS].entries.count;
    for (size_t i = 0; i < content->slots.count; i++) {
        count += catalog_find(catalog, CONTENT_SLOTS, content->slots.items[i].id) == 0;
    }
    return count <= EQUIPMENT_SLOTS_MAX;
}

void catalog_adopt(Catalog *catalog, const Content *content) {
    catalog->content = content;
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        CatalogTable *own = &catalog->tables[table];
        for (size_t i = 0; i < own->entries.count; i++) {
            own->entries.items[i].index = CONTENT_NONE;
        }
        own->numbers.count = 0;
        for (uint32_t index = 0; index < content_count(content, table); index++) {
            uint32_t number = catalog_intern(catalog, table, content_id(content, table, index));
            own->entries.items[number - 1].index = index;
            ARRAY_PUSH(&own->numbers, number);
        }
    }
}

uint32_t catalog_intern(Catalog *catalog, ContentTable table, const char *id) {
    uint32_t number = catalog_find(catalog, table, id);
    if (number != 0) {
        return number;
    }
    CatalogTable *own = &catalog->tables[table];
    ARRAY_PUSH(&own->entries, (CatalogEntry){.id = memory_copy_text(id), .index = CONTENT_NONE});
    map_put_text(&own->by_id, id, own->entries.count);
    return (uint32_t)own->entries.count;
}

bool catalog_restore_id(Catalog *catalog, ContentTable table, const char *id, uint32_t *number,
                        Error *error) {
    if (id[0] == '\0' || !text_is_valid(id, strlen(id))) {
        return error_set(error, "an id is empty, or is not UTF-8");
    }
    if (table == CONTENT_SLOTS && catalog_find(catalog, table, id) == 0 &&
        catalog_entry(catalog, table, EQUIPMENT_SLOTS_MAX)) {
        return error_set(error, "the slot %s would be one more than the %d that a world can have",
                         id, EQUIPMENT_SLOTS_MAX);
    }
    *number = catalog_intern(catalog, table, id);
    return true;
}

uint32_t catalog_find(const Catalog *catalog, ContentTable table, const char *id) {
    size_t number = 0;
    map_get_text(&catalog->tables[table].by_id, id, &number);
    return (uint32_t)number;
}

uint32_t catalog_number(const Catalog *catalog, ContentTable table, uint32_t index) {
    return index == CONTENT_NONE ? 0 : catalog->tables[table].numbers.items[index];
}

CatalogEntry *catalog_entry(const Catalog *catalog, ContentTable table, uint32_t number) {
    const CatalogTable *own = &catalog->tables[table];
    return number > 0 && number <= own->entries.count ? &own->entries.items[number - 1] : NULL;
}

const char *catalog_id(const Catalog *catalog, ContentTable table, uint32_t number) {
    const CatalogEntry *entry = catalog_entry(catalog, table, number);
    assert(entry);
    return entry->id;
}

void catalog_copy_id(const Catalog *catalog, ContentTable table, uint32_t number, StoredId id) {
    text_copy(id, sizeof(StoredId), catalog_id(catalog, table, number));
}

static uint32_t index_of(const Catalog *catalog, ContentTable table, uint32_t number) {
    const CatalogEntry *entry = catalog_entry(catalog, table, number);
    return entry ? entry->index : CONTENT_NONE;
}

const ContentItem *catalog_item(const Catalog *catalog, uint32_t item) {
    uint32_t index = index_of(catalog, CONTENT_ITEMS, item);
    return index == CONTENT_NONE ? NULL : &catalog->content->items.items[index];
}

const ContentKind *catalog_kind(const Catalog *catalog, uint32_t kind) {
    uint32_t index = index_of(catalog, CONTENT_KINDS, kind);
    return index == CONTENT_NONE ? NULL : &catalog->content->kinds.items[index];
}

const ContentSkill *catalog_skill(const Catalog *catalog, uint32_t skill) {
    uint32_t index = index_of(catalog, CONTENT_SKILLS, skill);
    return index == CONTENT_NONE ? NULL : &catalog->content->skills.items[index];
}

const ContentSpace *catalog_space(const Catalog *catalog, uint32_t space) {
    uint32_t index = index_of(catalog, CONTENT_SPACES, space);
    return index == CONTENT_NONE ? NULL : &catalog->content->spaces.items[index];
}

const ContentCosmetic *catalog_cosmetic(const Catalog *catalog, uint32_t cosmetic) {
    uint32_t index = index_of(catalog, CONTENT_COSMETICS, cosmetic);
    return index == CONTENT_NONE ? NULL : &catalog->content->cosmetics.items[index];
}

const ContentStation *catalog_station(const Catalog *catalog, uint32_t station) {
    uint32_t index = index_of(catalog, CONTENT_STATIONS, station);
    return index == CONTENT_NONE ? NULL : &catalog->content->stations.items[index];
}

const ContentRecipe *catalog_recipe(const Catalog *catalog, uint32_t recipe) {
    uint32_t index = index_of(catalog, CONTENT_RECIPES, recipe);
    return index == CONTENT_NONE ? NULL : &catalog->content->recipes.items[index];
}

const ContentStore *catalog_store(const Catalog *catalog, uint32_t store) {
    uint32_t index = index_of(catalog, CONTENT_STORES, store);
    return index == CONTENT_NONE ? NULL : &catalog->content->stores.items[index];
}

const char *catalog_item_name(const Catalog *catalog, uint32_t item) {
    const ContentItem *known = catalog_item(catalog, item);
    return known ? known->name : catalog_id(catalog, CONTENT_ITEMS, item);
}

uint32_t catalog_stack_max(const Catalog *catalog, uint32_t item) {
    const ContentItem *known = catalog_item(catalog, item);
    return known ? known->stack_max : 1;
}

bool catalog_is_tradeable(const Catalog *catalog, uint32_t item) {
    const ContentItem *known = catalog_item(catalog, item);
    return known && known->tradeable;
}

// --- Spaces. ---

uint32_t catalog_first_space(const Catalog *catalog) {
    return catalog_number(catalog, CONTENT_SPACES, CONTENT_FIRST_SPACE);
}

bool catalog_has_space(const Catalog *catalog, uint32_t space) {
    const CatalogEntry *entry = catalog_entry(catalog, CONTENT_SPACES, space);
    return entry && (entry->index != CONTENT_NONE || entry->by_operator);
}

ContentBox catalog_space_bounds(const Catalog *catalog, uint32_t space) {
    static const ContentBox EVERYWHERE = {
        {{-COORDINATE_MAX_MM, -COORDINATE_MAX_MM, -COORDINATE_MAX_MM}},
        {{COORDINATE_MAX_MM, COORDINATE_MAX_MM, COORDINATE_MAX_MM}},
    };
    const ContentSpace *known = catalog_space(catalog, space);
    return known ? known->bounds : EVERYWHERE;
}

const Collider *catalog_collider(const Catalog *catalog, uint32_t space) {
    static const Collider NOTHING_SOLID = {0};
    const ContentSpace *known = catalog_space(catalog, space);
    return known ? &known->collider : &NOTHING_SOLID;
}

// --- Definitions. ---

// Writes the message for a number, or returns false if players need none.
typedef bool Definer(const Catalog *catalog, uint32_t number, Message *message);

static bool define_slot(const Catalog *catalog, uint32_t number, Message *message) {
    const char *id = catalog_id(catalog, CONTENT_SLOTS, number);
    *message = (Message){MESSAGE_SLOT_DEFINED, .slot_defined = {number, id}};
    return true;
}

static bool define_skill(const Catalog *catalog, uint32_t number, Message *message) {
    const char *id = catalog_id(catalog, CONTENT_SKILLS, number);
    *message = (Message){MESSAGE_SKILL_DEFINED, .skill_defined = {number, id}};
    return catalog_skill(catalog, number) != NULL;
}

static bool define_space(const Catalog *catalog, uint32_t number, Message *message) {
    const ContentSpace *space = catalog_space(catalog, number);
    const char *id = catalog_id(catalog, CONTENT_SPACES, number);
    ContentBox bounds = catalog_space_bounds(catalog, number);
    *message =
        (Message){MESSAGE_SPACE_DEFINED,
                  .space_defined = {number, id, space ? space->name : id, bounds.min, bounds.max}};
    if (space) {
        message->space_defined.collision_mesh = space->collision_mesh;
        message->space_defined.scene = space->scene;
    }
    return catalog_has_space(catalog, number);
}

// An item that content has lost is defined too, since players may still hold it.
static bool define_item(const Catalog *catalog, uint32_t number, Message *message) {
    *message = (Message){MESSAGE_ITEM_DEFINED,
                         .item_defined = {.item = number,
                                          .id = catalog_id(catalog, CONTENT_ITEMS, number),
                                          .name = catalog_item_name(catalog, number),
                                          .type = "unknown",
                                          .stack_max = catalog_stack_max(catalog, number)}};
    const ContentItem *item = catalog_item(catalog, number);
    if (item) {
        ItemDefinedMessage *fields = &message->item_defined;
        fields->type = item->type;
        fields->weapon_type = item->weapon_type;
        fields->tool_category = item->tool.category;
        fields->slot = catalog_number(catalog, CONTENT_SLOTS, item->slot);
        fields->two_handed = item->two_handed;
        fields->model = item->model;
        fields->equipped_model = item->equipped_model;
        fields->icon = item->icon;
        fields->value = item->tradeable ? item->value : 0;
        fields->fields = item->fields;
        fields->tradeable = item->tradeable;
        fields->gathered = item->gathered;
    }
    return true;
}

static bool define_kind(const Catalog *catalog, uint32_t number, Message *message) {
    const ContentKind *kind = catalog_kind(catalog, number);
    if (!kind) {
        return false;
    }
    message->type = MESSAGE_KIND_DEFINED;
    message->kind_defined = (KindDefinedMessage){
        .kind = number,
        .id = kind->id,
        .name = kind->name,
        .type = kind->type,
        .skill = catalog_number(catalog, CONTENT_SKILLS, kind->skill),
        .level = kind->level,
        .tool = kind->tool,
        .accepts_swings = kind->accepts_swings,
        .model = kind->model,
        .depleted_model = kind->depleted_model,
        .scale = kind->scale,
        .depleted_scale = kind->depleted_scale,
        .fields = kind->fields,
    };
    return true;
}

static bool define_cosmetic(const Catalog *catalog, uint32_t number, Message *message) {
    const ContentCosmetic *cosmetic = catalog_cosmetic(catalog, number);
    if (!cosmetic) {
        return false;
    }
    *message = (Message){MESSAGE_COSMETIC_DEFINED,
                         .cosmetic_defined = {number, cosmetic->id, cosmetic->name, cosmetic->slot,
                                              cosmetic->model, cosmetic->free_for_all}};
    return true;
}

static bool define_station(const Catalog *catalog, uint32_t number, Message *message) {
    const ContentStation *station = catalog_station(catalog, number);
    if (!station) {
        return false;
    }
    *message =
        (Message){MESSAGE_STATION_DEFINED,
                  .station_defined = {number, station->id, station->name, station->description,
                                      station->model, station->scale, station->y_offset_m}};
    return true;
}

static GatherAmounts amounts_of(const Catalog *catalog, const ContentStacks *stacks) {
    GatherAmounts amounts = {.count = stacks->count};
    for (uint32_t i = 0; i < stacks->count; i++) {
        amounts.at[i] = (GatherAmount){catalog_number(catalog, CONTENT_ITEMS, stacks->at[i].item),
                                       stacks->at[i].quantity};
    }
    return amounts;
}

// A recipe that content has lost is defined too, so that it leaves players' panels.
static bool define_recipe(const Catalog *catalog, uint32_t number, Message *message) {
    const char *id = catalog_id(catalog, CONTENT_RECIPES, number);
    *message = (Message){MESSAGE_RECIPE_DEFINED, .recipe_defined = {number, id, .name = id}};
    const ContentRecipe *recipe = catalog_recipe(catalog, number);
    if (!recipe) {
        return true;
    }
    message->recipe_defined = (RecipeDefinedMessage){
        .recipe = number,
        .id = id,
        .name = recipe->name,
        .category = recipe->category,
        .available = true,
        .skill = catalog_number(catalog, CONTENT_SKILLS, recipe->skill),
        .level = recipe->level,
        .xp_tenths = recipe->xp_tenths,
        .ticks = recipe->ticks,
        .inputs = amounts_of(catalog, &recipe->inputs),
        .substitutes = amounts_of(catalog, &recipe->substitutes),
        .tools = amounts_of(catalog, &recipe->tools),
        .consumables = amounts_of(catalog, &recipe->consumables),
        .outputs = amounts_of(catalog, &recipe->outputs),
        .builds = catalog_number(catalog, CONTENT_STATIONS, recipe->builds),
        .station_count = recipe->station_count,
    };
    for (uint32_t i = 0; i < recipe->station_count; i++) {
        message->recipe_defined.stations[i] =
            catalog_number(catalog, CONTENT_STATIONS, recipe->stations[i].station);
    }
    return true;
}

// A table's definitions name only those of the tables before it. Stores have none: players
// learn of one when they open it.
static Definer *const DEFINERS[CONTENT_TABLE_COUNT] = {
    [CONTENT_SLOTS] = define_slot,       [CONTENT_SKILLS] = define_skill,
    [CONTENT_ITEMS] = define_item,       [CONTENT_KINDS] = define_kind,
    [CONTENT_SPACES] = define_space,     [CONTENT_COSMETICS] = define_cosmetic,
    [CONTENT_STATIONS] = define_station, [CONTENT_RECIPES] = define_recipe,
};

static bool define(const Catalog *catalog, ContentTable table, uint32_t number, bool accept_swings,
                   Message *message) {
    bool defined = DEFINERS[table] && DEFINERS[table](catalog, number, message);
    if (defined && table == CONTENT_KINDS) {
        message->kind_defined.accepts_swings |= accept_swings;
    }
    return defined;
}

static Message define_game(const Content *content) {
    Message message = {MESSAGE_GAME_DEFINED,
                       .game_defined = {.bag_size = content->bag_size,
                                        .level_count = content->levels.count,
                                        .cosmetic_slot_count = content->cosmetic_slot_count}};
    GameDefinedMessage *game = &message.game_defined;
    memcpy(game->level_xp_tenths, content->levels.xp_tenths, sizeof game->level_xp_tenths);
    memcpy(game->cosmetic_slots, content->cosmetic_slots, sizeof game->cosmetic_slots);
    return message;
}

void catalog_define_all(const Catalog *catalog, DefinitionSink sink) {
    Message game = define_game(catalog->content);
    sink.send(sink.context, &game);
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        for (uint32_t number = 1; catalog_entry(catalog, table, number); number++) {
            Message message;
            if (define(catalog, table, number, sink.accept_swings, &message)) {
                sink.send(sink.context, &message);
            }
        }
    }
}

static void send_if_changed(DefinitionSink sink, const Message *message, Buffer *announced) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    message_write(&record, message);
    if (announced->size != record.at || memcmp(announced->data, bytes, record.at) != 0) {
        buffer_clear(announced);
        buffer_append(announced, bytes, record.at);
        sink.send(sink.context, message);
    }
}

void catalog_define_changes(Catalog *catalog, DefinitionSink sink) {
    Message game = define_game(catalog->content);
    send_if_changed(sink, &game, &catalog->game_announced);
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        for (uint32_t number = 1; catalog_entry(catalog, table, number); number++) {
            Buffer *announced = &catalog_entry(catalog, table, number)->announced;
            Message message;
            if (define(catalog, table, number, sink.accept_swings, &message)) {
                send_if_changed(sink, &message, announced);
            } else {
                buffer_free(announced);
            }
        }
    }
}
