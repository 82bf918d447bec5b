// A set of players' slots, as bits. It is as quick to walk when nearly empty as when nearly full,
// and inline because a crowd walks millions a second. A zeroed one is empty.
#pragma once

#include "base/common.h"
#include "protocol/limits.h"

enum {
    SLOT_SET_WORDS = 64,
    SLOT_SET_SIZE = SLOT_SET_WORDS * 64
};

_Static_assert((int)PEERS_MAX < (int)SLOT_SET_SIZE, "a walk steps one past the last slot");

typedef struct {
    uint64_t occupied; // a bit for each word that is not zero
    uint64_t words[SLOT_SET_WORDS];
} SlotSet;

static inline bool slot_set_has(const SlotSet *set, uint16_t slot) {
    return set->words[slot / 64] >> (slot % 64) & 1;
}

static inline bool slot_set_is_empty(const SlotSet *set) {
    return set->occupied == 0;
}

static inline void slot_set_add(SlotSet *set, uint16_t slot) {
    set->words[slot / 64] |= UINT64_C(1) << (slot % 64);
    set->occupied |= UINT64_C(1) << (slot / 64);
}

// Removes the slots whose bits are set, of word number `word`.
static inline void slot_set_remove_word(SlotSet *set, unsigned word, uint64_t bits) {
    set->words[word] &= ~bits;
    if (set->words[word] == 0) {
        set->occupied &= ~(UINT64_C(1) << word);
    }
}

static inline void slot_set_remove(SlotSet *set, uint16_t slot) {
    slot_set_remove_word(set, slot / 64, UINT64_C(1) << (slot % 64));
}

static inline void slot_set_add_all(SlotSet *set, const SlotSet *others) {
    for (uint64_t rest = others->occupied; rest; rest &= rest - 1) {
        set->words[__builtin_ctzll(rest)] |= others->words[__builtin_ctzll(rest)];
    }
    set->occupied |= others->occupied;
}

// Moves `*slot` up to the first member at or after it. The set may change during a walk:
//
//     for (uint16_t slot = 0; slot_set_next(set, &slot); slot++)
static inline bool slot_set_next(const SlotSet *set, uint16_t *slot) {
    unsigned word = *slot / 64;
    uint64_t bits = set->words[word] & UINT64_MAX << (*slot % 64);
    if (bits == 0) {
        uint64_t later = set->occupied & (UINT64_MAX - 1) << word;
        if (later == 0) {
            return false;
        }
        word = (unsigned)__builtin_ctzll(later);
        bits = set->words[word];
    }
    *slot = (uint16_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
    return true;
}

// Appends the slots whose bits are set in word number `word`, and returns the new count.
static inline size_t slot_set_list_word(uint64_t bits, unsigned word, uint16_t *slots,
                                        size_t count) {
    for (; bits; bits &= bits - 1) {
        slots[count++] = (uint16_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
    }
    return count;
}

// Each of these writes slots in rising order, fewer than SLOT_SET_SIZE, and returns how many.
static inline size_t slot_set_list_common(const SlotSet *a, const SlotSet *b, uint16_t *slots) {
    size_t count = 0;
    for (uint64_t rest = a->occupied & b->occupied; rest; rest &= rest - 1) {
        unsigned word = (unsigned)__builtin_ctzll(rest);
        count = slot_set_list_word(a->words[word] & b->words[word], word, slots, count);
    }
    return count;
}

static inline size_t slot_set_list_except(const SlotSet *set, const SlotSet *left_out,
                                          uint16_t *slots) {
    size_t count = 0;
    for (uint64_t rest = set->occupied; rest; rest &= rest - 1) {
        unsigned word = (unsigned)__builtin_ctzll(rest);
        count = slot_set_list_word(set->words[word] & ~left_out->words[word], word, slots, count);
    }
    return count;
}

static inline size_t slot_set_list(const SlotSet *set, uint16_t *slots) {
    return slot_set_list_common(set, set, slots);
}
