#include "server/relay/streams/poses/sweep.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

#define IDLE_US (2 * US_PER_S) // after which a sweep gives its memory back

_Static_assert(KEPT_BYTES_MAX / KEPT_ALIGNMENT * KEPT_SIZE_LIMIT < UINT16_MAX, "a place fits");

static void stop(Sweep *sweep) {
    free(sweep->groups);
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
    if (senders->by_slot[slot]) {
        sender_prefetch_frame(senders, slot, summary->newest);
        sender_prefetch_frame(senders, slot, group->picks[i] >> REF_NUMBER_AT);
    }
    group->last_picks[i] = group->picks[i];
    group->picks[i] = ref_to(summary->newest, 0);
    KeptEntries *kept = &group->kept[i];
    memset(kept->places, 0, sizeof kept->places);
    kept->used = 0;
    kept->weight = summary->weight;
    kept->has_pose = summary->heard_tag != 0;
}

// By whole groups, so that the hand does not jump with each player who comes or goes.
static void widen(Sweep *sweep, const PoseSenders *senders) {
    // A block this large takes memory only where it is used, and leaves no hole in the heap.
    if (!sweep->groups) {
        sweep->groups = memory_alloc(SLOT_SET_SIZE / SWEEP_GROUP_SLOTS, sizeof *sweep->groups);
    }
    size_t count = (senders->interest->slot_span - 1U) / SWEEP_GROUP_SLOTS + 1;
    for (; sweep->span < count * SWEEP_GROUP_SLOTS; sweep->span++) {
        pick(sweep, senders, sweep->span);
    }
}

Sweep *sweeps_turn(Sweeps *sweeps, const PoseSenders *senders, unsigned rate) {
    Sweep *sweep = &sweeps->at[rate];
    uint64_t now_us = senders->context->now_us;
    if (senders->interest->slot_span > sweep->span) {
        widen(sweep, senders);
    } else if (now_us == sweep->turned_us) {
        return sweep;
    }
    float hz = sweep_hz(rate) * (rate == 0 ? 1 - senders->context->load.slowing : 1);
    float laps = (float)(now_us - sweep->turned_us) * hz / US_PER_S;
    sweep->phase += laps < 1 ? laps : 0;
    sweep->phase -= sweep->phase >= 1 ? 1 : 0;
    uint32_t span = sweep->span;
    uint16_t hand = (uint16_t)((uint32_t)(sweep->phase * (float)span) % span);
    uint32_t count = laps < 1 ? (hand + span - sweep->hand) % span : span;
    for (; count > 0; count--) {
        pick(sweep, senders, (uint16_t)((hand + span - count) % span));
    }
    sweep->hand = hand;
    sweep->turned_us = now_us;
    return sweep;
}

void sweeps_check_picks(Sweeps *sweeps, const PoseSenders *senders, uint16_t slot) {
    for (Sweep *sweep = sweeps->at; sweep < sweeps->at + SWEEP_RATES; sweep++) {
        if (slot >= sweep->span) {
            continue;
        }
        if (senders->context->now_us - sweep->turned_us > IDLE_US) {
            stop(sweep);
        } else if (sweep_pick_age(sweep, senders, slot) >= senders->summaries[slot].valid_count) {
            pick(sweep, senders, slot);
        }
    }
}

void sweep_make_entry(Sweep *sweep, const PoseSenders *senders, uint16_t slot, unsigned form) {
    KeptEntries *kept = sweep_kept(sweep, slot);
    assert(form < FORM_NONE && kept->places[form] == 0);
    kept->places[form] = KEPT_SIZE_LIMIT;
    uint32_t lag = sweep_pick_age(sweep, senders, slot);
    EntryChoice choice = {.number = senders->summaries[slot].newest - lag,
                          .slot = slot,
                          .level = form / FORMS_PER_LEVEL};
    if (form % FORMS_PER_LEVEL != FORM_SELF_CONTAINED) {
        FrameRef last_pick = sweep_group(sweep, slot)->last_picks[slot % SWEEP_GROUP_SLOTS];
        choice.baseline_age = frames_since(last_pick, choice.number);
        choice.baseline_level = choice.level + form % FORMS_PER_LEVEL - 1;
    }
    if (kept->used + KEPT_SIZE_LIMIT > KEPT_BYTES_MAX ||
        choice.baseline_age + lag >= POSE_HISTORY_FRAMES) {
        return;
    }
    uint8_t entry[POSE_ENTRY_SIZE_MAX];
    size_t size = sender_write_entry(senders, choice, entry);
    if (size < KEPT_SIZE_LIMIT) {
        memcpy(kept->bytes + kept->used, entry, KEPT_SIZE_LIMIT);
        kept->places[form] =
            (KeptPlace)((size_t)kept->used / KEPT_ALIGNMENT * KEPT_SIZE_LIMIT + size);
        kept->used += (uint16_t)((size + KEPT_ALIGNMENT - 1) / KEPT_ALIGNMENT * KEPT_ALIGNMENT);
    }
}
