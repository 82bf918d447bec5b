#include "server/game/collision/route.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>

// A search steps from floor to floor on a grid, which is fine enough to find any doorway.
#define CELL_M 0.4F
// A way along the grid is longer than the one that the player took, by up to about this factor.
#define GRID_EXCESS 1.2F
// How far a step first rises, to get over what is in its way. Each further try doubles it.
#define LIFT_MIN_M 0.375F

enum {
    ARC_BULGES = 9, // that are tried, from each place of the hand
    ARC_PIECES = 6,
    OUTSIDE_WORK_MAX = 40000
};

static const vec3s UP = {{0, 1, 0}};
static const vec3s DOWN = {{0, -1, 0}};

// --- Direct ways. ---

// Asking only whether each piece is clear first is quicker, since most paths fail on that.
static bool follows(Tracer *tracer, const vec3s *points, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (!mesh_is_clear(tracer, points[i - 1], points[i])) {
            return false;
        }
    }
    for (size_t i = 1; i < count; i++) {
        if (!mesh_is_passable(tracer, points[i - 1], points[i]) ||
            mesh_touches(tracer, points[i])) {
            return false;
        }
    }
    return true;
}

// Up to `lift_m` above the higher end, across, and down: off a ledge, onto one, or over a fence.
static bool goes_over(Tracer *tracer, vec3s from, vec3s to, float lift_m) {
    float top = MAX_OF(from.y, to.y) + lift_m;
    vec3s points[] = {from, {{from.x, top, from.z}}, {{to.x, top, to.z}}, to};
    return follows(tracer, points, COUNT_OF(points));
}

bool route_is_direct(Tracer *tracer, vec3s from, vec3s to, const RouteLimits *limits) {
    if (mesh_is_passable(tracer, from, to)) {
        return !mesh_touches(tracer, to);
    }
    float rise_m = to.y - from.y;
    return rise_m != 0 && rise_m <= limits->climb_m && goes_over(tracer, from, to, 0);
}

// Along any parabola from a hand that points no more than 45 degrees up.
static bool goes_from_hand(Tracer *tracer, vec3s from, vec3s hand, vec3s to, uint32_t work_max) {
    float bulge_max_m = MAX_OF(point_ground_distance(hand, to) - (to.y - hand.y), 0) / 4;
    vec3s points[2 + ARC_PIECES] = {from, hand};
    for (int arc = 0; arc < ARC_BULGES && tracer->work < work_max; arc++) {
        float bulge_m = bulge_max_m * (float)arc / (ARC_BULGES - 1);
        for (int i = 1; i <= ARC_PIECES; i++) {
            float t = (float)i / ARC_PIECES;
            points[1 + i] = point_raised(glms_vec3_lerp(hand, to, t), 4 * bulge_m * t * (1 - t));
        }
        if (follows(tracer, points, COUNT_OF(points))) {
            return true;
        }
    }
    return false;
}

// A teleport arc bends over fences and through windows, and the hand may be held round a corner.
static bool goes_by_hop(Tracer *tracer, vec3s from, vec3s to, const RouteLimits *limits) {
    static const float HAND_ASIDE_M[] = {0, 0.35F, -0.35F, 0.7F, -0.7F};
    static const float HAND_HEIGHT_M[] = {1.2F, 1.5F, 0.85F};
    for (int quarters = 0; quarters <= 4 && tracer->work < limits->work_max; quarters++) {
        float lift_m = (limits->jump_m - KNEE_HEIGHT_M - 0.05F) * (float)quarters / 4;
        if (goes_over(tracer, from, to, MAX_OF(lift_m, 0))) {
            return true;
        }
    }
    vec3s aside = glms_vec3_crossn(glms_vec3_sub(to, from), UP);
    for (size_t i = 0; i < COUNT_OF(HAND_ASIDE_M); i++) {
        for (size_t j = 0; j < COUNT_OF(HAND_HEIGHT_M); j++) {
            vec3s hand = point_raised(glms_vec3_muladds(aside, HAND_ASIDE_M[i], from),
                                      HAND_HEIGHT_M[j] - KNEE_HEIGHT_M);
            if (goes_from_hand(tracer, from, hand, to, limits->work_max)) {
                return true;
            }
        }
    }
    return false;
}

