#include "gatherbot/load/market.h"

#include "gatherbot/load/checks.h"
#include "gatherbot/load/scenarios.h"

#include <math.h>
#include <string.h>

#define ANSWER_S 0.4       // about as long as a player takes over a panel
#define CRAFTING_S 30.0    // the longest that it waits for its makings
#define BOT_PATIENCE_S 5.0 // with another bot, in a trade
#define USER_PATIENCE_S 120.0

enum {
    MAKINGS_MAX = 5,
    RECIPES_PER_TRIP_MAX = 4,
    PARTNER_WALKS_MAX = 2,
    PARTNERS_CONSIDERED = 32, // so that a crowd costs no more than a group
    SOLD_MAX = 5,             // of one item at a time
    FREE_CELLS_MIN = 8        // below which it banks the rest
};

// The ids by which it learns that a request went through.
enum {
    REQUEST_SALE = 1,
    REQUEST_PURCHASE
};

static void go_on_to(const Swarm *swarm, Bot *bot, Errand errand, double rest_s) {
    bot->merchant.errand = errand;
    scenario_rest(swarm, bot, rest_s, 1.5 * rest_s);
}

// --- Crafting. ---

static bool may_make(const Bot *bot, const GatherRecipe *recipe) {
    const GatherSkill *skill = gather_skill(bot->client, recipe->skill);
    // What builds a station, such as a fire, would burn the goods and litter the world.
    return recipe->available && recipe->builds == 0 && (!skill || skill->level >= recipe->level);
}

static uint32_t makings_possible(const Bot *bot, const GatherRecipe *recipe) {
    int64_t makings = MAKINGS_MAX;
    for (uint32_t i = 0; i < recipe->inputs.count; i++) {
        GatherAmount input = recipe->inputs.at[i];
        makings = MIN_OF(makings, checks_count_in_bag(bot, input.item) / MAX_OF(input.quantity, 1));
    }
    const GatherAmounts *needs[] = {&recipe->tools, &recipe->consumables};
    for (size_t list = 0; list < COUNT_OF(needs); list++) {
        for (uint32_t i = 0; i < needs[list]->count; i++) {
            makings = checks_count_in_bag(bot, needs[list]->at[i].item) > 0 ? makings : 0;
        }
    }
    return (uint32_t)makings;
}

static const GatherFixture *find_station(const Bot *bot, const GatherRecipe *recipe) {
    const GatherFixture *found = NULL;
    for (uint32_t i = 0; i < recipe->station_count && !found; i++) {
        found = scenario_find_fixture(
            bot, gather_catalog_id(bot->client, GATHER_TABLE_STATIONS, recipe->stations[i]));
    }
    return found;
}

static void craft(const Swarm *swarm, Bot *bot) {
    uint32_t count = gather_catalog_count(bot->client, GATHER_TABLE_RECIPES);
    for (uint32_t number = 1; number <= count && bot->merchant.recipes < RECIPES_PER_TRIP_MAX;
         number++) {
        const GatherRecipe *recipe = gather_recipe(bot->client, number);
        uint32_t makings = recipe && may_make(bot, recipe) ? makings_possible(bot, recipe) : 0;
        const GatherFixture *station = makings > 0 ? find_station(bot, recipe) : NULL;
        if (makings == 0 || (recipe->station_count > 0 && !station)) {
            continue;
        }
        if (!station || scenario_approach(swarm, bot, station->position)) {
            gather_craft(bot->client, number, makings);
            bot->merchant.recipes++;
            go_on_to(swarm, bot, ERRAND_CRAFT, CRAFTING_S);
        }
        return;
    }
    go_on_to(swarm, bot, ERRAND_VISIT_SHOP, 0);
}

// --- Shopping. ---

static bool lists(const GatherAmounts *amounts, uint32_t item) {
    for (uint32_t i = 0; i < amounts->count; i++) {
        if (amounts->at[i].item == item) {
            return true;
        }
    }
    return false;
}

// As an input or a tool of a recipe that it might make.
static bool is_useful(const Bot *bot, uint32_t item) {
    for (uint32_t number = gather_catalog_count(bot->client, GATHER_TABLE_RECIPES); number > 0;
         number--) {
        const GatherRecipe *recipe = gather_recipe(bot->client, number);
        if (recipe && may_make(bot, recipe) &&
            (lists(&recipe->inputs, item) || lists(&recipe->tools, item))) {
            return true;
        }
    }
    return false;
}

