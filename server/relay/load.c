#include "server/relay/load.h"

// While fewer entries than this are due in a window, each leaves at once. Above it, each player
// adds to the wait between a receiver's bursts, up to a frame.
#define IMMEDIATE_PER_WINDOW_MAX 2000
#define BURST_WAIT_PER_PLAYER_US 100

#define STRETCH_MAX_US (45 * US_PER_MS)

#define SHARE_MIN 0.02f
#define SHARE_CUT 0.85f
#define SHARE_GROWTH 0.02f

void load_set_time(Load *load, uint64_t now_us) {
    if (now_us < load->window_end_us) {
        return;
    }
    uint64_t windows = 1 + (now_us - load->window_end_us) / LOAD_WINDOW_US;
    if (load->has_sent && !load->was_on_time) {
        load->share = MAX_OF(load->share * SHARE_CUT, SHARE_MIN);
    } else {
        load->share = MIN_OF(load->share + SHARE_GROWTH * (float)windows, 1.0f);
        load->is_capped &= load->share < 1;
    }
    load->was_busy = windows == 1 && load->offered > IMMEDIATE_PER_WINDOW_MAX;
    load->offered = 0;
    load->has_sent = load->was_on_time = false;
    load->window_end_us = now_us + LOAD_WINDOW_US;
}

void load_count_offered(Load *load, uint32_t count) {
    load->offered += count;
}

void load_count_burst(Load *load, uint64_t late_us) {
    load->has_sent = true;
    load->was_on_time |= late_us <= LATE_US;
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
    return (now_ms + wait_ms - (now_ms + slot) % wait_ms) * US_PER_MS;
}

uint64_t load_ready_us(const Load *load) {
    return rate_within_credit_us(&load->cap, FRAME_US);
}

uint64_t load_stretch_us(const Load *load, uint64_t late_us) {
    return load->is_capped ? 0 : MIN_OF(late_us, STRETCH_MAX_US);
}

float load_scale(const Load *load, float bytes_per_s) {
    float for_all =
        load->is_capped ? 0 : (float)load->player_count * OVERLOAD_KBIT_PER_S_PER_PLAYER;
    float least_kbit_per_s = MAX_OF(for_all, OVERLOAD_BUDGET_MIN_KBIT_PER_S);
    float least = MIN_OF(bytes_per_s, least_kbit_per_s * BYTES_PER_S_PER_KBIT);
    return MAX_OF(bytes_per_s * load->share, least);
}
