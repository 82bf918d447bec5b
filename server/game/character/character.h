// What is kept of a player, online or not, and the roster that owns those in memory.
#pragma once

#include "base/rate.h"
#include "server/game/environment.h"
#include "server/game/items/inventory.h"
#include "server/game/items/stored_values.h"

typedef struct {
    uint32_t skill;
    uint32_t xp_tenths;
    uint32_t level;
} TrainedSkill;

// No level is kept, so that a new experience curve holds at once.
typedef struct {
    uint32_t skill;
    uint32_t xp_tenths;
} SkillXp;

typedef struct {
    uint32_t cosmetic;
    bool granted;
    bool worn;
    bool shown; // as last announced
} HeldCosmetic;

typedef struct Character {
    uint32_t player_id;
    bool online;
    uint16_t slot; // while online

    char world[WORLD_NAME_LENGTH_MAX + 1]; // that its place is in; empty for any
    uint32_t space;
    Root root;
    bool moved; // since its place was stored

    char *avatar;
    uint16_t height_mm;
    bool left_handed;
    ARRAY(HeldCosmetic) cosmetics;

    // Only an item transaction changes these.
    Inventory inventory;
    ARRAY(SkillXp) skills; // those that are not at their start
    StoredValues values;
    uint32_t party; // its place among those of the open transaction, from 1; else 0

    // These outlast a session and a login, so that neither is a way round them.
    Rate ledger_quota;
    uint32_t roll_kind;
    uint64_t roll_tick;

    Rate requests;
    CommitNumber last_change;
    CommitNumber last_visible_change; // of what other players are told
} Character;

// A zeroed one, with its environment, is empty.
typedef struct {
    Environment *env;
    ARRAY(Character *) characters;
    Map by_player_id;
    ARRAY(Character *) online;
    Character *by_slot[PEERS_MAX];
    StoredValues world_values; // those that are no player's
} Roster;

// --- The roster. ---

void roster_free(Roster *roster);

void roster_restore_world_values(Roster *roster, RowSource stored);

// Takes in the characters that `rows` has, after content is in force. A row with impossible values
// is refused, and the rest of its character still loads.
void roster_load(Roster *roster, RowSource rows);

// Forgets one that is offline. Its rows stay.
void roster_unload(Roster *roster, Character *character);

// NULL if the player has none in memory.
Character *roster_find(const Roster *roster, uint32_t player_id);

// The slot must be in use.
Character *roster_at(const Roster *roster, uint16_t slot);

// A character with nothing, where new players start. It is not yet stored.
Character *roster_add(Roster *roster, uint32_t player_id);

// Deletes one that is offline, with all its rows.
void roster_erase(Roster *roster, Character *character);

void roster_join(Roster *roster, Character *character, uint16_t slot);
void roster_leave(Roster *roster, Character *character);

// --- Messages. `after` is the commit that one reports, or 0. Nobody hears while they are offline.
// ---

void character_notify(const Environment *env, const Character *character, const Message *message,
                      CommitNumber after);

// To the player and to everyone who sees them.
void character_broadcast(const Environment *env, const Character *character, const Message *message,
                         CommitNumber after);

// What others see in the hand of a player at work. `resource_id` is 0 while they craft.
Message character_tool_message(const Character *character, uint32_t tool, uint32_t resource_id);

// Tells everyone if `tool` is not the one that is `shown`, and makes it so. 0 is none.
void character_show_tool(const Environment *env, const Character *character, uint32_t *shown,
                         uint32_t tool, uint32_t resource_id);

void character_refuse(const Environment *env, const Character *character, MessageType request,
                      Refusal refusal);

// For a player who has joined: their bag, bank and equipment.
void character_send_items(const Environment *env, const Character *character);

// Every skill that content has.
void character_send_skills(const Environment *env, const Character *character);

// Their `equipmentUpdated`.
Message character_equipment_message(const Character *character);

// --- Reading. ---

// Whether either has blocked the other. Nothing may then pass between them.
bool character_blocks(const Environment *env, const Character *a, const Character *b);

// Counts an action against the player's rate, unless it would pass it.
bool character_may_act(const Environment *env, Character *character);

// The one check for using anything at a distance, such as a resource, a door or another player: it
// is near, the character is on the ground, and no wall or floor lies between them.
Refusal character_check_reach(const Environment *env, const Character *character, uint32_t space,
                              Position position);

// The same, where the reason does not matter.
bool character_reaches(const Environment *env, const Character *character, uint32_t space,
                       Position position);

// The skill must be one that content has, or that the character has trained. An untrained one is at
// the level that content starts it at, so no skill can be missed.
TrainedSkill character_skill(const Environment *env, const Character *character, uint32_t skill);

// By a skill's index in the content.
uint32_t character_level(const Environment *env, const Character *character, uint32_t skill_index);

bool character_meets(const Environment *env, const Character *character,
                     ContentRequirement requirement);

// Says which level `what` takes.
Refusal character_lacks_level(const Environment *env, RefusalReason reason,
                              ContentRequirement requirement, const char *what);

// Whether they have the levels for a lock, and its items in their bag or equipped. `what` names it.
Refusal character_check_lock(const Environment *env, const Character *character,
                             const ContentLock *lock, const char *what);

Appearance character_appearance(const Character *character);
Refusal character_check_appearance(const Appearance *appearance);

// --- Changing. ---

// In memory only. Returns whether anything differs.
bool character_set_appearance(Character *character, const Appearance *appearance);

// Stores its place and appearance, as a change that messages wait for.
void character_store(Environment *env, Character *character);

// Stores where it has walked to, if it has. No message waits for that.
void character_store_walk(Environment *env, Character *character);

// Writes a row of the character's, as tables_write does. Their place is stored along with it, so
// that a crash cannot leave them somewhere that the change could not have happened.
CommitNumber character_write(Environment *env, Character *character, const Table *table,
                             const void *row, bool keep);

// For the item transaction alone, as scripts/check-layers holds. Each changes and stores, and all
// but the last tell the player: equipment is announced once, after its last slot.
void character_put_bag(Environment *env, Character *character, const BagDraft *bag);
void character_put_banked(Environment *env, Character *character, Stack stack);
void character_put_skill(Environment *env, Character *character, uint32_t skill,
                         uint32_t xp_tenths);
void character_put_equipped(Environment *env, Character *character, uint32_t equipment_slot,
                            Stack stack);
