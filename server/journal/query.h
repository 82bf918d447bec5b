// Reading chosen rows of tables that are too large to keep in memory, such as the accounts.
//
// A query is plain data, which every engine turns into its own SQL. All its selects see one
// committed state, which holds at least every batch that the host had been told of when it asked.
// What is still in the journal is not there, so whoever changes a row keeps it in memory until
// then.
#pragma once

#include "base/memory.h"
#include "server/journal/journal.h"

enum {
    QUERY_CONDITIONS_MAX = 3
};

// Texts and blobs are ordered by their bytes.
typedef enum {
    COMPARE_EQUAL,
    COMPARE_UNEQUAL,
    COMPARE_BELOW,
    COMPARE_ABOVE,
    COMPARE_AT_LEAST,
    COMPARE_CONTAINS, // of a text
    COMPARE_ONE_OF    // of an integer
} Comparison;

typedef struct {
    const char *column; // NULL ends a list of them
    Comparison comparison;
    int64_t integer;
    // Otherwise a text, a blob of the column's size, or for COMPARE_ONE_OF `count` of int64_t.
    const void *data;
    size_t count; // above 0
} Condition;

typedef struct {
    const Table *table;
    Condition all[QUERY_CONDITIONS_MAX]; // a row meets all of these
    Condition any[QUERY_CONDITIONS_MAX]; // and one of these, if there are any
    // Rows come in the order of this column, if it is not NULL, and then of their key. A log's
    // first column stands in for that.
    const char *order_by;
    bool descending;  // of both
    size_t limit;     // 0 for none
    bool only_counts; // which takes no order or limit

    // The answer, which starts zeroed.
    Buffer rows;   // of the table's struct. One that cannot be read is left out.
    int64_t count; // of the rows that matched, up to the limit, whether or not they could be read
} Select;

// A zeroed one is empty. It borrows what its conditions point to.
typedef struct Query {
    ARRAY(Select) selects;
    bool is_slow; // it may walk a whole table, so no login should queue behind it
} Query;

// `failure` is NULL if the query now has its answers, and otherwise names the cause.
typedef void QueryDone(void *request, const char *failure);

// Frees the selects and their answers, and leaves it empty.
void query_free(Query *query);

// The table must have it.
const Column *query_column(const Table *table, const char *name);

// Of what `condition->data` points to.
size_t query_data_size(const Table *table, const Condition *condition);

// The rows of an answer.
size_t select_row_count(const Select *select);
void *select_row(const Select *select, size_t index);

// What the conditions mean, for rows that are in memory.
bool query_matches(const Select *select, const void *row);

// Below 0 if `a` comes first in the select's answer.
int query_compare(const Select *select, const void *a, const void *b);
