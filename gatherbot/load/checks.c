#include "gatherbot/load/checks.h"

#include <inttypes.h>
#include <string.h>

#define ROOT_ERROR_MAX_M 0.01

// Between these shares of the view range, being seen depends on the way that one came.
#define SURELY_SEEN 0.95
#define SURELY_UNSEEN 1.14
#define BORDER_MIN_M 2.9

static int64_t count_in(const GatherStack *stacks, uint32_t count, uint32_t item) {
    int64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += stacks[i].item == item ? stacks[i].quantity : 0;
    }
    return total;
}

int64_t checks_count_in_bag(const Bot *bot, uint32_t item) {
    uint32_t count;
    const GatherStack *bag = gather_bag(bot->client, &count);
    return count_in(bag, count, item);
}

static Holding *find_holding(Tally *tally, uint32_t item) {
    for (size_t i = 0; i < tally->holdings.count; i++) {
        if (tally->holdings.items[i].item == item) {
            return &tally->holdings.items[i];
        }
    }
    ARRAY_PUSH(&tally->holdings, (Holding){.item = item});
    return &tally->holdings.items[tally->holdings.count - 1];
}

bool checks_has_gained(Bot *bot, uint32_t item) {
    return find_holding(&bot->tally, item)->gained > 0;
}

void checks_drop_gains(Bot *bot) {
    for (size_t i = 0; i < bot->tally.holdings.count; i++) {
        Holding *holding = &bot->tally.holdings.items[i];
        int64_t carried = checks_count_in_bag(bot, holding->item);
        if (holding->gained > 0 && carried > 0) {
            gather_drop(bot->client, holding->item, (uint32_t)carried);
            holding->had -= carried;
        }
    }
}

static void check_own_tool(Swarm *swarm, Bot *bot, bool shown) {
    if (shown == bot->tally.tool_shown) {
        swarm_fail(swarm, bot, "its tool was %s twice in a row", shown ? "shown" : "hidden");
    }
    bot->tally.tool_shown = shown;
}

static void check_newcomer(Swarm *swarm, Bot *bot, const GatherPlayer *player) {
    const Bot *other = swarm_find_bot(swarm, player->id);
    if (other == bot) {
        swarm_fail(swarm, bot, "it was told that it came into its own range");
    } else if (other && other->state == BOT_PLAYING && gather_self(other->client) &&
               player->height_m != gather_self(other->client)->height_m) {
        swarm_fail(swarm, bot, "%s came into range with another's looks", other->name);
    }
}

void checks_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    switch (event->type) {
    case GATHER_EVENT_JOINED:
        bot->tally.holdings.count = 0;
        bot->tally.tool_shown = false;
        bot->tally.has_spent = swarm->options->scenario == SCENARIO_MARKET;
        break;
    case GATHER_EVENT_BAG:
    case GATHER_EVENT_BANK:
        if (bot->state == BOT_JOINING && event->item != 0) {
            find_holding(&bot->tally, event->item)->had += event->quantity;
        }
        break;
    case GATHER_EVENT_ITEM_GAINED:
        find_holding(&bot->tally, event->item)->gained += event->quantity;
        break;
    case GATHER_EVENT_TOOL_SHOWN:
    case GATHER_EVENT_TOOL_HIDDEN:
        if (event->player_id == bot->player_id) {
            check_own_tool(swarm, bot, event->type == GATHER_EVENT_TOOL_SHOWN);
        }
        break;
    case GATHER_EVENT_PLAYER_ENTERED:
        check_newcomer(swarm, bot, event->player);
        break;
    default:
        break;
    }
}

static bool has_its_gains(const Bot *bot, Error *error) {
    uint32_t count;
    const GatherStack *bank = gather_bank(bot->client, &count);
    for (size_t i = 0; i < bot->tally.holdings.count; i++) {
        const Holding *holding = &bot->tally.holdings.items[i];
        int64_t has =
            checks_count_in_bag(bot, holding->item) + count_in(bank, count, holding->item);
        if (holding->gained > 0 && has != holding->had + holding->gained) {
            return error_set(error, "it has %" PRId64 " of %s, where it should have %" PRId64, has,
                             gather_catalog_id(bot->client, GATHER_TABLE_ITEMS, holding->item),
                             holding->had + holding->gained);
        }
    }
    return true;
}

static bool looks_alike(const GatherPlayer *seen, const GatherPlayer *real) {
    return strcmp(seen->name, real->name) == 0 && seen->tool_item == real->tool_item &&
           seen->drawn == real->drawn && seen->equipment_count == real->equipment_count &&
           seen->cosmetic_count == real->cosmetic_count &&
           (seen->equipment_count == 0 ||
            memcmp(seen->equipment, real->equipment,
                   seen->equipment_count * sizeof *seen->equipment) == 0);
}

static bool sees_truly(const Swarm *swarm, const Bot *bot, const Bot *other, Error *error) {
    const GatherPlayer *seen = gather_player(bot->client, other->player_id);
    if (other->state != BOT_PLAYING) {
        return !seen || other->state == BOT_DROPPED ||
               error_set(error, "it still sees %s, who has left", other->name);
    }
    double distance_m = walker_distance_m(bot->walker.position, other->walker.position);
    double unseen_m =
        MAX_OF(swarm->view_range_m * SURELY_UNSEEN, swarm->view_range_m + BORDER_MIN_M);
    if (!seen) {
        return !bots_share_space(other, bot) || distance_m > swarm->view_range_m * SURELY_SEEN ||
               error_set(error, "it does not see %s, %.1f m away", other->name, distance_m);
    }
    if (!bots_share_space(other, bot) || distance_m > unseen_m) {
        return error_set(error, "it still sees %s, who is out of range", other->name);
    }
    double off_m = walker_distance_m(seen->position, other->walker.position);
    if (off_m > ROOT_ERROR_MAX_M) {
        return error_set(error, "it sees %s %.2f m from where they are", other->name, off_m);
    }
    return looks_alike(seen, gather_self(other->client)) ||
           error_set(error, "it sees %s with the wrong name, equipment or tool", other->name);
}

bool checks_is_settled(const Swarm *swarm, const Bot *bot, Error *error) {
    for (uint32_t i = 0; bot->observer && i < swarm->options->bot_count; i++) {
        if (i != bot->index && !sees_truly(swarm, bot, &swarm->bots[i], error)) {
            return false;
        }
    }
    return bot->tally.has_spent || has_its_gains(bot, error);
}
