#include "server/game/restore.h"

#include "server/game/content/odds.h"
#include "server/game/state.h"

// Any row makes its character exist. Otherwise one whose own row is damaged would join as new, and
// the starter kit would overwrite their bag.
static Character *owner_of(Game *game, int64_t player_id, Error *error) {
    if (!restore_number(player_id, 1, UINT32_MAX, "player_id", error)) {
        return NULL;
    }
    Character *character = character_find(game, (uint32_t)player_id);
    return character ? character : character_add(game, (uint32_t)player_id);
}

static bool visit_character(void *context, const void *stored, Error *error) {
    Game *game = context;
    const CharacterRow *row = stored;
    Character *character = owner_of(game, row->player_id, error);
    Root root = {.yaw = (uint16_t)row->yaw};
    if (!character || !restore_position(row->x_mm, row->y_mm, row->z_mm, &root.position, error) ||
        !restore_id(game, CONTENT_SPACES, row->space, &character->space, error)) {
        return false;
    }
    character->root = root;

    Appearance appearance = {row->avatar, (uint16_t)row->height_mm, row->left_handed != 0};
    Ruling ruling = character_check_appearance(&appearance);
    if (ruling.refusal) {
        return error_set(error, "%s", ruling.sentence);
    }
    character_set_appearance(character, &appearance);
    return true;
}

static bool visit_bag_item(void *context, const void *stored, Error *error) {
    const BagRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    Stack stack;
    if (!character || !restore_number(row->position, 0, BAG_SLOTS - 1, "position", error) ||
        !restore_stack(context, row->item, row->quantity, &stack, error)) {
        return false;
    }
    character->bag.slots[row->position] = stack;
    return true;
}

static bool visit_equipped_item(void *context, const void *stored, Error *error) {
    const EquippedRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    Stack stack;
    uint32_t slot;
    if (!character || !restore_stack(context, row->item, row->quantity, &stack, error) ||
        !restore_id(context, CONTENT_SLOTS, row->slot, &slot, error)) {
        return false;
    }
    ARRAY_PUSH(&character->equipment, (EquippedItem){slot, stack.item, stack.quantity});
    return true;
}

static bool visit_bank_item(void *context, const void *stored, Error *error) {
    const BankRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    Stack stack;
    if (!character || !restore_stack(context, row->item, row->quantity, &stack, error)) {
        return false;
    }
    ARRAY_PUSH(&character->bank, stack);
    return true;
}

static bool visit_skill(void *context, const void *stored, Error *error) {
    const SkillRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    uint32_t skill;
    if (!character || !restore_number(row->xp_tenths, 0, XP_TENTHS_MAX, "xp_tenths", error) ||
        !restore_id(context, CONTENT_SKILLS, row->skill, &skill, error)) {
        return false;
    }
    uint32_t xp_tenths = (uint32_t)row->xp_tenths;
    ARRAY_PUSH(&character->skills, (TrainedSkill){skill, xp_tenths, odds_level_at(xp_tenths)});
    return true;
}

static bool visit_cosmetic(void *context, const void *stored, Error *error) {
    const CosmeticRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    uint32_t cosmetic;
    if (!character || !restore_id(context, CONTENT_COSMETICS, row->cosmetic, &cosmetic, error)) {
        return false;
    }
    ARRAY_PUSH(&character->cosmetics, (HeldCosmetic){cosmetic, row->granted != 0, row->worn != 0});
    return true;
}

void restore_characters(Game *game, RowSource stored) {
    stored.read(stored.source, &CHARACTERS_TABLE, visit_character, game);
    stored.read(stored.source, &BAG_TABLE, visit_bag_item, game);
    stored.read(stored.source, &EQUIPPED_TABLE, visit_equipped_item, game);
    stored.read(stored.source, &BANK_TABLE, visit_bank_item, game);
    stored.read(stored.source, &SKILLS_TABLE, visit_skill, game);
    stored.read(stored.source, &COSMETICS_TABLE, visit_cosmetic, game);
}
