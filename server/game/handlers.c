#include "server/game/handlers.h"

#include "server/game/character/cosmetics.h"
#include "server/game/game_parts.h"

// --- Gathering and doors. ---

Refusal handle_resource_gather(Game *game, Character *character, const Message *request) {
    return gathering_start(&game->gathering, character, request->resource_gather.resource_id,
                           false);
}

Refusal handle_stop_gathering(Game *game, Character *character, const Message *request) {
    (void)request;
    gathering_stop(&game->gathering, character, STOP_REQUESTED);
    return refusal_of(REFUSAL_NONE);
}

Refusal handle_use_door(Game *game, Character *character, const Message *request) {
    const Fixture *door =
        fixtures_find(&game->fixtures, CONTENT_DOOR, request->use_door.fixture_id);
    if (!door) {
        return refusal_of(REFUSAL_NO_DOOR);
    }
    Refusal refusal =
        character_check_reach(&game->env, character, door->entity.space, door->entity.position);
    if (!refusal.reason && door->content->lock) {
        refusal =
            character_check_lock(&game->env, character, door->content->lock, door->content->name);
    }
    if (!refusal.reason && !door->content->exit) { // which is the host's to take
        movement_jump(&game->movement, character, door->leads_to, door->content->to, "door");
    }
    return refusal;
}

// --- Items. ---

// Commits the open transaction. A session ends first, so that it ends for this reason and not for a
// tool that has gone, but only if the commit will pass.
static Refusal stop_and_commit(Game *game, const Character *character, StopReason reason) {
    if (!transaction_check(game->transaction).reason) {
        gathering_stop(&game->gathering, character, reason);
        crafting_stop(&game->crafting, character, reason);
    }
    return transaction_commit(game->transaction);
}

// Moves a stack that a request names.
static Refusal move_stack(Game *game, Stack stack, Location from, Location to, Cause cause,
                          StopReason reason) {
    if (!catalog_entry(&game->env.catalog, CONTENT_ITEMS, stack.item)) {
        return refusal_of(REFUSAL_UNKNOWN_ITEM);
    }
    if (stack.quantity == 0) {
        return refusal_of(REFUSAL_QUANTITY);
    }
    transaction_begin(game->transaction, NULL);
    transaction_move(game->transaction, stack, from, to, cause);
    return stop_and_commit(game, from.owner, reason);
}

static Refusal check_equippable(const Environment *env, const Character *character,
                                uint32_t number) {
    const ContentItem *item = catalog_item(&env->catalog, number);
    if (!item) {
        return refusal_of(REFUSAL_UNKNOWN_ITEM);
    }
    if (bag_count(&character->inventory.bag, number) == 0) {
        return refusal_saying(REFUSAL_NOT_HELD, "There is no %s in your bag.", item->name);
    }
    if (item->slot == CONTENT_NONE) {
        return refusal_saying(REFUSAL_NOT_EQUIPPABLE, "%s cannot be equipped.", item->name);
    }
    for (uint32_t i = 0; i < item->requirement_count; i++) {
        if (!character_meets(env, character, item->requirements[i])) {
            return character_lacks_level(env, REFUSAL_LEVEL, item->requirements[i], item->name);
        }
    }
    return refusal_of(REFUSAL_NONE);
}

// The equipment slot of the other hand, if the item cannot be held with what is there; or else 0.
static uint32_t clashing_slot(const Catalog *catalog, const Inventory *inventory,
                              const ContentItem *item) {
    if (item->two_handed) {
        return GATHER_SLOT_SHIELD;
    }
    const ContentItem *weapon =
        catalog_item(catalog, inventory_equipped(inventory, GATHER_SLOT_WEAPON).item);
    return item->slot == CONTENT_SHIELD_SLOT && weapon && weapon->two_handed ? GATHER_SLOT_WEAPON
                                                                             : 0;
}

static void take_off(Transaction *transaction, Character *character, uint32_t equipment_slot) {
    transaction_move(transaction, inventory_equipped(&character->inventory, equipment_slot),
                     in_equipment(character, equipment_slot), in_bag(character), CAUSE_OWN_MOVE);
}

