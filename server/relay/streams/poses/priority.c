#include "server/relay/streams/poses/priority.h"

#include <float.h>
#include <math.h>

// How often a receiver ranks its senders. That costs more in a crowd, so each adds to the wait.
#define RANK_WAIT_US (100 * US_PER_MS)
#define RANK_WAIT_PER_PLAYER_US 1000

// Meanwhile, those that it ranked change places this often, or half as often on a late server.
#define REORDER_WAIT_US (140 * US_PER_MS)

#define FULL_HZ 30.3f
#define EXACT_EXTRA_SIZE (11.5f / WEIGHT_POSE) // of level 0 over FINE_LEVEL
#define ALL_SHARE_MAX 0.85f  // of a budget; past it, a lively moment would delay the near
#define NEAR_SHARE_MAX 0.8f  // of a budget, so that nobody starves
#define RATE_SHARE_MAX 0.83f // of a budget, up to which rates are raised above the least
#define FAR_SHARE 0.8f       // of what the near leave, once there is room for a middle ring

// A receiver that changes its rate or its levels wants entries of its own for a lap. So it does
// better than it has done only if that costs no more than this much of what it has to spend.
#define IMPROVEMENT_SHARE_MAX 0.94f

enum {
    // How many get the full rate, budget allowing.
    NEAR_MIN = 12,
    NEAR_MAX = 32,
    COARSENING_MAX = 7,
    EXACT_FROM_RATE = 3, // the close by come at level 0 if that leaves the far this sweep
    // Among more than this, a middle ring would add little rate and double the encoding.
    MIDDLE_CROWD_MAX = 600,

    SIZE_SAMPLE_WEIGHT_MIN = 40
};

// The weights of a receiver's senders, summed by the level that their distance calls for.
typedef struct {
    float at[POSE_LEVEL_MAX + 1];
} Demand;

// Everyone whom a receiver sees, and how far they are.
typedef struct {
    size_t count;
    uint16_t slots[SLOT_SET_SIZE];
    float distances[SLOT_SET_SIZE]; // squared
} Survey;

// A ranking while it is made.
typedef struct {
    PosePriority *priority;
    const PoseSenders *senders;
    const InterestSets *sets;
    uint16_t receiver;
    Survey *survey;
    Demand swept;     // of all who are not near
    float near_bytes; // a second, as modelled
    float near_weight;
    float close_weight;
    uint32_t near_streams;
} Ranking;

void priority_expire(PosePriority *priority, uint64_t due_us) {
    priority->expires_us = MIN_OF(priority->expires_us, due_us);
}

void priority_notice(PosePriority *priority, const PoseSenders *senders, uint16_t receiver,
                     uint16_t sender) {
    float within = priority->ranked_within;
    if (within == 0 ||
        interest_distance_squared_mm(senders->interest, receiver, sender) <= within) {
        priority_expire(priority, senders->context->now_us + RANK_WAIT_US);
    }
}

void priority_follow(PosePriority *priority, const PoseFollow *follow, uint64_t now_us) {
    priority->follow = *follow;
    priority_expire(priority, now_us + RANK_WAIT_US);
}

// --- What entries will cost ---

// Bytes to a unit of weight, fitted to build/bench/codec. Each level saves about half a bit on each
// channel, and each doubling of the time between entries costs about one.
static float modelled_size(unsigned level, float doublings) {
    return fmaxf(38 - 2.6f * (float)level + 4.8f * doublings, 14) / WEIGHT_POSE;
}

// Acknowledgements take a frame or two, and a body has moved all it will after half a second.
static float doublings_at(float hz) {
    return fminf(fmaxf(log2f(FULL_HZ / 2 / hz), 0), 3);
}

static float modelled_bytes(const Demand *demand, unsigned coarsening, float hz) {
    float doublings = doublings_at(hz);
    float bytes = 0;
    for (unsigned level = 0; level <= POSE_LEVEL_MAX; level++) {
        bytes += demand->at[level] * modelled_size(priority_coarsen(level, coarsening), doublings);
    }
    return bytes * hz;
}

static float total_weight(const Demand *demand) {
    float weight = 0;
    for (unsigned level = 0; level <= POSE_LEVEL_MAX; level++) {
        weight += demand->at[level];
    }
    return weight;
}

