#include "server/game/character/character.h"

#include "base/text.h"
#include "gather/pose.h"
#include "server/game/content/odds.h"
#include "server/game/game_limits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// --- The roster. ---

static void destroy(Character *character) {
    free(character->avatar);
    free(character->cosmetics.items);
    inventory_free(&character->inventory);
    free(character->skills.items);
    stored_values_free(&character->values);
    free(character);
}

void roster_free(Roster *roster) {
    for (size_t i = 0; i < roster->characters.count; i++) {
        destroy(roster->characters.items[i]);
    }
    free(roster->characters.items);
    free(roster->online.items);
    map_free(&roster->by_player_id);
    stored_values_free(&roster->world_values);
}

Character *roster_find(const Roster *roster, uint32_t player_id) {
    size_t index;
    bool found = map_get(&roster->by_player_id, &player_id, sizeof player_id, &index);
    return found ? roster->characters.items[index] : NULL;
}

Character *roster_at(const Roster *roster, uint16_t slot) {
    assert(slot < PEERS_MAX && roster->by_slot[slot]);
    return roster->by_slot[slot];
}

Character *roster_add(Roster *roster, uint32_t player_id) {
    assert(player_id != 0 && !roster_find(roster, player_id));
    const Catalog *catalog = &roster->env->catalog;
    Character *character = memory_alloc(1, sizeof *character);
    character->player_id = player_id;
    text_copy(character->world, sizeof character->world, roster->env->world);
    character->space = catalog_first_space(catalog);
    character->root = catalog_space(catalog, character->space)->spawn;
    character->avatar = memory_copy_text("");
    character->height_mm = HEIGHT_DEFAULT_MM;

    map_put(&roster->by_player_id, &player_id, sizeof player_id, roster->characters.count);
    ARRAY_PUSH(&roster->characters, character);
    return character;
}

static void forget(Roster *roster, Character *character, GameEventType why) {
    assert(!character->online && character->party == 0);
    uint32_t id = character->player_id;
    environment_report(roster->env, (GameEvent){why, .player_id = id});

    size_t index = 0;
    map_get(&roster->by_player_id, &id, sizeof id, &index);
    Character *last = roster->characters.items[--roster->characters.count];
    roster->characters.items[index] = last;
    map_put(&roster->by_player_id, &last->player_id, sizeof last->player_id, index);
    map_remove(&roster->by_player_id, &id, sizeof id);
    destroy(character);
}

void roster_unload(Roster *roster, Character *character) {
    assert(!character->moved);
    forget(roster, character, GAME_EVENT_UNLOADING);
}

void roster_erase(Roster *roster, Character *character) {
    tables_erase_player(roster->env->journal, character->player_id);
    forget(roster, character, GAME_EVENT_ERASED);
}

void roster_join(Roster *roster, Character *character, uint16_t slot) {
    assert(slot < PEERS_MAX && !roster->by_slot[slot] && !character->online);
    character->online = true;
    character->slot = slot;
    character->requests = (Rate){0};
    roster->by_slot[slot] = character;
    ARRAY_PUSH(&roster->online, character);
}

void roster_leave(Roster *roster, Character *character) {
    assert(roster_at(roster, character->slot) == character);
    character_store_walk(roster->env, character);
    character->online = false;
    roster->by_slot[character->slot] = NULL;
    ARRAY_DROP(&roster->online, character);
}

// --- Messages. ---

void character_notify(const Environment *env, const Character *character, const Message *message,
                      CommitNumber after) {
    if (character->online) {
        env->callbacks.send(env->callbacks.context, character->slot, message, after);
    }
}

void character_broadcast(const Environment *env, const Character *character, const Message *message,
                         CommitNumber after) {
    if (character->online) {
        env->callbacks.broadcast(env->callbacks.context, character->slot, message, after);
    }
}

Message character_tool_message(const Character *character, uint32_t tool, uint32_t resource_id) {
    return (Message){
        MESSAGE_GATHERING_TOOL_SHOW,
        .gathering_tool_show = {character->player_id, tool, GATHER_SLOT_WEAPON, resource_id}};
}

