// The few senders whom one receiver is sent, out of many: the best heard, or the nearest.
#pragma once

#include "base/common.h"

enum {
    SHORTLIST_MAX = 16
};

typedef struct {
    uint16_t slot;
    float cost; // the lowest are kept
    // A stream numbers what each sender sends. These count in those numbers.
    uint32_t next;        // the first that the receiver has not been sent
    uint32_t repeat_from; // the first that they have been sent only once
} Pick;

// The best comes first. A zeroed one is empty.
typedef struct {
    uint32_t count;
    Pick picks[SHORTLIST_MAX];
} Shortlist;

// Whether shortlist_add would keep a pick of this cost, in a list of at most `cap`.
static inline bool shortlist_wants(const Shortlist *list, uint32_t cap, float cost) {
    return list->count < cap || (cap > 0 && cost < list->picks[cap - 1].cost);
}

static inline void shortlist_add(Shortlist *list, uint32_t cap, Pick pick) {
    if (!shortlist_wants(list, cap, pick.cost)) {
        return;
    }
    list->count += list->count < cap;
    uint32_t at = list->count - 1;
    for (; at > 0 && list->picks[at - 1].cost > pick.cost; at--) {
        list->picks[at] = list->picks[at - 1];
    }
    list->picks[at] = pick;
}

// NULL if the slot is not on the list.
static inline const Pick *shortlist_find(const Shortlist *list, uint16_t slot) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->picks[i].slot == slot) {
            return &list->picks[i];
        }
    }
    return NULL;
}
