#include "server/relay/plan.h"

#include <float.h>
#include <math.h>

#define LAP_STEPS_PER_DOUBLING 4
#define LAP_MIN_S 0.04f

typedef struct {
    float distance_squared;
    Ranked sender;
} Candidate;

// The nearest so far, in order.
typedef struct {
    size_t count;
    Candidate items[RANKED_MAX];
} Ranking;

// The bytes of one entry from each of a receiver's senders that streams.
typedef struct {
    float fine;
    float coarse;
} Demand;

void plan_clear(Player *receiver) {
    Plan *plan = &receiver->plan;
    for (uint32_t i = 0; i < plan->near_count + plan->middle_count; i++) {
        receiver->sent[plan->ranked[i].slot] = plan->ranked[i].sent;
        slot_set_remove(&plan->is_ranked, plan->ranked[i].slot);
    }
    plan->followed_count = plan->near_count = plan->middle_count = 0;
    plan->expires_us = 0;
}

void plan_hasten(const Relay *relay, Player *receiver) {
    receiver->plan.expires_us = MIN_OF(receiver->plan.expires_us, relay->now_us + PLAN_WAIT_US);
}

void plan_notice(const Relay *relay, Player *receiver, uint16_t slot) {
    const Place *places = relay->grid.places;
    float within = receiver->plan.ranked_within;
    if (within == 0 || grid_distance_squared_mm(&places[receiver->slot], &places[slot]) <= within) {
        plan_hasten(relay, receiver);
    }
}

void plan_forget(Player *receiver, uint16_t slot) {
    if (slot_set_has(&receiver->plan.is_ranked, slot)) {
        plan_clear(receiver);
    }
}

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

static void insert(Ranking *ranking, Candidate candidate) {
    size_t at = ranking->count;
    for (; at > 0 && ranking->items[at - 1].distance_squared > candidate.distance_squared; at--) {
        if (at < RANKED_MAX) {
            ranking->items[at] = ranking->items[at - 1];
        }
    }
    if (at < RANKED_MAX) {
        ranking->items[at] = candidate;
    }
    ranking->count += ranking->count < RANKED_MAX;
}

static void rank_within(const Grid *grid, const Player *receiver, float bound, Ranking *ranking) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&receiver->sight.sees, &receiver->plan.is_ranked, slots);
    const Place here = grid->places[receiver->slot];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        slots[kept] = slots[i];
        kept += grid_distance_squared_mm(&here, &grid->places[slots[i]]) <= bound;
    }
    ranking->count = 0;
    for (size_t i = 0; i < kept; i++) {
        insert(ranking, (Candidate){grid_distance_squared_mm(&here, &grid->places[slots[i]]),
                                    {slots[i], receiver->sent[slots[i]]}});
    }
}

// Most of a crowd is ruled out at once by how far the ranking reached last time.
static void rank(const Grid *grid, Player *receiver, Ranking *ranking) {
    Plan *plan = &receiver->plan;
    rank_within(grid, receiver, plan->ranked_within, ranking);
    if (ranking->count < RANKED_MAX) {
        rank_within(grid, receiver, FLT_MAX, ranking);
    }
    plan->ranked_within =
        ranking->count < RANKED_MAX ? 0 : ranking->items[RANKED_MAX - 1].distance_squared * 1.3f;
}

static void add(Plan *plan, uint32_t *ring_count, Ranked sender) {
    plan->ranked[plan->near_count + plan->middle_count] = sender;
    slot_set_add(&plan->is_ranked, sender.slot);
    ++*ring_count;
}

// Returns the bytes a second that they take.
static float add_followed(const Relay *relay, Player *receiver) {
    Plan *plan = &receiver->plan;
    float spent = 0;
    for (uint32_t i = 0; i < plan->follow.count; i++) {
        size_t found = PEERS_MAX;
        map_get(&relay->slots_by_player, &plan->follow.player_ids[i], sizeof(uint32_t), &found);
        uint16_t slot = (uint16_t)found;
        if (slot_set_has(&receiver->sight.sees, slot) && !slot_set_has(&plan->is_ranked, slot)) {
            add(plan, &plan->near_count, (Ranked){slot, receiver->sent[slot]});
            spent += streaming_size(relay, slot, POSE_DETAIL_FINE) * NEAR_HZ;
        }
    }
    plan->followed_count = plan->near_count;
    return spent;
}

