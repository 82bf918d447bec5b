#include "server/os/store/bad_rows.h"

enum {
    NAMED_MAX = 10
};

void bad_rows_add(BadRows *bad, const char *const key[BAD_ROW_KEY_MAX], const char *why) {
    if (++bad->count > NAMED_MAX) {
        return;
    }
    const Table *table = bad->table;
    Buffer text = {0};
    for (size_t i = 0; i < MIN_OF(table->key_count, BAD_ROW_KEY_MAX); i++) {
        const char *value = table->columns[i].type == COLUMN_BLOB ? "(bytes)" : key[i];
        buffer_printf(&text, "%s%s=%.80s", i > 0 ? ", " : "", table->columns[i].name,
                      value ? value : "NULL");
    }
    log_event(bad->log, LOG_LEVEL_WARNING, (LogFields){.event = "badRow"},
              "left out the stored row of %s with %s: %s", table->name, buffer_text(&text), why);
    buffer_free(&text);
}

void bad_rows_finish(const BadRows *bad) {
    if (bad->count > NAMED_MAX) {
        log_event(bad->log, LOG_LEVEL_WARNING, (LogFields){.event = "badRow"},
                  "left out %zu more rows of %s", bad->count - NAMED_MAX, bad->table->name);
    }
}
