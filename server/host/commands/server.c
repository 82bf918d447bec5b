// The server as a whole.

#include "base/text.h"
#include "gather/api.h"
#include "server/game/admin.h"
#include "server/game/content/content.h"
#include "server/host/console/arguments.h"
#include "server/host/console/display.h"
#include "server/host/console/json.h"
#include "server/host/console/state.h"
#include "server/host/dates.h"

#include <inttypes.h>
#include <string.h>

static const double BYTES_PER_MB = 1e6;

static void status_as_json(const Host *host, const ProcessFigures *figures, cJSON *json) {
    RelayCounters poses = relay_counters(host->relay);
    GameCounters game = admin_counters(host->game);
    json_text(json, "name", host->settings->server_name);
    json_text(json, "version", GATHER_VERSION);
    json_text(json, "address", host->settings->bind_address);
    const struct {
        const char *key;
        uint64_t value;
    } figures_by_key[] = {
        {"port", figures->port},
        {"metricsPort", figures->metrics_port},
        {"timeMs", host->now_us / US_PER_MS},
        {"uptimeMs", (host->now_us - host->started_us) / US_PER_MS},
        {"players", host_player_count(host)},
        {"maxPlayers", host->settings->max_player_count},
        {"accounts", accounts_count(host->accounts)},
        {"gathering", game.sessions},
        {"resources", game.resources},
        {"resourcesDepleted", game.resources_depleted},
        {"yields", game.yields},
        {"tickMs", host->settings->tick_ms},
        {"ticksLate", game.ticks_late},
        {"turnMeanUs", figures->turn_mean_us},
        {"turnMaxUs", figures->turn_max_us},
        {"cpuMs", figures->cpu_us / US_PER_MS},
        {"residentBytes", figures->resident_bytes},
        {"commits", figures->commits},
        {"bytesSent", host->counters.bytes_sent},
        {"bytesReceived", host->counters.bytes_received},
        {"requestsRefused", host->counters.requests_refused},
        {"movesRefused", game.moves_refused},
        {"posesAccepted", poses.poses_accepted},
        {"posesDelivered", poses.poses_delivered},
    };
    for (size_t i = 0; i < COUNT_OF(figures_by_key); i++) {
        json_integer(json, figures_by_key[i].key, (int64_t)figures_by_key[i].value);
    }
    json_refusals(json, &poses);
    json_bool(json, "bUseLegacyHandPose", host->settings->use_legacy_hand_pose);
    json_text(json, "storageFailure", host->journal.failing ? host->storage_failure.message : NULL);
}

static void say_poses(Call *call) {
    RelayCounters poses = relay_counters(call->host->relay);
    call_say(call, "Poses     %" PRIu64 " accepted, %" PRIu64 " delivered%s", poses.poses_accepted,
             poses.poses_delivered,
             call->host->settings->use_legacy_hand_pose ? "; legacy mode refuses bodies" : "");
    call_say(call, "Refused   %s", refusals_text(&poses).text);
}

static bool status(Call *call) {
    const Host *host = call->host;
    const Settings *settings = host->settings;
    ProcessFigures figures = host->services.figures(host->services.context);
    GameCounters game = admin_counters(host->game);
    status_as_json(host, &figures, call->json);
    call_say(call, "Server    %s on %s:%u, release %s, up %s", settings->server_name,
             settings->bind_address, figures.port, GATHER_VERSION,
             duration_text((host->now_us - host->started_us) / US_PER_S).text);
    call_say(call, "Players   %u of %u online, %u gathering; %zu stored", host_player_count(host),
             settings->max_player_count, game.sessions, accounts_count(host->accounts));
    call_say(call, "World     %u resources, %u depleted; %" PRIu64 " yields", game.resources,
             game.resources_depleted, game.yields);
    say_poses(call);
    call_say(call, "Traffic   %.1f MB out, %.1f MB in",
             (double)host->counters.bytes_sent / BYTES_PER_MB,
             (double)host->counters.bytes_received / BYTES_PER_MB);
    call_say(call, "Tick      %u ms, %" PRIu64 " late; the loop's longest turn took %.2f ms",
             settings->tick_ms, game.ticks_late, figures.turn_max_us / (double)US_PER_MS);
    call_say(call, "Storage   %s%s", host->journal.failing ? "FAILING: " : "ok",
             host->journal.failing ? host->storage_failure.message : "");
    if (host->console->countdown.running) {
        uint32_t left_s = countdown_left_s(&host->console->countdown, host->now_us);
        json_integer(call->json, "stopsInS", left_s);
        call_say(call, "Stopping  in %s", duration_text(left_s).text);
    }
    return true;
}

