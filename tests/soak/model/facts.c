#include "tests/soak/model/facts.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A fact is named by its sort and the row's key.
static const struct {
    const char *table;
    const char *sort;
    const char *columns[7];
} SORTS[] = {
    {"accounts", "name", {"name"}},
    {"characters", "place", {"space", "x_mm", "y_mm", "z_mm"}},
    {"characters", "looks", {"avatar", "height_mm", "left_handed"}},
    {"bag_items", "bag", {"item", "quantity"}},
    {"equipped_items", "equipment", {"item", "quantity"}},
    {"bank_items", "bank", {"item", "quantity"}},
    {"skills", "skill", {"xp_tenths"}},
    {"cosmetics", "granted", {"granted"}},
    {"cosmetics", "worn", {"worn"}},
    {"ground_items", "ground", {"item", "quantity"}},
    {"spawned_resources", "spawned", {"kind", "x_mm", "y_mm", "z_mm"}},
    {"spawned_fixtures", "fixture", {"kind", "x_mm", "y_mm", "z_mm"}},
    {"shelves", "shelf", {"missing"}},
};

Line facts_line(const char *format, ...) {
    Line line;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    return line;
}

void facts_free(Facts *facts) {
    for (size_t i = 0; i < facts->all.count; i++) {
        Fact *fact = &facts->all.items[i];
        for (size_t value = 0; value < fact->values.count; value++) {
            free(fact->values.items[value].text);
        }
        free(fact->values.items);
        free(fact->name);
    }
    free(facts->all.items);
    map_free(&facts->by_name);
}

static const Column *find_column(const Change *change, const char *name) {
    for (size_t i = 0; i < change->table->column_count; i++) {
        if (strcmp(change->table->columns[i].name, name) == 0) {
            return &change->table->columns[i];
        }
    }
    abort();
}

const char *facts_text(const Change *change, const char *column) {
    return (const char *)change->row + find_column(change, column)->offset;
}

int64_t facts_integer(const Change *change, const char *column) {
    int64_t value;
    memcpy(&value, facts_text(change, column), sizeof value);
    return value;
}

static Line with_column(const Line *line, const Change *change, const char *name) {
    const char *gap = line->text[0] ? " " : "";
    if (find_column(change, name)->type == COLUMN_TEXT) {
        return facts_line("%s%s%s", line->text, gap, facts_text(change, name));
    }
    return facts_line("%s%s%" PRId64, line->text, gap, facts_integer(change, name));
}

static void write_fact(Facts *facts, const char *name, const char *value) {
    size_t index = facts->all.count;
    if (!map_get_text(&facts->by_name, name, &index)) {
        map_put_text(&facts->by_name, name, index);
        ARRAY_PUSH(&facts->all, (Fact){.name = memory_copy_text(name)});
        ARRAY_PUSH(&facts->all.items[index].values, (FactValue){memory_copy_text(""), 0});
    }
    FactValue written = {memory_copy_text(value), ++facts->writes};
    ARRAY_PUSH(&facts->all.items[index].values, written);
}

static void delete_under(Facts *facts, const char *name) {
    Line prefix = facts_line("%s ", name);
    for (size_t i = 0; i < facts->all.count; i++) {
        if (strncmp(facts->all.items[i].name, prefix.text, strlen(prefix.text)) == 0) {
            write_fact(facts, facts->all.items[i].name, "");
        }
    }
}

void facts_apply(Facts *facts, const Change *change) {
    const Table *table = change->table;
    size_t key_count = change->delete_by > 0 ? change->delete_by : table->key_count;
    for (size_t sort = 0; sort < COUNT_OF(SORTS); sort++) {
        if (strcmp(SORTS[sort].table, table->name) != 0) {
            continue;
        }
        Line name = facts_line("%s", SORTS[sort].sort);
        for (size_t i = 0; i < key_count; i++) {
            name = with_column(&name, change, table->columns[i].name);
        }
        Line value = {0};
        for (size_t i = 0; change->delete_by == 0 && SORTS[sort].columns[i]; i++) {
            value = with_column(&value, change, SORTS[sort].columns[i]);
        }
        if (key_count < table->key_count) {
            delete_under(facts, name.text);
        } else {
            // A zero and a missing row mean the same.
            write_fact(facts, name.text, strcmp(value.text, "0") == 0 ? "" : value.text);
        }
    }
}

const char *facts_now(const Facts *facts, const char *name) {
    size_t index;
    if (!map_get_text(&facts->by_name, name, &index)) {
        return "";
    }
    const Fact *fact = &facts->all.items[index];
    return fact->values.items[fact->values.count - 1].text;
}

bool facts_read(const Facts *facts, FactReader *reader, const char *name, const char *value) {
    size_t index;
    if (!map_get_text(&facts->by_name, name, &index)) {
        return value[0] == '\0';
    }
    const FactValue *values = facts->all.items[index].values.items;
    size_t count = facts->all.items[index].values.count;
    size_t at = 0;
    map_get(&reader->positions, &index, sizeof index, &at);
    for (; at < count; at++) {
        bool too_old = at + 1 < count && values[at + 1].since <= reader->from_write;
        if (!too_old && strcmp(values[at].text, value) == 0) {
            map_put(&reader->positions, &index, sizeof index, at);
            return true;
        }
    }
    return false;
}

uint64_t facts_read_since(const Facts *facts, const FactReader *reader, const char *name) {
    size_t index;
    size_t at;
    bool is_known = map_get_text(&facts->by_name, name, &index) &&
                    map_get(&reader->positions, &index, sizeof index, &at);
    return is_known ? facts->all.items[index].values.items[at].since : 0;
}

bool facts_may_be_merged(const char *name) {
    static const char *const MERGED[] = {"bag ",   "bank ",  "equipment ",
                                         "skill ", "shelf ", "worn "};
    for (size_t i = 0; i < COUNT_OF(MERGED); i++) {
        if (strncmp(name, MERGED[i], strlen(MERGED[i])) == 0) {
            return true;
        }
    }
    return false;
}
