// The server as a whole.

#include "base/text.h"
#include "gather/api.h"
#include "server/game/admin.h"
#include "server/game/content/content.h"
#include "server/host/console/call.h"
#include "server/host/console/state.h"
#include "server/host/dates.h"
#include "server/host/scripts.h"

#include <string.h>

enum {
    COUNTDOWN_S_MAX = 86400
};

static const char STATUS_TEXT[] =
    "Server    {name} on {address}:{port}, release {version}, up {uptimeMs:ms}\n"
    "Players   {players} of {maxPlayers} online, {gathering} gathering; {accounts} stored\n"
    "World     {resources} resources, {resourcesDepleted} depleted; {yields} yields\n"
    "Poses     {posesAccepted} accepted, {posesDelivered} delivered"
    "{?bUseLegacyHandPose}; legacy mode refuses bodies{/}\n"
    "Refused   {#poseRefusals}{@} {.}{,}, {/}\n"
    "Traffic   {bytesSent:MB} out, {bytesReceived:MB} in\n"
    "Tick      {tickMs} ms, {ticksLate} late; the loop's longest turn took {$turnMaxMs} ms\n"
    "Storage   {!storageFailure}ok{/}{?storageFailure}FAILING: {storageFailure}{/}\n"
    "{?stopsInS}Stopping  in {stopsInS:s}{/}";

static bool status(Call *call) {
    const Host *host = call->host;
    cJSON *json = call->json;
    ProcessFigures figures = host->services.figures(host->services.context);
    RelayCounters poses = relay_counters(host->relay);
    GameCounters game = admin_counters(host->game);
    json_text(json, "name", host->settings->server_name);
    json_text(json, "version", GATHER_VERSION);
    json_text(json, "address", host->settings->bind_address);
    const struct {
        const char *key;
        uint64_t value;
    } figures_by_key[] = {
        {"port", figures.port},
        {"metricsPort", figures.metrics_port},
        {"apiPort", figures.api_port},
        {"webPort", figures.web_port},
        {"timeMs", host->now_us / US_PER_MS},
        {"uptimeMs", (host->now_us - host->started_us) / US_PER_MS},
        {"players", players_count(host->players)},
        {"maxPlayers", host->settings->max_player_count},
        {"accounts", accounts_count(host->accounts)},
        {"gathering", game.sessions},
        {"resources", game.resources},
        {"resourcesDepleted", game.resources_depleted},
        {"yields", game.yields},
        {"tickMs", host->settings->game.tick_ms},
        {"ticksLate", game.ticks_late},
        {"turnMeanUs", figures.turn_mean_us},
        {"turnMaxUs", figures.turn_max_us},
        {"cpuMs", figures.cpu_us / US_PER_MS},
        {"residentBytes", figures.resident_bytes},
        {"commits", figures.commits},
        {"bytesSent", host->connections.counters.bytes_sent},
        {"bytesReceived", host->connections.counters.bytes_received},
        {"requestsRefused", players_counters(host->players).requests_refused},
        {"movesRefused", game.moves_refused},
        {"posesAccepted", poses.poses_accepted},
        {"posesDelivered", poses.poses_delivered},
    };
    for (size_t i = 0; i < COUNT_OF(figures_by_key); i++) {
        json_integer(json, figures_by_key[i].key, (int64_t)figures_by_key[i].value);
    }
    json_refusals(json, &poses);
    json_bool(json, "bUseLegacyHandPose", host->settings->relay.use_legacy_hand_pose);
    json_text(json, "storageFailure", host->journal.failing ? host->storage_failure.message : NULL);
    json_real(json, "$turnMaxMs", figures.turn_max_us / (double)US_PER_MS);
    if (host->console->countdown.running) {
        json_integer(json, "stopsInS", countdown_left_s(&host->console->countdown, host->now_us));
    }
    return true;
}