// --- Steps. ---

typedef struct {
    vec3s knee;
    float length_m; // INFINITY if there is no way
} Step;

// Comes down on the floor under `above`, having found the way blocked at `blocked_m` over the feet.
static Step land(Tracer *tracer, vec3s from, vec3s above, float blocked_m) {
    float floor_m = mesh_cast(tracer, above, DOWN, INFINITY).distance_m;
    if (isinf(floor_m)) {
        return (Step){above, glms_vec3_distance(from, above) + blocked_m}; // over a chasm
    }
    float rise_m = KNEE_HEIGHT_M - floor_m;
    vec3s knee = point_raised(above, rise_m);
    // The ray that found the floor has shown that the way down is clear.
    bool fits = rise_m > 0 ? mesh_is_clear(tracer, above, knee)
                           : rise_m > -KNEE_HEIGHT_M || mesh_is_passable(tracer, above, knee);
    float climbed_m = MAX_OF(knee.y - from.y, 0);
    float length_m =
        hypotf(point_ground_distance(from, knee), climbed_m) + 2 * MAX_OF(blocked_m - climbed_m, 0);
    return (Step){knee, fits ? length_m : INFINITY};
}

// To the floor at (x, z), over whatever is in the way. Falling adds nothing to its length.
static Step step_to(Tracer *tracer, vec3s from, float x, float z, float climb_m) {
    vec3s beside = {{x, from.y, z}};
    if (mesh_is_passable(tracer, from, beside)) {
        return land(tracer, from, beside, 0);
    }
    float headroom_m = mesh_cast(tracer, from, UP, INFINITY).distance_m - MESH_GAP_MIN_MM / 1000.0F;
    float lift_max_m = MIN_OF(climb_m - KNEE_HEIGHT_M, headroom_m);
    for (float tried_m = 0; tried_m < lift_max_m;) {
        float lift_m = MIN_OF(MAX_OF(2 * tried_m, LIFT_MIN_M), lift_max_m);
        vec3s top = point_raised(from, lift_m);
        vec3s above = point_raised(beside, lift_m);
        if (mesh_is_passable(tracer, top, above) && mesh_is_passable(tracer, from, top)) {
            return land(tracer, from, above, KNEE_HEIGHT_M + tried_m);
        }
        tried_m = lift_m;
    }
    return (Step){from, INFINITY};
}

// Straight on as a map shows it, up and down with the ground, and over nothing that stands on it.
static bool goes_overland(Tracer *tracer, vec3s from, vec3s to, const RouteLimits *limits) {
    int count = (int)ceilf(point_ground_distance(from, to) / CELL_M);
    Step step = {from, 0};
    for (int i = 1; i < count; i++) {
        vec3s next = glms_vec3_lerp(from, to, (float)i / (float)count);
        step = step_to(tracer, step.knee, next.x, next.z, KNEE_HEIGHT_M + LIFT_MIN_M);
        if (isinf(step.length_m) || tracer->work >= limits->work_max ||
            mesh_touches(tracer, step.knee)) {
            return false;
        }
    }
    return count > 1 && mesh_is_passable(tracer, step.knee, to);
}

// --- Searching: A*, from floor to floor. ---

typedef struct {
    int32_t x;
    int32_t z;
    int32_t storey; // tells apart the floors that lie over each other
} Cell;

typedef struct {
    Cell cell;
    vec3s knee;
    float walked_m;
    float estimate_m; // of the whole route through here
} Node;

typedef struct {
    Tracer *tracer;
    const RouteLimits *limits;
    vec3s start;
    const vec3s *goal; // or NULL, to spread evenly
    ARRAY(Node) open;
    Map closed; // of cells
} Search;

static Cell cell_at(int32_t x, int32_t z, float height) {
    return (Cell){x, z, (int32_t)floorf(height)};
}

static bool is_closed(const Search *search, Cell cell) {
    return map_get(&search->closed, &cell, sizeof cell, NULL);
}

