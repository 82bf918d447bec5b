// Rewriting rows in place leaves a batch's outcome as it would have been.
#include "base/memory.h"
#include "server/journal/journal.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEYS = 6
};

typedef struct {
    int64_t key;
    int64_t value;
} Row;

static const Column COLUMNS[] = {COLUMN(Row, key, COLUMN_INTEGER),
                                 COLUMN(Row, value, COLUMN_INTEGER)};
static const Table TABLES[] = {{"a", sizeof(Row), COLUMNS, COUNT_OF(COLUMNS), .key_count = 1},
                               {"b", sizeof(Row), COLUMNS, COUNT_OF(COLUMNS), .key_count = 1}};

typedef int64_t Values[COUNT_OF(TABLES)][KEYS];

// Returns how many changes there were.
static size_t commit(Journal *journal, Values stored) {
    Batch batch = {0};
    journal_take(journal, &batch);
    journal->committed = journal->taken;
    size_t count = 0;
    Change change;
    for (size_t cursor = 0; journal_next_change(&batch, &cursor, &change); count++) {
        const Row *row = change.row;
        stored[change.table - TABLES][row->key] = change.delete_by > 0 ? 0 : row->value;
    }
    buffer_free(&batch.changes);
    return count;
}

START_TEST(a_row_that_is_updated_again_and_again_is_stored_once) {
    Journal journal = {0};
    Values stored = {0};
    for (int64_t value = 1; value <= 10; value++) {
        journal_update(&journal, &TABLES[0], &(Row){0, value});
        journal_update(&journal, &TABLES[0], &(Row){1, -value});
    }
    ck_assert_uint_eq(commit(&journal, stored), 2);
    ck_assert(stored[0][0] == 10 && stored[0][1] == -10);
}
END_TEST

START_TEST(any_mix_of_changes_stores_the_last_of_each_row) {
    Journal journal = {0};
    Values stored = {0};
    Values expected = {0};
    unsigned seed = 1;
    for (int64_t value = 1; value <= 20000; value++) {
        size_t table = (size_t)rand_r(&seed) % COUNT_OF(TABLES);
        Row row = {rand_r(&seed) % KEYS, value};
        int roll = rand_r(&seed) % 10;
        expected[table][row.key] = roll == 0 ? 0 : value;
        if (roll == 0) {
            journal_delete(&journal, &TABLES[table], &row, 1);
        } else {
            (roll == 1 ? journal_put : journal_update)(&journal, &TABLES[table], &row);
        }
        if (value % 20 == 0) {
            commit(&journal, stored);
            ck_assert_mem_eq(stored, expected, sizeof stored);
        }
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_row_that_is_updated_again_and_again_is_stored_once);
    tcase_add_test(tests, any_mix_of_changes_stores_the_last_of_each_row);
}
