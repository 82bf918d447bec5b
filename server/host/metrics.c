#include "server/host/metrics.h"

#include "base/text.h"
#include "gather/api.h"
#include "server/game/admin.h"
#include "server/host/host_state.h"
#include "server/host/loading/residents.h"
#include "server/host/scripts.h"

#include <string.h>

// The name's ending gives the type, as Prometheus's conventions have it.
static void describe(Buffer *out, const char *name, const char *help) {
    const char *ending = strrchr(name, '_');
    bool is_counter = ending && strcmp(ending, "_total") == 0;
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                  is_counter ? "counter" : "gauge");
}

static void put_real(Buffer *out, const char *name, double value, const char *help) {
    describe(out, name, help);
    buffer_printf(out, "%s %.16g\n", name, value);
}

static void put(Buffer *out, const char *name, uint64_t value, const char *help) {
    put_real(out, name, (double)value, help);
}

static void put_seconds(Buffer *out, const char *name, uint64_t us, const char *help) {
    put_real(out, name, (double)us / US_PER_S, help);
}

static void put_reason(Buffer *out, const char *name, const char *reason, uint64_t value) {
    buffer_printf(out, "%s{reason=\"%s\"} %.16g\n", name, reason, (double)value);
}

static void write_process(const Host *host, const ProcessFigures *figures, Buffer *out) {
    describe(out, "gatherd_build_info", "The release, as a label.");
    buffer_printf(out, "gatherd_build_info{version=\"%s\"} 1\n", GATHER_VERSION);
    put_seconds(out, "gatherd_uptime_seconds", host->now_us - host->started_us,
                "Time since the start.");
    put_seconds(out, "process_cpu_seconds_total", figures->cpu_us, "User and system CPU time.");
    put(out, "process_resident_memory_bytes", figures->resident_bytes, "Resident memory.");
    put_seconds(out, "gatherd_turn_mean_seconds", figures->turn_mean_us,
                "The loop's mean work between two sleeps, over the last second.");
    put_seconds(out, "gatherd_turn_max_seconds", figures->turn_max_us,
                "The loop's longest work between two sleeps, over the last second.");
}

static void write_players(const Host *host, const ProcessFigures *figures, Buffer *out) {
    PlayerCounters players = players_counters(host->players);
    const ConnectionCounters *counters = &host->connections.counters;
    put(out, "gatherd_players", players_count(host->players), "Players online.");
    put(out, "gatherd_players_max", host->settings->max_player_count, "The limit on players.");
    put(out, "gatherd_accounts", accounts_count(host->accounts), "Accounts stored.");
    put(out, "gatherd_players_loaded", residents_count(host->residents),
        "Players in memory, online or not.");
    put(out, "gatherd_logins_total", players.logins, "Logins that were let in.");
    describe(out, "gatherd_disconnects_total", "Connections that ended or were refused.");
    for (uint32_t reason = 0; reason < DISCONNECT_REASON_COUNT; reason++) {
        put_reason(out, "gatherd_disconnects_total", disconnect_word(reason),
                   counters->disconnects[reason]);
    }
    put(out, "gatherd_sent_bytes_total", counters->bytes_sent, "Payload sent to clients.");
    put_real(out, "gatherd_sent_bytes_per_month", connections_bytes_per_month(&host->connections),
             "That payload over 30 days, at the rate of the last few seconds.");
    put(out, "gatherd_send_failures_total", figures->send_failures,
        "Datagrams that the system refused to send.");
    put(out, "gatherd_received_bytes_total", counters->bytes_received, "Payload from clients.");
    put(out, "gatherd_packets_ignored_total", counters->packets_ignored,
        "Packets that were forged, replayed or out of place.");
    put(out, "gatherd_requests_refused_total", players.requests_refused, "Requests refused.");
}

static void write_poses(const Host *host, Buffer *out) {
    RelayCounters counters = relay_counters(host->relay);
    put(out, "gatherd_poses_accepted_total", counters.poses_accepted,
        "Poses that passed every check.");
    put(out, "gatherd_poses_delivered_total", counters.poses_delivered, "Poses sent to receivers.");
    VoiceCounters voice = relay_voice_counters(host->relay);
    put(out, "gatherd_voice_frames_delivered_total", voice.delivered,
        "Voice frames sent to listeners.");
    put(out, "gatherd_voice_frames_refused_total", voice.refused,
        "Voice frames that were not valid, too frequent or muted.");
    put(out, "gatherd_pose_batches_total", counters.batches_sent,
        "Batches of pose datagrams sent.");
    describe(out, "gatherd_pose_refusals_total", "Poses that failed a check.");
    for (PoseRefusal refusal = 0; refusal < POSE_REFUSAL_COUNT; refusal++) {
        put_reason(out, "gatherd_pose_refusals_total", relay_refusal_word(refusal),
                   counters.refusals[refusal]);
    }
}

