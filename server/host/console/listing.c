#include "server/host/console/listing.h"

#include <stdlib.h>

typedef struct {
    AccountListing def;
    int64_t last_id;
    size_t listed;
} Progress;

static Select select_of(const AccountListing *def) {
    Select select = {.table = &ACCOUNTS_TABLE};
    for (size_t i = 0; i < QUERY_CONDITIONS_MAX; i++) {
        select.any[i] = def->any[i];
        select.any[i].data = def->text.text;
    }
    return select;
}

// NULL if it has to wait, or has ended the call.
static const Select *fetch_or_fail(Call *call, const Select *select) {
    const Select *answer = fetch_slow_select(&call->fetch, "the next page", select);
    if (call->fetch.status == FETCH_FAILED) {
        call_end_array(call);
        call_finish(call, call_has_all(call));
    }
    return answer;
}

static void count_all(Call *call) {
    const Progress *progress = call->work;
    Select select = select_of(&progress->def);
    select.only_counts = true;
    const Select *answer = fetch_or_fail(call, &select);
    if (answer) {
        progress->def.finish(call, MAX_OF((size_t)answer->count, progress->listed));
    }
}

static void list_page(Call *call) {
    Progress *progress = call->work;
    Select select = select_of(&progress->def);
    select.all[0] = (Condition){"player_id", COMPARE_ABOVE, .integer = progress->last_id};
    select.limit = MIN_OF(LOG_PAGE_ROWS, CONSOLE_ROWS_MAX - progress->listed);
    const Select *page = fetch_or_fail(call, &select);
    if (!page) {
        return;
    }
    for (size_t i = 0; i < select_row_count(page); i++) {
        AccountRow *row = select_row(page, i);
        progress->last_id = row->player_id;
        if (accounts_mend_row(row, NULL)) {
            cJSON *json = cJSON_CreateObject();
            progress->def.describe(row, json);
            call_add_item(call, progress->def.row_text, json, progress->listed++ == 0);
            cJSON_Delete(json);
        }
    }
    bool is_last = (size_t)page->count < select.limit || select_row_count(page) == 0;
    fetch_clear(&call->fetch);
    if (is_last) {
        progress->def.finish(call, progress->listed);
    } else if (progress->listed == CONSOLE_ROWS_MAX) {
        call_yield(call, count_all);
    }
}

void listing_start(Call *call, const AccountListing *listing) {
    Progress *progress = memory_alloc(1, sizeof *progress);
    progress->def = *listing;
    call->work = progress;
    call->free_work = free;
    call_begin_array(call, listing->key);
    call_yield(call, list_page);
}