Refusal handle_equip_item(Game *game, Character *character, const Message *request) {
    uint32_t number = request->equip_item.item;
    Refusal refusal = check_equippable(&game->env, character, number);
    if (refusal.reason) {
        return refusal;
    }
    const Catalog *catalog = &game->env.catalog;
    const ContentItem *item = catalog_item(catalog, number);
    Inventory *inventory = &character->inventory;
    uint32_t equipment_slot = catalog_number(catalog, CONTENT_SLOTS, item->slot);
    Stack stack = {number, MIN_OF(bag_find(&inventory->bag, number)->quantity, item->stack_max)};

    transaction_begin(game->transaction, NULL);
    transaction_move(game->transaction, stack, in_bag(character),
                     in_equipment(character, equipment_slot), CAUSE_OWN_MOVE);
    // More of what stacks there already, such as arrows, joins it.
    if (inventory_equipped(inventory, equipment_slot).item != number || item->stack_max == 1) {
        take_off(game->transaction, character, equipment_slot);
    }
    take_off(game->transaction, character, clashing_slot(catalog, inventory, item));
    return stop_and_commit(game, character, STOP_EQUIPPED);
}

Refusal handle_unequip_item(Game *game, Character *character, const Message *request) {
    uint32_t equipment_slot = request->unequip_item.slot;
    if (!catalog_entry(&game->env.catalog, CONTENT_SLOTS, equipment_slot)) {
        return refusal_of(REFUSAL_UNKNOWN_SLOT);
    }
    if (inventory_equipped(&character->inventory, equipment_slot).item == 0) {
        return refusal_of(REFUSAL_EMPTY_SLOT);
    }
    transaction_begin(game->transaction, NULL);
    take_off(game->transaction, character, equipment_slot);
    return stop_and_commit(game, character, STOP_UNEQUIPPED);
}

Refusal handle_drop_item(Game *game, Character *character, const Message *request) {
    Stack stack = {request->drop_item.item, request->drop_item.quantity};
    return move_stack(game, stack, in_bag(character), at_feet(character), CAUSE_DROP, STOP_DROPPED);
}

Refusal handle_pick_up_item(Game *game, Character *character, const Message *request) {
    Pile *pile = ground_find(&game->ground, request->pick_up_item.ground_item_id);
    if (!pile) {
        return refusal_of(REFUSAL_NO_GROUND_ITEM);
    }
    Refusal refusal =
        character_check_reach(&game->env, character, pile->entity.space, pile->entity.position);
    if (refusal.reason) {
        return refusal;
    }
    transaction_begin(game->transaction, NULL);
    transaction_move(game->transaction, pile->stack, in_pile(pile), in_bag(character),
                     CAUSE_PICK_UP);
    return transaction_commit(game->transaction);
}

// --- The bank. ---

static bool is_at_bank(const Game *game, const Character *character) {
    return fixtures_any_in_reach(&game->fixtures, CONTENT_BANK, character->space,
                                 character->root.position);
}

Refusal handle_bank_deposit(Game *game, Character *character, const Message *request) {
    if (!is_at_bank(game, character)) {
        return refusal_of(REFUSAL_NO_BANK);
    }
    Stack stack = {request->bank_deposit.item, request->bank_deposit.quantity};
    return move_stack(game, stack, in_bag(character), in_bank(character), CAUSE_OWN_MOVE,
                      STOP_BANKED);
}

Refusal handle_bank_withdraw(Game *game, Character *character, const Message *request) {
    if (!is_at_bank(game, character)) {
        return refusal_of(REFUSAL_NO_BANK);
    }
    Stack stack = {request->bank_withdraw.item, request->bank_withdraw.quantity};
    return move_stack(game, stack, in_bank(character), in_bag(character), CAUSE_OWN_MOVE,
                      STOP_BANKED);
}

static bool is_tool_or_bait(const Catalog *catalog, uint32_t item) {
    const ContentItem *known = catalog_item(catalog, item);
    if (!known) {
        return false;
    }
    uint32_t index = catalog_entry(catalog, CONTENT_ITEMS, item)->index;
    for (size_t i = 0; i < catalog->content->kinds.count; i++) {
        if (catalog->content->kinds.items[i].bait == index) {
            return true;
        }
    }
    for (size_t i = 0; i < catalog->content->recipes.count; i++) {
        const ContentStacks *tools = &catalog->content->recipes.items[i].tools;
        for (uint32_t j = 0; j < tools->count; j++) {
            if (tools->at[j].item == index) {
                return true;
            }
        }
    }
    return known->tool.skill != CONTENT_NONE;
}

