#include "server/host/connection/pacing.h"

#include "server/host/connection/limits.h"

void pacing_update(Pacing *pacing, SlotSet *unsent, uint64_t now_us) {
    if (now_us >= pacing->window_end_us) {
        slot_set_add_all(unsent, &pacing->waiting);
        *pacing = (Pacing){.window_end_us = now_us + PACING_WINDOW_US};
    }
}

uint64_t pacing_due_us(const Pacing *pacing) {
    return slot_set_is_empty(&pacing->waiting) ? NEVER_US : pacing->window_end_us;
}

bool pacing_holds_back(Pacing *pacing, uint16_t slot) {
    bool must_wait = pacing->packets >= PACING_PACKETS && slot_set_has(&pacing->served, slot);
    if (must_wait) {
        slot_set_add(&pacing->waiting, slot);
    }
    return must_wait;
}

void pacing_count_packet(Pacing *pacing, uint16_t slot) {
    pacing->packets++;
    slot_set_add(&pacing->served, slot);
}

void pacing_release(Pacing *pacing, uint16_t slot) {
    slot_set_remove(&pacing->served, slot);
    slot_set_remove(&pacing->waiting, slot);
}