static float estimate(const Search *search, vec3s knee, float walked_m) {
    return walked_m + (search->goal ? point_ground_distance(knee, *search->goal) : 0);
}

static void open_neighbour(Search *search, const Node *node, int32_t x, int32_t z) {
    vec3s beside = {
        {search->start.x + (float)x * CELL_M, node->knee.y, search->start.z + (float)z * CELL_M}};
    float length_max_m = search->limits->walk_m * GRID_EXCESS;
    float spare_m = length_max_m - estimate(search, beside, node->walked_m + CELL_M);
    if (spare_m < 0 || is_closed(search, cell_at(x, z, beside.y))) {
        return;
    }
    float climb_m = MIN_OF(search->limits->climb_m, spare_m + 2 * KNEE_HEIGHT_M);
    Step step = step_to(search->tracer, node->knee, beside.x, beside.z, climb_m);
    float walked_m = node->walked_m + step.length_m;
    float estimate_m = estimate(search, step.knee, walked_m);
    if (estimate_m <= length_max_m) {
        ARRAY_PUSH(&search->open,
                   (Node){cell_at(x, z, step.knee.y), step.knee, walked_m, estimate_m});
    }
}

static void open_neighbours(Search *search, const Node *node) {
    for (int32_t i = 0; i < 9; i++) {
        open_neighbour(search, node, node->cell.x + i % 3 - 1, node->cell.z + i / 3 - 1);
    }
}

// Only the rim of the search is open, so looking through it costs less than a node's rays.
static Node take_best(Search *search) {
    Node *nodes = search->open.items;
    size_t best = 0;
    for (size_t i = 1; i < search->open.count; i++) {
        best = nodes[i].estimate_m < nodes[best].estimate_m ? i : best;
    }
    Node node = nodes[best];
    nodes[best] = nodes[--search->open.count];
    return node;
}

static Search search_begin(Tracer *tracer, vec3s from, const vec3s *goal,
                           const RouteLimits *limits) {
    Search search = {.tracer = tracer, .limits = limits, .start = from, .goal = goal};
    Node first = {.cell = cell_at(0, 0, from.y), .knee = from};
    map_put(&search.closed, &first.cell, sizeof first.cell, 0);
    open_neighbours(&search, &first);
    return search;
}

// Gives the places that can be reached, the most promising first.
static bool search_next(Search *search, Node *node) {
    while (search->open.count > 0 && search->tracer->work < search->limits->work_max) {
        *node = take_best(search);
        if (!is_closed(search, node->cell) && !mesh_touches(search->tracer, node->knee)) {
            map_put(&search->closed, &node->cell, sizeof node->cell, 0);
            open_neighbours(search, node);
            return true;
        }
    }
    return false;
}

static void search_end(Search *search) {
    free(search->open.items);
    map_free(&search->closed);
}

float route_find(Tracer *tracer, vec3s from, vec3s to, const RouteLimits *limits) {
    if (tracer->work >= limits->work_max || mesh_touches(tracer, to)) {
        return INFINITY;
    }
    float straight_m = point_ground_distance(from, to);
    if ((limits->may_hop && goes_by_hop(tracer, from, to, limits)) ||
        goes_overland(tracer, from, to, limits)) {
        return straight_m;
    }
    float length_m = INFINITY;
    Search search = search_begin(tracer, from, &to, limits);
    for (Node node; isinf(length_m) && search_next(&search, &node);) {
        if (route_is_direct(tracer, node.knee, to, limits)) {
            length_m = MAX_OF(node.estimate_m / GRID_EXCESS, straight_m);
        }
    }
    search_end(&search);
    return length_m;
}

bool route_leads_outside(Tracer *tracer, vec3s from) {
    RouteLimits limits = {.walk_m = MESH_WIDTH_MAX_M,
                          .climb_m = 2 * KNEE_HEIGHT_M,
                          .work_max = tracer->work + OUTSIDE_WORK_MAX};
    bool found = false;
    Search search = search_begin(tracer, from, NULL, &limits);
    for (Node node; !found && search_next(&search, &node);) {
        found = !mesh_covers(tracer, node.knee);
    }
    search_end(&search);
    return found;
}