Refusal handle_bank_deposit_all(Game *game, Character *character, const Message *request) {
    (void)request;
    if (!is_at_bank(game, character)) {
        return refusal_of(REFUSAL_NO_BANK);
    }
    bool any = false;
    transaction_begin(game->transaction, NULL);
    for (size_t i = 0; i < character->inventory.bag.count; i++) {
        Stack stack = character->inventory.bag.cells[i];
        if (stack.item != 0 && !is_tool_or_bait(&game->env.catalog, stack.item)) {
            transaction_move(game->transaction, stack, in_bag(character), in_bank(character),
                             CAUSE_OWN_MOVE);
            any = true;
        }
    }
    if (!any) {
        transaction_abort(game->transaction);
        return refusal_saying(REFUSAL_NOT_HELD, "You carry nothing but tools and bait.");
    }
    return stop_and_commit(game, character, STOP_BANKED);
}

// --- Trade. ---

Refusal handle_trade_request(Game *game, Character *character, const Message *request) {
    return trade_request(&game->trades, character, request->trade_request.player_id);
}

Refusal handle_trade_offer(Game *game, Character *character, const Message *request) {
    return trade_offer(&game->trades, character, &request->trade_offer);
}

Refusal handle_trade_accept(Game *game, Character *character, const Message *request) {
    return trade_accept(&game->trades, character, request->trade_accept.revision);
}

Refusal handle_trade_cancel(Game *game, Character *character, const Message *request) {
    (void)request;
    trade_cancel(&game->trades, character);
    return refusal_of(REFUSAL_NONE);
}

// --- Crafting and shops. ---

Refusal handle_craft(Game *game, Character *character, const Message *request) {
    return crafting_start(&game->crafting, character, request->craft.recipe, request->craft.count);
}

Refusal handle_stop_crafting(Game *game, Character *character, const Message *request) {
    (void)request;
    crafting_stop(&game->crafting, character, STOP_REQUESTED);
    return refusal_of(REFUSAL_NONE);
}

Refusal handle_shop_open(Game *game, Character *character, const Message *request) {
    return shops_open(&game->shops, character, request->shop_open.fixture_id);
}

Refusal handle_shop_close(Game *game, Character *character, const Message *request) {
    (void)request;
    shops_close(&game->shops, character, "closed");
    return refusal_of(REFUSAL_NONE);
}

Refusal handle_shop_buy(Game *game, Character *character, const Message *request) {
    return shops_buy(&game->shops, character, &request->shop_order);
}

Refusal handle_shop_sell(Game *game, Character *character, const Message *request) {
    return shops_sell(&game->shops, character, &request->shop_order);
}

// --- Looks. ---

Refusal handle_set_appearance(Game *game, Character *character, const Message *request) {
    const Appearance *appearance = &request->set_appearance.appearance;
    Refusal refusal = character_check_appearance(appearance);
    if (!refusal.reason && character_set_appearance(character, appearance)) {
        character_store(&game->env, character);
    }
    return refusal;
}

Refusal handle_equip_cosmetic(Game *game, Character *character, const Message *request) {
    return cosmetics_equip(&game->env, character, request->equip_cosmetic.cosmetic);
}

Refusal handle_toggle_cosmetic(Game *game, Character *character, const Message *request) {
    return cosmetics_toggle(&game->env, character, request->toggle_cosmetic.cosmetic);
}

Refusal handle_detach_cosmetic(Game *game, Character *character, const Message *request) {
    return cosmetics_detach(&game->env, character, request->detach_cosmetic.cosmetic);
}

Refusal handle_detach_all_cosmetics(Game *game, Character *character, const Message *request) {
    return cosmetics_detach_all(&game->env, character, request->detach_all_cosmetics.slot);
}

Refusal handle_set_cosmetics(Game *game, Character *character, const Message *request) {
    return cosmetics_wear(&game->env, character, &request->set_cosmetics.cosmetics);
}

// --- Shared objects, and the game's own messages. ---

Refusal handle_grab_object(Game *game, Character *character, const Message *request) {
    return objects_grab(&game->objects, character, &request->grab_object);
}

Refusal handle_move_object(Game *game, Character *character, const Message *request) {
    return objects_move(&game->objects, character, &request->object_moved);
}

Refusal handle_throw_object(Game *game, Character *character, const Message *request) {
    return objects_throw(&game->objects, character, request->object.object_id);
}

Refusal handle_release_object(Game *game, Character *character, const Message *request) {
    return objects_release(&game->objects, character, request->object.object_id);
}

Refusal handle_offer_object(Game *game, Character *character, const Message *request) {
    return objects_offer(&game->objects, character, request->object.object_id,
                         request->object.player_id);
}

Refusal handle_game_message(Game *game, Character *character, const Message *request) {
    return game_messages_receive(&game->messages, character, &request->game_message);
}
