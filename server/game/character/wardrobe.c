#include "server/game/character/wardrobe.h"

#include "base/text.h"
#include "server/game/state.h"
#include "server/game/tell.h"

#include <string.h>

static const char *const SLOTS[] = {"Head",  "Chest",       "Arms", "Legs", "Feet",
                                    "Hands", "Accessories", "Hair", "Face"};

static HeldCosmetic *find(const Character *character, uint32_t cosmetic) {
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        if (character->cosmetics.items[i].cosmetic == cosmetic) {
            return &character->cosmetics.items[i];
        }
    }
    return NULL;
}

static HeldCosmetic get(const Character *character, uint32_t cosmetic) {
    const HeldCosmetic *held = find(character, cosmetic);
    return held ? *held : (HeldCosmetic){.cosmetic = cosmetic};
}

static void put(Game *game, Character *character, HeldCosmetic state) {
    HeldCosmetic *old = find(character, state.cosmetic);
    if (old) {
        *old = character->cosmetics.items[--character->cosmetics.count];
    }
    bool keep = state.granted || state.worn;
    if (keep) {
        ARRAY_PUSH(&character->cosmetics, state);
    }
    CosmeticRow row = {
        .player_id = character->player_id, .granted = state.granted, .worn = state.worn};
    catalog_copy_id(&game->catalog, CONTENT_COSMETICS, state.cosmetic, row.cosmetic);
    character->last_visible_change = character_write(game, character, &COSMETICS_TABLE, &row, keep);
}

static bool contains(const CosmeticList *list, uint32_t cosmetic) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->cosmetics[i] == cosmetic) {
            return true;
        }
    }
    return false;
}

static Refusal check_wearable(const Game *game, HeldCosmetic held) {
    const ContentCosmetic *known = catalog_cosmetic(&game->catalog, held.cosmetic);
    if (!known) {
        return REFUSAL_UNKNOWN_COSMETIC;
    }
    return known->free_for_all || held.granted ? REFUSAL_NONE : REFUSAL_NOT_OWNED;
}

// Brings the player's list up to date, and returns whether it differs.
static bool refresh_shown(const Game *game, Player *player) {
    const Character *character = player->character;
    CosmeticList shown = {0};
    for (size_t i = 0; i < character->cosmetics.count && shown.count < COSMETICS_WORN_MAX; i++) {
        HeldCosmetic held = character->cosmetics.items[i];
        if (held.worn && check_wearable(game, held) == REFUSAL_NONE) {
            shown.cosmetics[shown.count++] = held.cosmetic;
        }
    }
    bool differs = memcmp(&shown, &player->shown_cosmetics, sizeof shown) != 0;
    player->shown_cosmetics = shown;
    return differs;
}

Message wardrobe_message(const Player *player) {
    return (Message){MESSAGE_COSMETICS_UPDATED,
                     .cosmetics_updated = {player->character->player_id, player->shown_cosmetics}};
}

static bool announce_if_changed(Game *game, Player *player) {
    if (!refresh_shown(game, player)) {
        return false;
    }
    Message message = wardrobe_message(player);
    tell_around(game, player->character, &message, player->character->last_visible_change);
    return true;
}

static void send_worn(Game *game, const Player *player) {
    Message message = wardrobe_message(player);
    tell_player(game, player->character, &message, player->character->last_visible_change);
}

static void send_owned(Game *game, const Character *character, HeldCosmetic held) {
    if (catalog_cosmetic(&game->catalog, held.cosmetic)) {
        Message message = {MESSAGE_COSMETIC_OWNED, .cosmetic_owned = {held.cosmetic, held.granted}};
        tell_player(game, character, &message, character->last_change);
    }
}

static void send_grants(Game *game, const Character *character) {
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        if (character->cosmetics.items[i].granted) {
            send_owned(game, character, character->cosmetics.items[i]);
        }
    }
}

void wardrobe_send_all(Game *game, Player *player) {
    send_grants(game, player->character);
    if (refresh_shown(game, player)) {
        send_worn(game, player);
    }
}

void wardrobe_review(Game *game, Player *player) {
    send_grants(game, player->character);
    announce_if_changed(game, player);
}

