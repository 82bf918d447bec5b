#include "server/game/admin.h"

#include "server/game/character/skills.h"
#include "server/game/state.h"

#include <stdlib.h>

static StackReport report_stack(const Catalog *catalog, uint32_t item, uint32_t quantity) {
    return (StackReport){.item = catalog_id(catalog, CONTENT_ITEMS, item),
                         .quantity = quantity,
                         .known = catalog_item(catalog, item) != NULL};
}

static void report_items(const Catalog *catalog, const Character *character,
                         CharacterReport *report) {
    for (uint32_t i = 0; i < BAG_SLOTS; i++) {
        Stack stack = character->bag.slots[i];
        if (stack.item != 0) {
            StackReport entry = report_stack(catalog, stack.item, stack.quantity);
            entry.index = i;
            ARRAY_PUSH(&report->bag, entry);
        }
    }
    for (size_t i = 0; i < character->equipment.count; i++) {
        EquippedItem equipped = character->equipment.items[i];
        StackReport entry = report_stack(catalog, equipped.item, equipped.quantity);
        entry.slot = catalog_id(catalog, CONTENT_SLOTS, equipped.slot);
        ARRAY_PUSH(&report->equipment, entry);
    }
    for (size_t i = 0; i < character->bank.count; i++) {
        Stack stack = character->bank.items[i];
        ARRAY_PUSH(&report->bank, report_stack(catalog, stack.item, stack.quantity));
    }
}

static void report_skill(const Catalog *catalog, TrainedSkill state, CharacterReport *report) {
    const char *id = catalog_id(catalog, CONTENT_SKILLS, state.skill);
    ARRAY_PUSH(&report->skills, (SkillReport){id, state.level, state.xp_tenths});
}

static void report_skills(const Game *game, const Character *character, CharacterReport *report) {
    const Catalog *catalog = &game->catalog;
    for (uint32_t index = 0; index < game->content->skills.count; index++) {
        uint32_t skill = catalog_number(catalog, CONTENT_SKILLS, index);
        report_skill(catalog, skills_get(game, character, skill), report);
    }
    for (size_t i = 0; i < character->skills.count; i++) {
        if (!catalog_skill(catalog, character->skills.items[i].skill)) {
            report_skill(catalog, character->skills.items[i], report);
        }
    }
}

static SessionReport report_session(const Catalog *catalog, const Player *player) {
    if (!player || !player->session.resource) {
        return (SessionReport){.kind = "", .tool = ""};
    }
    const Session *session = &player->session;
    return (SessionReport){
        .resource_id = session->resource->thing.id,
        .kind = catalog_id(catalog, CONTENT_KINDS, session->resource->kind),
        .tool = session->tool != 0 ? catalog_id(catalog, CONTENT_ITEMS, session->tool) : "",
        .by_swings = session->end_tick != NEVER_TICK,
    };
}

bool admin_inspect(const Game *game, uint32_t player_id, CharacterReport *report, Error *error) {
    const Character *character = character_require(game, player_id, error);
    if (!character) {
        return false;
    }
    const Catalog *catalog = &game->catalog;
    *report = (CharacterReport){.space = catalog_id(catalog, CONTENT_SPACES, character->space),
                                .root = character->root,
                                .appearance = character_appearance(character),
                                .session = report_session(catalog, character->player)};
    report_items(catalog, character, report);
    report_skills(game, character, report);
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        HeldCosmetic held = character->cosmetics.items[i];
        const char *id = catalog_id(catalog, CONTENT_COSMETICS, held.cosmetic);
        ARRAY_PUSH(&report->cosmetics, (CosmeticReport){id, held.granted, held.worn});
    }
    return true;
}

void admin_free_report(CharacterReport *report) {
    free(report->bag.items);
    free(report->equipment.items);
    free(report->bank.items);
    free(report->skills.items);
    free(report->cosmetics.items);
}

bool admin_next_resource(const Game *game, size_t *cursor, ResourceReport *report) {
    const Things *all = &game->resources.all;
    while (*cursor < all->count && !all->items[*cursor]->patch) {
        ++*cursor;
    }
    if (*cursor >= all->count) {
        return false;
    }
    const Resource *resource = (const Resource *)all->items[(*cursor)++];
    uint64_t tick = game->clock.tick;
    *report = (ResourceReport){
        .resource_id = resource->thing.id,
        .kind = catalog_id(&game->catalog, CONTENT_KINDS, resource->kind),
        .space = catalog_id(&game->catalog, CONTENT_SPACES, resource->thing.space),
        .position = resource->thing.position,
        .spawned = !resource->placement,
        .depleted = resource->respawn_tick != 0,
        .respawn_ticks = (uint32_t)(MAX_OF(resource->respawn_tick, tick) - tick),
    };
    for (const Player *player = LIST_FIRST(&resource->gatherers); player;
         player = LIST_NEXT(player, session.at_resource)) {
        report->gatherers++;
    }
    return true;
}

GameCounters admin_counters(const Game *game) {
    GameCounters counters = game->counters;
    counters.characters = (uint32_t)game->roster.characters.count;
    counters.ground_items = (uint32_t)game->ground.piles.count;
    for (size_t i = 0; i < game->resources.all.count; i++) {
        const Resource *resource = (const Resource *)game->resources.all.items[i];
        if (resource->thing.patch) {
            counters.resources++;
            counters.resources_depleted += resource->respawn_tick != 0;
        }
    }
    return counters;
}

const Content *admin_content(const Game *game) {
    return game->content;
}