void character_show_tool(const Environment *env, const Character *character, uint32_t *shown,
                         uint32_t tool, uint32_t resource_id) {
    if (*shown == tool) {
        return;
    }
    if (*shown != 0) {
        Message hide = {MESSAGE_GATHERING_TOOL_HIDE,
                        .gathering_tool_hide = {character->player_id, GATHER_SLOT_WEAPON}};
        character_broadcast(env, character, &hide, 0);
    }
    *shown = tool;
    if (tool != 0) {
        Message show = character_tool_message(character, tool, resource_id);
        character_broadcast(env, character, &show, 0);
    }
}

void character_refuse(const Environment *env, const Character *character, MessageType request,
                      Refusal refusal) {
    assert(refusal.reason != REFUSAL_NONE);
    Message message = {
        MESSAGE_REQUEST_REFUSED,
        .request_refused = {message_name(request), refusal_word(refusal.reason), refusal.message}};
    character_notify(env, character, &message, 0);
}

static void send_cell(const Environment *env, const Character *character, uint32_t index) {
    Stack stack = character->inventory.bag.cells[index];
    Message message = {MESSAGE_BAG_UPDATED, .bag_updated = {index, stack.item, stack.quantity}};
    character_notify(env, character, &message, character->last_change);
}

static void send_banked(const Environment *env, const Character *character, Stack stack) {
    Message message = {MESSAGE_BANK_UPDATED, .bank_updated = {stack.item, stack.quantity}};
    character_notify(env, character, &message, character->last_change);
}

static void send_skill(const Environment *env, const Character *character, TrainedSkill state) {
    Message message = {MESSAGE_SKILL_UPDATED,
                       .skill_updated = {state.skill, state.level, state.xp_tenths}};
    character_notify(env, character, &message, character->last_change);
}

void character_send_items(const Environment *env, const Character *character) {
    const Inventory *inventory = &character->inventory;
    for (uint32_t index = 0; index < inventory->bag.count; index++) {
        if (inventory->bag.cells[index].item != 0) {
            send_cell(env, character, index);
        }
    }
    for (size_t i = 0; i < inventory->bank.count; i++) {
        send_banked(env, character, inventory->bank.items[i]);
    }
    if (inventory->equipment.count > 0) {
        Message equipment = character_equipment_message(character);
        character_notify(env, character, &equipment, character->last_change);
    }
}

void character_send_skills(const Environment *env, const Character *character) {
    for (uint32_t index = 0; index < env->catalog.content->skills.count; index++) {
        uint32_t skill = catalog_number(&env->catalog, CONTENT_SKILLS, index);
        send_skill(env, character, character_skill(env, character, skill));
    }
}

Message character_equipment_message(const Character *character) {
    Message message = {MESSAGE_EQUIPMENT_UPDATED,
                       .equipment_updated.player_id = character->player_id};
    Equipment *equipment = &message.equipment_updated.equipment;
    for (size_t i = 0; i < character->inventory.equipment.count; i++) {
        equipment->items[equipment->count++] = character->inventory.equipment.items[i];
    }
    return message;
}

// --- Reading. ---

bool character_blocks(const Environment *env, const Character *a, const Character *b) {
    return env->callbacks.is_blocked &&
           env->callbacks.is_blocked(env->callbacks.context, a->player_id, b->player_id);
}

bool character_may_act(const Environment *env, Character *character) {
    // However short the tick, a player can act on every one.
    RateLimit limit = {MIN_OF(REQUEST_INTERVAL_MS, env->rules.tick_ms) * US_PER_MS, REQUEST_BURST};
    return rate_allow(&character->requests, limit, env->now_us);
}

static RefusalReason judge_reach(const Environment *env, const Character *character, uint32_t space,
                                 Position position) {
    static const RefusalReason REASONS[] = {[REACH_CLEAR] = REFUSAL_NONE,
                                            [REACH_OFF_LEVEL] = REFUSAL_TOO_FAR,
                                            [REACH_FROM_AIR] = REFUSAL_FLYING,
                                            [REACH_BLOCKED] = REFUSAL_BLOCKED};
    Position feet = character->root.position;
    if (character->space != space ||
        position_distance_m(feet, position) > env->catalog.content->reach_m) {
        return REFUSAL_TOO_FAR;
    }
    return REASONS[collision_reach(catalog_collider(&env->catalog, space), feet, position)];
}

