#include "server/os/store/sqlite/feed_ids.h"

#include "base/text.h"
#include "server/game/tables.h"

#include <inttypes.h>
#include <stdlib.h>

// Ids stay under 2^53, which JavaScript can hold, for a million starts.
#define SKIP_MIN (INT64_C(1) << 28)
#define SKIP_SPREAD (INT64_C(1) << 34)

static bool has_feed_rows(const Batch *batch) {
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        if (tables_adds_to_feed(&change)) {
            return true;
        }
    }
    return false;
}

bool feed_ids_apply(sqlite3 *connection, StatementCache *cache, const Batch *batch, int64_t run,
                    Error *error) {
    int64_t last_id = 0;
    if (!has_feed_rows(batch)) {
        return tables_apply(connection, cache, batch, &last_id, error);
    }
    int64_t newest[4]; // the newest run's number, first id and last; and the ledger's last id
    if (!sql_integers(connection,
                      "SELECT run, first_id, last_id, (SELECT max(id) FROM item_changes) "
                      "FROM feed_runs ORDER BY first_id DESC LIMIT 1",
                      newest, 4, error)) {
        return false;
    }
    int64_t first_id = newest[1];
    last_id = MAX_OF(newest[2], newest[3]);
    if (newest[0] != run) {
        last_id += SKIP_MIN + run % SKIP_SPREAD;
        first_id = last_id + 1;
    }
    return tables_apply(connection, cache, batch, &last_id, error) &&
           sql_run(connection, error, "REPLACE INTO feed_runs VALUES (%lld, %lld, %lld)",
                   (long long)first_id, (long long)last_id, (long long)run);
}

static bool judge_cursor(sqlite3 *connection, int64_t after, FeedPage *page, Error *error) {
    char query[256];
    text_format(query, sizeof query,
                "SELECT pruned_id, (SELECT max(last_id) FROM feed_runs), EXISTS (SELECT 1 FROM "
                "feed_runs WHERE %" PRId64 " BETWEEN first_id AND last_id) FROM feed_state",
                after);
    int64_t found[3];
    if (!sql_integers(connection, query, found, 3, error)) {
        return false;
    }
    page->pruned_id = found[0];
    page->last_id = found[1];
    page->next_after = after == FEED_FROM_OLDEST ? page->pruned_id : after;
    if (page->next_after < page->pruned_id) {
        page->status = FEED_BEHIND;
    } else if (page->next_after > page->pruned_id && !found[2]) {
        page->status = FEED_UNKNOWN;
    }
    return true;
}

static int compare_ids(const void *a, const void *b) {
    int64_t left = ((const FeedEntry *)a)->id;
    int64_t right = ((const FeedEntry *)b)->id;
    return (left > right) - (left < right);
}

static bool read_page(sqlite3 *connection, size_t limit, FeedPage *page, Error *error) {
    char query[256];
    text_format(query, sizeof query,
                "SELECT max(id), count(*) FROM (SELECT id FROM events WHERE id > %" PRId64
                " UNION ALL SELECT id FROM item_changes WHERE id > %" PRId64
                " ORDER BY id LIMIT %zu)",
                page->next_after, page->next_after, limit);
    int64_t found[2];
    if (!sql_integers(connection, query, found, 2, error)) {
        return false;
    }
    int64_t after = page->next_after;
    // The newest may have been erased, and a reader must still be able to catch up.
    int64_t until = (size_t)found[1] < limit ? MAX_OF(page->last_id, after) : found[0];
    page->next_after = until;
    if (!tables_read_range(connection, &EVENTS_TABLE, after, until, page, error) ||
        !tables_read_range(connection, &ITEM_CHANGES_TABLE, after, until, page, error)) {
        return false;
    }
    if (page->entries.count > 0) {
        qsort(page->entries.items, page->entries.count, sizeof(FeedEntry), compare_ids);
    }
    return true;
}

// In one transaction, so that no commit and no pruning comes between the queries.
bool feed_ids_read(sqlite3 *connection, FeedQuery query, FeedPage *page, Error *error) {
    return sql_run(connection, error, "BEGIN") &&
           judge_cursor(connection, query.after, page, error) &&
           (page->status != FEED_OK || read_page(connection, query.limit, page, error)) &&
           sql_run(connection, error, "COMMIT");
}
