#include "server/host/connection/slot_set.h"

void slot_set_add(SlotSet *set, uint16_t slot) {
    set->words[slot / 64] |= UINT64_C(1) << slot % 64;
}

void slot_set_remove(SlotSet *set, uint16_t slot) {
    set->words[slot / 64] &= ~(UINT64_C(1) << slot % 64);
}

void slot_set_add_all(SlotSet *set, const SlotSet *others) {
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        set->words[i] |= others->words[i];
    }
}

bool slot_set_is_empty(const SlotSet *set) {
    uint16_t slot = 0;
    return !slot_set_next(set, &slot);
}

bool slot_set_next(const SlotSet *set, uint16_t *slot) {
    uint64_t wanted = UINT64_MAX << *slot % 64;
    for (size_t i = *slot / 64; i < COUNT_OF(set->words); i++) {
        uint64_t members = set->words[i] & wanted;
        if (members != 0) {
            *slot = (uint16_t)(i * 64 + (size_t)__builtin_ctzll(members));
            return true;
        }
        wanted = UINT64_MAX;
    }
    return false;
}
