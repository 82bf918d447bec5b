#include "server/journal/feed.h"

#include "base/json_print.h"
#include "base/text.h"

#include <assert.h>
#include <stdlib.h>

static const Column COLUMNS[] = {
    COLUMN(EventRow, player_id, COLUMN_INTEGER), COLUMN(EventRow, unix_s, COLUMN_INTEGER),
    COLUMN(EventRow, type, COLUMN_TEXT), COLUMN(EventRow, fields, COLUMN_TEXT)};
const Table EVENTS_TABLE = {"events", sizeof(EventRow), COLUMNS, COUNT_OF(COLUMNS), 0};

bool feed_add(Journal *journal, int64_t unix_s, const char *type, uint32_t player_id,
              cJSON *fields) {
    assert(!fields || cJSON_IsObject(fields));
    Buffer text = {0};
    if (fields) {
        json_print(fields, &text);
    }
    EventRow row = {.player_id = player_id, .unix_s = unix_s};
    bool fits = !(journal->failing && journal->open.size > FEED_BACKLOG_SIZE_MAX) &&
                text_copy(row.type, sizeof row.type, type) &&
                text_copy(row.fields, sizeof row.fields, fields ? buffer_text(&text) : "{}");
    if (fits) {
        journal_put(journal, &EVENTS_TABLE, &row);
    }
    buffer_free(&text);
    cJSON_Delete(fields);
    return fits;
}

void feed_erase_player(Journal *journal, int64_t unix_s, uint32_t player_id) {
    journal_delete(journal, &EVENTS_TABLE, &(EventRow){.player_id = player_id}, 1);
    feed_add(journal, unix_s, "playerErased", player_id, NULL);
}

void feed_page_free(FeedPage *page) {
    for (size_t i = 0; i < page->entries.count; i++) {
        free(page->entries.items[i].row);
    }
    free(page->entries.items);
}
