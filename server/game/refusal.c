#include "server/game/refusal.h"

#include "base/text.h"

static const struct {
    const char *word;
    const char *message;
} REFUSALS[REFUSAL_COUNT] = {
    [REFUSAL_NONE] = {"", ""},
    [REFUSAL_RATE] = {"rate", "Too many requests at once."},
    [REFUSAL_STORAGE] = {"storage", "The server cannot save just now, so nothing can change."},
    [REFUSAL_NO_RESOURCE] = {"noResource", "There is no such resource."},
    [REFUSAL_DEPLETED] = {"depleted", "There is nothing left of it just now."},
    [REFUSAL_TOO_FAR] = {"tooFar", "That is too far away."},
    [REFUSAL_LEVEL] = {"level", "Your level is too low."},
    [REFUSAL_NO_TOOL] = {"noTool", "You have no tool for that."},
    [REFUSAL_TOOL_LEVEL] = {"toolLevel", "Your level is too low for your tool."},
    [REFUSAL_NO_BAIT] = {"noBait", "You have no bait."},
    [REFUSAL_BAG_FULL] = {"bagFull", "There is not enough room in your bag."},
    [REFUSAL_UNKNOWN_ITEM] = {"unknownItem", "There is no such item."},
    [REFUSAL_NOT_HELD] = {"notHeld", "You do not have that."},
    [REFUSAL_QUANTITY] = {"quantity", "The quantity must be at least 1."},
    [REFUSAL_STACK_FULL] = {"stackFull", "That stack cannot hold so many."},
    [REFUSAL_NOT_EQUIPPABLE] = {"notEquippable", "That cannot be equipped."},
    [REFUSAL_EMPTY_SLOT] = {"emptySlot", "Nothing is equipped there."},
    [REFUSAL_NO_GROUND_ITEM] = {"noGroundItem", "That is no longer on the ground."},
    [REFUSAL_NO_BANK] = {"noBank", "There is no bank within reach."},
    [REFUSAL_BANK_FULL] = {"bankFull", "Your bank has no room for another kind of item."},
    [REFUSAL_NO_DOOR] = {"noDoor", "There is no such door."},
    [REFUSAL_UNKNOWN_COSMETIC] = {"unknownCosmetic", "There is no such cosmetic."},
    [REFUSAL_UNKNOWN_SLOT] = {"unknownSlot", "There is no such slot."},
    [REFUSAL_NOT_OWNED] = {"notOwned", "You do not own that."},
    [REFUSAL_TOO_MANY] = {"tooMany", "You cannot wear more cosmetics."},
    [REFUSAL_APPEARANCE] = {"appearance", "An avatar's id cannot hold control characters."},
    [REFUSAL_TOO_FAST] = {"tooFast", "You moved faster than this server allows."},
    [REFUSAL_BLOCKED] = {"blocked", "Something is in the way."},
    [REFUSAL_FLYING] = {"flying", "You are too far above the ground."},
    [REFUSAL_OUT_OF_BOUNDS] = {"outOfBounds", "That place is outside the world."},
    [REFUSAL_NO_PLAYER] = {"noPlayer", "No such player is here."},
    [REFUSAL_BUSY] = {"busy", "That player is busy."},
    [REFUSAL_NO_TRADE] = {"noTrade", "You are not in a trade."},
    [REFUSAL_NOT_TRADEABLE] = {"notTradeable", "That cannot pass to another player."},
    [REFUSAL_STALE_REVISION] = {"staleRevision", "The offers have changed. Look at them again."},
    [REFUSAL_NO_OBJECT] = {"noObject", "There is no such object."},
    [REFUSAL_OWNED] = {"owned", "Someone else is holding that."},
    [REFUSAL_GRIP] = {"grip",
                      "A hand is left or right, and holds nothing that is over 2 m from it."},
    [REFUSAL_TOPIC] = {"topic", "A topic is one line of text, and not empty."},
    [REFUSAL_LIMIT] = {"limit", "That is more than can be changed at once."},
    [REFUSAL_NO_RECIPE] = {"noRecipe", "There is no such recipe."},
    [REFUSAL_NO_STATION] = {"noStation", "There is no station for that within reach."},
    [REFUSAL_NO_INPUTS] = {"noInputs", "You do not have all that it is made from."},
    [REFUSAL_NO_SHOP] = {"noShop", "There is no such shop."},
    [REFUSAL_NOT_SOLD] = {"notSold", "This shop does not sell that."},
    [REFUSAL_NOT_BOUGHT] = {"notBought", "This shop pays nothing for that."},
    [REFUSAL_OUT_OF_STOCK] = {"outOfStock", "The shop does not have so many."},
    [REFUSAL_CANNOT_AFFORD] = {"cannotAfford", "You cannot afford that."},
};

Refusal refusal_of(RefusalReason reason) {
    Refusal refusal = {.reason = reason};
    text_copy(refusal.message, sizeof refusal.message, REFUSALS[reason].message);
    return refusal;
}

Refusal refusal_saying(RefusalReason reason, const char *format, ...) {
    Refusal refusal = {.reason = reason};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(refusal.message, sizeof refusal.message, format, arguments);
    va_end(arguments);
    return refusal;
}

const char *refusal_word(RefusalReason reason) {
    return REFUSALS[reason].word;
}