Refusal character_check_reach(const Environment *env, const Character *character, uint32_t space,
                              Position position) {
    return refusal_of(judge_reach(env, character, space, position));
}

bool character_reaches(const Environment *env, const Character *character, uint32_t space,
                       Position position) {
    return judge_reach(env, character, space, position) == REFUSAL_NONE;
}

static SkillXp *find_skill(const Character *character, uint32_t skill) {
    for (size_t i = 0; i < character->skills.count; i++) {
        if (character->skills.items[i].skill == skill) {
            return &character->skills.items[i];
        }
    }
    return NULL;
}

TrainedSkill character_skill(const Environment *env, const Character *character, uint32_t skill) {
    const Content *content = env->catalog.content;
    const SkillXp *trained = find_skill(character, skill);
    if (trained) {
        return (TrainedSkill){skill, trained->xp_tenths,
                              odds_level_at(content, trained->xp_tenths)};
    }
    const ContentSkill *known = catalog_skill(&env->catalog, skill);
    assert(known);
    return (TrainedSkill){skill, odds_xp_tenths_at(content, known->start_level),
                          known->start_level};
}

uint32_t character_level(const Environment *env, const Character *character, uint32_t skill_index) {
    uint32_t skill = catalog_number(&env->catalog, CONTENT_SKILLS, skill_index);
    return character_skill(env, character, skill).level;
}

bool character_meets(const Environment *env, const Character *character,
                     ContentRequirement requirement) {
    return character_level(env, character, requirement.skill) >= requirement.level;
}

Refusal character_lacks_level(const Environment *env, RefusalReason reason,
                              ContentRequirement requirement, const char *what) {
    return refusal_saying(reason, "%s needs level %u in %s.", what, requirement.level,
                          env->catalog.content->skills.items[requirement.skill].id);
}

Refusal character_check_lock(const Environment *env, const Character *character,
                             const ContentLock *lock, const char *what) {
    for (uint32_t i = 0; i < lock->level_count; i++) {
        if (!character_meets(env, character, lock->levels[i])) {
            return character_lacks_level(env, REFUSAL_LEVEL, lock->levels[i], what);
        }
    }
    for (uint32_t i = 0; i < lock->item_count; i++) {
        ContentStack needed = lock->items[i];
        uint32_t item = catalog_number(&env->catalog, CONTENT_ITEMS, needed.item);
        const Inventory *inventory = &character->inventory;
        if (inventory_count(inventory, item) - inventory_banked(inventory, item) <
            needed.quantity) {
            return refusal_saying(REFUSAL_NOT_HELD, "%s opens only if you carry %u %s.", what,
                                  needed.quantity, catalog_item_name(&env->catalog, item));
        }
    }
    return refusal_of(REFUSAL_NONE);
}

Appearance character_appearance(const Character *character) {
    return (Appearance){character->avatar, character->height_mm, character->left_handed};
}

Refusal character_check_appearance(const Appearance *appearance) {
    if (appearance->height_mm < HEIGHT_MIN_MM || appearance->height_mm > HEIGHT_MAX_MM) {
        return refusal_saying(REFUSAL_APPEARANCE, "A height must be from %g to %g m.",
                              HEIGHT_MIN_MM / 1000.0, HEIGHT_MAX_MM / 1000.0);
    }
    return refusal_of(text_is_plain(appearance->avatar) ? REFUSAL_NONE : REFUSAL_APPEARANCE);
}

// --- Changing. ---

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

static CommitNumber write_own_row(Environment *env, Character *character) {
    const int32_t *mm = character->root.position.mm;
    CharacterRow row = {.player_id = character->player_id,
                        .x_mm = mm[0],
                        .y_mm = mm[1],
                        .z_mm = mm[2],
                        .yaw = character->root.yaw,
                        .height_mm = character->height_mm,
                        .left_handed = character->left_handed};
    catalog_copy_id(&env->catalog, CONTENT_SPACES, character->space, row.space);
    text_copy(row.world, sizeof row.world, character->world);
    text_copy(row.avatar, sizeof row.avatar, character->avatar);
    character->moved = false;
    return journal_put(env->journal, &CHARACTERS_TABLE, &row);
}

