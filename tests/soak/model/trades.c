#include "tests/soak/model/trades.h"

#include "base/random.h"
#include "tests/soak/world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Small enough that no sum of them overflows.
static int64_t hash_stack(const char *item, int64_t quantity) {
    Random random = {(uint64_t)quantity};
    for (; *item; item++) {
        random.state = random_next(&random) + (uint8_t)*item;
    }
    return (int64_t)(random_next(&random) >> 16);
}

static int64_t hash_offer(const GatherClient *client, const GatherOffer *offer) {
    int64_t sum = 0;
    for (uint32_t i = 0; i < offer->count; i++) {
        const GatherStack *stack = &offer->items[i];
        sum +=
            hash_stack(gather_catalog_id(client, GATHER_TABLE_ITEMS, stack->item), stack->quantity);
    }
    return sum;
}

static Line terms(int64_t player_id, int64_t other_id, int64_t given, int64_t received) {
    return facts_line("%" PRId64 " gives %" PRId64 " %" PRIx64 " for %" PRIx64, player_id, other_id,
                      (uint64_t)given, (uint64_t)received);
}

void trades_consent(Books *books, const GatherClient *client) {
    const GatherTrade *trade = gather_trade(client);
    Line accepted = terms(gather_self(client)->id, trade->player_id,
                          hash_offer(client, &trade->mine), hash_offer(client, &trade->theirs));
    books_add(&books->asked, accepted.text, 1);
}

static Line way(int64_t player_id, const char *direction, int64_t other_id) {
    return facts_line("%" PRId64 " %s %" PRId64, player_id, direction, other_id);
}

static int64_t take_total(Totals *totals, Line name) {
    int64_t total = books_total(totals, name.text);
    books_add(totals, name.text, -total);
    return total;
}

static void read_item_change(Books *books, const Change *change) {
    const char *item = facts_text(change, "item");
    int64_t player_id = facts_integer(change, "player_id");
    int64_t other_id = facts_integer(change, "other_player_id");
    if (strcmp(item, SOAK_UNTRADEABLE) == 0 && other_id != 0 && other_id != player_id) {
        trace_fail(books->trace, "bad trade: %s changed hands", item);
    }
    if (strcmp(facts_text(change, "cause"), "trade") == 0) {
        const char *direction = strcmp(facts_text(change, "source"), "bag") == 0 ? "to" : "from";
        books_add(&books->traded, way(player_id, direction, other_id).text,
                  hash_stack(item, facts_integer(change, "quantity")));
    }
}

// The event follows the rows of its trade, and so tells them from those of the next.
static void read_completion(Books *books, const Change *change) {
    int64_t player_id = facts_integer(change, "player_id");
    int64_t other_id = strtoll(strchr(facts_text(change, "fields"), ':') + 1, NULL, 10);
    int64_t given = take_total(&books->traded, way(player_id, "to", other_id));
    int64_t received = take_total(&books->traded, way(player_id, "from", other_id));
    if (books_add(&books->asked, terms(player_id, other_id, given, received).text, -1) < 0) {
        trace_fail(books->trace,
                   "bad trade: player %" PRId64 " never accepted what moved with player %" PRId64,
                   player_id, other_id);
    }
    books_add(&books->caused, facts_line("trades of %" PRId64, player_id).text, 1);
    books_add(&books->caused, "sides of trades", 1);
}

void trades_read(Books *books, const Change *change) {
    if (change->delete_by != 0) {
        return;
    }
    if (strcmp(change->table->name, "item_changes") == 0) {
        read_item_change(books, change);
    } else if (strcmp(change->table->name, "events") == 0 &&
               strcmp(facts_text(change, "type"), "tradeCompleted") == 0) {
        read_completion(books, change);
    }
}

void trades_end_commit(const Books *books) {
    for (size_t i = 0; i < books->traded.all.count; i++) {
        if (books->traded.all.items[i].amount != 0) {
            trace_fail(books->trace, "bad trade: `%s` is no part of a whole one",
                       books->traded.all.items[i].name);
        }
    }
}

void trades_hear_done(Books *books, uint32_t player_id) {
    books_report(books, facts_line("trades of %u", player_id).text, 1);
}
