// Finds the loops of buying, making and selling that leave a player with more money than before.
//
// Each purchase, recipe and sale is an exchange of some items for others, on average and for the
// most skilled player. As in Bellman-Ford, passes over them lower each item's *cost*, the least
// that it can be had for, and raise its *worth*, the most that it can be turned into. Every such
// figure belongs to a real course of play. So an exchange that gives more money than the rest of it
// costs is the last step of a loop, and what set each cost leads back through the others.
#include "server/game/content/load/readers.h"
#include "server/game/content/odds.h"

#include <math.h>
#include <stdlib.h>

// What no shop sells can still be had once, at some price. Starting from this, and not infinity,
// finds the recipes that multiply such an item among themselves.
#define COST_UNKNOWN 1e30
#define WORTH_MAX 1e15
#define TOLERANCE 1e-9

enum {
    PASSES_MIN = 32,
    TERMS_VISITED_MAX = 5000000, // for one currency, once those passes are done
    STEPS_NAMED_MAX = 8
};

typedef struct {
    uint32_t item;
    double amount; // below 0 for what is given up
} Term;

typedef struct {
    const char *verb;
    const char *id;    // of the item or the recipe
    const char *store; // or NULL
    size_t first_term;
    size_t term_count;
} Exchange;

typedef struct {
    double cost;
    double worth;
    const Exchange *source; // which set the cost
} Price;

typedef struct {
    const Content *content;
    ARRAY(Exchange) exchanges;
    ARRAY(Term) terms;
    ARRAY(const ContentStore *) best_buyers; // one for each currency
    Price *prices;                           // by item
    uint32_t currency;                       // that the prices are in
} Market;

// --- The exchanges. ---

static void begin(Market *market, const char *verb, const char *id, const char *store) {
    ARRAY_PUSH(&market->exchanges, (Exchange){verb, id, store, market->terms.count, 0});
}

// Only the net amount of an item counts.
static void add_term(Market *market, uint32_t item, double amount) {
    Exchange *exchange = &market->exchanges.items[market->exchanges.count - 1];
    for (size_t i = exchange->first_term; i < market->terms.count; i++) {
        if (market->terms.items[i].item == item) {
            market->terms.items[i].amount += amount;
            return;
        }
    }
    ARRAY_PUSH(&market->terms, (Term){item, amount});
    exchange->term_count++;
}

static void add_stacks(Market *market, const ContentStacks *stacks, uint32_t from, double times) {
    for (uint32_t i = from; i < stacks->count; i++) {
        add_term(market, stacks->at[i].item, stacks->at[i].quantity * times);
    }
}

static void add_recipe(Market *market, const ContentRecipe *recipe, const ContentStack *first) {
    uint32_t level = market->content->levels.count;
    double chance = odds_making(recipe, recipe->sure_level, level);
    for (uint32_t i = 0; i < recipe->station_count; i++) {
        chance = fmax(chance, odds_making(recipe, recipe->stations[i].sure_level, level));
    }
    begin(market, "make", recipe->id, NULL);
    if (recipe->inputs.count > 0) {
        add_term(market, first->item, -(double)first->quantity);
    }
    add_stacks(market, &recipe->inputs, 1, -1);
    for (uint32_t i = 0; i < recipe->consumables.count; i++) {
        add_term(market, recipe->consumables.at[i].item, -1.0 / recipe->consumables.at[i].quantity);
    }
    add_stacks(market, &recipe->outputs, 0, chance * odds_output_times(recipe, level));
    add_stacks(market, &recipe->failure, 0, 1 - chance);
    if (recipe->builds != CONTENT_NONE) {
        uint32_t leaves = market->content->stations.items[recipe->builds].leaves;
        if (leaves != CONTENT_NONE) {
            add_term(market, leaves, chance);
        }
    }
}

static void add_store(Market *market, const ContentStore *store, Report *report) {
    for (const ContentWare *ware = store->wares; ware < store->wares + store->ware_count; ware++) {
        if (!ware->limited || ware->stock > 0) {
            begin(market, "buy", market->content->items.items[ware->item].id, store->id);
            add_term(market, store->currency, -(double)ware->price);
            add_term(market, ware->item, 1);
        }
    }
    for (size_t i = 0; i < market->best_buyers.count; i++) {
        const ContentStore **best = &market->best_buyers.items[i];
        if ((*best)->currency == store->currency) {
            *best = store->buyback_millionths > (*best)->buyback_millionths ? store : *best;
            return;
        }
    }
    if (market->best_buyers.count < CONTENT_CURRENCIES_MAX) {
        ARRAY_PUSH(&market->best_buyers, store);
    } else {
        report_add(report, REPORT_ERROR, (ReportPlace){"stores.json", store->id, "currency"},
                   "passes the limit of %d currencies", CONTENT_CURRENCIES_MAX);
    }
}

