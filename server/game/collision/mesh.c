#include "server/game/collision/mesh.h"

#include "base/memory.h"
#include "protocol/limits.h"

#include <assert.h>
#include <embree3/rtcore.h>
#include <stdlib.h>

#define SKIN_M 0.01F // well above the rounding of a point, anywhere in a mesh
#define GAP_MIN_M (MESH_GAP_MIN_MM / 1000.0F)
#define FLOOR_UPRIGHTNESS_MIN 0.5F // the cosine of the steepest slope that makes a ledge

enum {
    NEAR_EDGES_MAX = 64, // that are compared, along a metre of a line
    CROSSINGS_MAX = 64   // that are counted, above a point
};

typedef struct {
    vec3s corners[3];
} Triangle;

struct CollisionMesh {
    RTCDevice device;
    RTCScene scene;
    const Triangle *triangles; // the scene's own
    double middle_m[3];
    float bottom;
};

// --- Making one. ---

static bool measure(CollisionMesh *mesh, const GltfTriangle *triangles, size_t count,
                    Error *error) {
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < 3 * count; i++) {
            low = MIN_OF(low, triangles[i / 3].corners[i % 3][axis]);
            high = MAX_OF(high, triangles[i / 3].corners[i % 3][axis]);
        }
        if (high - low > MESH_WIDTH_MAX_M) {
            return error_set(error, "it is %.0f m across, and the limit is %d. Is it in metres?",
                             high - low, MESH_WIDTH_MAX_M);
        }
        if (fmaxf(-low, high) > COORDINATE_MAX_MM / 1000.0) {
            return error_set(error, "it lies more than %d km from the origin",
                             COORDINATE_MAX_MM / 1000000);
        }
        mesh->middle_m[axis] = round((low + high) / 2.0);
        if (axis == 1) {
            mesh->bottom = (float)(low - mesh->middle_m[axis]);
        }
    }
    return true;
}

