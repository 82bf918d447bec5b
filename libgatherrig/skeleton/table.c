#include "libgatherrig/skeleton/table.h"

#include "base/text.h"
#include "libgatherrig/check.h"
#include "libgatherrig/humanoid/detect.h"
#include "libgatherrig/skeleton/normalize.h"

#include <stdlib.h>
#include <string.h>

#define TITLE_LINES_MAX 8

// The next line that is not blank, a comment or the fence of a pasted code block, or NULL.
static char *next_line(TableReader *table) {
    while (*table->rest) {
        char *line = table->rest;
        table->rest += strcspn(line, "\n");
        if (*table->rest) {
            *table->rest++ = '\0';
        }
        table->line++;
        if (line[strspn(line, " \t,;")] != '\0' && strncmp(line, "# ", 2) != 0 &&
            strncmp(line, "```", 3) != 0) {
            return line;
        }
    }
    return NULL;
}

// Cuts the next cell off a line, without its quotes and padding. Past the last, `*line` is NULL.
static char *next_cell(TableReader *table, char **line) {
    char *from = *line + strspn(*line, " ");
    char *cell = from;
    char *to = cell;
    bool quoted = *from == '"';
    for (from += quoted; *from && (quoted || *from != table->separator); from++) {
        if (quoted && *from == '"' && *++from != '"') {
            quoted = false;
            from--;
        } else {
            *to++ = *from;
        }
    }
    table->open_quote = quoted;
    *line = *from ? from + 1 : NULL;
    while (to > cell && to[-1] == ' ') {
        to--;
    }
    *to = '\0';
    return cell;
}

static void read_header(TableReader *table, char *line, const char *first, const char *second) {
    table->separator = strchr(line, '\t') ? '\t' : line[strcspn(line, ",;")];
    for (int column = 0; line; column++) {
        const char *cell = next_cell(table, &line);
        table->columns[0] = text_equal_nocase(cell, first) ? column : table->columns[0];
        table->columns[1] = text_equal_nocase(cell, second) ? column : table->columns[1];
    }
}

bool table_open(TableReader *table, char *text, const char *first, const char *second) {
    *table = (TableReader){.rest = text, .columns = {-1, -1}};
    for (int i = 0; i <= TITLE_LINES_MAX && table->columns[0] < 0 && table->columns[1] < 0; i++) {
        char *line = next_line(table);
        if (line) {
            read_header(table, line, first, second);
        }
    }
    return table->columns[0] >= 0 && table->columns[1] >= 0;
}

bool table_next(TableReader *table, const char *cells[2]) {
    char *line = next_line(table);
    if (!line) {
        return false;
    }
    cells[0] = cells[1] = "";
    for (int column = 0; line; column++) {
        const char *cell = next_cell(table, &line);
        cells[0] = column == table->columns[0] ? cell : cells[0];
        cells[1] = column == table->columns[1] ? cell : cells[1];
    }
    return true;
}

typedef struct {
    const char *parent;
    int line;
} ParentRow;

static bool check_header(TableReader *table, char *text, GatherRigError *error) {
    if (table_open(table, text, "bone", "parent")) {
        return true;
    }
    if (table->columns[0] < 0 && table->columns[1] < 0) {
        return rig_fail(error,
                        "the format is unknown: it has no GLB header, and is not glTF, BVH or a "
                        "table with the columns \"bone\" and \"parent\"");
    }
    return rig_fail(error, "line %d: the table has no \"%s\" column", table->line,
                    table->columns[0] < 0 ? "bone" : "parent");
}

static bool read_rows(TableReader *table, GatherRigSkeleton *skeleton, ParentRow *rows,
                      GatherRigError *error) {
    const char *cells[2];
    while (table_next(table, cells)) {
        if (table->open_quote) {
            return rig_fail(error, "line %d: a quote is not closed; a name cannot span lines",
                            table->line);
        }
        if (!cells[0][0]) {
            return rig_fail(error, "line %d: the bone has no name", table->line);
        }
        if (!skeleton_add(skeleton, cells[0], strlen(cells[0]), error)) {
            return false;
        }
        rows[skeleton->count - 1] = (ParentRow){cells[1], table->line};
    }
    return true;
}

// Where names repeat, the parent is the closest one before.
static int32_t find_parent(const GatherRigSkeleton *skeleton, int32_t child, const char *name) {
    for (int32_t bone = child - 1; bone >= 0; bone--) {
        if (strcmp(skeleton->bones[bone].name, name) == 0) {
            return bone;
        }
    }
    return gatherrig_skeleton_find(skeleton, name);
}

static bool set_parents(GatherRigSkeleton *skeleton, const ParentRow *rows, GatherRigError *error) {
    for (int32_t i = 0; i < skeleton->count; i++) {
        Bone *bone = &skeleton->bones[i];
        bone->parent = find_parent(skeleton, i, rows[i].parent);
        if (bone->parent == NO_BONE && rows[i].parent[0]) {
            return rig_fail(error,
                            "line %d: the parent of \"%s\" is \"%s\", which is not in the table",
                            rows[i].line, bone->name, rows[i].parent);
        }
    }
    return true;
}

bool table_read_skeleton(char *text, GatherRigSkeleton *skeleton, GatherRigError *error) {
    skeleton->format = GATHERRIG_FORMAT_TSV;
    TableReader table;
    ParentRow *rows = rig_allocate(RIG_BONES_MAX, sizeof *rows, error);
    bool read = rows && check_header(&table, text, error) &&
                read_rows(&table, skeleton, rows, error) && set_parents(skeleton, rows, error);
    free(rows);
    return read && skeleton_link(skeleton, error) && detect_humanoid(skeleton, error) &&
           normalize_skeleton(skeleton, 0, error);
}
