#include "gatherctl/status.h"

#include "base/text.h"

#include <limits.h>

static double number_of(const cJSON *json, const char *key) {
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(json, key);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

static void copy_text(char out[TITLE_LENGTH_MAX + 1], const cJSON *json, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, key));
    text_escape(out, TITLE_LENGTH_MAX + 1, text ? text : "");
}

void status_parse(const cJSON *json, Status *status) {
    *status = (Status){
        .legacy = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "bUseLegacyHandPose")),
        .port = number_of(json, "port"),
        .uptime_ms = number_of(json, "uptimeMs"),
        .stops_in_s = number_of(json, "stopsInS"),
        .players = number_of(json, "players"),
        .max_players = number_of(json, "maxPlayers"),
        .gathering = number_of(json, "gathering"),
        .resources = number_of(json, "resources"),
        .resources_depleted = number_of(json, "resourcesDepleted"),
        .yields = number_of(json, "yields"),
        .tick_ms = number_of(json, "tickMs"),
        .ticks_late = number_of(json, "ticksLate"),
        .turn_mean_us = number_of(json, "turnMeanUs"),
        .turn_max_us = number_of(json, "turnMaxUs"),
        .cpu_ms = number_of(json, "cpuMs"),
        .resident_bytes = number_of(json, "residentBytes"),
        .commits = number_of(json, "commits"),
        .bytes_sent = number_of(json, "bytesSent"),
        .bytes_received = number_of(json, "bytesReceived"),
        .poses_accepted = number_of(json, "posesAccepted"),
        .poses_delivered = number_of(json, "posesDelivered"),
        .requests_refused = number_of(json, "requestsRefused"),
        .moves_refused = number_of(json, "movesRefused"),
    };
    copy_text(status->name, json, "name");
    copy_text(status->address, json, "address");
    copy_text(status->storage_failure, json, "storageFailure");
    const cJSON *refusals = cJSON_GetObjectItemCaseSensitive(json, "poseRefusals");
    const cJSON *refusal = cJSON_IsObject(refusals) ? refusals->child : NULL;
    for (size_t i = 0; refusal && i < STATUS_REFUSALS_MAX; i++, refusal = refusal->next) {
        text_escape(status->refusals[i].word, sizeof status->refusals[i].word, refusal->string);
        status->refusals[i].count = refusal->valuedouble;
        status->poses_refused += refusal->valuedouble;
    }
}

bool status_read(const Remote *remote, Status *status, Error *error) {
    cJSON *json = remote_query(remote, &(const char *){"/Status"}, 1, error);
    if (!json) {
        return false;
    }
    status_parse(json, status);
    cJSON_Delete(json);
    return true;
}

bool status_read_or_complain(const Remote *remote, Status *status) {
    Error error;
    if (status_read(remote, status, &error)) {
        return true;
    }
    Reply reply = reply_failure(remote->json, error.message);
    return reply_print(&reply, remote->json);
}

typedef struct {
    double poses_in, poses_out, mbit_in, mbit_out, commits, cpu_percent;
} Rates;

// Counters start again when the server does, so there is then no rate.
static Rates rates_between(const Status *before, const Status *now) {
    double seconds = (now->uptime_ms - before->uptime_ms) / 1000;
    if (seconds <= 0) {
        return (Rates){0};
    }
    return (Rates){
        .poses_in = (now->poses_accepted - before->poses_accepted) / seconds,
        .poses_out = (now->poses_delivered - before->poses_delivered) / seconds,
        .mbit_in = (now->bytes_received - before->bytes_received) * 8 / 1e6 / seconds,
        .mbit_out = (now->bytes_sent - before->bytes_sent) * 8 / 1e6 / seconds,
        .commits = (now->commits - before->commits) / seconds,
        .cpu_percent = (now->cpu_ms - before->cpu_ms) / 10 / seconds,
    };
}

static void write_uptime(const Status *status, Buffer *out) {
    unsigned seconds = (unsigned)MIN_OF(MAX_OF(status->uptime_ms / 1000, 0), UINT_MAX);
    buffer_printf(out, "%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static void write_alarms(const Status *status, Buffer *out) {
    if (status->stops_in_s > 0) {
        buffer_printf(out, "  STOPS IN %.0f s", status->stops_in_s);
    }
    if (status->storage_failure[0]) {
        buffer_printf(out, "  DISK FAILING: %s", status->storage_failure);
    }
}

void status_write_title(const Status *status, Buffer *out) {
    buffer_printf(out, "%s on %s:%.0f, up ", status->name, status->address, status->port);
    write_uptime(status, out);
    write_alarms(status, out);
    buffer_append_text(out, "\n");
}

void status_write_panel(const Status *before, const Status *now, Buffer *out) {
    Rates rates = rates_between(before, now);
    buffer_printf(out, "Players  %.0f of %.0f, %.0f gathering; %.0f yields; ", now->players,
                  now->max_players, now->gathering, now->yields);
    buffer_printf(out, "%.0f of %.0f resources depleted\n", now->resources_depleted,
                  now->resources);
    buffer_printf(out, "Poses    %.0f/s in, %.0f/s out%s\n", rates.poses_in, rates.poses_out,
                  now->legacy ? "; legacy mode, so no bodies" : "");
    buffer_printf(out, "Traffic  %.2f Mbit/s in, %.2f Mbit/s out\n", rates.mbit_in, rates.mbit_out);
    buffer_printf(out, "Tick     %.0f ms, %.0f late; a turn takes %.2f ms, at worst %.2f ms\n",
                  now->tick_ms, now->ticks_late, now->turn_mean_us / 1000, now->turn_max_us / 1000);
    buffer_printf(out, "Process  %.1f%% of a core, %.0f MB, %.0f commits/s\n", rates.cpu_percent,
                  now->resident_bytes / 1e6, rates.commits);
    buffer_printf(out, "Refused  %.0f requests, %.0f moves, %.0f poses", now->requests_refused,
                  now->moves_refused, now->poses_refused);
    const char *separator = ": ";
    for (size_t i = 0; i < STATUS_REFUSALS_MAX; i++) {
        if (now->refusals[i].count > 0) {
            buffer_printf(out, "%s%s %.0f", separator, now->refusals[i].word,
                          now->refusals[i].count);
            separator = ", ";
        }
    }
    buffer_append_text(out, "\n");
}

void status_write_line(const Status *before, const Status *now, Buffer *out) {
    Rates rates = rates_between(before, now);
    write_uptime(now, out);
    buffer_printf(out, "  players %.0f  gathering %.0f  yields %.0f", now->players, now->gathering,
                  now->yields);
    buffer_printf(out, "  poses %.0f/s in %.0f/s out  refused %.0f  %.2f Mbit/s", rates.poses_in,
                  rates.poses_out, now->poses_refused, rates.mbit_out);
    buffer_printf(out, "  tick work %.2f ms  cpu %.1f%%", now->turn_max_us / 1000,
                  rates.cpu_percent);
    write_alarms(now, out);
    buffer_append_text(out, "\n");
}
