// Reads a table of bones and their parents.
#include "libgatherrig/fail.h"
#include "libgatherrig/names/survey.h"
#include "libgatherrig/skeleton/measure.h"
#include "libgatherrig/skeleton/readers.h"
#include "libgatherrig/skeleton/sheet.h"

#include <stdlib.h>

typedef struct {
    const char *parent;
    int line;
} Row;

static bool read_header(Sheet *sheet, char *text, GatherRigError *error) {
    if (sheet_open(sheet, text, "bone", "parent")) {
        return true;
    }
    if (sheet->columns[0] < 0 && sheet->columns[1] < 0) {
        return rig_fail(error,
                        "the format is unknown: it has no GLB header, and is not glTF, BVH or a "
                        "table with the columns \"bone\" and \"parent\"");
    }
    return rig_fail(error, "line %d: the table has no \"%s\" column", sheet->line,
                    sheet->columns[0] < 0 ? "bone" : "parent");
}

static bool read_rows(Sheet *sheet, GatherRigSkeleton *skeleton, Row *rows, GatherRigError *error) {
    const char *cells[2];
    while (sheet_next(sheet, cells)) {
        if (sheet->open_quote) {
            return rig_fail(error, "line %d: a quote is not closed; a name cannot span lines",
                            sheet->line);
        }
        if (!cells[0][0]) {
            return rig_fail(error, "line %d: the bone has no name", sheet->line);
        }
        if (!skeleton_add(skeleton, cells[0], strlen(cells[0]), error)) {
            return false;
        }
        rows[skeleton->count - 1] = (Row){cells[1], sheet->line};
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
            return rig_fail(error,
                            "line %d: the parent of \"%s\" is \"%s\", which is not in the table",
                            rows[i].line, bone->name, rows[i].parent);
        }
    }
    return true;
}

bool tsv_read(char *text, GatherRigSkeleton *skeleton, GatherRigError *error) {
    skeleton->format = GATHERRIG_FORMAT_TSV;
    Sheet sheet;
    Row *rows = rig_allocate(RIG_BONES_MAX, sizeof *rows, error);
    bool read = rows && read_header(&sheet, text, error) &&
                read_rows(&sheet, skeleton, rows, error) && set_parents(skeleton, rows, error);
    free(rows);
    return read && skeleton_link(skeleton, error) && survey_humanoid(skeleton, error) &&
           measure_skeleton(skeleton, (Bounds){.known = false}, error);
}