static void learn_sizes(SizeEstimate *sizes) {
    sizes->factor = sizes->factor == 0 ? 1 : sizes->factor;
    if (sizes->weight >= SIZE_SAMPLE_WEIGHT_MIN && sizes->modelled > 0) {
        float factor = (float)sizes->bytes / (float)sizes->weight / sizes->modelled;
        sizes->factor += (factor - sizes->factor) / 2;
    }
    sizes->bytes = sizes->weight = 0;
}

static float swept_cost(const Ranking *ranking, unsigned coarsening, unsigned rate) {
    return modelled_bytes(&ranking->swept, coarsening, sweep_hz(rate)) *
           ranking->priority->swept_sizes.factor;
}

static float near_cost(const Ranking *ranking) {
    return ranking->near_bytes * ranking->priority->near_sizes.factor;
}

// --- Who is nearest ---

static float distance_to(const Ranking *ranking, uint16_t slot) {
    return interest_distance_squared_mm(ranking->senders->interest, ranking->receiver, slot);
}

// Ranks the nearest of `slots`, after those who are followed. Returns how far the last of them is.
static float sort_nearest(const Ranking *ranking, const uint16_t *slots, size_t slot_count) {
    PosePriority *priority = ranking->priority;
    struct {
        float distance;
        uint16_t slot;
    } nearest[RANKED_MAX + 1]; // the last is room to fall off into
    size_t count = 0;
    for (size_t i = 0; i < slot_count; i++) {
        float distance = distance_to(ranking, slots[i]);
        size_t at = count;
        for (; at > 0 && nearest[at - 1].distance > distance; at--) {
            nearest[at] = nearest[at - 1];
        }
        nearest[at].distance = distance;
        nearest[at].slot = slots[i];
        count += count < RANKED_MAX;
    }
    for (size_t i = 0; i < count; i++) {
        priority->ranked[priority->followed_count + i] = nearest[i].slot;
    }
    priority->ranked_count = priority->followed_count + (uint32_t)count;
    return count == RANKED_MAX ? nearest[count - 1].distance : 0;
}

static void find_followed(const Ranking *ranking) {
    PosePriority *priority = ranking->priority;
    priority->followed_count = 0;
    for (uint32_t i = 0; i < priority->follow.count; i++) {
        uint16_t slot =
            interest_slot_of(ranking->senders->interest, priority->follow.player_ids[i]);
        if (slot_set_has(&ranking->sets->sees, slot) && !priority_is_followed(priority, slot)) {
            priority->ranked[priority->followed_count++] = slot;
        }
    }
}

static size_t list_within(const Ranking *ranking, float bound, uint16_t *slots) {
    const Survey *survey = ranking->survey;
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        if (survey->distances[i] <= bound &&
            !priority_is_followed(ranking->priority, survey->slots[i])) {
            slots[count++] = survey->slots[i];
        }
    }
    return count;
}

// Most of a crowd is ruled out at once by how far the ranking reached last time.
static void find_nearest(const Ranking *ranking) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = list_within(ranking, ranking->priority->ranked_within, slots);
    if (count < RANKED_MAX) {
        count = list_within(ranking, 2 * ranking->priority->ranked_within, slots);
    }
    if (count < RANKED_MAX) {
        count = list_within(ranking, FLT_MAX, slots);
    }
    ranking->priority->ranked_within = sort_nearest(ranking, slots, count) * 1.3f;
}

static void mark_near(PosePriority *priority) {
    for (uint64_t rest = priority->near.occupied; rest; rest &= rest - 1) {
        priority->near.words[__builtin_ctzll(rest)] = 0;
    }
    priority->near.occupied = 0;
    for (uint32_t i = 0; i < priority->near_count; i++) {
        slot_set_add(&priority->near, priority->ranked[i]);
    }
}

// --- Sharing the budget out ---

