#include "server/game/world/ground.h"

#include "server/game/character/carrying.h"
#include "server/game/ledger.h"
#include "server/game/state.h"

static Message entered(const Thing *thing) {
    Stack stack = ((const Pile *)thing)->stack;
    return (Message){
        MESSAGE_GROUND_ITEM_ENTERED,
        .ground_item_entered = {thing->id, stack.item, stack.quantity, thing->position}};
}

static Message left(const Thing *thing) {
    return (Message){MESSAGE_GROUND_ITEM_LEFT, .ground_item_left = {thing->id}};
}

static const ThingType PILE_TYPE = {entered, left};

static Pile *pile_at(const Game *game, size_t index) {
    return (Pile *)game->ground.piles.items[index];
}

static CommitNumber store(Game *game, const Pile *pile, bool keep) {
    const Thing *thing = &pile->thing;
    GroundRow row = {.ground_item_id = thing->id,
                     .quantity = pile->stack.quantity,
                     .x_mm = thing->position.mm[0],
                     .y_mm = thing->position.mm[1],
                     .z_mm = thing->position.mm[2],
                     .dropped_by = pile->dropped_by,
                     .expires_age_ms = (int64_t)pile->expires_age_ms};
    catalog_copy_id(&game->catalog, CONTENT_ITEMS, pile->stack.item, row.item);
    catalog_copy_id(&game->catalog, CONTENT_SPACES, thing->space, row.space);
    return tables_write(game->journal, &GROUND_TABLE, &row, keep);
}

static void add(Game *game, const Pile *model, CommitNumber after) {
    Pile *pile = memory_alloc(1, sizeof *pile);
    *pile = *model;
    pile->thing.type = &PILE_TYPE;
    things_insert(&game->ground.piles, &pile->thing);
    game->ground.last_id = MAX_OF(game->ground.last_id, pile->thing.id);
    Character *owner = character_find(game, pile->dropped_by);
    if (owner) {
        owner->pile_count++;
    } else {
        pile->dropped_by = 0;
    }
    scenery_add(game, &pile->thing, after);
}

static void remove_pile(Game *game, Pile *pile) {
    Character *owner = character_find(game, pile->dropped_by);
    if (owner) {
        owner->pile_count--;
    }
    scenery_remove(game, &pile->thing, store(game, pile, false));
    things_destroy(&game->ground.piles, &pile->thing);
}

static void destroy_items(Game *game, Pile *pile, Cause cause) {
    ledger_record(game, pile->dropped_by, pile->stack,
                  (Transfer){.cause = cause, .source = HOLDER_GROUND});
    remove_pile(game, pile);
}

void ground_restore(Game *game, const Pile *pile) {
    add(game, pile, 0);
}

// A player's own oldest pile goes first, so that one player cannot crowd out the others'.
static void make_room(Game *game, const Character *character) {
    if (character->pile_count >= GROUND_PILES_PER_PLAYER_MAX) {
        size_t index = 0;
        while (pile_at(game, index)->dropped_by != character->player_id) {
            index++;
        }
        destroy_items(game, pile_at(game, index), CAUSE_CROWDED_OUT);
    } else if (game->ground.piles.count >= GROUND_PILES_MAX) {
        destroy_items(game, pile_at(game, 0), CAUSE_CROWDED_OUT);
    }
}

// Ids start again when they run out, but only on bare ground, since their order is that of age.
static uint32_t next_id(Game *game) {
    if (game->ground.last_id == UINT32_MAX) {
        while (game->ground.piles.count > 0) {
            destroy_items(game, pile_at(game, game->ground.piles.count - 1), CAUSE_CROWDED_OUT);
        }
        game->ground.last_id = 0;
    }
    return game->ground.last_id + 1;
}

void ground_put(Game *game, const Character *character, Stack stack) {
    make_room(game, character);
    Pile pile = {.thing = {.id = next_id(game),
                           .space = character->space,
                           .position = character->root.position},
                 .stack = stack,
                 .dropped_by = character->player_id,
                 .expires_age_ms = game->clock.age_us / US_PER_MS + GROUND_LIFETIME_MS};
    world_clock_store(game);
    world_clock_store_counter(game, COUNTER_LAST_PILE, pile.thing.id);
    add(game, &pile, store(game, &pile, true));
}

void ground_disown(Game *game, uint32_t player_id) {
    for (size_t i = 0; i < game->ground.piles.count; i++) {
        Pile *pile = pile_at(game, i);
        if (pile->dropped_by == player_id) {
            pile->dropped_by = 0;
            store(game, pile, true);
        }
    }
}

Ruling ground_drop(Game *game, Player *player, const Message *request) {
    Stack stack = {request->drop_item.item, request->drop_item.quantity};
    Character *character = player->character;
    Refusal refusal = carrying_check(game, stack);
    if (refusal) {
        return ruling_of(refusal);
    }
    Bag bag = character->bag;
    if (!bag_remove(&bag, stack)) {
        return ruling_saying(REFUSAL_NOT_HELD, "There are not so many in your bag.");
    }
    if (stack.quantity > QUANTITY_MAX) {
        return ruling_of(REFUSAL_STACK_FULL);
    }
    session_end(game, player, STOP_DROPPED);
    carrying_commit(game, character, &bag);
    ground_put(game, character, stack);
    ledger_record(
        game, character->player_id, stack,
        (Transfer){.cause = CAUSE_DROP, .source = HOLDER_BAG, .destination = HOLDER_GROUND});
    return ruling_of(REFUSAL_NONE);
}

// A pile that no empty bag could take, since content lowered the item's limit, stays one stack.
static uint32_t stack_max_for(const Game *game, Stack stack) {
    uint32_t stack_max = catalog_stack_max(&game->catalog, stack.item);
    return stack.quantity > (stack_max == 1 ? BAG_SLOTS : stack_max) ? stack.quantity : stack_max;
}

Ruling ground_pick_up(Game *game, Player *player, const Message *request) {
    uint32_t pile_id = request->pick_up_item.ground_item_id;
    Character *character = player->character;
    Pile *pile = (Pile *)things_find(&game->ground.piles, pile_id);
    if (!pile) {
        return ruling_of(REFUSAL_NO_GROUND_ITEM);
    }
    if (!movement_reaches(game, character, pile->thing.space, pile->thing.position)) {
        return ruling_of(REFUSAL_TOO_FAR);
    }
    Stack stack = pile->stack;
    Bag bag = character->bag;
    Refusal refusal = bag_add(&bag, stack, stack_max_for(game, stack));
    if (refusal) {
        return ruling_of(refusal);
    }
    ledger_record(game, character->player_id, stack,
                  (Transfer){.cause = CAUSE_PICK_UP,
                             .source = HOLDER_GROUND,
                             .destination = HOLDER_BAG,
                             .other_player_id = pile->dropped_by});
    remove_pile(game, pile);
    carrying_commit(game, character, &bag);
    carrying_tell_gain(game, character, stack);
    session_review(game, character);
    return ruling_of(REFUSAL_NONE);
}

uint64_t ground_expire_due(Game *game) {
    for (size_t expired = 0; game->ground.piles.count > 0; expired++) {
        uint64_t expires_age_us = pile_at(game, 0)->expires_age_ms * US_PER_MS;
        if (expires_age_us > game->clock.age_us) {
            return game->now_us + expires_age_us - game->clock.age_us;
        }
        if (expired == GROUND_EXPIRIES_PER_UPDATE_MAX) {
            return game->now_us;
        }
        destroy_items(game, pile_at(game, 0), CAUSE_EXPIRE);
    }
    return NEVER_US;
}
