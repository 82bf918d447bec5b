#include "tests/soak/model/books.h"

#include "tests/soak/model/exchanges.h"
#include "tests/soak/model/runs.h"
#include "tests/soak/model/trades.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// As docs/gameplay.md has them: the cause, where from, and where to.
static const char *const TRANSFERS[] = {
    "starterKit >bag",  "gather >bag",       "gather >ground",  "give >bag",
    "drop bag>ground",  "pickUp ground>bag", "bait bag>",       "take bag>",
    "take equipment>",  "take bank>",        "expire ground>",  "crowdedOut ground>",
    "trade bag>player", "trade player>bag",  "craft bag>",      "craft >bag",
    "craftFailed bag>", "craftFailed >bag",  "burnOut >ground", "buy bag>",
    "buy >bag",         "sell bag>",         "sell >bag",       "script bag>",
    "script >bag",
};

static const struct {
    const char *table;
    const char *holder;
} HOLDERS[] = {{"bag_items", "bag"},
               {"equipped_items", "equipment"},
               {"bank_items", "bank"},
               {"ground_items", "ground"}};

int64_t books_add(Totals *totals, const char *name, int64_t amount) {
    size_t index = totals->all.count;
    if (!map_get_text(&totals->by_name, name, &index)) {
        map_put_text(&totals->by_name, name, index);
        ARRAY_PUSH(&totals->all, (Total){.name = memory_copy_text(name)});
    }
    assert(index < totals->all.count && totals->all.items);
    return totals->all.items[index].amount += amount;
}

int64_t books_total(const Totals *totals, const char *name) {
    size_t index;
    return map_get_text(&totals->by_name, name, &index) ? totals->all.items[index].amount : 0;
}

void books_free_totals(Totals *totals) {
    for (size_t i = 0; i < totals->all.count; i++) {
        free(totals->all.items[i].name);
    }
    free(totals->all.items);
    map_free(&totals->by_name);
    *totals = (Totals){0};
}

void books_free(Books *books) {
    facts_free(&books->facts);
    books_free_totals(&books->caused);
    books_free_totals(&books->ordered);
    books_free_totals(&books->reported);
    books_free_totals(&books->asked);
    books_free_totals(&books->owed);
    books_free_totals(&books->scripted);
    books_free_totals(&books->traded);
    books_free_totals(&books->unexplained);
}

// The ground is one holder, whoever dropped a pile. So is `player`, which traded items pass
// through.
static bool is_shared(const char *holder) {
    return strcmp(holder, "ground") == 0 || strcmp(holder, "player") == 0;
}

static void enter(Books *books, const char *holder, int64_t owner, const char *item,
                  int64_t amount) {
    if (holder[0] != '\0') {
        owner = is_shared(holder) ? 0 : owner;
        books_add(&books->unexplained, facts_line("%s in %s %" PRId64, item, holder, owner).text,
                  amount);
    }
}

static bool is_allowed(const char *transfer) {
    for (size_t i = 0; i < COUNT_OF(TRANSFERS); i++) {
        if (strcmp(TRANSFERS[i], transfer) == 0) {
            return true;
        }
    }
    return false;
}

static void read_ledger(Books *books, const Change *change) {
    const char *cause = facts_text(change, "cause");
    const char *item = facts_text(change, "item");
    const char *source = facts_text(change, "source");
    const char *destination = facts_text(change, "destination");
    int64_t owner = facts_integer(change, "player_id");
    int64_t quantity = facts_integer(change, "quantity");
    Line transfer = facts_line("%s %s>%s", cause, source, destination);
    if (!is_allowed(transfer.text) || quantity <= 0) {
        trace_fail(books->trace, "not conserved: the ledger has %s, of %" PRId64 " %s",
                   transfer.text, quantity, item);
    }
    enter(books, source, owner, item, quantity);
    enter(books, destination, owner, item, -quantity);
    if (strcmp(destination, "bag") == 0) {
        books_add(&books->caused, facts_line("gained %" PRId64 " %s", owner, item).text, quantity);
    }
    Line name = facts_line("%s %s", cause, item);
    int64_t total = books_add(&books->caused, name.text, quantity);
    bool by_operator = strcmp(cause, "give") == 0 || strcmp(cause, "take") == 0;
    if (by_operator && total > books_total(&books->ordered, name.text)) {
        trace_fail(books->trace, "not conserved: more of `%s` than was ordered", name.text);
    }
    Line kit = facts_line("kit %" PRId64 " %s", owner, item);
    if (strcmp(cause, "starterKit") == 0 && books_add(&books->caused, kit.text, 1) > 1) {
        trace_fail(books->trace, "not conserved: a second %s", kit.text);
    }
}

