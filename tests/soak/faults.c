// What goes wrong. Each run has only some of these, so that no fault always hides another.
#include "tests/soak/soak.h"

static SoakClient *any_client(Soak *soak) {
    return &soak->clients[soak_below(soak, soak->client_count)];
}

// Mostly short, and now and then past every timeout.
static uint64_t any_stall_end_us(Soak *soak) {
    soak->trace.timeouts_are_fair = true;
    uint32_t longest_ms = soak_below(soak, 8) == 0 ? 20000 : 1500;
    return soak->sim->network.now_us + soak_below(soak, longest_ms) * US_PER_MS;
}

static void change_weather(Soak *soak) {
    SimConditions *conditions = &any_client(soak)->conditions;
    conditions->delay_us = soak_below(soak, 150000);
    conditions->jitter_us = soak_below(soak, 2) * soak_below(soak, 200000);
    conditions->loss = soak_below(soak, 5) / 10.0;
    conditions->duplication = soak_below(soak, 3) / 5.0;
    conditions->blocks_lane = soak_below(soak, 4) == 0;
}

static void stall_server(Soak *soak) {
    soak->sim->stalled_until_us = any_stall_end_us(soak);
}

static void stall_client(Soak *soak) {
    SimPlayer *player = any_client(soak)->player;
    if (player) {
        player->stalled_until_us = any_stall_end_us(soak);
    }
}

static void step_wall_clock(Soak *soak) {
    soak->sim->clock_step_s = (int64_t)soak_below(soak, 2000000) - 1000000;
}

// Every machine sleeps, for long enough that piles expire.
static void suspend(Soak *soak) {
    if (soak_below(soak, 4) == 0) {
        soak->trace.timeouts_are_fair = true;
        soak->sim->network.now_us += 301 * US_PER_S;
    }
}

// One client gets no datagram for longer than anything is repeated, while others go on for a time.
static void black_out(Soak *soak) {
    SoakClient *client = any_client(soak);
    soak->trace.timeouts_are_fair = true;
    client->conditions.loss = 1;
    for (int turn = 0; turn < 12; turn++) {
        soak_play(soak, any_client(soak));
    }
    sim_run(soak->sim, soak_below(soak, 9000) * US_PER_MS);
    client->conditions.loss = 0;
}

static void crash(Soak *soak) {
    if (soak->sim->host) {
        sim_crash_server(soak->sim, soak_below(soak, 2));
        soak->crashes++;
    }
}

static void stop_server(Soak *soak) {
    soak->sim->quit_asked = true;
    soak->sim->server_due_us = soak->sim->network.now_us;
}

static void fail_or_mend_disk(Soak *soak) {
    soak->sim->disk.failing = !soak->sim->disk.failing;
}

static void change_disk_speed(Soak *soak) {
    soak->sim->disk.commit_us = soak_below(soak, 400000);
    soak->sim->disk.query_us = soak_below(soak, 2) * soak_below(soak, 400000);
}

static void log_in_again(Soak *soak) {
    SoakClient *client = any_client(soak);
    soak_open_client(soak, client, client->account);
}

static void log_in_twice(Soak *soak) {
    unsigned account = any_client(soak)->account;
    soak_open_client(soak, any_client(soak), account);
}

static void leave(Soak *soak) {
    const SimPlayer *player = any_client(soak)->player;
    if (player) {
        gather_leave(player->client);
    }
}

static void vanish(Soak *soak) {
    soak_close_client(any_client(soak));
}

// The client learns of it at once, and reconnects while the server still holds its session.
static void break_link(Soak *soak) {
    const SimPlayer *player = any_client(soak)->player;
    if (player && player->wire && player->wire->open_at_client) {
        sim_wire_drop(player->wire->network, player->wire);
        ARRAY_PUSH(&player->wire->inbox, (SimPacket){.kind = SIM_CLOSED});
    }
}

#define FAULT(function)                                                                            \
    { #function, function }
static const struct {
    const char *name;
    void (*strike)(Soak *soak);
} FAULTS[] = {FAULT(change_weather),
              FAULT(change_weather),
              FAULT(change_weather),
              FAULT(stall_server),
              FAULT(stall_client),
              FAULT(step_wall_clock),
              FAULT(suspend),
              FAULT(crash),
              FAULT(stop_server),
              FAULT(fail_or_mend_disk),
              FAULT(change_disk_speed),
              FAULT(change_disk_speed),
              FAULT(log_in_again),
              FAULT(log_in_twice),
              FAULT(leave),
              FAULT(vanish),
              FAULT(break_link),
              FAULT(black_out)};

void soak_strike(Soak *soak) {
    uint32_t drawn = soak_below(soak, COUNT_OF(FAULTS));
    if (soak->fault_mask >> drawn & 1) {
        trace_note(&soak->trace, "fault: %s", FAULTS[drawn].name);
        FAULTS[drawn].strike(soak);
    }
}

void soak_lift_faults(Soak *soak) {
    trace_note(&soak->trace, "the faults lift");
    soak->sim->disk.failing = false;
    soak->sim->disk.commit_us = 500;
    soak->sim->disk.query_us = 200;
    for (unsigned i = 0; i < soak->client_count; i++) {
        soak->clients[i].conditions = (SimConditions){.delay_us = 500};
    }
}
