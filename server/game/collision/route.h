// Whether a body could have got from one point of a mesh to another.
//
// The server sees only some of the places where a player has been, and the straight line between
// two of them may cut a corner, a stair or the brow of a hill. So it looks for any way round.
//
// A body is one point, at the knee. That is above any step and below any lintel, so it is inside
// the capsule of whatever character controller the game uses; and since it never crosses a
// triangle, nobody leaves a closed room. The points that are passed in are those of knees.
#pragma once

#include "server/game/collision/mesh.h"

#define KNEE_HEIGHT_M 0.5F

// What the player may have done between the two points.
typedef struct {
    float walk_m;      // the longest way round
    float climb_m;     // the highest thing that such a way goes over or onto
    float jump_m;      // the highest thing that a hop goes over, whatever its arc
    bool may_hop;      // the move is long enough, and short enough, to be a teleport hop
    uint32_t work_max; // the tracer's work at which a search gives up
} RouteLimits;

// The quick test, which nearly every move passes: a straight line, or a step on or off a ledge.
bool route_is_direct(Tracer *tracer, vec3s from, vec3s to, const RouteLimits *limits);

// For the rest. Returns about the length of a route, or INFINITY if it finds none. A drop or a hop
// counts as the straight line on the ground plane.
float route_find(Tracer *tracer, vec3s from, vec3s to, const RouteLimits *limits);

// Whether a short walk leads to a place that the mesh does not cover (see mesh_covers).
bool route_leads_outside(Tracer *tracer, vec3s from);
