#include "server/game/character/cosmetics.h"

#include "base/text.h"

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

// One that is now neither granted nor worn stays in memory until refresh_shown has seen it go.
static void put(Environment *env, Character *character, HeldCosmetic state) {
    HeldCosmetic *old = find(character, state.cosmetic);
    if (old) {
        *old = state;
    } else {
        ARRAY_PUSH(&character->cosmetics, state);
    }
    CosmeticRow row = {
        .player_id = character->player_id, .granted = state.granted, .worn = state.worn};
    catalog_copy_id(&env->catalog, CONTENT_COSMETICS, state.cosmetic, row.cosmetic);
    character->last_visible_change =
        character_write(env, character, &COSMETICS_TABLE, &row, state.granted || state.worn);
}

static RefusalReason check_wearable(const Environment *env, HeldCosmetic held) {
    const ContentCosmetic *known = catalog_cosmetic(&env->catalog, held.cosmetic);
    if (!known) {
        return REFUSAL_UNKNOWN_COSMETIC;
    }
    return known->free_for_all || held.granted ? REFUSAL_NONE : REFUSAL_NOT_OWNED;
}

// Works out which ones show, and returns whether that has changed.
static bool refresh_shown(const Environment *env, Character *character) {
    bool changed = false;
    size_t shown_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        HeldCosmetic held = character->cosmetics.items[i];
        bool shown = held.worn && shown_count < COSMETICS_WORN_MAX &&
                     check_wearable(env, held) == REFUSAL_NONE;
        changed |= shown != held.shown;
        shown_count += shown;
        held.shown = shown;
        if (held.granted || held.worn) {
            character->cosmetics.items[kept++] = held;
        }
    }
    character->cosmetics.count = kept;
    return changed;
}

// Those that show, less `except` and those in `except_slot`, where given.
static CosmeticList list_shown(const Environment *env, const Character *character, uint32_t except,
                               const char *except_slot) {
    CosmeticList list = {0};
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        HeldCosmetic held = character->cosmetics.items[i];
        if (held.shown && held.cosmetic != except &&
            !(except_slot && text_equal_nocase(catalog_cosmetic(&env->catalog, held.cosmetic)->slot,
                                               except_slot))) {
            list.cosmetics[list.count++] = held.cosmetic;
        }
    }
    return list;
}

Message cosmetics_message(const Character *character) {
    return (Message){
        MESSAGE_COSMETICS_UPDATED,
        .cosmetics_updated = {character->player_id, list_shown(NULL, character, 0, NULL)}};
}

static bool announce_if_changed(const Environment *env, Character *character) {
    if (!refresh_shown(env, character)) {
        return false;
    }
    Message message = cosmetics_message(character);
    character_broadcast(env, character, &message, character->last_visible_change);
    return true;
}

static void send_owned(const Environment *env, const Character *character, HeldCosmetic held) {
    if (catalog_cosmetic(&env->catalog, held.cosmetic)) {
        Message message = {MESSAGE_COSMETIC_OWNED, .cosmetic_owned = {held.cosmetic, held.granted}};
        character_notify(env, character, &message, character->last_change);
    }
}

static void send_grants(const Environment *env, const Character *character) {
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        if (character->cosmetics.items[i].granted) {
            send_owned(env, character, character->cosmetics.items[i]);
        }
    }
}

void cosmetics_send_all(Environment *env, Character *character) {
    send_grants(env, character);
    refresh_shown(env, character);
    Message message = cosmetics_message(character);
    if (message.cosmetics_updated.cosmetics.count > 0) {
        character_notify(env, character, &message, character->last_visible_change);
    }
}

void cosmetics_review(Environment *env, Character *character) {
    send_grants(env, character);
    announce_if_changed(env, character);
}

void cosmetics_set_granted(Environment *env, Character *character, uint32_t cosmetic,
                           bool granted) {
    HeldCosmetic held = get(character, cosmetic);
    held.granted = granted;
    held.worn &= granted;
    put(env, character, held);
    send_owned(env, character, held);
    announce_if_changed(env, character);
}

bool cosmetics_is_granted(const Character *character, uint32_t cosmetic) {
    return get(character, cosmetic).granted;
}

// --- Requests. ---

static bool contains(const CosmeticList *list, uint32_t cosmetic) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->cosmetics[i] == cosmetic) {
            return true;
        }
    }
    return false;
}

static void set_worn(Environment *env, Character *character, HeldCosmetic held, bool worn) {
    if (held.worn != worn) {
        held.worn = worn;
        put(env, character, held);
    }
}

Refusal cosmetics_wear(Environment *env, Character *character, const CosmeticList *wanted) {
    for (uint32_t i = 0; i < wanted->count; i++) {
        RefusalReason reason = check_wearable(env, get(character, wanted->cosmetics[i]));
        if (reason) {
            return refusal_of(reason);
        }
    }
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        HeldCosmetic held = character->cosmetics.items[i];
        if (held.shown) {
            set_worn(env, character, held, contains(wanted, held.cosmetic));
        }
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        set_worn(env, character, get(character, wanted->cosmetics[i]), true);
    }
    // A request that changes nothing is still answered.
    if (!announce_if_changed(env, character)) {
        Message message = cosmetics_message(character);
        character_notify(env, character, &message, character->last_visible_change);
    }
    return refusal_of(REFUSAL_NONE);
}

Refusal cosmetics_equip(Environment *env, Character *character, uint32_t cosmetic) {
    CosmeticList wanted = list_shown(env, character, cosmetic, NULL);
    if (wanted.count == COSMETICS_WORN_MAX) {
        return refusal_of(REFUSAL_TOO_MANY);
    }
    wanted.cosmetics[wanted.count++] = cosmetic;
    return cosmetics_wear(env, character, &wanted);
}

Refusal cosmetics_detach(Environment *env, Character *character, uint32_t cosmetic) {
    if (!catalog_cosmetic(&env->catalog, cosmetic)) {
        return refusal_of(REFUSAL_UNKNOWN_COSMETIC);
    }
    CosmeticList wanted = list_shown(env, character, cosmetic, NULL);
    return cosmetics_wear(env, character, &wanted);
}

Refusal cosmetics_toggle(Environment *env, Character *character, uint32_t cosmetic) {
    return get(character, cosmetic).shown ? cosmetics_detach(env, character, cosmetic)
                                          : cosmetics_equip(env, character, cosmetic);
}

Refusal cosmetics_detach_all(Environment *env, Character *character, const char *cosmetic_slot) {
    if (cosmetic_slot[0] == '\0') {
        return cosmetics_wear(env, character, &(CosmeticList){0});
    }
    if (!content_cosmetic_slot(env->catalog.content, cosmetic_slot)) {
        return refusal_of(REFUSAL_UNKNOWN_SLOT);
    }
    CosmeticList wanted = list_shown(env, character, 0, cosmetic_slot);
    return cosmetics_wear(env, character, &wanted);
}
