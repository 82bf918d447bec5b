#include "tests/server/game/support/stage.h"

#include "server/game/state.h"

#include <string.h>

// --- Players. ---

const char *stage_request(Stage *stage, uint16_t slot, Message request) {
    stage->sights[slot].refusal[0] = '\0';
    game_request(stage->game, slot, &request);
    stage_settle(stage);
    return stage->sights[slot].refusal;
}

const char *stage_gather(Stage *stage, uint16_t slot, uint32_t resource_id) {
    return stage_request(stage, slot,
                         (Message){MESSAGE_RESOURCE_GATHER, .resource_gather = {resource_id}});
}

const char *stage_equip(Stage *stage, uint16_t slot, const char *item) {
    uint32_t number = stage_number(stage, CONTENT_ITEMS, item);
    return stage_request(stage, slot, (Message){MESSAGE_EQUIP_ITEM, .equip_item = {number}});
}

const char *stage_unequip(Stage *stage, uint16_t slot, const char *equipment_slot) {
    uint32_t number = stage_number(stage, CONTENT_SLOTS, equipment_slot);
    return stage_request(stage, slot, (Message){MESSAGE_UNEQUIP_ITEM, .unequip_item = {number}});
}

const char *stage_drop(Stage *stage, uint16_t slot, const char *item, uint32_t quantity) {
    DropItemMessage fields = {stage_number(stage, CONTENT_ITEMS, item), quantity};
    return stage_request(stage, slot, (Message){MESSAGE_DROP_ITEM, .drop_item = fields});
}

const char *stage_pick_up(Stage *stage, uint16_t slot, uint32_t pile_id) {
    return stage_request(stage, slot, (Message){MESSAGE_PICK_UP_ITEM, .pick_up_item = {pile_id}});
}

const char *stage_deposit(Stage *stage, uint16_t slot, const char *item, uint32_t quantity) {
    BankDepositMessage fields = {stage_number(stage, CONTENT_ITEMS, item), quantity};
    return stage_request(stage, slot, (Message){MESSAGE_BANK_DEPOSIT, .bank_deposit = fields});
}

const char *stage_withdraw(Stage *stage, uint16_t slot, const char *item, uint32_t quantity) {
    BankWithdrawMessage fields = {stage_number(stage, CONTENT_ITEMS, item), quantity};
    return stage_request(stage, slot, (Message){MESSAGE_BANK_WITHDRAW, .bank_withdraw = fields});
}

const char *stage_use_door(Stage *stage, uint16_t slot, uint32_t fixture_id) {
    return stage_request(stage, slot, (Message){MESSAGE_USE_DOOR, .use_door = {fixture_id}});
}

const char *stage_move(Stage *stage, uint16_t slot, Root root) {
    Sight *sight = &stage->sights[slot];
    sight->refusal[0] = '\0';
    game_move(stage->game, slot, &(MoveMessage){++stage->sequence, sight->placement, root});
    stage_settle(stage);
    return sight->refusal;
}

// --- The operator. ---

static void require_done(Stage *stage, bool done) {
    if (!done) {
        ck_abort_msg("%s", stage->error.message);
    }
    stage_settle(stage);
}

void stage_give(Stage *stage, uint16_t slot, const char *item, uint32_t quantity) {
    ItemOrder order = {slot + 1U, item, quantity, "operator"};
    require_done(stage, admin_give(stage->game, &order, &stage->error));
}

void stage_take(Stage *stage, uint16_t slot, const char *item, uint32_t quantity) {
    ItemOrder order = {slot + 1U, item, quantity, "operator"};
    require_done(stage, admin_take(stage->game, &order, &stage->error));
}

void stage_set_level(Stage *stage, uint16_t slot, const char *skill, uint32_t level) {
    require_done(stage, admin_set_level(stage->game, slot + 1U, skill, level, &stage->error));
}

void stage_teleport(Stage *stage, uint16_t slot, const char *space, Position position) {
    require_done(stage, admin_teleport(stage->game, slot + 1U, space, position, &stage->error));
}

uint32_t stage_spawn(Stage *stage, const char *kind, Position position) {
    uint32_t id = 0;
    require_done(stage, admin_spawn(stage->game, kind, NULL, position, &id, &stage->error));
    return id;
}

void stage_reload(Stage *stage, Content *content) {
    require_done(stage, admin_reload(stage->game, content, &stage->error));
}

// --- Looking. ---

Position stage_at(double x_m, double z_m) {
    return position_from_metres((double[]){x_m, 0.0, z_m});
}

uint32_t stage_number(const Stage *stage, ContentTable table, const char *id) {
    return catalog_find(&stage->game->catalog, table, id);
}

uint32_t stage_in_bag(const Stage *stage, uint16_t slot, const char *item) {
    uint32_t number = stage_number(stage, CONTENT_ITEMS, item);
    uint32_t count = 0;
    for (size_t i = 0; i < BAG_SLOTS; i++) {
        Stack stack = stage->sights[slot].bag[i];
        count += stack.item == number ? stack.quantity : 0;
    }
    return count;
}

uint32_t stage_in_bank(const Stage *stage, uint16_t slot, const char *item) {
    return stage->sights[slot].bank[stage_number(stage, CONTENT_ITEMS, item)];
}

SkillUpdatedMessage stage_skill(const Stage *stage, uint16_t slot, const char *skill) {
    return stage->sights[slot].skills[stage_number(stage, CONTENT_SKILLS, skill)];
}

static const char *item_id(const Stage *stage, uint32_t item) {
    return item == 0 ? "" : catalog_id(&stage->game->catalog, CONTENT_ITEMS, item);
}

const char *stage_tool_seen(const Stage *stage, uint16_t viewer, uint16_t slot) {
    return item_id(stage, stage->sights[viewer].players[slot].tool);
}

const char *stage_equipped_seen(const Stage *stage, uint16_t viewer, uint16_t slot,
                                const char *equipment_slot) {
    const Equipment *equipment = &stage->sights[viewer].players[slot].equipment;
    for (uint32_t i = 0; i < equipment->count; i++) {
        if (equipment->items[i].slot == stage_number(stage, CONTENT_SLOTS, equipment_slot)) {
            return item_id(stage, equipment->items[i].item);
        }
    }
    return "";
}

uint32_t stage_ledger_count(const Stage *stage, const char *cause) {
    uint32_t count = 0;
    for (size_t row = 0; row < memory_store_count(stage->store, "item_changes"); row++) {
        count += strcmp(memory_store_text(stage->store, "item_changes", row, "cause"), cause) == 0;
    }
    return count;
}
