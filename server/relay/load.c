#include "server/relay/load.h"

// While fewer entries than this are due in a window, each leaves at once. Above it, each player
// adds to the wait between a receiver's bursts, up to a frame.
#define IMMEDIATE_PER_WINDOW_MAX 2000
#define BURST_WAIT_PER_PLAYER_US 100
#define BURSTS_PER_WAKE 34 // a thousand players use every millisecond of a frame

#define SHARE_MIN 0.02f
#define SHARE_CUT 0.85f
#define SHARE_GROWTH 0.02f
#define SLOWING_STEP 0.01f
#define SLOWING_MAX 0.45f // any slower, and the last lap's frames would be gone

void load_set_time(Load *load, uint64_t now_us) {
    if (now_us < load->window_end_us) {
        return;
    }
    uint64_t windows = 1 + (now_us - load->window_end_us) / LOAD_WINDOW_US;
    load->is_late = load->has_sent && load->least_late_us > LATE_US;
    if (load->is_late && !load->is_capped && load->least_late_us > STRETCH_MAX_US) {
        load->slowing = MIN_OF(load->slowing + 2 * SLOWING_STEP, SLOWING_MAX);
    } else {
        load->slowing = MAX_OF(load->slowing - SLOWING_STEP * (float)windows, 0.0f);
    }
    if (load->is_late) {
        load->share = MAX_OF(load->share * SHARE_CUT, SHARE_MIN);
    } else {
        load->share = MIN_OF(load->share + SHARE_GROWTH * (float)windows, 1.0f);
        load->is_capped &= load->share < 1;
    }
    load->was_busy = windows == 1 && load->offered > IMMEDIATE_PER_WINDOW_MAX;
    load->offered = 0;
    load->has_sent = false;
    load->window_end_us = now_us + LOAD_WINDOW_US;
}

void load_count_offered(Load *load, uint32_t count) {
    load->offered += count;
}

void load_count_burst(Load *load, uint64_t late_us) {
    load->least_late_us = load->has_sent ? MIN_OF(load->least_late_us, late_us) : late_us;
    load->has_sent = true;
}

void load_count_bytes(Load *load, size_t bytes, uint32_t cap_kbit_per_s, uint64_t now_us) {
    if (cap_kbit_per_s > 0) {
        uint64_t cost_us = (bytes * 8 * US_PER_MS + cap_kbit_per_s - 1) / cap_kbit_per_s;
        rate_charge(&load->cap, cost_us, now_us);
        load->is_capped |= load_ready_us(load) > now_us;
    }
}

bool load_is_busy(const Load *load) {
    return load->was_busy || load->offered > IMMEDIATE_PER_WINDOW_MAX;
}

// Bursts fall on whole milliseconds, so that the server wakes once for many.
uint64_t load_next_burst_us(const Load *load, uint16_t slot, uint64_t now_us) {
    uint64_t wait_ms = MIN_OF(load->player_count * BURST_WAIT_PER_PLAYER_US, FRAME_US) / US_PER_MS;
    if (!load_is_busy(load) || wait_ms == 0) {
        return now_us;
    }
    uint64_t now_ms = now_us / US_PER_MS;
    return (now_ms + wait_ms - (now_ms + slot / BURSTS_PER_WAKE) % wait_ms) * US_PER_MS;
}

uint64_t load_ready_us(const Load *load) {
    return rate_within_credit_us(&load->cap, FRAME_US);
}

uint64_t load_stretch_us(const Load *load, uint64_t late_us) {
    return load->is_capped ? 0 : MIN_OF(late_us, STRETCH_MAX_US);
}

float load_scale(const Load *load, float bytes_per_s) {
    float reserve = load->is_capped ? 0 : (float)load->player_count * RESERVE_KBIT_PER_S_PER_PLAYER;
    float least = MAX_OF(reserve, OVERLOAD_BUDGET_MIN_KBIT_PER_S) * BYTES_PER_S_PER_KBIT;
    return MAX_OF(bytes_per_s * load->share, MIN_OF(bytes_per_s, least));
}
