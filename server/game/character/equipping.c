#include "server/game/character/equipping.h"

#include "server/game/character/carrying.h"
#include "server/game/character/skills.h"
#include "server/game/ledger.h"
#include "server/game/state.h"
#include "server/game/tell.h"

static const Transfer PUT_ON = {
    .cause = CAUSE_EQUIP, .source = HOLDER_BAG, .destination = HOLDER_EQUIPMENT};
static const Transfer TAKEN_OFF = {
    .cause = CAUSE_UNEQUIP, .source = HOLDER_EQUIPMENT, .destination = HOLDER_BAG};

static EquippedItem *find(const Character *character, uint32_t slot) {
    for (size_t i = 0; i < character->equipment.count; i++) {
        if (character->equipment.items[i].slot == slot) {
            return &character->equipment.items[i];
        }
    }
    return NULL;
}

Stack equipping_get(const Character *character, uint32_t slot) {
    const EquippedItem *equipped = find(character, slot);
    return equipped ? (Stack){equipped->item, equipped->quantity} : (Stack){0};
}

void equipping_set(Game *game, Character *character, uint32_t slot, Stack stack) {
    EquippedItem *old = find(character, slot);
    if (old) {
        *old = character->equipment.items[--character->equipment.count];
    }
    EquippedRow row = {.player_id = character->player_id, .quantity = stack.quantity};
    catalog_copy_id(&game->catalog, CONTENT_SLOTS, slot, row.slot);
    if (stack.quantity > 0) {
        ARRAY_PUSH(&character->equipment, (EquippedItem){slot, stack.item, stack.quantity});
        catalog_copy_id(&game->catalog, CONTENT_ITEMS, stack.item, row.item);
    }
    character->last_visible_change =
        character_write(game, character, &EQUIPPED_TABLE, &row, stack.quantity > 0);
}

Message equipping_message(const Character *character) {
    Message message = {MESSAGE_EQUIPMENT_UPDATED,
                       .equipment_updated.player_id = character->player_id};
    Equipment *equipment = &message.equipment_updated.equipment;
    for (size_t i = 0; i < character->equipment.count; i++) {
        equipment->items[equipment->count++] = character->equipment.items[i];
    }
    return message;
}

void equipping_announce(Game *game, const Character *character) {
    Message message = equipping_message(character);
    tell_around(game, character, &message, character->last_visible_change);
}

// An equipped stack comes off whole, even if content has since lowered its limit.
static Refusal stow(const Game *game, Bag *bag, Stack stack) {
    if (stack.quantity == 0) {
        return REFUSAL_NONE;
    }
    return bag_add(bag, stack,
                   MAX_OF(catalog_stack_max(&game->catalog, stack.item), stack.quantity));
}

static Ruling check_item(const Game *game, const Character *character, uint32_t number) {
    const ContentItem *item = catalog_item(&game->catalog, number);
    if (!item) {
        return ruling_of(REFUSAL_UNKNOWN_ITEM);
    }
    if (bag_count(&character->bag, number) == 0) {
        return ruling_saying(REFUSAL_NOT_HELD, "There is no %s in your bag.", item->name);
    }
    if (item->slot == CONTENT_NONE) {
        return ruling_saying(REFUSAL_NOT_EQUIPPABLE, "%s cannot be equipped.", item->name);
    }
    for (uint32_t i = 0; i < item->requirement_count; i++) {
        if (!skills_meets(game, character, item->requirements[i])) {
            return skills_refuse(game, REFUSAL_LEVEL, item->requirements[i], item->name);
        }
    }
    return ruling_of(REFUSAL_NONE);
}

// The slot of the other hand, if the item cannot be held with what is there; or else 0.
static uint32_t clashing_slot(const Game *game, const Character *character,
                              const ContentItem *item) {
    if (item->two_handed) {
        return GATHER_SLOT_SHIELD;
    }
    const ContentItem *weapon =
        catalog_item(&game->catalog, equipping_get(character, GATHER_SLOT_WEAPON).item);
    return item->slot == CONTENT_SHIELD_SLOT && weapon && weapon->two_handed ? GATHER_SLOT_WEAPON
                                                                             : 0;
}

Ruling equipping_equip(Game *game, Player *player, const Message *request) {
    uint32_t item = request->equip_item.item;
    Character *character = player->character;
    Ruling ruling = check_item(game, character, item);
    if (ruling.refusal) {
        return ruling;
    }
    const ContentItem *known = catalog_item(&game->catalog, item);
    uint32_t slot = catalog_number(&game->catalog, CONTENT_SLOTS, known->slot);
    uint32_t other_slot = clashing_slot(game, character, known);
    Stack replaced = equipping_get(character, slot);
    Stack displaced = equipping_get(character, other_slot);

    Bag bag = character->bag;
    Stack taken = {item, MIN_OF(bag_find(&bag, item)->quantity, known->stack_max)};
    bag_remove(&bag, taken);
    Stack worn = taken;
    if (replaced.item == item && known->stack_max > 1) {
        worn.quantity += replaced.quantity;
        replaced = (Stack){0};
    }
    Refusal refusal = worn.quantity > known->stack_max ? REFUSAL_STACK_FULL : REFUSAL_NONE;
    refusal = refusal ? refusal : stow(game, &bag, replaced);
    refusal = refusal ? refusal : stow(game, &bag, displaced);
    if (refusal) {
        return ruling_of(refusal);
    }

    session_end(game, player, STOP_EQUIPPED);
    carrying_commit(game, character, &bag);
    equipping_set(game, character, slot, worn);
    if (displaced.item != 0) {
        equipping_set(game, character, other_slot, (Stack){0});
    }
    ledger_record(game, character->player_id, replaced, TAKEN_OFF);
    ledger_record(game, character->player_id, displaced, TAKEN_OFF);
    ledger_record(game, character->player_id, taken, PUT_ON);
    equipping_announce(game, character);
    return ruling;
}

Ruling equipping_unequip(Game *game, Player *player, const Message *request) {
    uint32_t slot = request->unequip_item.slot;
    Character *character = player->character;
    if (!catalog_entry(&game->catalog, CONTENT_SLOTS, slot)) {
        return ruling_of(REFUSAL_UNKNOWN_SLOT);
    }
    Stack stack = equipping_get(character, slot);
    Bag bag = character->bag;
    Refusal refusal = stack.item == 0 ? REFUSAL_EMPTY_SLOT : stow(game, &bag, stack);
    if (refusal) {
        return ruling_of(refusal);
    }
    session_end(game, player, STOP_UNEQUIPPED);
    carrying_commit(game, character, &bag);
    equipping_set(game, character, slot, (Stack){0});
    ledger_record(game, character->player_id, stack, TAKEN_OFF);
    equipping_announce(game, character);
    return ruling_of(REFUSAL_NONE);
}