static void add_exchanges(Market *market, Report *report) {
    const Content *content = market->content;
    for (size_t i = 0; i < content->stores.count; i++) {
        add_store(market, &content->stores.items[i], report);
    }
    for (size_t i = 0; i < content->recipes.count; i++) {
        const ContentRecipe *recipe = &content->recipes.items[i];
        add_recipe(market, recipe, &recipe->inputs.at[0]);
        for (uint32_t j = 0; j < recipe->substitutes.count; j++) {
            add_recipe(market, recipe, &recipe->substitutes.at[j]);
        }
    }
    for (size_t i = 0; i < market->best_buyers.count; i++) {
        const ContentStore *store = market->best_buyers.items[i];
        for (uint32_t item = 0; item < content->items.count; item++) {
            uint32_t pay = content_buyback(content, store, item);
            if (pay > 0) {
                begin(market, "sell", content->items.items[item].id, store->id);
                add_term(market, item, -1);
                add_term(market, store->currency, pay);
            }
        }
    }
}

// --- Costs and worths. ---

static const Term *terms_of(const Market *market, const Exchange *exchange) {
    return &market->terms.items[exchange->first_term];
}

// What the rest of the exchange brings in, less what it costs.
static double balance_without(const Market *market, const Exchange *exchange, const Term *left) {
    const Term *terms = terms_of(market, exchange);
    double balance = 0;
    for (const Term *term = terms; term < terms + exchange->term_count; term++) {
        const Price *price = &market->prices[term->item];
        balance +=
            term == left ? 0 : term->amount * (term->amount > 0 ? price->worth : price->cost);
    }
    return balance;
}

// Returns whether any price changed.
static bool relax(Market *market, const Exchange *exchange) {
    const Term *terms = terms_of(market, exchange);
    bool changed = false;
    for (const Term *term = terms; term < terms + exchange->term_count; term++) {
        if (term->item == market->currency || fabs(term->amount) < TOLERANCE * TOLERANCE) {
            continue;
        }
        Price *price = &market->prices[term->item];
        double each = fmax(-balance_without(market, exchange, term) / term->amount, 0);
        if (term->amount > 0 && each < price->cost * (1 - TOLERANCE) - TOLERANCE) {
            price->cost = each;
            price->source = exchange;
            changed = true;
        } else if (term->amount < 0 && fmin(each, WORTH_MAX) > price->worth * (1 + TOLERANCE)) {
            price->worth = fmin(each, WORTH_MAX);
            changed = true;
        }
    }
    return changed;
}

static void settle_prices(Market *market) {
    for (size_t item = 0; item < market->content->items.count; item++) {
        market->prices[item] = (Price){.cost = COST_UNKNOWN};
    }
    market->prices[market->currency] = (Price){.cost = 1, .worth = 1};
    size_t passes = PASSES_MIN + TERMS_VISITED_MAX / (market->terms.count + 1);
    for (bool changed = true; changed && passes-- > 0;) {
        changed = false;
        for (size_t i = 0; i < market->exchanges.count; i++) {
            changed |= relax(market, &market->exchanges.items[i]);
        }
    }
}

// --- Reporting. ---

typedef struct {
    const Exchange *seen[STEPS_NAMED_MAX];
    size_t count;
    Buffer text;
} Route;

// Names what supplies the exchange, and then the exchange.
static void describe(const Market *market, const Exchange *exchange, Route *route) {
    for (size_t i = 0; i < route->count; i++) {
        if (route->seen[i] == exchange) {
            return;
        }
    }
    if (!exchange || route->count == STEPS_NAMED_MAX) {
        return;
    }
    route->seen[route->count++] = exchange;
    const Term *terms = terms_of(market, exchange);
    for (const Term *term = terms; term < terms + exchange->term_count; term++) {
        if (term->amount < 0) {
            describe(market, market->prices[term->item].source, route);
        }
    }
    buffer_printf(&route->text, "%s%s %s", route->text.size > 0 ? ", " : "", exchange->verb,
                  exchange->id);
}

static void report_if_loop(const Market *market, const Exchange *exchange, Report *report) {
    const Term *terms = terms_of(market, exchange);
    for (const Term *term = terms; term < terms + exchange->term_count; term++) {
        if (term->item != market->currency || term->amount <= 0) {
            continue;
        }
        double cost = fmax(-balance_without(market, exchange, term), 0);
        if (cost < term->amount * (1 - 1000 * TOLERANCE)) {
            Route route = {0};
            describe(market, exchange, &route);
            report_add(report, REPORT_WARNING, (ReportPlace){"stores.json", exchange->store, NULL},
                       "this loop prints money, %.10g %s for every %.10g spent: %s",
                       round(term->amount * 100) / 100, market->content->items.items[term->item].id,
                       round(cost * 100) / 100, buffer_text(&route.text));
            buffer_free(&route.text);
        }
    }
}

void money_loops_report(Loader *loader) {
    Market market = {.content = loader->content};
    add_exchanges(&market, loader->report);
    market.prices = memory_alloc(loader->content->items.count + 1, sizeof *market.prices);
    for (size_t i = 0; i < market.best_buyers.count; i++) {
        market.currency = market.best_buyers.items[i]->currency;
        settle_prices(&market);
        for (size_t j = 0; j < market.exchanges.count; j++) {
            report_if_loop(&market, &market.exchanges.items[j], loader->report);
        }
    }
    free(market.prices);
    free(market.best_buyers.items);
    free(market.terms.items);
    free(market.exchanges.items);
}
