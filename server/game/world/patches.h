// The spatial index of things: a grid on the ground plane, whose cells hold patches.
//
// A patch is what a player is told of, or told to forget, in one go. It has a limit, so a crowded
// cell has several and can be sent a little at a time. Only patches with things in them exist.
#pragma once

#include "base/map.h"
#include "server/game/world/things.h"
#include "server/journal/journal.h"

#include <sys/queue.h>

typedef struct {
    uint32_t space;
    int32_t x, z;
} PatchCell;

struct Patch {
    PatchCell cell;
    Patch *next_in_cell;
    LIST_ENTRY(Patch) in_world;
    ARRAY(Thing *) things;
    ARRAY(uint16_t) watchers; // the slots of the players who know all its things
    CommitNumber last_change;
    uint64_t mark; // for whoever walks the patches
};

// A zeroed one is empty. It must not move once it is used.
typedef struct {
    Map by_cell;
    LIST_HEAD(, Patch) all;
    size_t count;
} Patches;

// A circle on the ground plane.
typedef struct {
    uint32_t space;
    Position centre;
    double radius_m;
} Vicinity;

void patches_free(Patches *patches);

// A patch with room for a thing at this place. It is empty if it is new.
Patch *patches_with_room(Patches *patches, uint32_t space, Position position);
void patches_destroy(Patches *patches, Patch *patch);

// Whether any part of the patch's cell is inside.
bool patches_touches(const Patch *patch, const Vicinity *vicinity);

// Visits the patches that touch the vicinity, until `visit` returns false. Returns whether it got
// through them all.
typedef bool PatchVisitor(void *context, Patch *patch);
bool patches_visit(const Patches *patches, const Vicinity *vicinity, PatchVisitor *visit,
                   void *context);