// Makes the ranked near in turn, while they cost no more than `bytes_per_s`. A sender at rest costs
// nothing, and so takes nobody's place.
static void add_near(Ranking *ranking, uint32_t streams_max, float bytes_per_s) {
    PosePriority *priority = ranking->priority;
    for (; priority->near_count < priority->ranked_count; priority->near_count++) {
        uint16_t slot = priority->ranked[priority->near_count];
        bool is_followed = priority->near_count < priority->followed_count;
        unsigned level = pose_level_at(distance_to(ranking, slot));
        float weight = ranking->senders->summaries[slot].weight;
        float bytes =
            weight * modelled_size(priority_near_level(priority, level, is_followed), 0) * FULL_HZ;
        bool fits = (ranking->near_bytes + bytes) * priority->near_sizes.factor <= bytes_per_s;
        if (!is_followed && ranking->near_streams > 0 &&
            (!fits || ranking->near_streams >= streams_max)) {
            return;
        }
        ranking->near_bytes += bytes;
        ranking->near_weight += weight;
        ranking->close_weight += level <= CLOSE_LEVEL_MAX ? weight : 0;
        ranking->near_streams += !is_followed && weight > 0;
        ranking->swept.at[level] -= weight;
    }
}

// The middle are as many as can have the faster sweep for `bytes_per_s` more: whole levels, the
// nearest first, and then part of one. So a budget that creeps up is used as it does, with no jump.
static void add_middle(const Ranking *ranking, float bytes_per_s) {
    PosePriority *priority = ranking->priority;
    float far_hz = sweep_hz(priority->far_rate);
    float middle_hz = sweep_hz(priority_middle_rate(priority->far_rate));
    unsigned last = 0;
    float extra = 0; // for each unit of weight at that level
    for (; last <= POSE_LEVEL_MAX; last++) {
        extra = modelled_size(last, doublings_at(middle_hz)) * middle_hz -
                modelled_size(last, doublings_at(far_hz)) * far_hz;
        extra *= priority->swept_sizes.factor;
        if (ranking->swept.at[last] * extra > bytes_per_s) {
            break;
        }
        bytes_per_s -= ranking->swept.at[last] * extra;
    }
    const Survey *survey = ranking->survey;
    for (size_t i = 0; i < survey->count; i++) {
        uint16_t slot = survey->slots[i];
        unsigned level = pose_level_at(survey->distances[i]);
        if (level == last && !slot_set_has(&priority->near, slot)) {
            bytes_per_s -= (float)ranking->senders->summaries[slot].weight * extra;
        }
        if (level < last || (level == last && bytes_per_s >= 0)) {
            slot_set_add(&priority->middle, slot);
        }
    }
}

// Accuracy may take `bytes_per_s`, and a higher rate only `for_rate`.
static void choose_sweep(const Ranking *ranking, float bytes_per_s, float for_rate) {
    PosePriority *priority = ranking->priority;
    // One level at a time keeps the receiver in step with the sweep.
    unsigned coarsening = MAX_OF(priority->coarsening, 1U) - 1;
    for (; coarsening < COARSENING_MAX; coarsening++) {
        float share = coarsening < priority->coarsening ? IMPROVEMENT_SHARE_MAX : 1;
        if (swept_cost(ranking, coarsening, 0) <= bytes_per_s * share) {
            break;
        }
    }
    unsigned rate = 0;
    for (; coarsening == 0 && rate + 2 < SWEEP_RATES; rate++) {
        float share = rate + 1 > priority->far_rate ? IMPROVEMENT_SHARE_MAX : 1;
        if (swept_cost(ranking, 0, rate + 1) > for_rate * share) {
            break;
        }
    }
    priority->coarsening = coarsening;
    priority->far_rate = rate;
}

static void choose_close_level(Ranking *ranking, float bytes_per_s) {
    PosePriority *priority = ranking->priority;
    float extra = ranking->close_weight * EXACT_EXTRA_SIZE * FULL_HZ;
    float cost = near_cost(ranking) + extra + swept_cost(ranking, 0, EXACT_FROM_RATE);
    if (cost <= bytes_per_s) {
        priority->close_level = 0;
        ranking->near_bytes += extra;
    }
}

