#include "server/relay/interest/interest.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

// Someone in view stays so until this much past the range, whichever is more.
#define HYSTERESIS_SHARE 0.1f
#define HYSTERESIS_MIN_M 2.0f

// How often a moving player's surroundings are scanned. That costs more in a crowd, so each player
// in range adds to the wait.
#define SCAN_WAIT_US (100 * US_PER_MS)
#define SCAN_WAIT_PER_PLAYER_US 1000

// Before announcing again to a viewer whose queue was full.
#define ANNOUNCE_RETRY_US (5 * US_PER_MS)

// The most that one update does.
enum {
    SLICE_SCANS = 32,
    SLICE_ANNOUNCEMENTS = 2048
};

void interest_init(Interest *interest, RelayContext *context, InterestListener *notify,
                   void *listener) {
    interest->context = context;
    interest->notify = notify;
    interest->listener = listener;
    interest_apply_range(interest);
}

void interest_free(Interest *interest) {
    for (uint16_t slot = 0; slot < interest->slot_span; slot++) {
        free(interest->sets[slot]);
    }
    map_free(&interest->slots_by_player);
}

void interest_apply_range(Interest *interest) {
    float range_m = interest->context->rules.view_range_m;
    grid_set_reach(&interest->grid, range_m + MAX_OF(range_m * HYSTERESIS_SHARE, HYSTERESIS_MIN_M));
    for (uint16_t slot = 0; slot_set_next(&interest->grid.members, &slot); slot++) {
        timers_set(&interest->scans, slot, interest->context->now_us);
    }
}

uint16_t interest_slot_of(const Interest *interest, uint32_t player_id) {
    size_t slot = PEERS_MAX;
    map_get(&interest->slots_by_player, &player_id, sizeof player_id, &slot);
    return (uint16_t)slot;
}

static void queue_announcement(Interest *interest, uint16_t viewer, uint16_t subject) {
    slot_set_add(&interest->sets[viewer]->unannounced, subject);
    timers_set(&interest->announcements, viewer, context_next_send_us(interest->context, viewer));
}

static void stop_seeing(Interest *interest, uint16_t viewer, uint16_t subject, bool tells_viewer) {
    InterestSets *sets = interest->sets[viewer];
    if (!slot_set_has(&sets->sees, subject)) {
        slot_set_remove(&sets->unannounced, subject);
        return;
    }
    slot_set_remove(&sets->sees, subject);
    sets->sees_count--;
    slot_set_remove(&interest->sets[subject]->seen_by, viewer);
    interest->viewer_counts[subject]--;
    interest->notify(interest->listener, INTEREST_LEFT, viewer, subject);
    if (tells_viewer) {
        interest->context->callbacks.left(interest->context->callbacks.context, viewer, subject);
    }
}

static void enter_range(Interest *interest, uint16_t viewer, uint16_t subject) {
    InterestSets *sets = interest->sets[viewer];
    slot_set_add(&sets->in_range, subject);
    sets->in_range_count++;
    if (!slot_set_has(&interest->hiders, viewer) || !slot_set_has(&sets->hidden, subject)) {
        queue_announcement(interest, viewer, subject);
    }
}

static void leave_range(Interest *interest, uint16_t viewer, uint16_t subject, bool tells_viewer) {
    InterestSets *sets = interest->sets[viewer];
    assert(slot_set_has(&sets->in_range, subject)); // since being in range is mutual
    slot_set_remove(&sets->in_range, subject);
    sets->in_range_count--;
    stop_seeing(interest, viewer, subject, tells_viewer);
}

// Departures are told at once. Arrivals can be many, so they wait for room in the viewer's queue.
static void scan(Interest *interest, uint16_t slot) {
    RelayContext *context = interest->context;
    InterestSets *sets = interest->sets[slot];
    sets->scanned_us = context->now_us;
    SlotSet found;
    grid_find(&interest->grid, slot, context->rules.view_range_m, &sets->in_range, &found);

    uint16_t others[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&sets->in_range, &found, others);
    for (size_t i = 0; i < count; i++) {
        leave_range(interest, slot, others[i], true);
        leave_range(interest, others[i], slot, true);
    }
    count = slot_set_list_except(&found, &sets->in_range, others);
    load_count_offered(&context->load, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        enter_range(interest, slot, others[i]);
        enter_range(interest, others[i], slot);
    }
}