// Returns what they leave of the budget. A sender who is still costs nothing, and so takes nobody's
// place.
static float add_near(const Relay *relay, Player *receiver, float bytes_per_s, float far_bytes,
                      Ranking *ranking) {
    Plan *plan = &receiver->plan;
    float spent = add_followed(relay, receiver);
    rank(&relay->grid, receiver, ranking);
    float most = bytes_per_s * NEAR_SHARE_MAX;
    float spare = fminf(bytes_per_s - far_bytes * FAR_HZ / FAR_SHARE_MAX, bytes_per_s / 2);
    for (uint32_t i = 0, streams = 0; i < ranking->count && streams < NEAR_MAX; i++) {
        Ranked sender = ranking->items[i].sender;
        float cost = streaming_size(relay, sender.slot, POSE_DETAIL_FINE) * NEAR_HZ;
        if (streams > 0 && spent + cost > (streams < NEAR_MIN ? most : spare)) {
            break;
        }
        add(plan, &plan->near_count, sender);
        spent += cost;
        streams += cost > 0;
    }
    return bytes_per_s - fminf(spent, most);
}

// Laps come in steps, so that the receivers in one crowd have the same, and sweep together.
static float lap_for(float far_bytes, float bytes_per_s) {
    float wanted = fmaxf(far_bytes * FAR_HZ, bytes_per_s * FAR_SHARE_MIN);
    float lap_s = fmaxf(far_bytes / fminf(wanted, bytes_per_s * FAR_SHARE_MAX), LAP_MIN_S);
    float steps = ceilf(log2f(lap_s * FAR_HZ) * LAP_STEPS_PER_DOUBLING - 0.01f);
    return exp2f(steps / LAP_STEPS_PER_DOUBLING) / FAR_HZ;
}

// The middle are as many of the ranked as can have fine detail at the rate of the far, or better.
static void share_out(const Relay *relay, Player *receiver, float bytes_per_s, float far_bytes) {
    Plan *plan = &receiver->plan;
    Ranking ranking;
    float spare = add_near(relay, receiver, bytes_per_s, far_bytes, &ranking);
    size_t next = plan->near_count - plan->followed_count;
    for (size_t i = 0; i < next; i++) {
        far_bytes -= streaming_size(relay, ranking.items[i].sender.slot, POSE_DETAIL_COARSE);
    }
    float lap_s = lap_for(far_bytes, spare);
    plan->lap_us = (uint32_t)(lap_s * US_PER_S);
    for (float lap_bytes = far_bytes; next < ranking.count; next++) {
        Ranked sender = ranking.items[next].sender;
        lap_bytes += streaming_size(relay, sender.slot, POSE_DETAIL_FINE) -
                     streaming_size(relay, sender.slot, POSE_DETAIL_COARSE);
        if (lap_bytes / lap_s > spare) {
            break;
        }
        add(plan, &plan->middle_count, sender);
    }
}

static void make(const Relay *relay, Player *receiver, float bytes_per_s) {
    Plan *plan = &receiver->plan;
    plan_clear(receiver);
    plan->expires_us = relay->now_us + PLAN_WAIT_US;
    plan->lap_us = 0;
    Demand demand = demand_of(relay, receiver);
    if (demand.fine * NEAR_HZ > bytes_per_s) {
        share_out(relay, receiver, bytes_per_s, demand.coarse);
        plan->expires_us += receiver->sight.sees_count * PLAN_WAIT_PER_PLAYER_US;
    }
}

static void reorder(const Grid *grid, Player *receiver) {
    Plan *plan = &receiver->plan;
    Ranked *senders = plan->ranked + plan->followed_count;
    Ranking ranking;
    ranking.count = 0;
    for (uint32_t i = 0; i < plan->near_count + plan->middle_count - plan->followed_count; i++) {
        insert(&ranking, (Candidate){grid_distance_squared_mm(&grid->places[receiver->slot],
                                                              &grid->places[senders[i].slot]),
                                     senders[i]});
    }
    for (size_t i = 0; i < ranking.count; i++) {
        senders[i] = ranking.items[i].sender;
    }
}

void plan_update(const Relay *relay, Player *receiver, float bytes_per_s) {
    Plan *plan = &receiver->plan;
    if (relay->now_us >= plan->expires_us) {
        make(relay, receiver, bytes_per_s);
    } else if (relay->now_us >= plan->reorder_us) {
        reorder(&relay->grid, receiver);
    } else {
        return;
    }
    plan->reorder_us = relay->now_us + REORDER_WAIT_US;
}
