// Those who are not near a receiver come at one of a few rates, and each rate has a *sweep* that
// all receivers share. Its hand goes round the slots by the clock, and *picks* each sender's newest
// frame as it passes.
//
// So a whole crowd is sent the same frames at the same time, and has the same baselines from the
// lap before. Only the levels differ, and each pick keeps the few entries that this makes: one is
// encoded for about every hundred that are sent, and the rest are copies from the processor's
// cache.
#pragma once

#include "server/relay/streams/poses/frame_ref.h"
#include "server/relay/streams/poses/sender.h"

enum {
    SWEEP_RATES = 10,
    SWEEP_GROUP_SLOTS = 32,

    // The usual entries have one of these *forms* at each level: against the last lap's pick at
    // one level finer, the same or one coarser, or self-contained.
    FORM_SELF_CONTAINED = 3,
    FORMS_PER_LEVEL = 4,
    FORM_NONE = (POSE_LEVEL_MAX + 1) * FORMS_PER_LEVEL, // any other entry; it is never kept

    KEPT_SIZE_LIMIT = 128,
    KEPT_ALIGNMENT = 4,
    KEPT_BYTES_MAX = 1234
};

// Where a kept entry is, and in the low bits its size. The size is 0 if there was no room for it,
// and the whole is 0 until it is first wanted.
typedef uint16_t KeptPlace;

// The entries that have been made of one pick.
typedef struct {
    KeptPlace places[FORM_NONE + 1];
    uint16_t used;
    uint8_t weight;
    bool has_pose;
    uint8_t bytes[KEPT_BYTES_MAX]; // KEPT_SIZE_LIMIT can be read of each entry
} KeptEntries;

static inline size_t kept_size(KeptPlace place) {
    return place % KEPT_SIZE_LIMIT;
}

static inline const uint8_t *kept_bytes(const KeptEntries *kept, KeptPlace place) {
    return kept->bytes + (size_t)(place / KEPT_SIZE_LIMIT) * KEPT_ALIGNMENT;
}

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
    float phase;   // how far round the hand is, from 0 to 1
    uint16_t hand; // the next slot to be picked
    uint16_t span; // how many slots it goes round
    SweepGroup *groups;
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

// Brings the sweep of this rate up to the present, with a pick for every player.
Sweep *sweeps_turn(Sweeps *sweeps, const PoseSenders *senders, unsigned rate);

// Call it when the sender has new frames, which may have withdrawn a pick.
void sweeps_check_picks(Sweeps *sweeps, const PoseSenders *senders, uint16_t slot);

static inline SweepGroup *sweep_group(const Sweep *sweep, uint16_t slot) {
    return &sweep->groups[slot / SWEEP_GROUP_SLOTS];
}

// How many frames the sender has made since their pick.
static inline uint32_t sweep_pick_age(const Sweep *sweep, const PoseSenders *senders,
                                      uint16_t slot) {
    return frames_since(sweep_group(sweep, slot)->picks[slot % SWEEP_GROUP_SLOTS],
                        senders->summaries[slot].newest);
}

static inline KeptEntries *sweep_kept(const Sweep *sweep, uint16_t slot) {
    return &sweep_group(sweep, slot)->kept[slot % SWEEP_GROUP_SLOTS];
}

// Encodes the pick's entry of this form, and keeps it if there is room. Only a pick that follows
// another has the forms with a baseline.
void sweep_make_entry(Sweep *sweep, const PoseSenders *senders, uint16_t slot, unsigned form);