static void list_lines(Call *call, cJSON *array, const char *label, const char *lines) {
    while (*lines) {
        char line[LOG_LINE_SIZE];
        size_t length = strcspn(lines, "\n");
        text_format(line, sizeof line, "%.*s", (int)length, lines);
        call_say(call, "%s%s", label, line);
        json_text(array, NULL, line);
        lines += length + (lines[length] == '\n' ? 1 : 0);
    }
}

// The content goes first, since only that can fail.
static bool apply_reread(Call *call, const Reread *reread) {
    Host *host = call->host;
    cJSON *warnings = json_array(call->json, "warnings");
    list_lines(call, warnings, "warning: ", reread->warnings);
    list_lines(call, json_array(call->json, "errors"), "error: ", reread->errors);
    if (!reread->settings || !reread->content) {
        if (reread->content) {
            content_destroy(reread->content);
        }
        return call_fail(call, "nothing was reloaded, because of errors in the files");
    }
    if (!admin_reload(host->game, reread->content, &call->error)) {
        return false;
    }
    Buffer notes = {0};
    overrides_rebase(&host->console->overrides, reread->settings, &notes);
    console_apply_settings(host);
    list_lines(call, warnings, "warning: ", buffer_text(&notes));
    buffer_free(&notes);

    const Content *content = admin_content(host->game);
    json_integer(call->json, "items", (int64_t)content->items.count);
    json_integer(call->json, "resources", (int64_t)content->kinds.count);
    call_say(call, "Reloaded the settings, %zu items and %zu kinds of resource.",
             content->items.count, content->kinds.count);
    return true;
}

static void reread_done(void *request, const Reread *reread) {
    call_finish(request, apply_reread(request, reread));
}

static bool reload(Call *call) {
    const Services *services = &call->host->services;
    call_defer(call);
    services->reread(services->context, reread_done, call);
    return true;
}

static void backup_done(void *request, const char *path, uint64_t size, const char *failure) {
    Call *call = request;
    if (failure) {
        call_finish(call, call_fail(call, "%s", failure));
        return;
    }
    json_text(call->json, "path", path);
    json_integer(call->json, "bytes", (int64_t)size);
    call_say(call, "Wrote %s (%.1f MB). It holds the server's key: keep it private.", path,
             (double)size / BYTES_PER_MB);
    call_finish(call, true);
}

static bool backup(Call *call) {
    const char *file = argument_rest(call);
    if (file[0] && call->actor.role != ROLE_OPERATOR) {
        return call_fail(call, "only an operator can choose the file; type /Backup alone");
    }
    Buffer path = {0};
    if (call->folder && file[0] != '/') {
        buffer_printf(&path, "%s/", call->folder);
    }
    buffer_append_text(&path, file);
    const Services *services = &call->host->services;
    call_defer(call);
    services->backup(services->context, file[0] ? buffer_text(&path) : NULL, backup_done, call);
    buffer_free(&path);
    return true;
}

static bool quit(Call *call) {
    Countdown *countdown = &call->host->console->countdown;
    const char *word = argument_peek(call);
    if (word && text_equal_nocase(word, "cancel")) {
        if (!countdown->running) {
            return call_fail(call, "no countdown is running");
        }
        countdown_cancel(countdown, call->host);
        json_text(call->json, "stopsInS", NULL);
        call_say(call, "The server will not stop.");
        return true;
    }
    int64_t seconds = 0;
    bool is_duration = word && duration_parse(word, &seconds) && seconds <= CONSOLE_COUNTDOWN_S_MAX;
    if (!is_duration && !argument_integer(call, "SECONDS", 0, CONSOLE_COUNTDOWN_S_MAX, &seconds)) {
        return false;
    }
    countdown_start(countdown, call->host, (uint32_t)seconds);
    json_integer(call->json, "stopsInS", seconds);
    if (seconds == 0) {
        call_say(call, "Stopping.");
    } else {
        call_say(call, "Stopping in %s. /Quit cancel calls it off.",
                 duration_text((uint64_t)seconds).text);
    }
    return true;
}

static const Command COMMANDS[] = {
    {"Status", "", ROLE_ADMIN, EFFECT_LOOKS, status,
     .help = "Shows the players, poses, traffic, tick and storage at a glance."},
    {"Reload", "", ROLE_ADMIN, EFFECT_CHANGES, reload,
     .help = "Reads the settings file and the content again, whole or not at all."},
    {"Backup", "[FILE]", ROLE_ADMIN, EFFECT_ACTS, backup,
     .help = "Writes the world and the server's key to FILE, or among the scheduled backups.",
     .uses_database = true},
    {"Quit", "[SECONDS|cancel]", ROLE_ADMIN, EFFECT_ACTS, quit,
     .help = "Saves and stops, at once or after a countdown that the players hear."},
};

const CommandGroup SERVER_COMMANDS = {"The server", COMMANDS, COUNT_OF(COMMANDS)};