// Enters what the changed row holds just now, which is "ITEM QUANTITY" or nothing.
static void count_row(Books *books, const Change *change, const char *holder, int64_t sign) {
    const Table *table = change->table;
    int64_t owner = facts_integer(change, table->columns[0].name);
    Line name = facts_line("%s %" PRId64, holder, owner);
    if (table->key_count > 1) {
        const Column *key = &table->columns[1];
        name = key->type == COLUMN_TEXT
                   ? facts_line("%s %s", name.text, facts_text(change, key->name))
                   : facts_line("%s %" PRId64, name.text, facts_integer(change, key->name));
    }
    Line stack = facts_line("%s", facts_now(&books->facts, name.text));
    char *gap = strchr(stack.text, ' ');
    if (gap) {
        *gap = '\0';
        enter(books, holder, owner, stack.text, sign * strtoll(gap + 1, NULL, 10));
    }
}

// NULL for other tables, and for an erased player, whose things go together with their ledger.
static const char *holder_of(const Change *change) {
    bool erases = change->delete_by > 0 && change->delete_by < change->table->key_count;
    for (size_t i = 0; i < COUNT_OF(HOLDERS) && !erases; i++) {
        if (strcmp(HOLDERS[i].table, change->table->name) == 0) {
            return HOLDERS[i].holder;
        }
    }
    return NULL;
}

void books_ask(Books *books, uint32_t player_id, const char *way) {
    books_add(&books->asked, facts_line("%u %s", player_id, way).text, 1);
}

// Whatever the ledger leaves unexplained in equipment or a bank must have come from the owner's
// bag, or gone there, at their request. One request can move several items.
static void explain_own_moves(Books *books) {
    Totals used = {0};
    for (size_t i = 0; i < books->unexplained.all.count; i++) {
        Total total = books->unexplained.all.items[i];
        char item[64];
        char holder[16];
        char owner[16];
        if (total.amount == 0 ||
            sscanf(total.name, "%63s in %15s %15s", item, holder, owner) != 3 ||
            strcmp(holder, "bag") == 0 || is_shared(holder)) {
            continue;
        }
        Line way = facts_line("%s %s %s", owner, total.amount > 0 ? "into" : "out of", holder);
        if (books_add(&used, way.text, 1) == 1 && books_add(&books->asked, way.text, -1) < 0) {
            trace_fail(books->trace, "not conserved: %s moved %s unasked", item, way.text);
        }
        books_add(&books->unexplained, total.name, -total.amount);
        enter(books, "bag", strtoll(owner, NULL, 10), item, total.amount);
    }
    books_free_totals(&used);
}

void books_watch(void *watcher, const Batch *batch) {
    Books *books = watcher;
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        const char *holder = holder_of(&change);
        if (holder) {
            count_row(books, &change, holder, -1);
        }
        facts_apply(&books->facts, &change);
        trades_read(books, &change);
        exchanges_read(books, &change);
        runs_read(books, &change);
        if (holder) {
            count_row(books, &change, holder, 1);
        } else if (strcmp(change.table->name, "item_changes") == 0 && change.delete_by == 0) {
            read_ledger(books, &change);
        }
    }
    trades_end_commit(books);
    exchanges_end_commit(books);
    runs_end_commit(books);
    books_free_totals(&books->traded);
    explain_own_moves(books);
    for (size_t i = 0; i < books->unexplained.all.count; i++) {
        const Total *total = &books->unexplained.all.items[i];
        if (total->amount != 0) {
            trace_fail(books->trace, "not conserved: %+" PRId64 " %s with no cause", total->amount,
                       total->name);
        }
    }
    books_free_totals(&books->unexplained);
}

void books_report(Books *books, const char *name, int64_t amount) {
    int64_t told = books_add(&books->reported, name, amount);
    int64_t stored = books_total(&books->caused, name);
    if (told > stored) {
        trace_fail(books->trace,
                   "told but not stored: %" PRId64 " of `%s`, and the ledger has %" PRId64, told,
                   name, stored);
    }
}
