// Entities, which are the resources, piles and fixtures of the world, and the two ways to find one:
// by id, and by place.
//
// The spatial index is a grid on the ground plane, whose cells hold chunks. A chunk is what a
// player is told of, or told to forget, in one go. It has a limit, so a crowded cell has several
// and can be sent a little at a time. Only chunks with entities in them exist.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "protocol/message.h"
#include "server/journal/journal.h"

#include <sys/queue.h>

typedef struct Entity Entity;
typedef struct Chunk Chunk;

// How players are told of one sort of entity.
typedef struct {
    Message (*entered)(const Entity *entity);
    Message (*left)(const Entity *entity);
} EntityType;

// The first member of whatever it stands for, so that a pointer to either is one to both.
struct Entity {
    const EntityType *type;
    uint32_t id;
    uint32_t space;
    Position position;
    Chunk *chunk; // NULL while it is not in the world
};

// --- By id. ---

// In the order of their ids. It owns them.
typedef ARRAY(Entity *) EntityList;

void entities_free(EntityList *entities);

// NULL if there is none.
Entity *entities_find(const EntityList *entities, uint32_t id);

void entities_insert(EntityList *entities, Entity *entity);
void entities_destroy(EntityList *entities, Entity *entity);

// --- By place. ---

typedef struct {
    uint32_t space;
    int32_t x, z;
} ChunkCell;

struct Chunk {
    ChunkCell cell;
    Chunk *next_in_cell;
    LIST_ENTRY(Chunk) in_world;
    ARRAY(Entity *) entities;
    ARRAY(uint16_t) watchers; // the slots of the players who know all its entities
    CommitNumber last_change;
    uint64_t mark; // for whoever walks the chunks
};

// A zeroed one is empty. It must not move once it is used.
typedef struct {
    Map by_cell;
    LIST_HEAD(, Chunk) all;
    size_t count;
} EntityGrid;

// A circle on the ground plane.
typedef struct {
    uint32_t space;
    Position centre;
    double radius_m;
} GridCircle;

void grid_free(EntityGrid *grid);

// A chunk with room for an entity at this place. It is empty if it is new.
Chunk *grid_chunk_with_room(EntityGrid *grid, uint32_t space, Position position);
void grid_destroy_chunk(EntityGrid *grid, Chunk *chunk);

// Whether any part of the chunk's cell is inside.
bool grid_chunk_touches(const Chunk *chunk, const GridCircle *circle);

// Visits the chunks that touch the circle, until `visit` returns false. Returns whether it got
// through them all.
typedef bool ChunkVisitor(void *context, Chunk *chunk);
bool grid_visit(const EntityGrid *grid, const GridCircle *circle, ChunkVisitor *visit,
                void *context);