static void visit_shop(const Swarm *swarm, Bot *bot) {
    const GatherFixture *store = scenario_find_fixture(bot, "store");
    if (!store) {
        go_on_to(swarm, bot, ERRAND_TRADE, 0);
    } else if (scenario_approach(swarm, bot, store->position)) {
        gather_shop_open(bot->client, store->id);
        go_on_to(swarm, bot, ERRAND_SELL, ANSWER_S);
    }
}

// It sells only what it has gained, and so keeps its tools. It keeps one of whatever is useful,
// too.
static void sell(const Swarm *swarm, Bot *bot, const GatherShop *shop) {
    for (size_t i = 0; i < bot->tally.holdings.count; i++) {
        Holding holding = bot->tally.holdings.items[i];
        int64_t spare = checks_count_in_bag(bot, holding.item) - is_useful(bot, holding.item);
        spare = MIN_OF(MIN_OF(spare, holding.gained), SOLD_MAX);
        if (spare > 0 && gather_shop_pays(bot->client, holding.item) > 0) {
            gather_set_request_id(bot->client, REQUEST_SALE);
            gather_shop_sell(bot->client, shop->fixture_id, holding.item, (uint32_t)spare);
        }
    }
    go_on_to(swarm, bot, ERRAND_BUY, ANSWER_S);
}

// Something useful that it lacks, or else the cheapest thing there is.
static void buy(const Swarm *swarm, Bot *bot, const GatherShop *shop) {
    int64_t money = checks_count_in_bag(bot, shop->currency);
    const GatherWare *best = NULL;
    for (const GatherWare *ware = shop->wares; ware < shop->wares + shop->ware_count; ware++) {
        if (ware->price > money || (ware->limited && ware->stock == 0)) {
            continue;
        }
        if (checks_count_in_bag(bot, ware->item) == 0 && is_useful(bot, ware->item)) {
            best = ware;
            break;
        }
        best = !best || ware->price < best->price ? ware : best;
    }
    if (best) {
        gather_set_request_id(bot->client, REQUEST_PURCHASE);
        gather_shop_buy(bot->client, shop->fixture_id, best->item, 1);
    }
    gather_shop_close(bot->client);
    go_on_to(swarm, bot, ERRAND_TRADE, ANSWER_S);
}

// --- Trading. ---

// It asks only its own kind, so that it pesters nobody.
static const Bot *find_partner(const Swarm *swarm, Bot *bot) {
    uint32_t count = gather_player_count(bot->client);
    uint32_t first = count > 0 ? random_below(&bot->random, count) : 0;
    const Bot *nearest = NULL;
    double nearest_m = INFINITY;
    for (uint32_t i = 0; i < MIN_OF(count, PARTNERS_CONSIDERED); i++) {
        const Bot *other =
            swarm_find_bot(swarm, gather_player_at(bot->client, (first + i) % count)->id);
        if (!other || other->state != BOT_PLAYING || other->walker.walking ||
            gather_trade(other->client)) {
            continue;
        }
        double distance_m = walker_distance_m(bot->walker.position, other->walker.position);
        if (distance_m < nearest_m) {
            nearest = other;
            nearest_m = distance_m;
        }
    }
    return nearest;
}

static void seek_trade(const Swarm *swarm, Bot *bot) {
    const Bot *partner = find_partner(swarm, bot);
    if (!partner || bot->merchant.walks++ > PARTNER_WALKS_MAX) {
        go_on_to(swarm, bot, ERRAND_DONE, 0);
    } else if (scenario_approach(swarm, bot, partner->walker.position)) {
        gather_trade_request(bot->client, partner->player_id);
        go_on_to(swarm, bot, ERRAND_DONE, 2 * ANSWER_S);
    }
}

// One of its gains, drawn at random; or else one from a stack of its starter kit.
static void offer_something(Bot *bot) {
    uint32_t count;
    const GatherStack *bag = gather_bag(bot->client, &count);
    GatherStack offered = {.quantity = 1};
    uint32_t gains = 0;
    for (uint32_t i = 0; i < count; i++) {
        const GatherItem *item = gather_item(bot->client, bag[i].item);
        if (item && item->tradeable &&
            (checks_has_gained(bot, bag[i].item) ? random_below(&bot->random, ++gains) == 0
                                                 : gains == 0 && bag[i].quantity > 1)) {
            offered.item = bag[i].item;
        }
    }
    gather_trade_offer(bot->client, &offered, offered.item != 0);
}

