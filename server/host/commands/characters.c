// Changing a character: its items, skills, place and cosmetics.

#include "base/text.h"
#include "server/game/admin.h"
#include "server/game/content/content.h"
#include "server/host/console/call.h"

static bool move_items(Call *call, bool (*carry_out)(Game *, const ItemOrder *, Error *)) {
    const char *item = argument_word(call);
    int64_t count = 1;
    if (!argument_integer(call, "COUNT", 1, QUANTITY_MAX, &count)) {
        return false;
    }
    // The ledger is too long to search for a name when its owner is erased, so it gets the number.
    char number[NAME_LENGTH_MAX + 1];
    text_format(number, sizeof number, "#%u", call->actor.player_id);
    ItemOrder order = {call->player_id, item, (uint32_t)count,
                       call->actor.player_id ? number : call->actor.name};
    if (!carry_out(call->host->game, &order, &call->error)) {
        return false;
    }
    json_text(call->json, "itemId", item);
    json_integer(call->json, "quantity", count);
    return true;
}

static bool give(Call *call) {
    return move_items(call, admin_give);
}

static bool take(Call *call) {
    return move_items(call, admin_take);
}

static bool set_level(Call *call) {
    const char *skill = argument_word(call);
    int64_t level = 0;
    uint32_t level_max = admin_content(call->host->game)->levels.count;
    if (!argument_integer(call, "LEVEL", 1, level_max, &level) ||
        !admin_set_level(call->host->game, call->player_id, skill, (uint32_t)level, &call->error)) {
        return false;
    }
    json_text(call->json, "skill", skill);
    json_integer(call->json, "level", level);
    cJSON *fields = cJSON_CreateObject();
    json_text(fields, "skill", skill);
    json_integer(fields, "level", level);
    feed_add(&call->host->journal, call->host->unix_s, "levelSet", call->player_id, fields);
    return true;
}

static bool teleport(Call *call) {
    Position position;
    if (!argument_position(call, &position)) {
        return false;
    }
    const char *space = argument_word(call);
    if (!admin_teleport(call->host->game, call->player_id, space, position, &call->error)) {
        return false;
    }
    // It is higher than was asked, if that was under the ground.
    CharacterReport report;
    if (admin_inspect(call->host->game, call->player_id, &report, NULL)) {
        position = report.root.position;
        admin_free_report(&report);
    }
    json_position(call->json, "position", position);
    json_text(call->json, "$space", space);
    return true;
}

static bool change_cosmetic(Call *call, bool (*carry_out)(Game *, uint32_t, const char *, Error *),
                            const char *event) {
    const char *cosmetic = argument_word(call);
    if (!carry_out(call->host->game, call->player_id, cosmetic, &call->error)) {
        return false;
    }
    json_text(call->json, "cosmeticId", cosmetic);
    cJSON *fields = cJSON_CreateObject();
    json_text(fields, "cosmeticId", cosmetic);
    feed_add(&call->host->journal, call->host->unix_s, event, call->player_id, fields);
    return true;
}

static bool grant(Call *call) {
    return change_cosmetic(call, admin_grant_cosmetic, "cosmeticGranted");
}

static bool revoke(Call *call) {
    return change_cosmetic(call, admin_revoke_cosmetic, "cosmeticRevoked");
}

static const Command COMMANDS[] = {
    {"Give", "NAME ITEM [COUNT]", ROLE_ADMIN, EFFECT_CHANGES, give,
     .help = "Puts items in a player's bag: all of them, or none if they do not fit.",
     .text = "Gave {quantity} {itemId} to {$player}."},
    {"Take", "NAME ITEM [COUNT]", ROLE_ADMIN, EFFECT_CHANGES, take,
     .help = "Takes items from the bag, then the equipment, then the bank: all, or none.",
     .text = "Took {quantity} {itemId} from {$player}."},
    {"SetLevel", "NAME SKILL LEVEL", ROLE_ADMIN, EFFECT_CHANGES, set_level,
     .help = "Sets a skill to the least experience of that level.",
     .text = "{$player} is now level {level} in {skill}."},
    {"Teleport", "NAME X Y Z [SPACE]", ROLE_ADMIN, EFFECT_CHANGES, teleport,
     .help = "Puts a player there: in SPACE, or else in the space that they are in.",
     .text = "{$player} is now at {position}{?$space} in {$space}{/}."},
    {"Grant", "NAME COSMETIC", ROLE_ADMIN, EFFECT_CHANGES, grant,
     .help = "Lets a player wear a cosmetic.", .text = "{$player} now owns {cosmeticId}."},
    {"Revoke", "NAME COSMETIC", ROLE_ADMIN, EFFECT_CHANGES, revoke,
     .help = "Takes a granted cosmetic back.", .text = "{$player} no longer owns {cosmeticId}."},
};

const CommandGroup CHARACTER_COMMANDS = {"Characters", COMMANDS, COUNT_OF(COMMANDS)};
