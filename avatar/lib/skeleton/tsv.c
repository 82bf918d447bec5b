// Reads a table of bones and their parents, as a spreadsheet or a person would save it.
#include "avatar/lib/fail.h"
#include "avatar/lib/names/survey.h"
#include "avatar/lib/skeleton/measure.h"
#include "avatar/lib/skeleton/readers.h"
#include "base/text.h"

#include <stdlib.h>

typedef struct {
    const char *parent;
    int line;
} Row;

typedef struct {
    char *rest;
    int line;
    char separator;
    int bone_column;
    int parent_column;
} Table;

// The next line that is neither blank nor a comment, or NULL.
static char *next_line(Table *table) {
    while (*table->rest) {
        char *line = table->rest;
        table->rest += strcspn(line, "\n");
        if (*table->rest) {
            *table->rest++ = '\0';
        }
        table->line++;
        if (line[strspn(line, " \t,;")] != '\0' && strncmp(line, "# ", 2) != 0) {
            return line;
        }
    }
    return NULL;
}

// Cuts the next cell off a line, without its quotes and padding. Past the last, `*line` is NULL.
static char *next_cell(char **line, char separator) {
    char *from = *line + strspn(*line, " ");
    char *cell = from;
    char *to = cell;
    bool quoted = *from == '"';
    for (from += quoted; *from && (quoted || *from != separator); from++) {
        if (quoted && *from == '"' && *++from != '"') {
            quoted = false;
            from--;
        } else {
            *to++ = *from;
        }
    }
    *line = *from ? from + 1 : NULL;
    while (to > cell && to[-1] == ' ') {
        to--;
    }
    *to = '\0';
    return cell;
}

static bool read_header(Table *table, GatherRigError *error) {
    char *line = next_line(table);
    if (!line) {
        return fail(error, "the file is empty");
    }
    table->separator = strchr(line, '\t') ? '\t' : line[strcspn(line, ",;")];
    for (int column = 0; line; column++) {
        const char *cell = next_cell(&line, table->separator);
        if (text_equal_nocase(cell, "bone")) {
            table->bone_column = column;
        } else if (text_equal_nocase(cell, "parent")) {
            table->parent_column = column;
        }
    }
    if (table->bone_column < 0 && table->parent_column < 0) {
        return fail(error, "the format is unknown: it is not GLB, glTF, VRM or BVH, nor a table "
                           "with the columns \"bone\" and \"parent\"");
    }
    return (table->bone_column >= 0 && table->parent_column >= 0) ||
           fail(error, "line %d: the table has no \"%s\" column", table->line,
                table->bone_column < 0 ? "bone" : "parent");
}

static bool read_rows(Table *table, GatherRigSkeleton *skeleton, Row *rows, GatherRigError *error) {
    for (char *line = next_line(table); line; line = next_line(table)) {
        const char *name = "";
        Row row = {.parent = "", .line = table->line};
        for (int column = 0; line; column++) {
            const char *cell = next_cell(&line, table->separator);
            name = column == table->bone_column ? cell : name;
            row.parent = column == table->parent_column ? cell : row.parent;
        }
        if (!name[0]) {
            return fail(error, "line %d: the bone has no name", row.line);
        }
        if (!skeleton_add(skeleton, name, strlen(name), error)) {
            return false;
        }
        rows[skeleton->count - 1] = row;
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

static bool set_parents(GatherRigSkeleton *skeleton, const Row *rows, GatherRigError *error) {
    for (int32_t i = 0; i < skeleton->count; i++) {
        Bone *bone = &skeleton->bones[i];
        bone->parent = find_parent(skeleton, i, rows[i].parent);
        if (bone->parent == NO_BONE && rows[i].parent[0]) {
            return fail(error, "line %d: the parent of \"%s\" is \"%s\", which is not in the table",
                        rows[i].line, bone->name, rows[i].parent);
        }
    }
    return true;
}

bool tsv_read(char *text, GatherRigSkeleton *skeleton, GatherRigError *error) {
    skeleton->format = GATHERRIG_FORMAT_TSV;
    Table table = {.rest = text, .bone_column = -1, .parent_column = -1};
    Row *rows = allocate_or_fail(RIG_BONES_MAX, sizeof *rows, error);
    bool read = rows && read_header(&table, error) && read_rows(&table, skeleton, rows, error) &&
                set_parents(skeleton, rows, error);
    free(rows);
    return read && skeleton_link(skeleton, error) && survey_humanoid(skeleton, error) &&
           measure_skeleton(skeleton, (Bounds){.known = false}, error);
}
