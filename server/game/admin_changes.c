#include "server/game/admin.h"

#include "server/game/adopt.h"
#include "server/game/character/banking.h"
#include "server/game/character/carrying.h"
#include "server/game/character/equipping.h"
#include "server/game/character/skills.h"
#include "server/game/character/wardrobe.h"
#include "server/game/content/odds.h"
#include "server/game/ledger.h"
#include "server/game/state.h"
#include "server/game/world/placing.h"
#include "server/game/world/spaces.h"

#include <inttypes.h>

static bool can_change(const Game *game, Error *error) {
    return !game->journal->failing || error_set(error, "%s", ruling_of(REFUSAL_STORAGE).sentence);
}

static Character *character_to_change(const Game *game, uint32_t player_id, Error *error) {
    return can_change(game, error) ? character_require(game, player_id, error) : NULL;
}

// The number of something that the content in force has, or 0.
static uint32_t find_in_content(const Game *game, ContentTable table, const char *id,
                                Error *error) {
    static const char *const NOUNS[CONTENT_TABLE_COUNT] = {
        [CONTENT_SKILLS] = "skill",
        [CONTENT_ITEMS] = "item",
        [CONTENT_KINDS] = "kind of resource",
        [CONTENT_COSMETICS] = "cosmetic",
    };
    uint32_t index = content_find(game->content, table, id);
    if (index != CONTENT_NONE) {
        return catalog_number(&game->catalog, table, index);
    }
    const char *near = content_nearest(game->content, table, id);
    if (near) {
        error_set(error, "There is no %s \"%s\". Did you mean \"%s\"?", NOUNS[table], id, near);
    } else {
        error_set(error, "There is no %s \"%s\".", NOUNS[table], id);
    }
    return 0;
}

// The same, but it may also be something that content has lost.
static uint32_t find_anywhere(const Game *game, ContentTable table, const char *id, Error *error) {
    uint32_t number = catalog_find(&game->catalog, table, id);
    return number != 0 ? number : find_in_content(game, table, id, error);
}

// --- Items. ---

static bool check_quantity(uint32_t quantity, Error *error) {
    return (quantity > 0 && quantity <= QUANTITY_MAX) ||
           error_set(error, "The count must be from 1 to %d.", QUANTITY_MAX);
}

bool admin_give(Game *game, const ItemOrder *order, Error *error) {
    Character *character = character_to_change(game, order->player_id, error);
    uint32_t item = character ? find_in_content(game, CONTENT_ITEMS, order->item, error) : 0;
    if (item == 0 || !check_quantity(order->quantity, error)) {
        return false;
    }
    Stack stack = {item, order->quantity};
    Bag bag = character->bag;
    Refusal refusal = carrying_add(game, &bag, stack);
    if (refusal == REFUSAL_STACK_FULL) {
        return error_set(
            error, "A stack of %s holds at most %u, and their bag has %" PRIu64 " already.",
            order->item, catalog_stack_max(&game->catalog, item), bag_count(&bag, item));
    }
    if (refusal) {
        return error_set(error, "Their bag has no room for %u %s.", order->quantity, order->item);
    }
    carrying_commit(game, character, &bag);
    carrying_tell_gain(game, character, stack);
    ledger_record(
        game, character->player_id, stack,
        (Transfer){.cause = CAUSE_GIVE, .destination = HOLDER_BAG, .other = order->actor});
    session_review(game, character);
    return true;
}

static uint64_t count_everywhere(const Character *character, uint32_t item) {
    uint64_t count = bag_count(&character->bag, item) + banking_count(character, item);
    for (size_t i = 0; i < character->equipment.count; i++) {
        const EquippedItem *equipped = &character->equipment.items[i];
        count += equipped->item == item ? equipped->quantity : 0;
    }
    return count;
}

// Each of these takes as much of `wanted` as it can, and returns how much.

static uint32_t take_carried(Game *game, Character *character, Stack wanted) {
    Bag bag = character->bag;
    wanted.quantity = (uint32_t)MIN_OF(wanted.quantity, bag_count(&bag, wanted.item));
    bag_remove(&bag, wanted);
    carrying_commit(game, character, &bag);
    return wanted.quantity;
}

static uint32_t take_equipped(Game *game, Character *character, Stack wanted) {
    uint32_t total = 0;
    for (uint32_t slot = 1; slot <= EQUIPMENT_SLOTS_MAX; slot++) {
        Stack stack = equipping_get(character, slot);
        uint32_t taken = MIN_OF(stack.quantity, wanted.quantity - total);
        if (stack.item == wanted.item && taken > 0) {
            equipping_set(game, character, slot, (Stack){stack.item, stack.quantity - taken});
            total += taken;
        }
    }
    if (total > 0) {
        equipping_announce(game, character);
    }
    return total;
}

