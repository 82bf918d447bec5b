#include "tests/server/game/support/trial.h"

#include "server/game/game_parts.h"
#include "server/host/requests.h"

#include <string.h>

// --- Players. ---

const char *trial_request(Trial *trial, uint16_t slot, Message request) {
    trial->views[slot].refusal[0] = '\0';
    requests_handle_in_game(trial->game, slot, &request);
    trial_settle(trial);
    return trial->views[slot].refusal;
}

const char *trial_gather(Trial *trial, uint16_t slot, uint32_t resource_id) {
    return trial_request(trial, slot,
                         (Message){MESSAGE_RESOURCE_GATHER, .resource_gather = {resource_id}});
}

const char *trial_equip(Trial *trial, uint16_t slot, const char *item) {
    uint32_t number = trial_number(trial, CONTENT_ITEMS, item);
    return trial_request(trial, slot, (Message){MESSAGE_EQUIP_ITEM, .equip_item = {number}});
}

const char *trial_unequip(Trial *trial, uint16_t slot, const char *equipment_slot) {
    uint32_t number = trial_number(trial, CONTENT_SLOTS, equipment_slot);
    return trial_request(trial, slot, (Message){MESSAGE_UNEQUIP_ITEM, .unequip_item = {number}});
}

const char *trial_drop(Trial *trial, uint16_t slot, const char *item, uint32_t quantity) {
    uint32_t number = trial_number(trial, CONTENT_ITEMS, item);
    return trial_request(trial, slot,
                         (Message){MESSAGE_DROP_ITEM, .drop_item = {number, quantity}});
}

const char *trial_pick_up(Trial *trial, uint16_t slot, uint32_t pile_id) {
    return trial_request(trial, slot, (Message){MESSAGE_PICK_UP_ITEM, .pick_up_item = {pile_id}});
}

const char *trial_deposit(Trial *trial, uint16_t slot, const char *item, uint32_t quantity) {
    uint32_t number = trial_number(trial, CONTENT_ITEMS, item);
    return trial_request(trial, slot,
                         (Message){MESSAGE_BANK_DEPOSIT, .bank_deposit = {number, quantity}});
}

const char *trial_withdraw(Trial *trial, uint16_t slot, const char *item, uint32_t quantity) {
    uint32_t number = trial_number(trial, CONTENT_ITEMS, item);
    return trial_request(trial, slot,
                         (Message){MESSAGE_BANK_WITHDRAW, .bank_withdraw = {number, quantity}});
}

const char *trial_use_door(Trial *trial, uint16_t slot, uint32_t fixture_id) {
    return trial_request(trial, slot, (Message){MESSAGE_USE_DOOR, .use_door = {fixture_id}});
}

const char *trial_move(Trial *trial, uint16_t slot, Root root) {
    ClientView *view = &trial->views[slot];
    view->refusal[0] = '\0';
    game_move(trial->game, slot, &(MoveMessage){++trial->sequence, view->placement, root});
    trial_settle(trial);
    return view->refusal;
}

// --- The operator. ---

static void require_done(Trial *trial, bool done) {
    if (!done) {
        ck_abort_msg("%s", trial->error.message);
    }
    trial_settle(trial);
}

void trial_give(Trial *trial, uint16_t slot, const char *item, uint32_t quantity) {
    ItemOrder order = {slot + 1U, item, quantity, "operator"};
    require_done(trial, admin_give(trial->game, &order, &trial->error));
}

void trial_take(Trial *trial, uint16_t slot, const char *item, uint32_t quantity) {
    ItemOrder order = {slot + 1U, item, quantity, "operator"};
    require_done(trial, admin_take(trial->game, &order, &trial->error));
}

void trial_set_level(Trial *trial, uint16_t slot, const char *skill, uint32_t level) {
    require_done(trial, admin_set_level(trial->game, slot + 1U, skill, level, &trial->error));
}

void trial_teleport(Trial *trial, uint16_t slot, const char *space, Position position) {
    require_done(trial, admin_teleport(trial->game, slot + 1U, space, position, &trial->error));
}

uint32_t trial_spawn(Trial *trial, const char *kind, Position position) {
    uint32_t id = 0;
    require_done(trial, admin_spawn(trial->game, kind, NULL, position, &id, &trial->error));
    return id;
}

void trial_reload(Trial *trial, Content *content) {
    require_done(trial, admin_reload(trial->game, content, &trial->error));
}

// --- Looking. ---

Position trial_at(double x_m, double z_m) {
    return position_from_metres((double[]){x_m, 0.0, z_m});
}

uint32_t trial_number(const Trial *trial, ContentTable table, const char *id) {
    return catalog_find(&trial->game->env.catalog, table, id);
}

uint32_t trial_in_bag(const Trial *trial, uint16_t slot, const char *item) {
    uint32_t number = trial_number(trial, CONTENT_ITEMS, item);
    uint32_t count = 0;
    for (size_t i = 0; i < BAG_SIZE_MAX; i++) {
        Stack stack = trial->views[slot].bag[i];
        count += stack.item == number ? stack.quantity : 0;
    }
    return count;
}

uint32_t trial_in_bank(const Trial *trial, uint16_t slot, const char *item) {
    return trial->views[slot].bank[trial_number(trial, CONTENT_ITEMS, item)];
}

SkillUpdatedMessage trial_skill(const Trial *trial, uint16_t slot, const char *skill) {
    return trial->views[slot].skills[trial_number(trial, CONTENT_SKILLS, skill)];
}

static const char *item_id(const Trial *trial, uint32_t item) {
    return item == 0 ? "" : catalog_id(&trial->game->env.catalog, CONTENT_ITEMS, item);
}

const char *trial_tool_seen(const Trial *trial, uint16_t viewer, uint16_t slot) {
    return item_id(trial, trial->views[viewer].players[slot].tool);
}

const char *trial_equipped_seen(const Trial *trial, uint16_t viewer, uint16_t slot,
                                const char *equipment_slot) {
    const Equipment *equipment = &trial->views[viewer].players[slot].equipment;
    for (uint32_t i = 0; i < equipment->count; i++) {
        if (equipment->items[i].slot == trial_number(trial, CONTENT_SLOTS, equipment_slot)) {
            return item_id(trial, equipment->items[i].item);
        }
    }
    return "";
}

uint32_t trial_ledger_count(const Trial *trial, const char *cause) {
    uint32_t count = 0;
    for (size_t row = 0; row < memory_store_count(trial->store, "item_changes"); row++) {
        count += strcmp(memory_store_text(trial->store, "item_changes", row, "cause"), cause) == 0;
    }
    return count;
}
