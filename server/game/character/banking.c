#include "server/game/character/banking.h"

#include "server/game/character/carrying.h"
#include "server/game/ledger.h"
#include "server/game/state.h"
#include "server/game/tell.h"

static Stack *find(const Character *character, uint32_t item) {
    for (size_t i = 0; i < character->bank.count; i++) {
        if (character->bank.items[i].item == item) {
            return &character->bank.items[i];
        }
    }
    return NULL;
}

uint32_t banking_count(const Character *character, uint32_t item) {
    const Stack *stack = find(character, item);
    return stack ? stack->quantity : 0;
}

static void send_stack(Game *game, const Character *character, Stack stack) {
    Message message = {MESSAGE_BANK_UPDATED, .bank_updated = {stack.item, stack.quantity}};
    tell_player(game, character, &message, character->last_change);
}

void banking_set(Game *game, Character *character, Stack stack) {
    Stack *old = find(character, stack.item);
    if (!old) {
        ARRAY_PUSH(&character->bank, stack);
    } else if (stack.quantity > 0) {
        *old = stack;
    } else {
        *old = character->bank.items[--character->bank.count];
    }
    BankRow row = {.player_id = character->player_id, .quantity = stack.quantity};
    catalog_copy_id(&game->catalog, CONTENT_ITEMS, stack.item, row.item);
    character_write(game, character, &BANK_TABLE, &row, stack.quantity > 0);
    send_stack(game, character, stack);
}

void banking_send_all(Game *game, const Character *character) {
    for (size_t i = 0; i < character->bank.count; i++) {
        send_stack(game, character, character->bank.items[i]);
    }
}

// Each stack is of a different item.
static Ruling deposit(Game *game, Player *player, const Stack *stacks, size_t count) {
    Character *character = player->character;
    Bag bag = character->bag;
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        if (!bag_remove(&bag, stacks[i])) {
            return ruling_saying(REFUSAL_NOT_HELD, "There are not so many in your bag.");
        }
        uint64_t banked = banking_count(character, stacks[i].item);
        if (banked + stacks[i].quantity > QUANTITY_MAX) {
            return ruling_of(REFUSAL_STACK_FULL);
        }
        added += banked == 0;
    }
    if (added > 0 && character->bank.count + added > BANK_STACKS_MAX) {
        return ruling_of(REFUSAL_BANK_FULL);
    }

    session_end(game, player, STOP_BANKED);
    carrying_commit(game, character, &bag);
    for (size_t i = 0; i < count; i++) {
        Stack stack = stacks[i];
        ledger_record(
            game, character->player_id, stack,
            (Transfer){.cause = CAUSE_DEPOSIT, .source = HOLDER_BAG, .destination = HOLDER_BANK});
        stack.quantity += banking_count(character, stack.item);
        banking_set(game, character, stack);
    }
    return ruling_of(REFUSAL_NONE);
}

static Refusal check_request(const Game *game, const Character *character, Stack stack) {
    return fixtures_bank_in_reach(game, character) ? carrying_check(game, stack) : REFUSAL_NO_BANK;
}

Ruling banking_deposit(Game *game, Player *player, const Message *request) {
    Stack stack = {request->bank_deposit.item, request->bank_deposit.quantity};
    Refusal refusal = check_request(game, player->character, stack);
    return refusal ? ruling_of(refusal) : deposit(game, player, &stack, 1);
}

static bool is_tool_or_bait(const Game *game, uint32_t item) {
    const ContentItem *known = catalog_item(&game->catalog, item);
    if (!known) {
        return false;
    }
    uint32_t index = catalog_entry(&game->catalog, CONTENT_ITEMS, item)->index;
    for (size_t i = 0; i < game->content->kinds.count; i++) {
        if (game->content->kinds.items[i].bait == index) {
            return true;
        }
    }
    return known->tool.skill != CONTENT_NONE;
}

Ruling banking_deposit_all(Game *game, Player *player, const Message *request) {
    (void)request;
    if (!fixtures_bank_in_reach(game, player->character)) {
        return ruling_of(REFUSAL_NO_BANK);
    }
    Stack stacks[BAG_SLOTS];
    size_t count = 0;
    Bag left = player->character->bag;
    for (size_t i = 0; i < BAG_SLOTS; i++) {
        uint32_t item = left.slots[i].item;
        if (item == 0 || is_tool_or_bait(game, item)) {
            continue;
        }
        uint64_t quantity = bag_count(&left, item);
        if (quantity > QUANTITY_MAX) {
            return ruling_of(REFUSAL_STACK_FULL);
        }
        stacks[count] = (Stack){item, (uint32_t)quantity};
        bag_remove(&left, stacks[count++]);
    }
    if (count == 0) {
        return ruling_saying(REFUSAL_NOT_HELD, "You carry nothing but tools and bait.");
    }
    return deposit(game, player, stacks, count);
}

Ruling banking_withdraw(Game *game, Player *player, const Message *request) {
    Stack stack = {request->bank_withdraw.item, request->bank_withdraw.quantity};
    Character *character = player->character;
    Refusal refusal = check_request(game, character, stack);
    if (refusal) {
        return ruling_of(refusal);
    }
    uint32_t banked = banking_count(character, stack.item);
    if (banked < stack.quantity) {
        return ruling_saying(REFUSAL_NOT_HELD, "There are not so many in your bank.");
    }
    Bag bag = character->bag;
    refusal = carrying_add(game, &bag, stack);
    if (refusal) {
        return ruling_of(refusal);
    }
    session_end(game, player, STOP_BANKED);
    carrying_commit(game, character, &bag);
    banking_set(game, character, (Stack){stack.item, banked - stack.quantity});
    ledger_record(
        game, character->player_id, stack,
        (Transfer){.cause = CAUSE_WITHDRAW, .source = HOLDER_BANK, .destination = HOLDER_BAG});
    return ruling_of(REFUSAL_NONE);
}