void character_store(Environment *env, Character *character) {
    character->last_change = write_own_row(env, character);
    character->last_visible_change = character->last_change;
}

void character_store_walk(Environment *env, Character *character) {
    if (character->moved) {
        write_own_row(env, character);
    }
}

CommitNumber character_write(Environment *env, Character *character, const Table *table,
                             const void *row, bool keep) {
    character_store_walk(env, character);
    character->last_change = tables_write(env->journal, table, row, keep);
    return character->last_change;
}

void character_put_bag(Environment *env, Character *character, const BagDraft *bag) {
    for (uint32_t index = 0; index < bag->count; index++) {
        Stack stack = bag->cells[index];
        Stack held = bag_cell(&character->inventory.bag, index);
        if (held.item == stack.item && held.quantity == stack.quantity) {
            continue;
        }
        assert((stack.item == 0) == (stack.quantity == 0) && stack.quantity <= QUANTITY_MAX);
        bag_set_cell(&character->inventory.bag, index, stack);
        BagRow row = {
            .player_id = character->player_id, .position = index, .quantity = stack.quantity};
        if (stack.item != 0) {
            catalog_copy_id(&env->catalog, CONTENT_ITEMS, stack.item, row.item);
        }
        character_write(env, character, &BAG_TABLE, &row, stack.item != 0);
        send_cell(env, character, index);
    }
}

void character_put_banked(Environment *env, Character *character, Stack stack) {
    inventory_set_banked(&character->inventory, stack);
    BankRow row = {.player_id = character->player_id, .quantity = stack.quantity};
    catalog_copy_id(&env->catalog, CONTENT_ITEMS, stack.item, row.item);
    character_write(env, character, &BANK_TABLE, &row, stack.quantity > 0);
    send_banked(env, character, stack);
}

void character_put_skill(Environment *env, Character *character, uint32_t skill,
                         uint32_t xp_tenths) {
    assert(xp_tenths <= XP_TENTHS_MAX);
    SkillXp state = {skill, xp_tenths};
    SkillXp *trained = find_skill(character, skill);
    if (trained) {
        *trained = state;
    } else {
        ARRAY_PUSH(&character->skills, state);
    }
    SkillRow row = {.player_id = character->player_id, .xp_tenths = xp_tenths};
    catalog_copy_id(&env->catalog, CONTENT_SKILLS, skill, row.skill);
    character_write(env, character, &SKILLS_TABLE, &row, true);
    send_skill(env, character, character_skill(env, character, skill));
}

void character_put_equipped(Environment *env, Character *character, uint32_t equipment_slot,
                            Stack stack) {
    inventory_set_equipped(&character->inventory, equipment_slot, stack);
    EquippedRow row = {.player_id = character->player_id, .quantity = stack.quantity};
    catalog_copy_id(&env->catalog, CONTENT_SLOTS, equipment_slot, row.slot);
    if (stack.quantity > 0) {
        catalog_copy_id(&env->catalog, CONTENT_ITEMS, stack.item, row.item);
    }
    character->last_visible_change =
        character_write(env, character, &EQUIPPED_TABLE, &row, stack.quantity > 0);
}

// --- Restoring. ---

// Any row makes its character exist. Otherwise one whose own row is damaged would join as new, and
// the starter kit would overwrite their bag.
static Character *owner_of(Roster *roster, int64_t player_id, Error *error) {
    if (!tables_check_range(player_id, 1, UINT32_MAX, "player_id", error)) {
        return NULL;
    }
    Character *character = roster_find(roster, (uint32_t)player_id);
    return character ? character : roster_add(roster, (uint32_t)player_id);
}

static bool restore_id(Roster *roster, ContentTable table, const char *id, uint32_t *number,
                       Error *error) {
    return catalog_restore_id(&roster->env->catalog, table, id, number, error);
}