static uint32_t take_banked(Game *game, Character *character, Stack wanted) {
    uint32_t banked = banking_count(character, wanted.item);
    uint32_t taken = MIN_OF(banked, wanted.quantity);
    if (taken > 0) {
        banking_set(game, character, (Stack){wanted.item, banked - taken});
    }
    return taken;
}

bool admin_take(Game *game, const ItemOrder *order, Error *error) {
    static const struct {
        Holder holder;
        uint32_t (*take)(Game *game, Character *character, Stack wanted);
    } SOURCES[] = {
        {HOLDER_BAG, take_carried}, {HOLDER_EQUIPMENT, take_equipped}, {HOLDER_BANK, take_banked}};

    Character *character = character_to_change(game, order->player_id, error);
    uint32_t item = character ? find_anywhere(game, CONTENT_ITEMS, order->item, error) : 0;
    if (item == 0 || !check_quantity(order->quantity, error)) {
        return false;
    }
    uint64_t owned = count_everywhere(character, item);
    if (owned < order->quantity) {
        return error_set(error,
                         "They have %" PRIu64 " %s in their bag, equipment and bank, not %u.",
                         owned, order->item, order->quantity);
    }
    Stack wanted = {item, order->quantity};
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        Stack taken = {item, SOURCES[i].take(game, character, wanted)};
        wanted.quantity -= taken.quantity;
        ledger_record(
            game, character->player_id, taken,
            (Transfer){.cause = CAUSE_TAKE, .source = SOURCES[i].holder, .other = order->actor});
    }
    session_review(game, character);
    return true;
}

// --- The rest of a character. ---

bool admin_set_level(Game *game, uint32_t player_id, const char *skill, uint32_t level,
                     Error *error) {
    Character *character = character_to_change(game, player_id, error);
    uint32_t number = character ? find_in_content(game, CONTENT_SKILLS, skill, error) : 0;
    if (number == 0) {
        return false;
    }
    if (level < 1 || level > LEVEL_MAX) {
        return error_set(error, "A level must be from 1 to %d.", LEVEL_MAX);
    }
    skills_set(game, character, number, odds_xp_tenths_at(level));
    session_review(game, character);
    return true;
}

bool admin_teleport(Game *game, uint32_t player_id, const char *space, Position position,
                    Error *error) {
    Character *character = character_to_change(game, player_id, error);
    uint32_t number;
    if (!character || !spaces_resolve(game, space, position, &number, error)) {
        return false;
    }
    movement_jump(game, character, number, (Root){position, character->root.yaw}, "teleport");
    return true;
}

bool admin_grant_cosmetic(Game *game, uint32_t player_id, const char *cosmetic, Error *error) {
    Character *character = character_to_change(game, player_id, error);
    uint32_t number = character ? find_in_content(game, CONTENT_COSMETICS, cosmetic, error) : 0;
    if (number == 0) {
        return false;
    }
    wardrobe_set_granted(game, character, number, true);
    return true;
}

bool admin_revoke_cosmetic(Game *game, uint32_t player_id, const char *cosmetic, Error *error) {
    Character *character = character_to_change(game, player_id, error);
    uint32_t number = character ? find_anywhere(game, CONTENT_COSMETICS, cosmetic, error) : 0;
    if (number == 0) {
        return false;
    }
    if (!wardrobe_is_granted(character, number)) {
        return error_set(error, "They were not granted %s.", cosmetic);
    }
    wardrobe_set_granted(game, character, number, false);
    return true;
}

bool admin_erase(Game *game, uint32_t player_id, Error *error) {
    if (!can_change(game, error)) {
        return false;
    }
    Character *character = character_find(game, player_id);
    if (character && character->player) {
        return error_set(error, "They are online.");
    }
    if (character) {
        ground_disown(game, player_id);
        character_erase(game, character);
    }
    return true;
}

// --- The world. ---

bool admin_spawn(Game *game, const char *kind, const char *space, Position position,
                 uint32_t *resource_id, Error *error) {
    if (!can_change(game, error) || !placing_can_spawn(game, error)) {
        return false;
    }
    uint32_t kind_number = find_in_content(game, CONTENT_KINDS, kind, error);
    uint32_t space_number;
    if (kind_number == 0 || !spaces_resolve(game, space, position, &space_number, error)) {
        return false;
    }
    *resource_id = placing_spawn(game, kind_number, space_number, position);
    return true;
}

bool admin_despawn(Game *game, uint32_t resource_id, Error *error) {
    return can_change(game, error) && placing_despawn(game, resource_id, error);
}

bool admin_reload(Game *game, Content *content, Error *error) {
    if (!can_change(game, error) || !adopt_check(game, content, error)) {
        content_destroy(content);
        return false;
    }
    adopt_content(game, content);
    return true;
}