static bool build(CollisionMesh *mesh, const GltfTriangle *triangles, size_t count) {
    mesh->scene = rtcNewScene(mesh->device);
    // A robust scene lets no ray slip between two triangles that share an edge.
    rtcSetSceneFlags(mesh->scene, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
    RTCGeometry geometry = rtcNewGeometry(mesh->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    vec3s *corners = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof *corners, 3 * count);
    uint32_t *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                RTC_FORMAT_UINT3, 3 * sizeof *indices, count);
    if (!corners || !indices) {
        rtcReleaseGeometry(geometry);
        return false;
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        indices[i] = i;
        for (int axis = 0; axis < 3; axis++) {
            corners[i].raw[axis] =
                (float)(triangles[i / 3].corners[i % 3][axis] - mesh->middle_m[axis]);
        }
    }
    mesh->triangles = (const Triangle *)corners;
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(mesh->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(mesh->scene);
    return rtcGetDeviceError(mesh->device) == RTC_ERROR_NONE;
}

CollisionMesh *mesh_create(const GltfTriangle *triangles, size_t count,
                           const CollisionMesh *sibling, Error *error) {
    if (count == 0) {
        error_set(error, "its scene has no triangles");
        return NULL;
    }
    CollisionMesh *mesh = memory_alloc(1, sizeof *mesh);
    if (!measure(mesh, triangles, count, error)) {
        free(mesh);
        return NULL;
    }
    if (sibling) {
        mesh->device = sibling->device;
        rtcRetainDevice(mesh->device);
    } else {
        // With one thread, which is the caller's, the same triangles always give the same tree.
        mesh->device = rtcNewDevice("threads=1,hugepages=0");
    }
    if (!mesh->device || !build(mesh, triangles, count)) {
        error_set(error,
                  "Embree could not index it, for want of memory or of a processor it knows");
        mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

void mesh_destroy(CollisionMesh *mesh) {
    if (mesh && mesh->device) {
        rtcReleaseScene(mesh->scene);
        rtcReleaseDevice(mesh->device);
    }
    free(mesh);
}

vec3s mesh_point(const CollisionMesh *mesh, Position position) {
    vec3s point;
    for (int axis = 0; axis < 3; axis++) {
        point.raw[axis] = (float)(position.mm[axis] / 1000.0 - mesh->middle_m[axis]);
    }
    return point;
}

Position mesh_position(const CollisionMesh *mesh, vec3s point) {
    const double *middle = mesh->middle_m;
    return position_from_metres(
        (double[]){point.x + middle[0], point.y + middle[1], point.z + middle[2]});
}

float mesh_bottom(const CollisionMesh *mesh) {
    return mesh->bottom;
}

// --- Rays. ---

static struct RTCRay ray_of(vec3s from, vec3s direction, float length_m) {
    return (struct RTCRay){.org_x = from.x,
                           .org_y = from.y,
                           .org_z = from.z,
                           .dir_x = direction.x,
                           .dir_y = direction.y,
                           .dir_z = direction.z,
                           .tfar = length_m,
                           .mask = UINT32_MAX};
}

RayHit mesh_cast(Tracer *tracer, vec3s from, vec3s direction, float length_m) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit cast = {ray_of(from, direction, length_m),
                             {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(tracer->mesh->scene, &context, &cast);
    tracer->work++;
    if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return (RayHit){INFINITY, false};
    }
    vec3s normal = {{cast.hit.Ng_x, cast.hit.Ng_y, cast.hit.Ng_z}};
    return (RayHit){cast.ray.tfar, glms_vec3_dot(normal, direction) > 0};
}

static bool is_blocked(Tracer *tracer, vec3s from, vec3s direction, float length_m) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRay ray = ray_of(from, direction, length_m);
    rtcOccluded1(tracer->mesh->scene, &context, &ray);
    tracer->work++;
    return ray.tfar < 0;
}

// The ray goes on a little, so that a line cannot end in a wall and the next begin beyond it.
bool mesh_is_clear(Tracer *tracer, vec3s from, vec3s to) {
    vec3s line = glms_vec3_sub(to, from);
    float length_m = glms_vec3_norm(line);
    return length_m == 0 ||
           !is_blocked(tracer, from, glms_vec3_divs(line, length_m), length_m + SKIN_M);
}

bool mesh_touches(Tracer *tracer, vec3s point) {
    for (int axis = 0; axis < 3; axis++) {
        vec3s from = point;
        vec3s direction = {0};
        from.raw[axis] -= SKIN_M;
        direction.raw[axis] = 1;
        if (is_blocked(tracer, from, direction, 2 * SKIN_M)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    float distance_m;
    int leaves; // 1 out of a solid, and -1 into one
} Crossing;

typedef struct {
    struct RTCIntersectContext context; // first, since Embree hands back its address
    Crossing items[CROSSINGS_MAX];
    size_t count;
} Crossings;

static void note_crossing(const struct RTCFilterFunctionNArguments *found) {
    Crossings *crossings = (Crossings *)found->context;
    assert(found->N == 1); // so the packets are a plain ray and a plain hit
    bool leaves = ((const struct RTCHit *)found->hit)->Ng_y > 0;
    // Where two solids meet, the ray enters the second before it leaves the first.
    float distance_m = ((const struct RTCRay *)found->ray)->tfar + (leaves ? SKIN_M : 0);
    if (crossings->count < CROSSINGS_MAX) {
        crossings->items[crossings->count++] = (Crossing){distance_m, leaves ? 1 : -1};
    }
    found->valid[0] = 0; // so that the ray goes on
}

static int compare_crossings(const void *a, const void *b) {
    float first = ((const Crossing *)a)->distance_m;
    float second = ((const Crossing *)b)->distance_m;
    return (first > second) - (first < second);
}

// Solids overlap in real levels, so the first triangle alone does not tell.
bool mesh_covers(Tracer *tracer, vec3s point) {
    Crossings crossings = {0};
    rtcInitIntersectContext(&crossings.context);
    crossings.context.filter = note_crossing;
    // A ray through an edge would count both its triangles, and a plumb line often finds one.
    struct RTCRay ray = ray_of(point, (vec3s){{0.00137F, 1, 0.00071F}}, INFINITY);
    rtcOccluded1(tracer->mesh->scene, &crossings.context, &ray);
    tracer->work += 1 + (uint32_t)crossings.count;

    qsort(crossings.items, crossings.count, sizeof *crossings.items, compare_crossings);
    int left = 0;
    for (size_t i = 0; i < crossings.count && left <= 0; i++) {
        left += crossings.items[i].leaves;
    }
    return left > 0;
}

// --- Edges near a point or a line. ---

static void visit_near(Tracer *tracer, vec3s centre, float radius_m, RTCPointQueryFunction visit,
                       void *search) {
    struct RTCPointQuery sphere = {.x = centre.x, .y = centre.y, .z = centre.z, .radius = radius_m};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(tracer->mesh->scene, &sphere, &context, visit, search);
    tracer->work++;
}

// Most triangles that a search meets are the ground, and this is the quick way to pass them over.
static bool is_below(const Triangle *triangle, float height) {
    const vec3s *corners = triangle->corners;
    return corners[0].y < height && corners[1].y < height && corners[2].y < height;
}

static vec3s nearest_on_line(vec3s from, vec3s to, vec3s point) {
    vec3s line = glms_vec3_sub(to, from);
    float squared = glms_vec3_norm2(line);
    float along = squared > 0 ? glms_vec3_dot(glms_vec3_sub(point, from), line) / squared : 0;
    return glms_vec3_lerpc(from, to, along);
}

typedef struct {
    vec3s from;
    vec3s to;
} Line;

// How far along the line it meets a plane, from 0 to 1 between its ends; or NAN if it never does.
static float meet_plane(Line line, vec3s on_plane, vec3s normal) {
    float across = glms_vec3_dot(glms_vec3_sub(line.to, line.from), normal);
    return across != 0 ? glms_vec3_dot(glms_vec3_sub(on_plane, line.from), normal) / across : NAN;
}

// The point of the edge that is nearest to the line.
static vec3s approach(Line line, Line edge) {
    vec3s way = glms_vec3_sub(edge.to, edge.from);
    // This plane holds the edge, and the shortest way between the two.
    vec3s normal = glms_vec3_cross(way, glms_vec3_cross(glms_vec3_sub(line.to, line.from), way));
    float along = meet_plane(line, edge.from, normal);
    return nearest_on_line(edge.from, edge.to,
                           glms_vec3_lerpc(line.from, line.to, isnan(along) ? 0 : along));
}

// Whether the line passes between two edges where they are too close together. `near` is the point
// of the first that is nearest to the line.
static bool squeezes(Line line, Line first, vec3s near, Line second) {
    vec3s across = glms_vec3_sub(nearest_on_line(second.from, second.to, near), near);
    float along =
        meet_plane(line, near, glms_vec3_cross(glms_vec3_sub(first.to, first.from), across));
    if (isnan(along) || along < 0 || along > 1) {
        return false;
    }
    vec3s point = glms_vec3_lerp(line.from, line.to, along);
    vec3s one_side = glms_vec3_sub(nearest_on_line(first.from, first.to, point), point);
    vec3s other_side = glms_vec3_sub(nearest_on_line(second.from, second.to, point), point);
    return glms_vec3_norm(one_side) + glms_vec3_norm(other_side) < GAP_MIN_M &&
           glms_vec3_dot(glms_vec3_normalize(one_side), glms_vec3_normalize(other_side)) < -0.8F;
}

typedef struct {
    Tracer *tracer;
    Line line;
    Line edges[NEAR_EDGES_MAX];
    vec3s sides[NEAR_EDGES_MAX]; // the way from the line to each
    size_t count;
    bool squeezed;
} GapSearch;

static void note_edge(GapSearch *search, Line edge, vec3s near, vec3s side) {
    for (size_t i = 0; i < search->count && !search->squeezed; i++) {
        Line known = search->edges[i];
        if (glms_vec3_eqv(known.from, edge.to) && glms_vec3_eqv(known.to, edge.from)) {
            return; // from the triangle on its other side
        }
        if (glms_vec3_dot(side, search->sides[i]) <= 0) {
            search->tracer->work++;
            search->squeezed = squeezes(search->line, edge, near, known);
        }
    }
    if (search->count < NEAR_EDGES_MAX) {
        search->sides[search->count] = side;
        search->edges[search->count++] = edge;
    }
}

static bool look_for_gap(struct RTCPointQueryFunctionArguments *found) {
    GapSearch *search = found->userPtr;
    const Triangle *triangle = &search->tracer->mesh->triangles[found->primID];
    Line line = search->line;
    if (search->squeezed || is_below(triangle, MIN_OF(line.from.y, line.to.y) - GAP_MIN_M)) {
        return false;
    }
    search->tracer->work += 2;
    for (int i = 0; i < 3 && !search->squeezed; i++) {
        Line edge = {triangle->corners[i], triangle->corners[(i + 1) % 3]};
        vec3s near = approach(line, edge);
        vec3s side = glms_vec3_sub(near, nearest_on_line(line.from, line.to, near));
        if (glms_vec3_norm(side) < GAP_MIN_M) {
            note_edge(search, edge, near, side);
        }
    }
    return false;
}

bool mesh_is_passable(Tracer *tracer, vec3s from, vec3s to) {
    if (!mesh_is_clear(tracer, from, to)) {
        return false;
    }
    // Embree searches spheres, so a long line goes in pieces.
    float length_m = glms_vec3_distance(from, to);
    float pieces = ceilf(length_m);
    GapSearch search;
    search.tracer = tracer;
    search.squeezed = false;
    for (int i = 0; i < (int)pieces && !search.squeezed; i++) {
        search.line.from = glms_vec3_lerp(from, to, (float)i / pieces);
        search.line.to = glms_vec3_lerp(from, to, (float)(i + 1) / pieces);
        search.count = 0;
        visit_near(tracer, glms_vec3_center(search.line.from, search.line.to),
                   length_m / pieces / 2 + GAP_MIN_M, look_for_gap, &search);
    }
    return !search.squeezed;
}

typedef struct {
    Tracer *tracer;
    vec3s point;
    float radius_m;
    float lowest;
    float highest;
    float best;
} LedgeSearch;

static bool look_for_ledge(struct RTCPointQueryFunctionArguments *found) {
    LedgeSearch *search = found->userPtr;
    const Triangle *triangle = &search->tracer->mesh->triangles[found->primID];
    if (is_below(triangle, MAX_OF(search->lowest, search->best))) {
        return false;
    }
    const vec3s *corners = triangle->corners;
    vec3s normal = glms_vec3_crossn(glms_vec3_sub(corners[1], corners[0]),
                                    glms_vec3_sub(corners[2], corners[0]));
    search->tracer->work++;
    for (int i = 0; i < 3 && fabsf(normal.y) >= FLOOR_UPRIGHTNESS_MIN; i++) {
        vec3s near = nearest_on_line(corners[i], corners[(i + 1) % 3], search->point);
        bool is_ceiling = normal.y < 0 && near.y > search->point.y + GAP_MIN_M;
        if (!is_ceiling && near.y >= search->lowest && near.y <= search->highest &&
            point_ground_distance(near, search->point) <= search->radius_m) {
            search->best = MAX_OF(search->best, near.y);
        }
    }
    return false;
}

float mesh_find_ledge(Tracer *tracer, vec3s point, float radius_m, float below_m, float above_m) {
    LedgeSearch search = {tracer, point, radius_m, point.y - below_m, point.y + above_m, -INFINITY};
    visit_near(tracer, point, hypotf(radius_m, MAX_OF(below_m, above_m)), look_for_ledge, &search);
    return search.best;
}
