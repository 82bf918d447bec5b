#include "server/game/character/carrying.h"

#include "server/game/ledger.h"
#include "server/game/state.h"
#include "server/game/tell.h"

Refusal carrying_add(const Game *game, Bag *bag, Stack stack) {
    return bag_add(bag, stack, catalog_stack_max(&game->catalog, stack.item));
}

Refusal carrying_check(const Game *game, Stack stack) {
    if (!catalog_entry(&game->catalog, CONTENT_ITEMS, stack.item)) {
        return REFUSAL_UNKNOWN_ITEM;
    }
    return stack.quantity == 0 ? REFUSAL_QUANTITY : REFUSAL_NONE;
}

static void send_slot(Game *game, const Character *character, uint32_t index) {
    Stack stack = character->bag.slots[index];
    Message message = {MESSAGE_BAG_UPDATED, .bag_updated = {index, stack.item, stack.quantity}};
    tell_player(game, character, &message, character->last_change);
}

void carrying_commit(Game *game, Character *character, const Bag *bag) {
    for (uint32_t index = 0; index < BAG_SLOTS; index++) {
        Stack stack = bag->slots[index];
        Stack *held = &character->bag.slots[index];
        if (held->item == stack.item && held->quantity == stack.quantity) {
            continue;
        }
        *held = stack;
        BagRow row = {
            .player_id = character->player_id, .position = index, .quantity = stack.quantity};
        if (stack.item != 0) {
            catalog_copy_id(&game->catalog, CONTENT_ITEMS, stack.item, row.item);
        }
        character_write(game, character, &BAG_TABLE, &row, stack.item != 0);
        send_slot(game, character, index);
    }
}

void carrying_tell_gain(Game *game, const Character *character, Stack stack) {
    Message message = {MESSAGE_ITEM_GAINED, .item_gained = {stack.item, stack.quantity}};
    tell_player(game, character, &message, character->last_change);
}

void carrying_give_starter_kit(Game *game, Character *character) {
    Bag bag = character->bag;
    for (size_t i = 0; i < game->content->starter_kit.count; i++) {
        ContentStack kit = game->content->starter_kit.items[i];
        Stack stack = {catalog_number(&game->catalog, CONTENT_ITEMS, kit.item), kit.quantity};
        if (carrying_add(game, &bag, stack) == REFUSAL_NONE) {
            ledger_record(game, character->player_id, stack,
                          (Transfer){.cause = CAUSE_STARTER_KIT, .destination = HOLDER_BAG});
        }
    }
    carrying_commit(game, character, &bag);
}

void carrying_send_all(Game *game, const Character *character) {
    for (uint32_t index = 0; index < BAG_SLOTS; index++) {
        if (character->bag.slots[index].item != 0) {
            send_slot(game, character, index);
        }
    }
}
