// Those who are not near a receiver come at one of a few rates, and each rate has a *sweep* that
// all receivers share. Its hand goes round the slots by the clock, and *picks* each sender's newest
// frame as it passes.
//
// So a whole crowd is sent the same frames at the same time, and has the same baselines from the
// lap before. Only the levels differ, and each pick keeps the few entries that this makes: one is
// encoded for about every hundred that are sent, and the rest are copies from the processor's
// cache.
#pragma once

#include "base/memory.h"
#include "server/relay/streams/poses/frame_ref.h"
#include "server/relay/streams/poses/sender.h"

enum {
    SWEEP_RATES = 10,
    SWEEP_GROUP_SLOTS = 32,

    // An entry against the last lap's pick has one of these forms: its level, and whether the
    // baseline's is one finer, the same or one coarser.
    FORMS_PER_LEVEL = 3,
    FORM_NONE = (POSE_LEVEL_MAX + 1) * FORMS_PER_LEVEL, // any other entry; it is never kept

    KEPT_ENTRY_SIZE_LIMIT = 64,
    KEPT_BYTES_MAX = 748
};

// The entries that have been made of one pick.
typedef struct {
    // By form: where it is, times KEPT_ENTRY_SIZE_LIMIT, plus its size. 0 if it is not here.
    uint16_t places[FORM_NONE + 1];
    uint16_t used;
    uint8_t weight;
    bool has_pose;
    uint8_t bytes[KEPT_BYTES_MAX]; // a whole KEPT_ENTRY_SIZE_LIMIT can be read of each entry
} KeptEntries;

// The picks of neighbouring slots, laid out so that a receiver can judge them all at once.
typedef struct {
    int32_t position_mm[3][SWEEP_GROUP_SLOTS];
    FrameRef picks[SWEEP_GROUP_SLOTS]; // at level 0
    FrameRef last_picks[SWEEP_GROUP_SLOTS];
    KeptEntries kept[SWEEP_GROUP_SLOTS];
} SweepGroup;

// One that nobody follows stands still, and soon has no groups.
typedef struct {
    uint64_t turned_us;
    uint16_t hand; // the next slot to be picked
    ARRAY(SweepGroup) groups;
} Sweep;

// A zeroed one is ready. Release it with sweeps_free.
typedef struct {
    Sweep at[SWEEP_RATES];
} Sweeps;

void sweeps_free(Sweeps *sweeps);

// Each rate in use has entries of its own encoded, so the faster ones lie further apart. The last
// misses no frame.
static inline float sweep_hz(unsigned rate) {
    static const float HZ[SWEEP_RATES] = {2.2f, 2.6f, 3.1f, 4.4f, 6.2f, 8.8f, 12, 17, 24, 33};
    return HZ[rate];
}

static inline uint32_t sweep_lap_us(unsigned rate) {
    return (uint32_t)(US_PER_S / sweep_hz(rate));
}

// Brings the sweep of this rate up to the present, with a pick for every player.
Sweep *sweeps_turn(Sweeps *sweeps, const PoseSenders *senders, unsigned rate);

// Call it when the sender has new frames, which may have withdrawn a pick.
void sweeps_check_picks(Sweeps *sweeps, const PoseSenders *senders, uint16_t slot);

static inline SweepGroup *sweep_group(const Sweep *sweep, uint16_t slot) {
    return &sweep->groups.items[slot / SWEEP_GROUP_SLOTS];
}

// How many frames the sender has made since their pick.
static inline uint32_t sweep_pick_age(const Sweep *sweep, const PoseSenders *senders,
                                      uint16_t slot) {
    return frames_since(sweep_group(sweep, slot)->picks[slot % SWEEP_GROUP_SLOTS],
                        senders->summaries[slot].newest);
}

// Keeps a copy of the pick's entry of this form, if there is room.
void sweep_keep(Sweep *sweep, uint16_t slot, unsigned form, const uint8_t *entry, size_t size);
