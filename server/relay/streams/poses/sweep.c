#include "server/relay/streams/poses/sweep.h"

#include <string.h>

#define IDLE_US (2 * US_PER_S) // after which a sweep gives its memory back

_Static_assert(KEPT_BYTES_MAX <= (UINT16_MAX + 1) / KEPT_ENTRY_SIZE_LIMIT, "a place has 16 bits");

static void stop(Sweep *sweep) {
    free(sweep->groups.items);
    *sweep = (Sweep){0};
}

void sweeps_free(Sweeps *sweeps) {
    for (unsigned rate = 0; rate < SWEEP_RATES; rate++) {
        stop(&sweeps->at[rate]);
    }
}

static void pick(Sweep *sweep, const PoseSenders *senders, uint16_t slot) {
    SweepGroup *group = sweep_group(sweep, slot);
    unsigned i = slot % SWEEP_GROUP_SLOTS;
    const SenderSummary *summary = &senders->summaries[slot];
    for (int axis = 0; axis < 3; axis++) {
        group->position_mm[axis][i] = senders->interest->grid.places[slot].position.mm[axis];
    }
    group->last_picks[i] = group->picks[i];
    group->picks[i] = ref_to(summary->newest, 0);
    KeptEntries *kept = &group->kept[i];
    memset(kept->places, 0, sizeof kept->places);
    kept->used = 0;
    kept->weight = summary->weight;
    kept->has_pose = summary->heard_tag != 0;
}

static void add_groups(Sweep *sweep, const PoseSenders *senders, size_t count) {
    size_t slot = sweep->groups.count * SWEEP_GROUP_SLOTS;
    ARRAY_RESERVE(&sweep->groups, count);
    sweep->groups.count = count;
    for (; slot < count * SWEEP_GROUP_SLOTS; slot++) {
        pick(sweep, senders, (uint16_t)slot);
    }
}

Sweep *sweeps_turn(Sweeps *sweeps, const PoseSenders *senders, unsigned rate) {
    Sweep *sweep = &sweeps->at[rate];
    uint64_t now_us = senders->context->now_us;
    // Whole groups, so that the hand does not jump with each player who comes or goes.
    size_t group_count =
        (senders->interest->slot_span + SWEEP_GROUP_SLOTS - 1U) / SWEEP_GROUP_SLOTS;
    if (group_count > sweep->groups.count) {
        add_groups(sweep, senders, group_count);
    } else if (now_us == sweep->turned_us) {
        return sweep;
    }
    uint32_t span = (uint32_t)sweep->groups.count * SWEEP_GROUP_SLOTS;
    uint32_t lap_us = sweep_lap_us(rate);
    uint16_t hand = (uint16_t)(now_us % lap_us * span / lap_us);
    uint32_t count =
        now_us - sweep->turned_us >= lap_us ? span : (hand + span - sweep->hand) % span;
    for (; count > 0; count--) {
        pick(sweep, senders, (uint16_t)((hand + span - count) % span));
    }
    sweep->hand = hand;
    sweep->turned_us = now_us;
    return sweep;
}

void sweeps_check_picks(Sweeps *sweeps, const PoseSenders *senders, uint16_t slot) {
    for (Sweep *sweep = sweeps->at; sweep < sweeps->at + SWEEP_RATES; sweep++) {
        if (slot >= sweep->groups.count * SWEEP_GROUP_SLOTS) {
            continue;
        }
        if (senders->context->now_us - sweep->turned_us > IDLE_US) {
            stop(sweep);
        } else if (sweep_pick_age(sweep, senders, slot) >= senders->summaries[slot].valid_count) {
            pick(sweep, senders, slot);
        }
    }
}

void sweep_keep(Sweep *sweep, uint16_t slot, unsigned form, const uint8_t *entry, size_t size) {
    KeptEntries *kept = &sweep_group(sweep, slot)->kept[slot % SWEEP_GROUP_SLOTS];
    if (form != FORM_NONE && kept->places[form] == 0 && size < KEPT_ENTRY_SIZE_LIMIT &&
        kept->used + KEPT_ENTRY_SIZE_LIMIT <= KEPT_BYTES_MAX) {
        memcpy(kept->bytes + kept->used, entry, size);
        kept->places[form] = (uint16_t)((size_t)kept->used * KEPT_ENTRY_SIZE_LIMIT + size);
        kept->used += (uint16_t)size;
    }
}
