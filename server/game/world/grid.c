#include "server/game/world/grid.h"

#include "server/game/game_limits.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CELL_MM (GRID_CELL_M * 1000.0)

// --- By id. ---

void entities_free(EntityList *entities) {
    for (size_t i = 0; i < entities->count; i++) {
        free(entities->items[i]);
    }
    free(entities->items);
}

// Where the id is, or belongs.
static size_t place_of(const EntityList *entities, uint32_t id) {
    size_t low = 0;
    size_t high = entities->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entities->items[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Entity *entities_find(const EntityList *entities, uint32_t id) {
    size_t at = place_of(entities, id);
    return at < entities->count && entities->items[at]->id == id ? entities->items[at] : NULL;
}

void entities_insert(EntityList *entities, Entity *entity) {
    size_t at = place_of(entities, entity->id);
    assert(!entities_find(entities, entity->id));
    ARRAY_RESERVE(entities, entities->count + 1);
    memmove(&entities->items[at + 1], &entities->items[at],
            (entities->count++ - at) * sizeof(Entity *));
    entities->items[at] = entity;
}

void entities_destroy(EntityList *entities, Entity *entity) {
    size_t at = place_of(entities, entity->id);
    assert(entities->items[at] == entity && !entity->chunk);
    memmove(&entities->items[at], &entities->items[at + 1],
            (--entities->count - at) * sizeof(Entity *));
    free(entity);
}

// --- By place. ---

static ChunkCell cell_at(uint32_t space, double x_mm, double z_mm) {
    return (ChunkCell){space, (int32_t)floor(x_mm / CELL_MM), (int32_t)floor(z_mm / CELL_MM)};
}

static Chunk *first_in(const EntityGrid *grid, ChunkCell cell) {
    size_t address = 0;
    map_get(&grid->by_cell, &cell, sizeof cell, &address);
    return (Chunk *)address;
}

static void set_first_in(EntityGrid *grid, ChunkCell cell, Chunk *chunk) {
    if (chunk) {
        map_put(&grid->by_cell, &cell, sizeof cell, (size_t)chunk);
    } else {
        map_remove(&grid->by_cell, &cell, sizeof cell);
    }
}

static void free_chunk(Chunk *chunk) {
    free(chunk->entities.items);
    free(chunk->watchers.items);
    free(chunk);
}

void grid_free(EntityGrid *grid) {
    for (Chunk *chunk = LIST_FIRST(&grid->all); chunk;) {
        Chunk *next = LIST_NEXT(chunk, in_world);
        free_chunk(chunk);
        chunk = next;
    }
    map_free(&grid->by_cell);
}

Chunk *grid_chunk_with_room(EntityGrid *grid, uint32_t space, Position position) {
    ChunkCell cell = cell_at(space, position.mm[0], position.mm[2]);
    Chunk *first = first_in(grid, cell);
    if (first && first->entities.count < GRID_CHUNK_ENTITIES_MAX) {
        return first;
    }
    Chunk *chunk = memory_alloc(1, sizeof *chunk);
    chunk->cell = cell;
    chunk->next_in_cell = first;
    set_first_in(grid, cell, chunk);
    LIST_INSERT_HEAD(&grid->all, chunk, in_world);
    grid->count++;
    return chunk;
}

void grid_destroy_chunk(EntityGrid *grid, Chunk *chunk) {
    assert(chunk->entities.count == 0);
    Chunk *first = first_in(grid, chunk->cell);
    Chunk **link = &first;
    while (*link != chunk) {
        link = &(*link)->next_in_cell;
    }
    *link = chunk->next_in_cell;
    set_first_in(grid, chunk->cell, first);
    LIST_REMOVE(chunk, in_world);
    grid->count--;
    free_chunk(chunk);
}

static double gap_mm(int32_t cell, int32_t at_mm) {
    double past_edge_mm = fabs((cell + 0.5) * CELL_MM - at_mm) - CELL_MM / 2.0;
    return MAX_OF(past_edge_mm, 0.0);
}

static bool cell_touches(ChunkCell cell, const GridCircle *circle) {
    double x_mm = gap_mm(cell.x, circle->centre.mm[0]);
    double z_mm = gap_mm(cell.z, circle->centre.mm[2]);
    double radius_mm = circle->radius_m * 1000.0;
    return cell.space == circle->space && x_mm * x_mm + z_mm * z_mm <= radius_mm * radius_mm;
}

bool grid_chunk_touches(const Chunk *chunk, const GridCircle *circle) {
    return cell_touches(chunk->cell, circle);
}

static bool visit_all(const EntityGrid *grid, const GridCircle *circle, ChunkVisitor *visit,
                      void *context) {
    for (Chunk *chunk = LIST_FIRST(&grid->all); chunk; chunk = LIST_NEXT(chunk, in_world)) {
        if (grid_chunk_touches(chunk, circle) && !visit(context, chunk)) {
            return false;
        }
    }
    return true;
}

bool grid_visit(const EntityGrid *grid, const GridCircle *circle, ChunkVisitor *visit,
                void *context) {
    double radius_mm = circle->radius_m * 1000.0;
    double cells_across = 2.0 * radius_mm / CELL_MM + 1.0;
    if (cells_across * cells_across > (double)grid->count) {
        return visit_all(grid, circle, visit, context);
    }
    const int32_t *mm = circle->centre.mm;
    ChunkCell low = cell_at(circle->space, mm[0] - radius_mm, mm[2] - radius_mm);
    ChunkCell high = cell_at(circle->space, mm[0] + radius_mm, mm[2] + radius_mm);
    for (ChunkCell cell = low; cell.x <= high.x; cell.x++) {
        for (cell.z = low.z; cell.z <= high.z; cell.z++) {
            Chunk *chunk = cell_touches(cell, circle) ? first_in(grid, cell) : NULL;
            for (; chunk; chunk = chunk->next_in_cell) {
                if (!visit(context, chunk)) {
                    return false;
                }
            }
        }
    }
    return true;
}