static void open_trade(const Swarm *swarm, Bot *bot, uint32_t player_id) {
    double patience_s = swarm_find_bot(swarm, player_id) ? BOT_PATIENCE_S : USER_PATIENCE_S;
    bot->merchant.trade_until_us = swarm_draw_time_us(swarm, bot, patience_s, patience_s);
    bot->walker.walking = false;
    // It would use up what it offers.
    if (gather_crafting(bot->client) != 0) {
        gather_stop_crafting(bot->client);
    }
    offer_something(bot);
}

// It takes anything in return, and nothing too if the other player accepts first.
static void consider_trade(const Bot *bot) {
    const GatherTrade *trade = gather_trade(bot->client);
    if (trade && !trade->mine.accepted && (trade->theirs.count > 0 || trade->theirs.accepted)) {
        gather_trade_accept(bot->client, trade->revision);
    }
}

static void answer_request(const Swarm *swarm, Bot *bot, uint32_t player_id) {
    if (swarm->stage >= STAGE_SETTLING || gather_trade(bot->client)) {
        return;
    }
    bot->walker.walking = false;
    bot->rest_until_us = MAX_OF(bot->rest_until_us, swarm_draw_time_us(swarm, bot, 1, 1));
    gather_trade_request(bot->client, player_id);
}

// --- The round of errands. ---

static void finish_errands(Bot *bot) {
    uint32_t count;
    const GatherStack *bag = gather_bag(bot->client, &count);
    uint32_t free_cells = 0;
    for (uint32_t i = 0; i < count; i++) {
        free_cells += bag[i].item == 0;
    }
    if (free_cells >= FREE_CELLS_MIN) {
        worker_start_trip(&bot->worker);
    }
}

static void run_errand(const Swarm *swarm, Bot *bot) {
    const GatherShop *shop = gather_shop(bot->client);
    Errand errand = bot->merchant.errand;
    if (errand == ERRAND_CRAFT) {
        craft(swarm, bot);
    } else if (errand == ERRAND_VISIT_SHOP) {
        visit_shop(swarm, bot);
    } else if (errand == ERRAND_SELL && shop) {
        sell(swarm, bot, shop);
    } else if (errand == ERRAND_BUY && shop) {
        buy(swarm, bot, shop);
    } else {
        seek_trade(swarm, bot);
    }
}

bool market_decide(Swarm *swarm, Bot *bot) {
    Merchant *merchant = &bot->merchant;
    if (gather_trade(bot->client)) {
        if (swarm->now_us >= merchant->trade_until_us) {
            gather_trade_cancel(bot->client);
        }
        return true;
    }
    if (swarm->options->scenario != SCENARIO_MARKET || bot->worker.state != WORKER_BANKING) {
        *merchant = (Merchant){0};
        return false;
    }
    if (merchant->errand == ERRAND_DONE) {
        finish_errands(bot);
        return false;
    }
    if (gather_self(bot->client)->resource_id != 0) {
        gather_stop_gathering(bot->client);
    }
    run_errand(swarm, bot);
    return true;
}

void market_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    switch (event->type) {
    case GATHER_EVENT_TRADE_REQUESTED:
        answer_request(swarm, bot, event->player_id);
        break;
    case GATHER_EVENT_TRADE_OPENED:
        open_trade(swarm, bot, event->player_id);
        break;
    case GATHER_EVENT_TRADE_UPDATED:
    case GATHER_EVENT_TRADE_ACCEPTED:
        consider_trade(bot);
        break;
    case GATHER_EVENT_TRADE_CLOSED:
        swarm->totals.trades += strcmp(event->reason, "done") == 0;
        bot->tally.has_spent |= strcmp(event->reason, "done") == 0;
        break;
    case GATHER_EVENT_CRAFTING_STOPPED:
        swarm->totals.crafts += strcmp(event->reason, "done") == 0;
        scenario_rest(swarm, bot, ANSWER_S, ANSWER_S);
        break;
    case GATHER_EVENT_REFUSED:
        if (strcmp(event->request, "craft") == 0) {
            go_on_to(swarm, bot, ERRAND_VISIT_SHOP, ANSWER_S);
        }
        break;
    case GATHER_EVENT_DONE:
        swarm->totals.sales += event->request_id == REQUEST_SALE;
        swarm->totals.purchases += event->request_id == REQUEST_PURCHASE;
        break;
    default:
        break;
    }
}
