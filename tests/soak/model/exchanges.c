#include "tests/soak/model/exchanges.h"

#include "tests/soak/world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MISSING "missing from the shelf"

// One row of the ledger.
typedef struct {
    const char *cause;
    const char *other;
    const char *item;
    int64_t player_id;
    int64_t gain; // below 0 for what they gave
} LedgerRow;

// The first row of an exchange says what the others must be.
static void owe(Books *books, const LedgerRow *row, const char *item, int64_t gain) {
    if (item) {
        Line name = facts_line("%s by %s at %s of player %" PRId64, item, row->cause, row->other,
                               row->player_id);
        books_add(&books->owed, name.text, gain);
    }
}

static void read_making(Books *books, const LedgerRow *row) {
    const SoakRecipe *recipe = SOAK_RECIPES;
    while (strcmp(facts_line("soak/%s", recipe->id).text, row->other) != 0) {
        recipe++;
    }
    if (strcmp(row->item, recipe->input) != 0) {
        return;
    }
    bool succeeded = strcmp(row->cause, "craft") == 0;
    owe(books, row, recipe->input, -recipe->input_quantity);
    owe(books, row, succeeded ? recipe->output : recipe->failure,
        succeeded ? recipe->output_quantity : 1);
    if (recipe->consumable) {
        Line uses = facts_line("uses by %" PRId64, row->player_id);
        bool is_last = books_add(&books->caused, uses.text, 1) % SOAK_USES == 0;
        owe(books, row, recipe->consumable, is_last ? -1 : 0);
    }
    books_add(&books->caused, "makings", 1);
}

static void read_deal(Books *books, const LedgerRow *row) {
    if (strcmp(row->item, SOAK_CURRENCY) == 0) {
        return;
    }
    bool is_purchase = strcmp(row->cause, "buy") == 0;
    owe(books, row, row->item, row->gain);
    owe(books, row, SOAK_CURRENCY, -row->gain * (is_purchase ? SOAK_PRICE : SOAK_VALUE / 2));
    if (strcmp(row->item, SOAK_LIMITED) == 0) {
        int64_t missing = books_total(&books->caused, MISSING);
        if (books_add(&books->caused, MISSING, MAX_OF(row->gain, -missing)) > SOAK_STOCK) {
            trace_fail(books->trace, "bad exchange: more %s was sold than there was", row->item);
        }
    }
    books_add(&books->caused, "deals", 1);
}

static void read_ledger(Books *books, const Change *change) {
    int64_t quantity = facts_integer(change, "quantity");
    LedgerRow row = {facts_text(change, "cause"), facts_text(change, "other"),
                     facts_text(change, "item"), facts_integer(change, "player_id"),
                     *facts_text(change, "source") ? -quantity : quantity};
    if (strncmp(row.cause, "craft", strlen("craft")) == 0) {
        read_making(books, &row);
    } else if (strcmp(row.cause, "buy") == 0 || strcmp(row.cause, "sell") == 0) {
        read_deal(books, &row);
    } else {
        return;
    }
    owe(books, &row, row.item, -row.gain);
}

void exchanges_read(Books *books, const Change *change) {
    if (strcmp(change->table->name, "item_changes") == 0 && change->delete_by == 0) {
        read_ledger(books, change);
    } else if (strcmp(change->table->name, "shelves") == 0 && change->delete_by != 0) {
        books_add(&books->caused, MISSING, -books_total(&books->caused, MISSING)); // restocked
    }
}

void exchanges_end_commit(Books *books) {
    for (size_t i = 0; i < books->owed.all.count; i++) {
        const Total *owed = &books->owed.all.items[i];
        if (owed->amount != 0) {
            trace_fail(books->trace, "bad exchange: %s is off by %" PRId64, owed->name,
                       -owed->amount);
        }
    }
    books_free_totals(&books->owed);
    int64_t stored =
        strtoll(facts_now(&books->facts, "shelf " SOAK_STORE " " SOAK_LIMITED), NULL, 10);
    if (stored != books_total(&books->caused, MISSING)) {
        trace_fail(books->trace,
                   "bad exchange: the disk has %" PRId64 " %s, and the ledger %" PRId64, stored,
                   MISSING, books_total(&books->caused, MISSING));
    }
}
