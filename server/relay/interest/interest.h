// Interest management: who is in range of whom, and who has been told so.
//
// Being in range is mutual. A viewer *sees* a subject from the moment that the subject is announced
// to them, and streams carry a subject only to those who see them.
#pragma once

#include "base/map.h"
#include "server/relay/context.h"
#include "server/relay/interest/grid.h"
#include "server/relay/timers.h"

typedef enum {
    INTEREST_ENTERED,
    INTEREST_JUMPED, // the subject did, and is still seen
    INTEREST_LEFT
} InterestChange;

// Called once the sets show the change.
typedef void InterestListener(void *listener, InterestChange change, uint16_t viewer,
                              uint16_t subject);

typedef struct {
    uint32_t player_id;
    uint32_t in_range_count;
    uint32_t sees_count;
    uint64_t scanned_us;
    SlotSet sees;
    SlotSet seen_by;
    SlotSet in_range;
    SlotSet unannounced; // in range and not hidden, but not yet seen
    SlotSet hidden;      // from this player
} InterestSets;

// Streams read it freely. Only the functions below change it.
typedef struct {
    RelayContext *context;
    InterestListener *notify;
    void *listener;
    uint16_t slot_span; // every player's slot is below it
    InterestSets *sets[SLOT_SET_SIZE];
    Grid grid;
    uint16_t yaws[SLOT_SET_SIZE];
    uint16_t viewer_counts[SLOT_SET_SIZE];
    // Raised by each join and jump, so that a client can tell which announcement an entry follows.
    uint8_t generations[SLOT_SET_SIZE];
    Map slots_by_player;
    SlotSet hiders; // players from whom someone has been hidden
    Timers scans;
    Timers announcements;
} Interest;

// `interest` must be zeroed.
void interest_init(Interest *interest, RelayContext *context, InterestListener *notify,
                   void *listener);
void interest_free(Interest *interest);

// Applies the view range of the rules to everyone.
void interest_apply_range(Interest *interest);

// A player who joins is nowhere until their first move, which must be a jump.
void interest_join(Interest *interest, uint16_t slot, uint32_t player_id);
void interest_leave(Interest *interest, uint16_t slot);
void interest_move(Interest *interest, uint16_t slot, uint32_t space, Root root, bool jumped);
void interest_set_hidden(Interest *interest, uint16_t viewer, uint16_t subject, bool hidden);

// Does a slice of the scans and announcements that are due.
void interest_update(Interest *interest);
uint64_t interest_next_us(const Interest *interest);

// PEERS_MAX, which is in no set, for a player who is not here.
uint16_t interest_slot_of(const Interest *interest, uint32_t player_id);

static inline Root interest_root(const Interest *interest, uint16_t slot) {
    return (Root){interest->grid.places[slot].position, interest->yaws[slot]};
}

static inline float interest_distance_squared_mm(const Interest *interest, uint16_t a, uint16_t b) {
    return grid_distance_squared_mm(&interest->grid.places[a], &interest->grid.places[b]);
}