// In order of need: the nearest few, the far's least rate, their accuracy, more of the near, their
// last millimetre, and then more rate for all.
static void share_out(Ranking *ranking, float bytes_per_s) {
    PosePriority *priority = ranking->priority;
    float exact_share = RATE_SHARE_MAX * (priority->close_level == 0 ? 1 : IMPROVEMENT_SHARE_MAX);
    priority->close_level = FINE_LEVEL;
    find_nearest(ranking);
    add_near(ranking, NEAR_MIN, bytes_per_s * NEAR_SHARE_MAX);
    add_near(
        ranking, NEAR_MAX,
        fminf(bytes_per_s * IMPROVEMENT_SHARE_MAX - swept_cost(ranking, 0, 0), bytes_per_s / 2));
    mark_near(priority);
    choose_close_level(ranking, bytes_per_s * exact_share);

    float left = bytes_per_s - fminf(near_cost(ranking), bytes_per_s * NEAR_SHARE_MAX);
    bool may_have_middle = ranking->sets->sees_count <= MIDDLE_CROWD_MAX;
    float for_rate = left - bytes_per_s * (1 - RATE_SHARE_MAX);
    choose_sweep(ranking, left, for_rate * (may_have_middle ? FAR_SHARE : 1));
    priority->middle = (SlotSet){0};
    float for_middle = for_rate - swept_cost(ranking, 0, priority->far_rate);
    if (priority->coarsening == 0 && may_have_middle && for_middle > 0) {
        add_middle(ranking, for_middle);
    }
    float far_hz = sweep_hz(priority->far_rate);
    priority->near_sizes.modelled = ranking->near_bytes / FULL_HZ / fmaxf(ranking->near_weight, 1);
    priority->swept_sizes.modelled = modelled_bytes(&ranking->swept, priority->coarsening, far_hz) /
                                     far_hz / fmaxf(total_weight(&ranking->swept), 1);
}

static Demand survey_senders(const Ranking *ranking, Survey *survey) {
    const Place *places = ranking->senders->interest->grid.places;
    const Place here = places[ranking->receiver];
    size_t count = survey->count = slot_set_list(&ranking->sets->sees, survey->slots);
    uint32_t weights[POSE_LEVEL_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        uint16_t slot = survey->slots[i];
        survey->distances[i] = grid_distance_squared_mm(&here, &places[slot]);
        weights[pose_level_at(survey->distances[i])] += ranking->senders->summaries[slot].weight;
    }
    Demand demand;
    for (unsigned level = 0; level <= POSE_LEVEL_MAX; level++) {
        demand.at[level] = (float)weights[level];
    }
    return demand;
}

static void rank(Ranking *ranking, float bytes_per_s) {
    PosePriority *priority = ranking->priority;
    const PoseSenders *senders = ranking->senders;
    learn_sizes(&priority->near_sizes);
    learn_sizes(&priority->swept_sizes);
    find_followed(ranking);
    priority->ranked_count = priority->followed_count;
    priority->near_count = 0;
    priority->expires_us = senders->context->now_us + RANK_WAIT_US;

    ranking->swept = survey_senders(ranking, ranking->survey);
    float all_bytes = modelled_bytes(&ranking->swept, 0, FULL_HZ);
    priority->has_rings = all_bytes * priority->near_sizes.factor > bytes_per_s * ALL_SHARE_MAX;
    if (!priority->has_rings) {
        priority->coarsening = 0;
        priority->near_sizes.modelled =
            all_bytes / FULL_HZ / fmaxf(total_weight(&ranking->swept), 1);
        return;
    }
    share_out(ranking, bytes_per_s);
    priority->expires_us += ranking->sets->sees_count * RANK_WAIT_PER_PLAYER_US;
}

void priority_update(PosePriority *priority, const PoseSenders *senders, uint16_t receiver,
                     float bytes_per_s) {
    uint64_t now_us = senders->context->now_us;
    if (now_us < priority->expires_us && now_us < priority->reorder_us) {
        return;
    }
    Survey survey;
    Ranking ranking = {priority, senders, senders->interest->sets[receiver], receiver,
                       .survey = &survey};
    if (now_us >= priority->expires_us) {
        rank(&ranking, bytes_per_s);
    } else {
        sort_nearest(&ranking, priority->ranked + priority->followed_count,
                     priority->ranked_count - priority->followed_count);
        mark_near(priority);
    }
    priority->reorder_us = now_us + (senders->context->load.is_late ? 2 : 1) * REORDER_WAIT_US;
}
