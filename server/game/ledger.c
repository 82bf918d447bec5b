#include "server/game/ledger.h"

#include "base/text.h"
#include "server/game/state.h"

static const char *const HOLDERS[] = {
    [HOLDER_NONE] = "",     [HOLDER_BAG] = "bag",       [HOLDER_EQUIPMENT] = "equipment",
    [HOLDER_BANK] = "bank", [HOLDER_GROUND] = "ground",
};

static const char *const CAUSES[] = {
    [CAUSE_STARTER_KIT] = "starterKit",
    [CAUSE_GATHER] = "gather",
    [CAUSE_BAIT] = "bait",
    [CAUSE_EQUIP] = "equip",
    [CAUSE_UNEQUIP] = "unequip",
    [CAUSE_DROP] = "drop",
    [CAUSE_PICK_UP] = "pickUp",
    [CAUSE_EXPIRE] = "expire",
    [CAUSE_CROWDED_OUT] = "crowdedOut",
    [CAUSE_DEPOSIT] = "deposit",
    [CAUSE_WITHDRAW] = "withdraw",
    [CAUSE_GIVE] = "give",
    [CAUSE_TAKE] = "take",
};

void ledger_record(Game *game, uint32_t player_id, Stack stack, Transfer transfer) {
    if (stack.quantity == 0) {
        return;
    }
    ItemChangeRow row = {.player_id = player_id,
                         .unix_s = game->unix_s,
                         .quantity = stack.quantity,
                         .other_player_id = transfer.other_player_id};
    catalog_copy_id(&game->catalog, CONTENT_ITEMS, stack.item, row.item);
    text_copy(row.source, sizeof row.source, HOLDERS[transfer.source]);
    text_copy(row.destination, sizeof row.destination, HOLDERS[transfer.destination]);
    text_copy(row.cause, sizeof row.cause, CAUSES[transfer.cause]);
    text_copy(row.other, sizeof row.other, transfer.other ? transfer.other : "");
    journal_put(game->journal, &ITEM_CHANGES_TABLE, &row);
}
