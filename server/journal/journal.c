#include "server/journal/journal.h"

#include "base/memory.h"

#include <assert.h>
#include <stdalign.h>
#include <string.h>

// In a batch, each change is this header and then the row, padded so that the next is aligned.
typedef struct {
    alignas(int64_t) const Table *table;
    RowEditor *edit;
    size_t delete_by;
    size_t size; // of the row
} Header;

static size_t padding_after(Header header) {
    return -header.size % alignof(Header);
}

// The store would cut such a text short, or take the next member's bytes for its own.
static bool is_well_formed(const Table *table, const char *row) {
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if ((column->type == COLUMN_INTEGER && column->size != sizeof(int64_t)) ||
            (column->type == COLUMN_TEXT && !memchr(row + column->offset, '\0', column->size))) {
            return false;
        }
    }
    return table->key_count <= table->column_count;
}

static CommitNumber append(Journal *journal, Header header, const void *row) {
    assert(header.edit || is_well_formed(header.table, row));
    static const uint8_t PADDING[alignof(Header)] = {0};
    buffer_append(&journal->open, &header, sizeof header);
    buffer_append(&journal->open, row, header.size);
    buffer_append(&journal->open, PADDING, padding_after(header));
    return journal_latest(journal);
}

void journal_free(Journal *journal) {
    buffer_free(&journal->open);
}

// Whatever else is done to rows with keys may be about the same ones, and must keep its order.
static void forget_updates(Journal *journal) {
    memset(journal->updates, 0, sizeof journal->updates);
}

static bool has_same_key(const Table *table, const uint8_t *a, const uint8_t *b) {
    for (const Column *key = table->columns; key < table->columns + table->key_count; key++) {
        if (memcmp(a + key->offset, b + key->offset, key->size) != 0) {
            return false;
        }
    }
    return true;
}

CommitNumber journal_update(Journal *journal, const Table *table, const void *row) {
    assert(table->key_count > 0 && is_well_formed(table, row));
    size_t *updates = journal->updates;
    for (size_t i = 0; i < COUNT_OF(journal->updates) && updates[i] != 0; i++) {
        uint8_t *old = journal->open.data + updates[i];
        Header header;
        memcpy(&header, old - sizeof header, sizeof header);
        if (header.table == table && has_same_key(table, old, row)) {
            memcpy(old, row, table->row_size);
            return journal_latest(journal);
        }
    }
    memmove(updates + 1, updates, sizeof journal->updates - sizeof *updates);
    updates[0] = journal->open.size + sizeof(Header);
    return append(journal, (Header){table, .size = table->row_size}, row);
}

CommitNumber journal_put(Journal *journal, const Table *table, const void *row) {
    if (table->key_count > 0) {
        forget_updates(journal);
    }
    return append(journal, (Header){table, .size = table->row_size}, row);
}

CommitNumber journal_delete(Journal *journal, const Table *table, const void *row,
                            size_t column_count) {
    assert(column_count > 0 && column_count <= table->column_count);
    forget_updates(journal);
    return append(journal, (Header){table, NULL, column_count, table->row_size}, row);
}

CommitNumber journal_edit(Journal *journal, const Table *table, RowEditor *edit,
                          const void *argument, size_t argument_size) {
    assert(table->key_count == 0);
    return append(journal, (Header){table, edit, .size = argument_size}, argument);
}

void journal_scrub(Journal *journal) {
    assert(journal->open.size > 0);
    journal->scrub = true;
}

CommitNumber journal_latest(const Journal *journal) {
    return journal->taken + (journal->open.size > 0 ? 1 : 0);
}

bool journal_take(Journal *journal, Batch *batch) {
    assert(journal->committed == journal->taken || journal->committed + 1 == journal->taken);
    if (journal->open.size == 0 || journal->committed < journal->taken) {
        return false;
    }
    *batch = (Batch){.number = ++journal->taken, .changes = journal->open, .scrub = journal->scrub};
    journal->open = (Buffer){0};
    journal->scrub = false;
    forget_updates(journal);
    return true;
}

bool journal_next_change(const Batch *batch, size_t *cursor, Change *change) {
    if (*cursor >= batch->changes.size) {
        return false;
    }
    Header header;
    memcpy(&header, batch->changes.data + *cursor, sizeof header);
    *change = (Change){header.table, header.edit, header.delete_by,
                       batch->changes.data + *cursor + sizeof header};
    *cursor += sizeof header + header.size + padding_after(header);
    assert(*cursor <= batch->changes.size);
    return true;
}
