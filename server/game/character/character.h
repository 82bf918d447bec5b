// What is kept of a player, online or not, and the roster that owns every character.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "protocol/messages/fields.h"
#include "server/game/character/bag.h"
#include "server/journal/journal.h"

typedef struct {
    uint32_t skill;
    uint32_t xp_tenths;
    uint32_t level; // cached
} TrainedSkill;

typedef struct {
    uint32_t cosmetic;
    bool granted;
    bool worn;
} HeldCosmetic;

struct Character {
    uint32_t player_id;
    Player *player; // NULL while offline

    uint32_t space;
    Root root;
    bool moved; // since its place was stored

    char *avatar;
    uint16_t height_mm;
    bool left_handed;

    Bag bag;
    ARRAY(EquippedItem) equipment;
    ARRAY(Stack) bank;
    ARRAY(TrainedSkill) skills; // those that are not at their start
    ARRAY(HeldCosmetic) cosmetics;
    uint32_t pile_count; // of what it dropped that is still on the ground

    // These outlast a session and a login, so that neither can be used to hurry a roll.
    uint32_t roll_kind;
    uint64_t roll_tick;

    CommitNumber last_change;
    CommitNumber last_visible_change; // of what other players are told
};

typedef struct {
    ARRAY(Character *) characters;
    Map by_player_id;
} Roster;

void character_free_roster(Roster *roster);

// NULL if the player has none.
Character *character_find(const Game *game, uint32_t player_id);

// The same, with words for an operator if there is none.
Character *character_require(const Game *game, uint32_t player_id, Error *error);

// A character with nothing, where new players start. It is not yet stored.
Character *character_add(Game *game, uint32_t player_id);

// Deletes it, with all its rows.
void character_erase(Game *game, Character *character);

// Stores its place and appearance, as a change that messages wait for.
void character_store(Game *game, Character *character);

// Stores where it has walked to, if it has. No message waits for that.
void character_store_walk(Game *game, Character *character);

// Writes a row of the character's, as tables_write does. Their place is stored along with it, so
// that a crash cannot leave them somewhere that the change could not have happened.
CommitNumber character_write(Game *game, Character *character, const Table *table, const void *row,
                             bool keep);

Appearance character_appearance(const Character *character);
Ruling character_check_appearance(const Appearance *appearance);

// In memory only. Returns whether anything differs.
bool character_set_appearance(Character *character, const Appearance *appearance);