void interest_join(Interest *interest, uint16_t slot, uint32_t player_id) {
    assert(slot < PEERS_MAX && !interest->sets[slot]);
    interest->sets[slot] = memory_alloc(1, sizeof(InterestSets));
    interest->sets[slot]->player_id = player_id;
    interest->slot_span = MAX_OF(interest->slot_span, (uint16_t)(slot + 1));
    map_put(&interest->slots_by_player, &player_id, sizeof player_id, slot);
}

void interest_leave(Interest *interest, uint16_t slot) {
    InterestSets *sets = interest->sets[slot];
    for (uint16_t other = 0; slot_set_next(&sets->in_range, &other); other++) {
        leave_range(interest, slot, other, false);
        leave_range(interest, other, slot, true);
    }
    assert(sets->sees_count == 0 && interest->viewer_counts[slot] == 0);
    // The slot's next player is nobody's to hide.
    slot_set_remove(&interest->hiders, slot);
    for (uint16_t hider = 0; slot_set_next(&interest->hiders, &hider); hider++) {
        slot_set_remove(&interest->sets[hider]->hidden, slot);
    }
    grid_remove(&interest->grid, slot);
    timers_cancel(&interest->scans, slot);
    timers_cancel(&interest->announcements, slot);
    map_remove(&interest->slots_by_player, &sets->player_id, sizeof sets->player_id);
    free(sets);
    interest->sets[slot] = NULL;
    while (interest->slot_span > 0 && !interest->sets[interest->slot_span - 1]) {
        interest->slot_span--;
    }
}

void interest_move(Interest *interest, uint16_t slot, uint32_t space, Root root, bool jumped) {
    const RelayCallbacks *callbacks = &interest->context->callbacks;
    const InterestSets *sets = interest->sets[slot];
    bool has_shifted = !position_equal(root.position, interest->grid.places[slot].position);
    grid_put(&interest->grid, slot, (Place){root.position, space});
    interest->yaws[slot] = root.yaw;
    if (jumped) {
        interest->generations[slot]++;
        scan(interest, slot);
        for (uint16_t viewer = 0; slot_set_next(&sets->seen_by, &viewer); viewer++) {
            callbacks->jumped(callbacks->context, viewer, slot, interest->generations[slot]);
            interest->notify(interest->listener, INTEREST_JUMPED, viewer, slot);
        }
    } else if (has_shifted) {
        uint64_t wait_us = SCAN_WAIT_US + sets->in_range_count * SCAN_WAIT_PER_PLAYER_US;
        timers_set(&interest->scans, slot, sets->scanned_us + wait_us);
    }
}

void interest_set_hidden(Interest *interest, uint16_t viewer, uint16_t subject, bool hidden) {
    InterestSets *sets = interest->sets[viewer];
    assert(sets && interest->sets[subject]);
    if (hidden) {
        slot_set_add(&sets->hidden, subject);
        slot_set_add(&interest->hiders, viewer);
        stop_seeing(interest, viewer, subject, true);
    } else if (slot_set_has(&sets->hidden, subject)) {
        slot_set_remove(&sets->hidden, subject);
        if (slot_set_has(&sets->in_range, subject)) {
            queue_announcement(interest, viewer, subject);
        }
    }
}

// Returns how many the viewer's queue had room for.
static size_t announce(Interest *interest, uint16_t viewer) {
    const RelayContext *context = interest->context;
    InterestSets *sets = interest->sets[viewer];
    size_t count = 0;
    for (uint16_t subject = 0; slot_set_next(&sets->unannounced, &subject); subject++, count++) {
        if (!context->callbacks.entered(context->callbacks.context, viewer, subject,
                                        interest->generations[subject])) {
            timers_set(&interest->announcements, viewer, context->now_us + ANNOUNCE_RETRY_US);
            break;
        }
        slot_set_remove(&sets->unannounced, subject);
        slot_set_add(&sets->sees, subject);
        sets->sees_count++;
        slot_set_add(&interest->sets[subject]->seen_by, viewer);
        interest->viewer_counts[subject]++;
        interest->notify(interest->listener, INTEREST_ENTERED, viewer, subject);
    }
    return count;
}

void interest_update(Interest *interest) {
    uint64_t now_us = interest->context->now_us;
    Timer due;
    for (int i = 0; i < SLICE_SCANS && timers_take(&interest->scans, now_us, &due); i++) {
        scan(interest, due.slot);
    }
    size_t done = 0;
    while (done < SLICE_ANNOUNCEMENTS && timers_take(&interest->announcements, now_us, &due)) {
        done += 1 + announce(interest, due.slot);
    }
}

uint64_t interest_next_us(const Interest *interest) {
    return MIN_OF(timers_next_us(&interest->scans), timers_next_us(&interest->announcements));
}