static void list_lines(cJSON *array, const char *lines) {
    while (*lines) {
        char line[LOG_LINE_SIZE];
        size_t length = strcspn(lines, "\n");
        text_format(line, sizeof line, "%.*s", (int)length, lines);
        json_text(array, NULL, line);
        lines += length + (lines[length] == '\n' ? 1 : 0);
    }
}

static void destroy_content(void *content) {
    content_destroy(content);
}

static void do_nothing(void *request) {
    (void)request;
}

// Freeing a large collision mesh would hold the loop for tens of milliseconds.
static void discard(Host *host, Content *content) {
    host->services.run_job(host->services.context, destroy_content, do_nothing, content);
}

// The content goes first, since only that can fail.
static bool apply_reread(Call *call, const Reread *reread) {
    Host *host = call->host;
    cJSON *warnings = json_array(call->json, "warnings");
    list_lines(warnings, reread->warnings);
    list_lines(json_array(call->json, "errors"), reread->errors);
    if (!reread->settings || !reread->content) {
        discard(host, reread->content);
        return call_fail(call, "nothing was reloaded, because of errors in the files");
    }
    if (!scripts_reload(host->scripts, reread->content, &call->error)) {
        return false;
    }
    discard(host, admin_take_old_content(host->game));
    Buffer notes = {0};
    overrides_rebase(&host->console->overrides, reread->settings, &notes);
    host_apply_settings(host);
    host->services.settings_changed(host->services.context);
    list_lines(warnings, buffer_text(&notes));
    buffer_free(&notes);

    const Content *content = admin_content(host->game);
    if (host->services.content_changed) {
        host->services.content_changed(host->services.context, content);
    }
    json_integer(call->json, "items", (int64_t)content->items.count);
    json_integer(call->json, "resources", (int64_t)content->kinds.count);
    json_integer(call->json, "scripts", (int64_t)content->scripts.count);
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
    call_finish(call, true);
}

static bool backup(Call *call) {
    const char *file = argument_rest(call);
    if (file[0] && call->actor.role != ROLE_OPERATOR) {
        return call_fail_as(call, FAILURE_FORBIDDEN,
                            "only an operator can choose the file; type /Backup alone");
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
        json_bool(call->json, "$cancelled", true);
        return true;
    }
    int64_t seconds = 0;
    size_t length = 0;
    bool is_duration = word && duration_read(word, &seconds, &length, NULL) &&
                       length == strlen(word) && seconds <= COUNTDOWN_S_MAX;
    if (word && !is_duration && !argument_integer(call, "SECONDS", 0, COUNTDOWN_S_MAX, &seconds)) {
        return false;
    }
    countdown_start(countdown, call->host, (uint32_t)seconds);
    json_integer(call->json, "stopsInS", seconds);
    return true;
}

static const Command COMMANDS[] = {
    {"Status", "", ROLE_ADMIN, EFFECT_LOOKS, status,
     .help = "Shows the players, poses, traffic, tick and storage at a glance.",
     .text = STATUS_TEXT},
    {"Reload", "", ROLE_ADMIN, EFFECT_CHANGES, reload,
     .help = "Reads the settings file and the content again, whole or not at all.",
     .text = "Reloaded the settings, {?scripts}the scripts, {/}{items} items and {resources} "
             "kinds of resource."},
    {"Backup", "[FILE]", ROLE_ADMIN, EFFECT_ACTS, backup,
     .help = "Writes the world and the server's key to FILE, or among the scheduled backups.",
     .text = "Wrote {path} ({bytes:MB}). It holds the server's key: keep it private.",
     .uses_database = true},
    {"Quit", "[SECONDS|cancel]", ROLE_ADMIN, EFFECT_ACTS, quit,
     .help = "Saves and stops, at once or after a countdown that the players hear.",
     .text = "{?$cancelled}The server will not stop.{/}"
             "{?stopsInS}Stopping in {stopsInS:s}. /Quit cancel calls it off.{/}"
             "{!$cancelled}{!stopsInS}Stopping.{/}{/}"},
};

const CommandGroup SERVER_COMMANDS = {"The server", COMMANDS, COUNT_OF(COMMANDS)};
