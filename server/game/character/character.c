#include "server/game/character/character.h"

#include "base/text.h"
#include "server/game/state.h"
#include "server/game/world/spaces.h"

#include <stdlib.h>
#include <string.h>

static void destroy(Character *character) {
    free(character->avatar);
    free(character->equipment.items);
    free(character->bank.items);
    free(character->skills.items);
    free(character->cosmetics.items);
    free(character);
}

void character_free_roster(Roster *roster) {
    for (size_t i = 0; i < roster->characters.count; i++) {
        destroy(roster->characters.items[i]);
    }
    free(roster->characters.items);
    map_free(&roster->by_player_id);
}

Character *character_find(const Game *game, uint32_t player_id) {
    size_t index;
    bool found = map_get(&game->roster.by_player_id, &player_id, sizeof player_id, &index);
    return found ? game->roster.characters.items[index] : NULL;
}

Character *character_require(const Game *game, uint32_t player_id, Error *error) {
    Character *character = character_find(game, player_id);
    if (!character) {
        error_set(error, "Player %u has no character yet: they have never entered the world.",
                  player_id);
    }
    return character;
}

Character *character_add(Game *game, uint32_t player_id) {
    Character *character = memory_alloc(1, sizeof *character);
    character->player_id = player_id;
    character->space = spaces_first(game);
    character->root = game->content->spaces.items[CONTENT_FIRST_SPACE].spawn;
    character->avatar = memory_copy_text("");
    character->height_mm = HEIGHT_DEFAULT_MM;

    Roster *roster = &game->roster;
    map_put(&roster->by_player_id, &player_id, sizeof player_id, roster->characters.count);
    ARRAY_PUSH(&roster->characters, character);
    return character;
}

static void delete_rows(Journal *journal, uint32_t id) {
    journal_delete(journal, &CHARACTERS_TABLE, &(CharacterRow){.player_id = id}, 1);
    journal_delete(journal, &BAG_TABLE, &(BagRow){.player_id = id}, 1);
    journal_delete(journal, &EQUIPPED_TABLE, &(EquippedRow){.player_id = id}, 1);
    journal_delete(journal, &BANK_TABLE, &(BankRow){.player_id = id}, 1);
    journal_delete(journal, &SKILLS_TABLE, &(SkillRow){.player_id = id}, 1);
    journal_delete(journal, &COSMETICS_TABLE, &(CosmeticRow){.player_id = id}, 1);
    journal_delete(journal, &ITEM_CHANGES_TABLE, &(ItemChangeRow){.player_id = id}, 1);
}

void character_erase(Game *game, Character *character) {
    delete_rows(game->journal, character->player_id);

    Roster *roster = &game->roster;
    size_t index = 0;
    map_get(&roster->by_player_id, &character->player_id, sizeof character->player_id, &index);
    Character *last = roster->characters.items[--roster->characters.count];
    roster->characters.items[index] = last;
    map_put(&roster->by_player_id, &last->player_id, sizeof last->player_id, index);
    map_remove(&roster->by_player_id, &character->player_id, sizeof character->player_id);
    destroy(character);
}

static CommitNumber write_own_row(Game *game, Character *character) {
    const int32_t *mm = character->root.position.mm;
    CharacterRow row = {.player_id = character->player_id,
                        .x_mm = mm[0],
                        .y_mm = mm[1],
                        .z_mm = mm[2],
                        .yaw = character->root.yaw,
                        .height_mm = character->height_mm,
                        .left_handed = character->left_handed};
    catalog_copy_id(&game->catalog, CONTENT_SPACES, character->space, row.space);
    text_copy(row.avatar, sizeof row.avatar, character->avatar);
    character->moved = false;
    return journal_put(game->journal, &CHARACTERS_TABLE, &row);
}

void character_store(Game *game, Character *character) {
    character->last_change = write_own_row(game, character);
    character->last_visible_change = character->last_change;
}

void character_store_walk(Game *game, Character *character) {
    if (character->moved) {
        write_own_row(game, character);
    }
}

CommitNumber character_write(Game *game, Character *character, const Table *table, const void *row,
                             bool keep) {
    character_store_walk(game, character);
    character->last_change = tables_write(game->journal, table, row, keep);
    return character->last_change;
}

Appearance character_appearance(const Character *character) {
    return (Appearance){character->avatar, character->height_mm, character->left_handed};
}

Ruling character_check_appearance(const Appearance *appearance) {
    if (appearance->height_mm < HEIGHT_MIN_MM || appearance->height_mm > HEIGHT_MAX_MM) {
        return ruling_saying(REFUSAL_APPEARANCE, "A height must be from %g to %g m.",
                             HEIGHT_MIN_MM / 1000.0, HEIGHT_MAX_MM / 1000.0);
    }
    return ruling_of(text_is_plain(appearance->avatar) ? REFUSAL_NONE : REFUSAL_APPEARANCE);
}

bool character_set_appearance(Character *character, const Appearance *appearance) {
    if (strcmp(character->avatar, appearance->avatar) == 0 &&
        character->height_mm == appearance->height_mm &&
        character->left_handed == appearance->left_handed) {
        return false;
    }
    char *avatar = memory_copy_text(appearance->avatar);
    free(character->avatar);
    character->avatar = avatar;
    character->height_mm = appearance->height_mm;
    character->left_handed = appearance->left_handed;
    return true;
}
