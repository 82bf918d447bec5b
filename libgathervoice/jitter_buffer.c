#include "libgathervoice/jitter_buffer.h"

#include <assert.h>
#include <string.h>

enum {
    OUTLIERS = 2, // of a full history, which the delay need not cover
    MARGIN_US = 2000,
    // The first few transits say little, so the margin starts larger.
    FIRST_MARGIN_US = 15000,
    FIRST_TRANSITS = 25
};

void jitter_buffer_learn(JitterBuffer *buffer, int64_t transit_us) {
    transit_us = MAX_OF(MIN_OF(transit_us, JITTER_TRANSIT_MAX_US), -JITTER_TRANSIT_MAX_US);
    buffer->transits_us[buffer->transit_count++ % JITTER_TRANSITS] = (int32_t)transit_us;
    uint32_t count = MIN_OF(buffer->transit_count, JITTER_TRANSITS);

    int32_t longest[OUTLIERS + 1];
    for (size_t rank = 0; rank <= OUTLIERS; rank++) {
        longest[rank] = INT32_MIN;
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t sinking = buffer->transits_us[i];
        for (size_t rank = 0; rank <= OUTLIERS; rank++) {
            int32_t held = longest[rank];
            longest[rank] = MAX_OF(held, sinking);
            sinking = MIN_OF(held, sinking);
        }
    }
    buffer->delay_us = longest[count * OUTLIERS / JITTER_TRANSITS] +
                       (count < FIRST_TRANSITS ? FIRST_MARGIN_US : MARGIN_US);
}

void jitter_buffer_add(JitterBuffer *buffer, const JitterFrame *frame) {
    if (buffer->count == JITTER_FRAMES_MAX) {
        jitter_buffer_remove_first(buffer);
    }
    uint32_t at = buffer->count++;
    for (; at > 0 && (int16_t)(buffer->frames[at - 1].sequence - frame->sequence) > 0; at--) {
        buffer->frames[at] = buffer->frames[at - 1];
    }
    buffer->frames[at] = *frame;
}

const JitterFrame *jitter_buffer_first(const JitterBuffer *buffer) {
    return buffer->count > 0 ? &buffer->frames[0] : NULL;
}

void jitter_buffer_remove_first(JitterBuffer *buffer) {
    assert(buffer->count > 0);
    buffer->count--;
    memmove(buffer->frames, buffer->frames + 1, buffer->count * sizeof *buffer->frames);
}
