#include "server/relay/plan.h"

#include <float.h>

typedef struct {
    float distance_squared;
    uint16_t slot;
} Candidate;

// The bytes of one entry from each of a receiver's senders that streams.
typedef struct {
    float fine;
    float coarse;
} Demand;

static float streaming_size(const Relay *relay, uint16_t slot, PoseDetail detail) {
    return slot_set_has(&relay->streaming, slot) ? relay->planned_sizes[slot][detail] : 0;
}

static Demand demand_of(const Relay *relay, const Player *receiver) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_common(&receiver->sight.sees, &relay->streaming, slots);
    uint32_t fine = 0;
    uint32_t coarse = 0;
    for (size_t i = 0; i < count; i++) {
        fine += relay->planned_sizes[slots[i]][POSE_DETAIL_FINE];
        coarse += relay->planned_sizes[slots[i]][POSE_DETAIL_COARSE];
    }
    return (Demand){(float)fine, (float)coarse};
}

// Writes the nearest of `slots`, in order, and returns how many.
static size_t rank(const Grid *grid, uint16_t receiver, const uint16_t *slots, size_t count,
                   Candidate nearest[RANKED_MAX]) {
    size_t kept = 0;
    float bound = FLT_MAX;
    for (size_t i = 0; i < count; i++) {
        float squared = grid_distance_squared_mm(&grid->places[receiver], &grid->places[slots[i]]);
        if (squared >= bound) {
            continue;
        }
        size_t at = kept < RANKED_MAX ? kept++ : kept - 1;
        for (; at > 0 && nearest[at - 1].distance_squared > squared; at--) {
            nearest[at] = nearest[at - 1];
        }
        nearest[at] = (Candidate){squared, slots[i]};
        bound = kept == RANKED_MAX ? nearest[kept - 1].distance_squared : bound;
    }
    return kept;
}

static void add(Plan *plan, uint32_t *ring_count, uint16_t slot) {
    plan->ranked[plan->near_count + plan->middle_count] = slot;
    slot_set_add(&plan->fine, slot);
    ++*ring_count;
}

// Returns the bytes a second that they take.
static float add_followed(const Relay *relay, Player *receiver) {
    Plan *plan = &receiver->plan;
    float spent = 0;
    for (uint32_t i = 0; i < plan->follow.count; i++) {
        size_t slot = 0;
        if (map_get(&relay->slots_by_player, &plan->follow.player_ids[i], sizeof(uint32_t),
                    &slot) &&
            slot_set_has(&receiver->sight.sees, (uint16_t)slot) &&
            !slot_set_has(&plan->fine, (uint16_t)slot)) {
            add(plan, &plan->near_count, (uint16_t)slot);
            spent += streaming_size(relay, (uint16_t)slot, POSE_DETAIL_FINE) * NEAR_HZ;
        }
    }
    return spent;
}

// A sender who is still costs nothing, and so takes nobody's place.
static void share_out(const Relay *relay, Player *receiver, float bytes_per_s, Demand demand) {
    Plan *plan = &receiver->plan;
    float spent = add_followed(relay, receiver);
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&receiver->sight.sees, &plan->fine, slots);
    Candidate nearest[RANKED_MAX];
    count = rank(&relay->grid, receiver->slot, slots, count, nearest);

    float above_far = bytes_per_s - demand.coarse * FAR_HZ_MIN;
    size_t next = 0;
    for (uint32_t streams = 0; next < count && streams < NEAR_MAX; next++) {
        float cost = streaming_size(relay, nearest[next].slot, POSE_DETAIL_FINE) * NEAR_HZ;
        if (streams > 0 && (spent + cost > bytes_per_s * NEAR_SHARE_MAX ||
                            (streams >= NEAR_MIN && spent + cost > above_far))) {
            break;
        }
        add(plan, &plan->near_count, nearest[next].slot);
        spent += cost;
        streams += cost > 0;
    }
    for (float spare = (above_far - spent) * MIDDLE_SHARE; next < count; next++) {
        spare -= streaming_size(relay, nearest[next].slot, POSE_DETAIL_FINE) * MIDDLE_HZ;
        if (spare < 0) {
            break;
        }
        add(plan, &plan->middle_count, nearest[next].slot);
    }
}

void plan_make(Relay *relay, Player *receiver, float bytes_per_s) {
    Plan *plan = &receiver->plan;
    plan->expires_us =
        relay->now_us + PLAN_WAIT_US + receiver->sight.sees_count * PLAN_WAIT_PER_PLAYER_US;
    for (uint32_t i = 0; i < plan->near_count + plan->middle_count; i++) {
        slot_set_remove(&plan->fine, plan->ranked[i]);
    }
    plan->near_count = plan->middle_count = 0;

    Demand demand = demand_of(relay, receiver);
    plan->is_roomy = demand.fine * NEAR_HZ <= bytes_per_s;
    if (!plan->is_roomy) {
        share_out(relay, receiver, bytes_per_s, demand);
    }
}
