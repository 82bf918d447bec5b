#include "server/host/scripts/timer_index.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum {
    SCAN_PAUSE_MS = 20,  // after one that has left some for the next
    SCAN_RETRY_MS = 1000 // if it got nowhere with those
};

const Handler *timer_index_handler(const Program *program, const char *name) {
    char handler[VALUE_NAME_LENGTH_MAX + 1];
    text_format(handler, sizeof handler, "%.*s", (int)strcspn(name + 1, ":"), name + 1);
    return program_handler(program, HANDLER_TIMER, handler);
}

uint64_t timer_index_stored_ms(const ScriptRun *run, uint32_t player_id, uint64_t age_ms) {
    return age_ms + (player_id != 0 ? run->player_clock_ms : 0);
}

// Minus the time, so that the soonest is last, where it is cheap to remove.
double timer_index_key(const ScriptRun *run, uint32_t player_id, const char *text) {
    int64_t due_ms = stored_values_due_ms(text);
    int64_t age_ms = due_ms - (int64_t)timer_index_stored_ms(run, player_id, 0);
    return due_ms < 0 ? NAN : -(double)MAX_OF(age_ms, 0);
}

static uint64_t due_us(const ScriptRun *run, double key) {
    const Environment *env = &run->game->env;
    uint64_t due_age_us = (uint64_t)-key * US_PER_MS;
    return env->now_us + (MAX_OF(due_age_us, env->clock.age_us) - env->clock.age_us);
}

uint64_t timer_index_next_us(const ScriptRun *run) {
    const Ranking *timers = &run->timers;
    return timers->count > 0 ? due_us(run, timers->items[timers->count - 1].key) : NEVER_US;
}

void timer_index_start(ScriptRun *run) {
    const Host *host = run->host;
    uint64_t age_ms = run->game->env.clock.age_us / US_PER_MS;
    run->player_clock_ms = host_is_shared(host) ? (uint64_t)host->unix_s * 1000 - age_ms : 0;
    ranking_free(&run->timers);
    fetch_clear(&run->timer_scan);
    run->timer_scan_us = 0;
}

void timer_index_add(ScriptRun *run, uint32_t player_id, const StoredValues *values) {
    for (size_t i = 0; i < values->count; i++) {
        StoredValue value = values->items[i];
        if (value.name[0] == TIMER_MARK && timer_index_handler(run->program, value.name)) {
            ranking_move(&run->timers, (RankEntry){NAN, player_id, value.name},
                         timer_index_key(run, player_id, value.text));
        }
    }
}

// --- Absent players. ---

static void scan_by(ScriptRun *run, uint64_t at_us) {
    run->timer_scan_us = MIN_OF(run->timer_scan_us, at_us);
}

static uint64_t absent_due_us(const ScriptRun *run, double key) {
    return due_us(run, key - (host_is_shared(run->host) ? SCRIPT_TIMER_GRACE_MS : 0));
}

void timer_index_remove(ScriptRun *run, uint32_t player_id) {
    for (size_t i = 0; i < run->timers.count; i++) {
        if (run->timers.items[i].player_id == player_id) {
            scan_by(run, absent_due_us(run, run->timers.items[i].key));
        }
    }
    ranking_forget_player(&run->timers, player_id);
}

// Returns when this handler's timers must be looked at again.
static uint64_t scan(ScriptRun *run, const Handler *handler) {
    Fetch *fetch = &run->timer_scan;
    uint64_t now_us = run->host->now_us;
    char ranking[sizeof handler->name + 1];
    text_format(ranking, sizeof ranking, "%c%s", TIMER_MARK, handler->name);
    const Select *page =
        fetch_select(fetch, &(Select){&VALUES_TABLE, .all = {{"ranking", .data = ranking}},
                                      .order_by = "rank_key", .limit = SCRIPT_TIMER_ROWS});
    for (size_t i = 0; page && i < select_row_count(page); i++) {
        const ValueRow *row = select_row(page, i);
        double key = timer_index_key(run, (uint32_t)row->player_id, row->value);
        if (!isnan(key) && absent_due_us(run, key) > now_us) {
            return absent_due_us(run, key);
        }
        fetch_player(fetch, fetch_row_by_id(fetch, (uint32_t)row->player_id));
    }
    bool has_more = page && page->count == SCRIPT_TIMER_ROWS;
    uint64_t pause_ms = timer_index_next_us(run) <= now_us ? SCAN_PAUSE_MS : SCAN_RETRY_MS;
    return has_more ? now_us + pause_ms * US_PER_MS : NEVER_US;
}

uint64_t timer_index_load_due(ScriptRun *run) {
    Fetch *fetch = &run->timer_scan;
    uint64_t now_us = run->host->now_us;
    if (fetch->status != FETCH_WAITING) {
        if (now_us < run->timer_scan_us || timer_index_next_us(run) <= now_us) {
            return now_us < run->timer_scan_us ? run->timer_scan_us
                                               : now_us + SCAN_PAUSE_MS * US_PER_MS;
        }
        run->timer_scan_us = NEVER_US; // whoever leaves from now on brings it forward again
    } else if (!fetch_is_ready(fetch)) {
        return NEVER_US;
    }
    fetch_begin(fetch, run->host);
    uint64_t next_us = NEVER_US;
    for (size_t i = 0; i < run->program->handlers.count; i++) {
        const Handler *handler = run->program->handlers.items[i];
        if (handler->kind == HANDLER_TIMER) {
            uint64_t own_us = scan(run, handler);
            uint64_t shared_us =
                host_is_shared(run->host) ? now_us + SCRIPT_REFRESH_S * US_PER_S : NEVER_US;
            next_us = MIN_OF(next_us, MIN_OF(own_us, shared_us));
        }
    }
    if (fetch->status == FETCH_WAITING) {
        return NEVER_US;
    }
    scan_by(run, next_us);
    scan_by(run, fetch->status == FETCH_FAILED ? now_us + SCAN_RETRY_MS * US_PER_MS : NEVER_US);
    fetch_clear(fetch);
    return run->timer_scan_us;
}