static void write_game(const Host *host, Buffer *out) {
    GameCounters counters = admin_counters(host->game);
    put(out, "gatherd_gathering_sessions", counters.sessions, "Players who are gathering.");
    put(out, "gatherd_crafting_sessions", counters.crafting_sessions, "Players who are crafting.");
    put(out, "gatherd_fires", counters.fires, "Fires that are burning.");
    put(out, "gatherd_resources", counters.resources, "Resources in the world.");
    put(out, "gatherd_resources_depleted", counters.resources_depleted, "Resources depleted.");
    put(out, "gatherd_ground_items", counters.ground_items, "Items on the ground.");
    put(out, "gatherd_ticks_total", counters.ticks, "Ticks that had work.");
    put(out, "gatherd_ticks_late_total", counters.ticks_late,
        "Ticks that ran a whole tick or more after their time.");
    put(out, "gatherd_rolls_total", counters.rolls, "Gathering rolls.");
    put(out, "gatherd_yields_total", counters.yields, "Rolls that succeeded.");
    put(out, "gatherd_swings_total", counters.swings, "Swings that landed.");
    put(out, "gatherd_moves_refused_total", counters.moves_refused, "Moves that were corrected.");
    ScriptCounters scripts = scripts_counters(host->scripts);
    put(out, "gatherd_script_runs_total", scripts.runs, "Runs of the scripts' handlers.");
    put(out, "gatherd_script_failures_total", scripts.failures,
        "Runs that had an error or passed a budget, and events that were dropped.");
}

// An id has no line break, which is the third thing that a label must escape.
static void put_flow(Buffer *out, const char *name, const ItemFlow *flow, uint64_t value) {
    if (value == 0) {
        return;
    }
    buffer_printf(out, "%s{item=\"", name);
    for (const char *at = flow->item; *at; at++) {
        buffer_printf(out, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
    }
    buffer_printf(out, "\",cause=\"%s\"} %.16g\n", flow->cause, (double)value);
}

static void write_economy(const Host *host, Buffer *out) {
    ItemFlow flow;
    describe(out, "gatherd_items_made_total", "Items that came into the world.");
    for (size_t cursor = 0; admin_next_flow(host->game, &cursor, &flow);) {
        put_flow(out, "gatherd_items_made_total", &flow, flow.made);
    }
    describe(out, "gatherd_items_destroyed_total", "Items that left it.");
    for (size_t cursor = 0; admin_next_flow(host->game, &cursor, &flow);) {
        put_flow(out, "gatherd_items_destroyed_total", &flow, flow.destroyed);
    }
}

static void write_storage(const Host *host, const ProcessFigures *figures, Buffer *out) {
    put(out, "gatherd_storage_failing", host->journal.failing, "1 while commits fail.");
    put(out, "gatherd_commits_total", figures->commits, "Commits that reached the disk.");
    put_seconds(out, "gatherd_commit_seconds_total", figures->commit_us, "Time spent on them.");
    put(out, "gatherd_commit_failures_total", host->commit_failures,
        "Attempts to commit that failed.");
    put(out, "gatherd_backup_failures_total", figures->backup_failures, "Backups that failed.");
    put_real(out, "gatherd_last_backup_timestamp_seconds", (double)figures->last_backup_unix_s,
             "When the last backup was taken, or 0.");
    put(out, "gatherd_backup_interval_seconds",
        host->settings->database[0] ? 0 : (uint64_t)host->settings->backup_interval_minutes * 60,
        "The time between scheduled backups, or 0.");
}

void metrics_write(const Host *host, Buffer *out) {
    ProcessFigures figures = host->services.figures(host->services.context);
    write_process(host, &figures, out);
    write_players(host, &figures, out);
    write_poses(host, out);
    write_game(host, out);
    write_economy(host, out);
    write_storage(host, &figures, out);
}

bool metrics_health(const Host *host, Buffer *out) {
    if (host->journal.failing) {
        Error cause;
        text_escape(cause.message, sizeof cause.message, host->storage_failure.message);
        buffer_printf(out, "the disk is failing: %s\n", cause.message);
        return false;
    }
    buffer_append_text(out, host->stopping ? "stopping\n" : "ok\n");
    return !host->stopping;
}