static bool restore_stack(Roster *roster, const char *item, int64_t quantity, Stack *stack,
                          Error *error) {
    stack->quantity = (uint32_t)quantity;
    return tables_check_range(quantity, 1, QUANTITY_MAX, "quantity", error) &&
           restore_id(roster, CONTENT_ITEMS, item, &stack->item, error);
}

static bool visit_character(void *context, const void *stored, Error *error) {
    const CharacterRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    Root root = {.yaw = (uint16_t)row->yaw};
    if (!character ||
        !tables_read_position(row->x_mm, row->y_mm, row->z_mm, &root.position, error) ||
        !restore_id(context, CONTENT_SPACES, row->space, &character->space, error)) {
        return false;
    }
    character->root = root;
    text_copy(character->world, sizeof character->world, row->world);

    Appearance appearance = {row->avatar, (uint16_t)row->height_mm, row->left_handed != 0};
    Refusal refusal = character_check_appearance(&appearance);
    if (refusal.reason) {
        return error_set(error, "%s", refusal.message);
    }
    character_set_appearance(character, &appearance);
    return true;
}

static bool visit_bag_item(void *context, const void *stored, Error *error) {
    const BagRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    Stack stack;
    if (!character || !tables_check_range(row->position, 0, BAG_SIZE_MAX - 1, "position", error) ||
        !restore_stack(context, row->item, row->quantity, &stack, error)) {
        return false;
    }
    bag_set_cell(&character->inventory.bag, (uint32_t)row->position, stack);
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
    inventory_set_equipped(&character->inventory, slot, stack);
    return true;
}

static bool visit_bank_item(void *context, const void *stored, Error *error) {
    const BankRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    Stack stack;
    if (!character || !restore_stack(context, row->item, row->quantity, &stack, error)) {
        return false;
    }
    ARRAY_PUSH(&character->inventory.bank, stack);
    return true;
}

static bool visit_skill(void *context, const void *stored, Error *error) {
    const SkillRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    uint32_t skill;
    if (!character || !tables_check_range(row->xp_tenths, 0, XP_TENTHS_MAX, "xp_tenths", error) ||
        !restore_id(context, CONTENT_SKILLS, row->skill, &skill, error)) {
        return false;
    }
    ARRAY_PUSH(&character->skills, (SkillXp){skill, (uint32_t)row->xp_tenths});
    return true;
}

static bool visit_cosmetic(void *context, const void *stored, Error *error) {
    const CosmeticRow *row = stored;
    Character *character = owner_of(context, row->player_id, error);
    uint32_t cosmetic;
    if (!character || !restore_id(context, CONTENT_COSMETICS, row->cosmetic, &cosmetic, error)) {
        return false;
    }
    ARRAY_PUSH(&character->cosmetics,
               (HeldCosmetic){cosmetic, row->granted != 0, row->worn != 0, false});
    return true;
}

static bool visit_value(void *context, const void *stored, Error *error) {
    Roster *roster = context;
    const ValueRow *row = stored;
    Character *character = owner_of(roster, row->player_id, error);
    return character && stored_values_restore(&character->values, row, error);
}

static bool visit_world_value(void *values, const void *row, Error *error) {
    return stored_values_restore(values, row, error);
}

void roster_restore_world_values(Roster *roster, RowSource stored) {
    stored.read(stored.source, &WORLD_VALUES_TABLE, visit_world_value, &roster->world_values);
}

void roster_load(Roster *roster, RowSource rows) {
    rows.read(rows.source, &CHARACTERS_TABLE, visit_character, roster);
    rows.read(rows.source, &BAG_TABLE, visit_bag_item, roster);
    rows.read(rows.source, &EQUIPPED_TABLE, visit_equipped_item, roster);
    rows.read(rows.source, &BANK_TABLE, visit_bank_item, roster);
    rows.read(rows.source, &SKILLS_TABLE, visit_skill, roster);
    rows.read(rows.source, &COSMETICS_TABLE, visit_cosmetic, roster);
    rows.read(rows.source, &VALUES_TABLE, visit_value, roster);
}
