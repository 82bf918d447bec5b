#include "server/game/definitions.h"

#include "server/game/state.h"
#include "server/game/tell.h"
#include "server/game/world/spaces.h"

#include <string.h>

// Writes the message for a number, or returns false if players need none.
typedef bool Definer(const Game *game, uint32_t number, Message *message);

static bool define_slot(const Game *game, uint32_t number, Message *message) {
    const char *id = catalog_id(&game->catalog, CONTENT_SLOTS, number);
    *message = (Message){MESSAGE_SLOT_DEFINED, .slot_defined = {number, id}};
    return true;
}

static bool define_skill(const Game *game, uint32_t number, Message *message) {
    const char *id = catalog_id(&game->catalog, CONTENT_SKILLS, number);
    *message = (Message){MESSAGE_SKILL_DEFINED, .skill_defined = {number, id}};
    return catalog_skill(&game->catalog, number) != NULL;
}

static bool define_space(const Game *game, uint32_t number, Message *message) {
    const ContentSpace *space = catalog_space(&game->catalog, number);
    const char *id = catalog_id(&game->catalog, CONTENT_SPACES, number);
    ContentBox bounds = spaces_bounds(game, number);
    *message =
        (Message){MESSAGE_SPACE_DEFINED,
                  .space_defined = {number, id, space ? space->name : id, bounds.min, bounds.max}};
    return spaces_exists(game, number);
}

// An item that content has lost is defined too, since players may still hold it.
static bool define_item(const Game *game, uint32_t number, Message *message) {
    const Catalog *catalog = &game->catalog;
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
    }
    return true;
}

static bool define_kind(const Game *game, uint32_t number, Message *message) {
    const ContentKind *kind = catalog_kind(&game->catalog, number);
    if (!kind) {
        return false;
    }
    message->type = MESSAGE_KIND_DEFINED;
    message->kind_defined = (KindDefinedMessage){
        .kind = number,
        .id = kind->id,
        .name = kind->name,
        .type = kind->type,
        .skill = catalog_number(&game->catalog, CONTENT_SKILLS, kind->skill),
        .level = kind->level,
        .tool = kind->tool,
        .accepts_swings = swinging_is_accepted(game, kind),
        .model = kind->model,
        .depleted_model = kind->depleted_model,
        .scale = kind->scale,
        .depleted_scale = kind->depleted_scale,
    };
    return true;
}

static bool define_cosmetic(const Game *game, uint32_t number, Message *message) {
    const ContentCosmetic *cosmetic = catalog_cosmetic(&game->catalog, number);
    if (!cosmetic) {
        return false;
    }
    *message = (Message){MESSAGE_COSMETIC_DEFINED,
                         .cosmetic_defined = {number, cosmetic->id, cosmetic->name, cosmetic->slot,
                                              cosmetic->model, cosmetic->free_for_all}};
    return true;
}

// A table's definitions name only those of the tables before it.
static Definer *const DEFINERS[CONTENT_TABLE_COUNT] = {
    [CONTENT_SLOTS] = define_slot,   [CONTENT_SKILLS] = define_skill,
    [CONTENT_ITEMS] = define_item,   [CONTENT_KINDS] = define_kind,
    [CONTENT_SPACES] = define_space, [CONTENT_COSMETICS] = define_cosmetic,
};

void definitions_send_all(Game *game, const Player *player) {
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        for (uint32_t number = 1; catalog_entry(&game->catalog, table, number); number++) {
            Message message;
            if (DEFINERS[table](game, number, &message)) {
                tell_player(game, player->character, &message, 0);
            }
        }
    }
}

static void announce_if_changed(Game *game, const Message *message, Buffer *announced) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    message_write(&record, message);
    if (announced->size == record.at && memcmp(announced->data, bytes, record.at) == 0) {
        return;
    }
    buffer_clear(announced);
    buffer_append(announced, bytes, record.at);
    for (size_t i = 0; i < game->online.count; i++) {
        tell_player(game, game->online.items[i]->character, message, 0);
    }
}

void definitions_announce_changes(Game *game) {
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        for (uint32_t number = 1; catalog_entry(&game->catalog, table, number); number++) {
            Buffer *announced = &catalog_entry(&game->catalog, table, number)->announced;
            Message message;
            if (DEFINERS[table](game, number, &message)) {
                announce_if_changed(game, &message, announced);
            } else {
                buffer_free(announced);
            }
        }
    }
}
