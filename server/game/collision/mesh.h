// A space's collision mesh, and the questions that can be asked of its triangles. Embree holds
// them. A triangle stops things from both sides.
//
// Points are in metres from the middle of the mesh, so that floats are as exact far from the
// origin as at it. A mesh never changes, and may be made on one thread and used on another.
#pragma once

#include "gltf/mesh.h"
#include "protocol/root.h"

enum {
    MESH_WIDTH_MAX_M = 40000, // on each axis; a float is exact to 2 mm within it
    MESH_GAP_MIN_MM = 200     // no body fits through less, as between the bars of a gate
};

typedef struct CollisionMesh CollisionMesh;

// Asks questions of a mesh, and counts what they cost, so that a search can be bounded by
// something that is the same in every run.
typedef struct {
    const CollisionMesh *mesh;
    uint32_t work; // a ray is 1
} Tracer;

typedef struct {
    float distance_m; // INFINITY if nothing was hit
    bool from_behind; // as when the ray began inside a solid
} RayHit;

// NULL on failure. The triangles are not needed afterwards. `sibling` is any other mesh of the same
// load, or NULL: they share Embree's device, of which a process can have only about a thousand.
CollisionMesh *mesh_create(const GltfTriangle *triangles, size_t count,
                           const CollisionMesh *sibling, Error *error);
void mesh_destroy(CollisionMesh *mesh);

vec3s mesh_point(const CollisionMesh *mesh, Position position);
Position mesh_position(const CollisionMesh *mesh, vec3s point);

// The height of its lowest corner.
float mesh_bottom(const CollisionMesh *mesh);

// `direction` has a length of 1.
RayHit mesh_cast(Tracer *tracer, vec3s from, vec3s direction, float length_m);

// Whether the line crosses no triangle.
bool mesh_is_clear(Tracer *tracer, vec3s from, vec3s to);

// Whether the line is clear, and goes through no gap under MESH_GAP_MIN_MM. It may graze a wall.
bool mesh_is_passable(Tracer *tracer, vec3s from, vec3s to);

// Whether the point is so near a triangle that rounding could put it on either side.
bool mesh_touches(Tracer *tracer, vec3s point);

// Whether the point is inside a solid or under the ground, going by which way the triangles above
// it face. A roof that has only an upper side looks the same.
bool mesh_covers(Tracer *tracer, vec3s point);

// The height of the highest edge of a floor that is within `radius_m` of the point on the ground
// plane, and from `below_m` under it to `above_m` over it. -INFINITY if there is none.
float mesh_find_ledge(Tracer *tracer, vec3s point, float radius_m, float below_m, float above_m);

static inline vec3s point_raised(vec3s point, float height_m) {
    point.y += height_m;
    return point;
}

static inline float point_ground_distance(vec3s a, vec3s b) {
    return glms_vec2_distance((vec2s){{a.x, a.z}}, (vec2s){{b.x, b.z}});
}
