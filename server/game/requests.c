#include "server/game/requests.h"

#include "server/game/character/banking.h"
#include "server/game/character/equipping.h"
#include "server/game/character/wardrobe.h"
#include "server/game/state.h"
#include "server/game/tell.h"

#include <assert.h>

Refusal requests_admit(const Game *game, Player *player) {
    // However short the tick, a player can act on every one.
    RateLimit limit = {MIN_OF(REQUEST_INTERVAL_MS, game->rules.tick_ms) * US_PER_MS, REQUEST_BURST};
    if (!rate_allow(&player->requests, limit, game->now_us)) {
        return REFUSAL_RATE;
    }
    return game->journal->failing ? REFUSAL_STORAGE : REFUSAL_NONE;
}

static Ruling set_appearance(Game *game, Character *character, const Appearance *appearance) {
    Ruling ruling = character_check_appearance(appearance);
    if (!ruling.refusal && character_set_appearance(character, appearance)) {
        character_store(game, character);
    }
    return ruling;
}

static Ruling carry_out(Game *game, Player *player, const Message *request) {
    switch (request->type) {
    case MESSAGE_RESOURCE_GATHER:
        return session_start(game, player, request->resource_gather.resource_id, false);
    case MESSAGE_EQUIP_ITEM:
        return equipping_equip(game, player, request->equip_item.item);
    case MESSAGE_UNEQUIP_ITEM:
        return equipping_unequip(game, player, request->unequip_item.slot);
    case MESSAGE_DROP_ITEM:
        return ground_drop(game, player,
                           (Stack){request->drop_item.item, request->drop_item.quantity});
    case MESSAGE_PICK_UP_ITEM:
        return ground_pick_up(game, player, request->pick_up_item.ground_item_id);
    case MESSAGE_BANK_DEPOSIT:
        return banking_deposit(game, player,
                               (Stack){request->bank_deposit.item, request->bank_deposit.quantity});
    case MESSAGE_BANK_DEPOSIT_ALL:
        return banking_deposit_all(game, player);
    case MESSAGE_BANK_WITHDRAW:
        return banking_withdraw(
            game, player, (Stack){request->bank_withdraw.item, request->bank_withdraw.quantity});
    case MESSAGE_USE_DOOR:
        return fixtures_use_door(game, player, request->use_door.fixture_id);
    case MESSAGE_EQUIP_COSMETIC:
        return wardrobe_equip(game, player, request->equip_cosmetic.cosmetic);
    case MESSAGE_TOGGLE_COSMETIC:
        return wardrobe_toggle(game, player, request->toggle_cosmetic.cosmetic);
    case MESSAGE_DETACH_COSMETIC:
        return wardrobe_detach(game, player, request->detach_cosmetic.cosmetic);
    case MESSAGE_DETACH_ALL_COSMETICS:
        return wardrobe_detach_all(game, player, request->detach_all_cosmetics.slot);
    case MESSAGE_SET_COSMETICS:
        return wardrobe_wear(game, player, &request->set_cosmetics.cosmetics);
    default:
        assert(request->type == MESSAGE_SET_APPEARANCE);
        return set_appearance(game, player->character, &request->set_appearance.appearance);
    }
}

bool requests_handle(Game *game, Player *player, const Message *request) {
    // Stopping is never refused: it can happen only once for each start.
    if (request->type == MESSAGE_STOP_GATHERING) {
        session_end(game, player, STOP_REQUESTED);
        return true;
    }
    Refusal refusal = requests_admit(game, player);
    Ruling ruling = refusal ? ruling_of(refusal) : carry_out(game, player, request);
    if (ruling.refusal) {
        tell_refusal(game, player, request->type, &ruling);
    }
    return ruling.refusal == REFUSAL_NONE;
}
