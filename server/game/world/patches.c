#include "server/game/world/patches.h"

#include "server/game/limits.h"

#include <math.h>
#include <stdlib.h>

#define CELL_MM (SCENERY_CELL_M * 1000.0)

static PatchCell cell_at(uint32_t space, double x_mm, double z_mm) {
    return (PatchCell){space, (int32_t)floor(x_mm / CELL_MM), (int32_t)floor(z_mm / CELL_MM)};
}

static Patch *first_in(const Patches *patches, PatchCell cell) {
    size_t address = 0;
    map_get(&patches->by_cell, &cell, sizeof cell, &address);
    return (Patch *)address;
}

static void set_first_in(Patches *patches, PatchCell cell, Patch *patch) {
    if (patch) {
        map_put(&patches->by_cell, &cell, sizeof cell, (size_t)patch);
    } else {
        map_remove(&patches->by_cell, &cell, sizeof cell);
    }
}

static void free_patch(Patch *patch) {
    free(patch->things.items);
    free(patch->watchers.items);
    free(patch);
}

void patches_free(Patches *patches) {
    for (Patch *patch = LIST_FIRST(&patches->all); patch;) {
        Patch *next = LIST_NEXT(patch, in_world);
        free_patch(patch);
        patch = next;
    }
    map_free(&patches->by_cell);
}

Patch *patches_with_room(Patches *patches, uint32_t space, Position position) {
    PatchCell cell = cell_at(space, position.mm[0], position.mm[2]);
    Patch *first = first_in(patches, cell);
    if (first && first->things.count < SCENERY_PATCH_THINGS_MAX) {
        return first;
    }
    Patch *patch = memory_alloc(1, sizeof *patch);
    patch->cell = cell;
    patch->next_in_cell = first;
    set_first_in(patches, cell, patch);
    LIST_INSERT_HEAD(&patches->all, patch, in_world);
    patches->count++;
    return patch;
}

void patches_destroy(Patches *patches, Patch *patch) {
    Patch *first = first_in(patches, patch->cell);
    Patch **link = &first;
    while (*link != patch) {
        link = &(*link)->next_in_cell;
    }
    *link = patch->next_in_cell;
    set_first_in(patches, patch->cell, first);
    LIST_REMOVE(patch, in_world);
    patches->count--;
    free_patch(patch);
}

static double gap_mm(int32_t cell, int32_t at_mm) {
    double past_edge_mm = fabs((cell + 0.5) * CELL_MM - at_mm) - CELL_MM / 2.0;
    return MAX_OF(past_edge_mm, 0.0);
}

static bool cell_touches(PatchCell cell, const Vicinity *vicinity) {
    double x_mm = gap_mm(cell.x, vicinity->centre.mm[0]);
    double z_mm = gap_mm(cell.z, vicinity->centre.mm[2]);
    double radius_mm = vicinity->radius_m * 1000.0;
    return cell.space == vicinity->space && x_mm * x_mm + z_mm * z_mm <= radius_mm * radius_mm;
}

bool patches_touches(const Patch *patch, const Vicinity *vicinity) {
    return cell_touches(patch->cell, vicinity);
}

static bool visit_all(const Patches *patches, const Vicinity *vicinity, PatchVisitor *visit,
                      void *context) {
    for (Patch *patch = LIST_FIRST(&patches->all); patch; patch = LIST_NEXT(patch, in_world)) {
        if (patches_touches(patch, vicinity) && !visit(context, patch)) {
            return false;
        }
    }
    return true;
}

bool patches_visit(const Patches *patches, const Vicinity *vicinity, PatchVisitor *visit,
                   void *context) {
    double radius_mm = vicinity->radius_m * 1000.0;
    double cells_across = 2.0 * radius_mm / CELL_MM + 1.0;
    if (cells_across * cells_across > (double)patches->count) {
        return visit_all(patches, vicinity, visit, context);
    }
    const int32_t *mm = vicinity->centre.mm;
    PatchCell low = cell_at(vicinity->space, mm[0] - radius_mm, mm[2] - radius_mm);
    PatchCell high = cell_at(vicinity->space, mm[0] + radius_mm, mm[2] + radius_mm);
    for (PatchCell cell = low; cell.x <= high.x; cell.x++) {
        for (cell.z = low.z; cell.z <= high.z; cell.z++) {
            Patch *patch = cell_touches(cell, vicinity) ? first_in(patches, cell) : NULL;
            for (; patch; patch = patch->next_in_cell) {
                if (!visit(context, patch)) {
                    return false;
                }
            }
        }
    }
    return true;
}
