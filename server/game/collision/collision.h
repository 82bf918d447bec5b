// The rules of walls and floors: where a player can move, stand and reach.
//
// They are for stopping cheats, and are no physics. Each game runs its own character controller,
// so they let through all that a reasonable one can do. docs/walls.md has them in full.
#pragma once

#include "base/rate.h"
#include "server/game/collision/mesh.h"

enum {
    JUMP_HEIGHT_DEFAULT_M = 2,
    REACH_HEIGHT_MM = 1500 // how far above or below the feet a thing may be, with no mesh to go by
};

// What is solid in one space.
typedef struct {
    const CollisionMesh *mesh; // NULL if nothing is, and then only collision_reach may be called
    float jump_m;              // how far feet may rise above the floor that they left
    bool has_hollow_solids;    // players belong inside a shape whose triangles face outwards
} Collider;

// What is remembered of one player between moves.
typedef struct {
    float apex;           // the highest that their present jump can go
    uint64_t took_off_us; // NEVER_US until their first move
    // Their jump may have begun unseen, up to this far away. The doubt lapses at that time.
    float doubt_m;
    uint64_t doubt_ends_us;
    uint64_t moved_us;
    Rate searches;
} Footing;

// One move, with what is known of how it came about.
typedef struct {
    Position from;
    Position to;
    uint32_t moves_missed; // that the client sent between the two
    uint64_t now_us;
    float speed_m_per_s;
    float hop_m;
    float allowance_m;  // the most that the player can pay for
    Rate *all_searches; // of the whole world
} Stride;

typedef enum {
    STRIDE_ALLOWED,
    STRIDE_TOO_LONG,
    STRIDE_BLOCKED,
    STRIDE_FLYING,
    STRIDE_FELL_OUT // of the world: there is no floor left to land on
} StrideVerdict;

// For a player who has been put at this place. What their searches have cost stays.
void collision_place(const Collider *collider, Footing *footing, Position position,
                     uint64_t now_us);

// If the move is allowed, `cost_m` is the distance to charge for it.
StrideVerdict collision_judge(const Collider *collider, Footing *footing, const Stride *stride,
                              double *cost_m);

// Moves a place down to the floor under it. False if there is none.
bool collision_drop(const Collider *collider, Position *position);

typedef enum {
    PLACE_FREE,     // on a floor, or in the air over one
    PLACE_ENCLOSED, // on a floor, but inside a solid
    PLACE_NO_FLOOR
} PlaceKind;

// It adds what it cost to `work`, which may be that of a search.
PlaceKind collision_classify(const Collider *collider, Position position, uint32_t *work);

// Moves a place up to the first surface over it that is free. False if there is none.
bool collision_lift(const Collider *collider, Position *position);

// The height of the first thing over a place, in metres above it; or INFINITY.
float collision_headroom(const Collider *collider, Position position);

typedef enum {
    REACH_CLEAR,
    REACH_OFF_LEVEL, // with no mesh, the thing's own height is all that is known of the ground
    REACH_FROM_AIR,
    REACH_BLOCKED
} ReachVerdict;

// Whether a player has their feet on the ground, and nothing between them and a thing. Distance is
// for the caller to check. What the thing is itself inside, such as a tree's trunk, does not count.
ReachVerdict collision_reach(const Collider *collider, Position player, Position thing);
