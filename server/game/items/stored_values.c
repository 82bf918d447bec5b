#include "server/game/items/stored_values.h"

#include "base/number.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void stored_values_free(StoredValues *values) {
    for (size_t i = 0; i < values->count; i++) {
        free(values->items[i].name);
        free(values->items[i].text);
    }
    free(values->items);
}

static int compare_name(const void *name, const void *value) {
    return strcmp(name, ((const StoredValue *)value)->name);
}

static StoredValue *find(const StoredValues *values, const char *name) {
    return values->count == 0
               ? NULL
               : bsearch(name, values->items, values->count, sizeof(StoredValue), compare_name);
}

const char *stored_values_get(const StoredValues *values, const char *name) {
    const StoredValue *value = find(values, name);
    return value ? value->text : NULL;
}

Refusal stored_values_check(const char *name, const char *text) {
    if (name[0] == '\0' || strlen(name) > VALUE_NAME_LENGTH_MAX || !text_is_plain(name)) {
        return refusal_saying(REFUSAL_LIMIT,
                              "The name of a stored value is 1 to %d bytes of plain text.",
                              VALUE_NAME_LENGTH_MAX);
    }
    if (text && (strlen(text) > VALUE_LENGTH_MAX || !text_is_valid(text, strlen(text)))) {
        return refusal_saying(REFUSAL_LIMIT, "The value of \"%s\" must be up to %d bytes of UTF-8.",
                              name, VALUE_LENGTH_MAX);
    }
    return refusal_of(REFUSAL_NONE);
}

static void set(StoredValues *values, const char *name, const char *text) {
    StoredValue *old = find(values, name);
    if (old && text) {
        free(old->text);
        old->text = memory_copy_text(text);
    } else if (old) {
        free(old->name);
        free(old->text);
        memmove(old, old + 1, (size_t)(&values->items[--values->count] - old) * sizeof *old);
    } else if (text) {
        // From the end, since rows are restored in order.
        ARRAY_RESERVE(values, values->count + 1);
        size_t at = values->count++;
        for (; at > 0 && compare_name(name, &values->items[at - 1]) < 0; at--) {
            values->items[at] = values->items[at - 1];
        }
        values->items[at] = (StoredValue){memory_copy_text(name), memory_copy_text(text)};
    }
}

int64_t stored_values_due_ms(const char *text) {
    return text && text[0] == '[' ? (int64_t)(strtoull(text + 1, NULL, 10) % STORED_TIME_MAX) : -1;
}

double stored_values_number(const char *text) {
    double number;
    return text && number_parse_real(text, -DBL_MAX, DBL_MAX, &number) ? number : NAN;
}

int64_t stored_values_rank_key(double number) {
    double size = fabs(number);
    int64_t bits;
    memcpy(&bits, &size, sizeof bits);
    return number < 0 ? -bits : bits;
}

static void rank(ValueRow *row) {
    double number = stored_values_number(row->value);
    if (row->name[0] == TIMER_MARK && stored_values_due_ms(row->value) >= 0) {
        memcpy(row->ranking, row->name, strcspn(row->name, ":"));
        row->rank_key = stored_values_due_ms(row->value);
    } else if (!isnan(number)) {
        text_copy(row->ranking, sizeof row->ranking, row->name);
        row->rank_key = stored_values_rank_key(number);
    }
}

CommitNumber stored_values_put(StoredValues *values, Journal *journal, uint32_t player_id,
                               const char *name, const char *text) {
    set(values, name, text);
    ValueRow row = {.player_id = player_id};
    text_copy(row.name, sizeof row.name, name);
    text_copy(row.value, sizeof row.value, text ? text : "");
    rank(&row);
    return tables_write(journal, player_id ? &VALUES_TABLE : &WORLD_VALUES_TABLE, &row,
                        text != NULL);
}

bool stored_values_restore(StoredValues *values, const ValueRow *row, Error *error) {
    Refusal refusal = stored_values_check(row->name, row->value);
    if (refusal.reason) {
        return error_set(error, "%s", refusal.message);
    }
    set(values, row->name, row->value);
    return true;
}
