#include "gatherctl/status.h"

#include "base/text.h"

static const double MBIT_PER_BYTE = 8e-6;
static const double TB_A_MONTH_PER_BYTE_A_SECOND = 30 * 86400 / 1e12;

cJSON *status_read(const Remote *remote, Error *error) {
    return remote_query(remote, &(const char *){"/Status"}, 1, error);
}

double status_figure(const cJSON *status, const char *key) {
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(status, key);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

static StatusText escaped(const char *text) {
    StatusText out;
    text_escape(out.text, sizeof out.text, text ? text : "");
    return out;
}

StatusText status_text(const cJSON *status, const char *key) {
    return escaped(cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(status, key)));
}

// Counters start again when the server does, so there is then no rate.
static double per_second(const cJSON *before, const cJSON *now, const char *key) {
    double seconds = (status_figure(now, "uptimeMs") - status_figure(before, "uptimeMs")) / 1000;
    return seconds > 0 ? (status_figure(now, key) - status_figure(before, key)) / seconds : 0;
}

static const cJSON *first_refusal(const cJSON *status) {
    const cJSON *refusals = cJSON_GetObjectItemCaseSensitive(status, "poseRefusals");
    return refusals ? refusals->child : NULL;
}

static double poses_refused(const cJSON *status) {
    double total = 0;
    for (const cJSON *refusal = first_refusal(status); refusal; refusal = refusal->next) {
        total += refusal->valuedouble;
    }
    return total;
}

static void write_uptime(const cJSON *status, Buffer *out) {
    double uptime_s = status_figure(status, "uptimeMs") / 1000;
    unsigned seconds = (unsigned)MIN_OF(MAX_OF(uptime_s, 0), UINT_MAX);
    buffer_printf(out, "%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

// It ends the line.
static void write_alarms(const cJSON *status, Buffer *out) {
    if (status_figure(status, "stopsInS") > 0) {
        buffer_printf(out, "  STOPS IN %.0f s", status_figure(status, "stopsInS"));
    }
    StatusText failure = status_text(status, "storageFailure");
    buffer_printf(out, "%s%s\n", failure.text[0] ? "  DISK FAILING: " : "", failure.text);
}

void status_write_title(const cJSON *status, Buffer *out) {
    buffer_printf(out, "%s on %s:%.0f, up ", status_text(status, "name").text,
                  status_text(status, "address").text, status_figure(status, "port"));
    write_uptime(status, out);
    write_alarms(status, out);
}

void status_write_panel(const cJSON *before, const cJSON *now, Buffer *out) {
    bool is_legacy = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(now, "bUseLegacyHandPose"));
    buffer_printf(out, "Players  %.0f of %.0f, %.0f gathering; %.0f yields; ",
                  status_figure(now, "players"), status_figure(now, "maxPlayers"),
                  status_figure(now, "gathering"), status_figure(now, "yields"));
    buffer_printf(out, "%.0f of %.0f resources depleted\n", status_figure(now, "resourcesDepleted"),
                  status_figure(now, "resources"));
    buffer_printf(
        out, "Poses    %.0f/s in, %.0f/s out%s\n", per_second(before, now, "posesAccepted"),
        per_second(before, now, "posesDelivered"), is_legacy ? "; legacy mode, so no bodies" : "");
    buffer_printf(out, "Traffic  %.2f Mbit/s in, %.2f Mbit/s out, or %.2f TB a month\n",
                  per_second(before, now, "bytesReceived") * MBIT_PER_BYTE,
                  per_second(before, now, "bytesSent") * MBIT_PER_BYTE,
                  per_second(before, now, "bytesSent") * TB_A_MONTH_PER_BYTE_A_SECOND);
    buffer_printf(out, "Tick     %.0f ms, %.0f late; a turn takes %.2f ms, at worst %.2f ms\n",
                  status_figure(now, "tickMs"), status_figure(now, "ticksLate"),
                  status_figure(now, "turnMeanUs") / 1000, status_figure(now, "turnMaxUs") / 1000);
    buffer_printf(out, "Process  %.1f%% of a core, %.0f MB, %.0f commits/s\n",
                  per_second(before, now, "cpuMs") / 10, status_figure(now, "residentBytes") / 1e6,
                  per_second(before, now, "commits"));
    buffer_printf(out, "Refused  %.0f requests, %.0f moves, %.0f poses",
                  status_figure(now, "requestsRefused"), status_figure(now, "movesRefused"),
                  poses_refused(now));
    const char *separator = ": ";
    for (const cJSON *refusal = first_refusal(now); refusal; refusal = refusal->next) {
        if (refusal->valuedouble > 0) {
            buffer_printf(out, "%s%s %.0f", separator, escaped(refusal->string).text,
                          refusal->valuedouble);
            separator = ", ";
        }
    }
    buffer_append_text(out, "\n");
}

void status_write_line(const cJSON *before, const cJSON *now, Buffer *out) {
    write_uptime(now, out);
    buffer_printf(out, "  players %.0f  gathering %.0f  yields %.0f", status_figure(now, "players"),
                  status_figure(now, "gathering"), status_figure(now, "yields"));
    buffer_printf(out, "  poses %.0f/s in %.0f/s out  refused %.0f  %.2f Mbit/s  %.2f TB/month",
                  per_second(before, now, "posesAccepted"),
                  per_second(before, now, "posesDelivered"), poses_refused(now),
                  per_second(before, now, "bytesSent") * MBIT_PER_BYTE,
                  per_second(before, now, "bytesSent") * TB_A_MONTH_PER_BYTE_A_SECOND);
    buffer_printf(out, "  tick work %.2f ms  cpu %.1f%%", status_figure(now, "turnMaxUs") / 1000,
                  per_second(before, now, "cpuMs") / 10);
    write_alarms(now, out);
}