void wardrobe_set_granted(Game *game, Character *character, uint32_t cosmetic, bool granted) {
    HeldCosmetic held = {cosmetic, granted, granted && get(character, cosmetic).worn};
    put(game, character, held);
    if (character->player) {
        send_owned(game, character, held);
        announce_if_changed(game, character->player);
    }
}

bool wardrobe_is_granted(const Character *character, uint32_t cosmetic) {
    return get(character, cosmetic).granted;
}

static void set_worn(Game *game, Character *character, uint32_t cosmetic, bool worn) {
    HeldCosmetic held = get(character, cosmetic);
    if (held.worn != worn) {
        held.worn = worn;
        put(game, character, held);
    }
}

static Ruling wear(Game *game, Player *player, const CosmeticList *wanted) {
    Character *character = player->character;
    for (uint32_t i = 0; i < wanted->count; i++) {
        Refusal refusal = check_wearable(game, get(character, wanted->cosmetics[i]));
        if (refusal) {
            return ruling_of(refusal);
        }
    }
    const CosmeticList *shown = &player->shown_cosmetics;
    for (uint32_t i = 0; i < shown->count; i++) {
        set_worn(game, character, shown->cosmetics[i], contains(wanted, shown->cosmetics[i]));
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        set_worn(game, character, wanted->cosmetics[i], true);
    }
    // A request that changes nothing is still answered.
    if (!announce_if_changed(game, player)) {
        send_worn(game, player);
    }
    return ruling_of(REFUSAL_NONE);
}

static Ruling equip(Game *game, Player *player, uint32_t cosmetic) {
    CosmeticList wanted = player->shown_cosmetics;
    if (!contains(&wanted, cosmetic)) {
        if (wanted.count == COSMETICS_WORN_MAX) {
            return ruling_of(REFUSAL_TOO_MANY);
        }
        wanted.cosmetics[wanted.count++] = cosmetic;
    }
    return wear(game, player, &wanted);
}

static Ruling detach(Game *game, Player *player, uint32_t cosmetic) {
    if (!catalog_cosmetic(&game->catalog, cosmetic)) {
        return ruling_of(REFUSAL_UNKNOWN_COSMETIC);
    }
    const CosmeticList *shown = &player->shown_cosmetics;
    CosmeticList wanted = {0};
    for (uint32_t i = 0; i < shown->count; i++) {
        if (shown->cosmetics[i] != cosmetic) {
            wanted.cosmetics[wanted.count++] = shown->cosmetics[i];
        }
    }
    return wear(game, player, &wanted);
}

Ruling wardrobe_set(Game *game, Player *player, const Message *request) {
    return wear(game, player, &request->set_cosmetics.cosmetics);
}

Ruling wardrobe_equip(Game *game, Player *player, const Message *request) {
    return equip(game, player, request->equip_cosmetic.cosmetic);
}

Ruling wardrobe_detach(Game *game, Player *player, const Message *request) {
    return detach(game, player, request->detach_cosmetic.cosmetic);
}

Ruling wardrobe_toggle(Game *game, Player *player, const Message *request) {
    uint32_t cosmetic = request->toggle_cosmetic.cosmetic;
    return contains(&player->shown_cosmetics, cosmetic) ? detach(game, player, cosmetic)
                                                        : equip(game, player, cosmetic);
}

static bool is_slot(const char *slot) {
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++) {
        if (text_equal_nocase(SLOTS[i], slot)) {
            return true;
        }
    }
    return false;
}

Ruling wardrobe_detach_all(Game *game, Player *player, const Message *request) {
    const char *slot = request->detach_all_cosmetics.slot;
    if (slot[0] == '\0') {
        return wear(game, player, &(CosmeticList){0});
    }
    if (!is_slot(slot)) {
        return ruling_of(REFUSAL_UNKNOWN_SLOT);
    }
    const CosmeticList *shown = &player->shown_cosmetics;
    CosmeticList wanted = {0};
    for (uint32_t i = 0; i < shown->count; i++) {
        if (!text_equal_nocase(catalog_cosmetic(&game->catalog, shown->cosmetics[i])->slot, slot)) {
            wanted.cosmetics[wanted.count++] = shown->cosmetics[i];
        }
    }
    return wear(game, player, &wanted);
}
