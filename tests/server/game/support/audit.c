#include "tests/server/game/support/audit.h"

#include "server/game/character/cosmetics.h"
#include "server/game/game_parts.h"

#include <string.h>

static size_t holder_of(int64_t player_id, const char *place) {
    if (strcmp(place, "ground") == 0) {
        return AUDIT_HOLDERS - 2;
    }
    if (strcmp(place, "player") == 0) {
        return AUDIT_HOLDERS - 1;
    }
    size_t first = 3 * (size_t)(player_id - 1);
    return first + (strcmp(place, "bag") == 0 ? 0 : strcmp(place, "equipment") == 0 ? 1 : 2);
}

static void count_holdings(const Game *game, Holdings *holdings) {
    for (size_t i = 0; i < game->roster.characters.count; i++) {
        const Character *character = game->roster.characters.items[i];
        int64_t *bag = holdings->counts[holder_of(character->player_id, "bag")];
        int64_t *equipment = holdings->counts[holder_of(character->player_id, "equipment")];
        int64_t *bank = holdings->counts[holder_of(character->player_id, "bank")];
        for (size_t at = 0; at < character->inventory.bag.count; at++) {
            bag[character->inventory.bag.cells[at].item] +=
                character->inventory.bag.cells[at].quantity;
        }
        for (size_t at = 0; at < character->inventory.equipment.count; at++) {
            equipment[character->inventory.equipment.items[at].item] +=
                character->inventory.equipment.items[at].quantity;
        }
        for (size_t at = 0; at < character->inventory.bank.count; at++) {
            bank[character->inventory.bank.items[at].item] +=
                character->inventory.bank.items[at].quantity;
        }
    }
    for (size_t i = 0; i < game->ground.piles.count; i++) {
        Stack stack = ((const Pile *)game->ground.piles.items[i])->stack;
        holdings->counts[holder_of(0, "ground")][stack.item] += stack.quantity;
    }
}

int64_t audit_total(const Trial *trial, uint32_t item) {
    Holdings holdings = {0};
    count_holdings(trial->game, &holdings);
    int64_t total = 0;
    for (size_t holder = 0; holder < AUDIT_HOLDERS; holder++) {
        total += holdings.counts[holder][item];
    }
    return total;
}

static void replay_row(const Trial *trial, size_t row, Holdings *holdings) {
    const MemoryStore *store = trial->store;
    int64_t player_id = memory_store_integer(store, "item_changes", row, "player_id");
    int64_t quantity = memory_store_integer(store, "item_changes", row, "quantity");
    const char *source = memory_store_text(store, "item_changes", row, "source");
    const char *destination = memory_store_text(store, "item_changes", row, "destination");
    uint32_t item =
        trial_number(trial, CONTENT_ITEMS, memory_store_text(store, "item_changes", row, "item"));
    if (source[0] != '\0') {
        holdings->counts[holder_of(player_id, source)][item] -= quantity;
    }
    if (destination[0] != '\0') {
        holdings->counts[holder_of(player_id, destination)][item] += quantity;
    }
}

void audit_replay(const Trial *trial, LedgerReplay *replay) {
    while (replay->rows_read < memory_store_count(trial->store, "item_changes")) {
        replay_row(trial, replay->rows_read++, &replay->holdings);
    }
}

void audit_ledger(const Trial *trial, LedgerReplay *replay) {
    audit_replay(trial, replay);
    Holdings held = {0};
    count_holdings(trial->game, &held);
    REQUIRE(memcmp(&held, &replay->holdings, sizeof held) == 0);
}

static void audit_own(const Game *game, const Character *character, const ClientView *view) {
    const Resource *resource = game->gathering.sessions[character->slot].resource;
    REQUIRE(view->gathering == (resource ? resource->entity.id : 0));
    REQUIRE(view->space == character->space);
    REQUIRE(position_equal(view->root.position, character->root.position));
    for (uint32_t i = 0; i < BAG_SIZE_MAX; i++) {
        Stack held = bag_cell(&character->inventory.bag, i);
        REQUIRE(view->bag[i].item == held.item && view->bag[i].quantity == held.quantity);
    }
    for (uint32_t number = 1; number < AUDIT_NUMBERS; number++) {
        REQUIRE(view->bank[number] == inventory_banked(&character->inventory, number));
        if (catalog_skill(&game->env.catalog, number)) {
            TrainedSkill skill = character_skill(&game->env, character, number);
            REQUIRE(view->skills[number].xp_tenths == skill.xp_tenths);
            REQUIRE(view->skills[number].level == skill.level);
        }
    }
}

static void audit_player(const Game *game, const Character *character, const SeenPlayer *seen) {
    REQUIRE(seen->tool == game->gathering.sessions[character->slot].tool +
                              game->crafting.sessions[character->slot].tool);
    REQUIRE(seen->equipment.count == character->inventory.equipment.count);
    for (uint32_t i = 0; i < seen->equipment.count; i++) {
        EquippedItem equipped = seen->equipment.items[i];
        Stack stack = inventory_equipped(&character->inventory, equipped.slot);
        REQUIRE(stack.item == equipped.item && stack.quantity == equipped.quantity);
    }
    CosmeticList shown = cosmetics_message(character).cosmetics_updated.cosmetics;
    REQUIRE(memcmp(&seen->cosmetics, &shown, sizeof seen->cosmetics) == 0);
}

// Returns how many of the entities the player knows.
static size_t audit_entities(const Game *game, const EntityList *entities, SeenSort sort,
                             const ClientView *view) {
    size_t known = 0;
    for (size_t i = 0; i < entities->count; i++) {
        const Entity *entity = entities->items[i];
        const SeenEntity *seen = view_find(view, sort, entity->id);
        bool here = entity->chunk && entity->space == view->space;
        if (!seen) {
            REQUIRE(!here || position_distance_m(entity->position, view->root.position) >
                                 game->env.rules.resource_range_m);
            continue;
        }
        known++;
        REQUIRE(here && position_equal(seen->position, entity->position));
        if (sort == SEEN_RESOURCE) {
            const Resource *resource = (const Resource *)entity;
            REQUIRE(seen->kind == resource->kind &&
                    seen->depleted == (resource->respawn_tick != 0));
        } else if (sort == SEEN_PILE) {
            REQUIRE(memcmp(&seen->stack, &((const Pile *)entity)->stack, sizeof seen->stack) == 0);
        }
    }
    return known;
}

void audit_views(const Trial *trial) {
    const Game *game = trial->game;
    for (size_t i = 0; i < game->roster.online.count; i++) {
        const ClientView *view = &trial->views[game->roster.online.items[i]->slot];
        audit_own(game, game->roster.online.items[i], view);
        for (size_t other = 0; other < game->roster.online.count; other++) {
            audit_player(game, game->roster.online.items[other],
                         &view->players[game->roster.online.items[other]->slot]);
        }
        size_t known = audit_entities(game, &game->resources.all, SEEN_RESOURCE, view) +
                       audit_entities(game, &game->ground.piles, SEEN_PILE, view) +
                       audit_entities(game, &game->fixtures.placed, SEEN_FIXTURE, view) +
                       audit_entities(game, &game->fixtures.spawned, SEEN_FIXTURE, view);
        REQUIRE(known == view->entities.count);
    }
}
