#include "tests/sim/sim.h"

#include "base/text.h"
#include "tests/sim/cluster.h"
#include "tests/sim/player.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_DAY_UNIX_S 1800000000

// Real time passes even for a server that is always behind.
#define TURN_US 10

static uint64_t uptime_us(const Sim *sim) {
    return sim->network.now_us - sim->started_us;
}

static int64_t unix_s(const Sim *sim) {
    return FIRST_DAY_UNIX_S + (int64_t)(sim->network.now_us / US_PER_S) + sim->clock_step_s;
}

static void keep_line(void *context, LogLevel level, const LogFields *fields, const char *line) {
    static const char *const LEVELS[] = {"error", "warning", "info", "debug"};
    (void)fields;
    buffer_printf(&((Sim *)context)->log, "%s: %s\n", LEVELS[level], line);
}

Sim *sim_create_stopped(const SimDef *def) {
    Sim *sim = memory_alloc(1, sizeof *sim);
    sim->def = *def;
    sim->network.random.state = def->seed;
    sim->conditions.delay_us = 5000;
    sim->disk = (SimDisk){.store = memory_store_create(), .commit_us = 2000, .query_us = 200};
    sim->port = PROTOCOL_DEFAULT_PORT;
    return sim;
}

Sim *sim_create(const SimDef *def) {
    Sim *sim = sim_create_stopped(def);
    sim_start_server(sim);
    return sim;
}

void sim_empty(Sim *sim) {
    while (sim->players.count > 0) {
        sim_player_destroy(sim->players.items[sim->players.count - 1]);
    }
    if (sim->host) {
        sim_crash_server(sim, false);
    }
}

void sim_destroy(Sim *sim) {
    sim_empty(sim);
    free(sim->players.items);
    sim_network_free(&sim->network);
    free(sim->disk.queries.items);
    memory_store_destroy(sim->disk.store);
    buffer_free(&sim->log);
    buffer_free(&sim->answer.text);
    cJSON_Delete(sim->answer.json);
    free(sim);
}

void sim_start_server(Sim *sim) {
    uint8_t secret_key[NOISE_KEY_SIZE] = "the simulated server";
    secret_key[1] += (uint8_t)(sim->port - PROTOCOL_DEFAULT_PORT);
    sim_load_settings(sim, &sim->settings);
    sim->started_us = sim->network.now_us;
    sim->quit_asked = false;
    HostDef def = {
        .settings = &sim->settings,
        .content = sim_load_content(sim),
        .stored =
            sim->session ? sim_session_start(sim->session) : memory_store_source(sim->disk.store),
        .identity = noise_key_pair(secret_key),
        .services = sim_services(sim),
        .log = {keep_line, sim},
        .unix_s = unix_s(sim),
    };
    uint64_t seed = random_next(&sim->network.random);
    memcpy(def.entropy.seed, &seed, sizeof seed);
    sim->host = host_create(&def);
    if (sim->session) {
        host_start(sim->host);
    }
    sim->server_due_us = sim->network.now_us;
}

void sim_stop_server(Sim *sim) {
    sim->quit_asked = true;
    sim->server_due_us = sim->network.now_us;
    SIM_RUN_UNTIL(sim, sim->host == NULL);
}

void sim_crash_server(Sim *sim, bool commit_lands) {
    if (sim->session) {
        sim_session_end(sim->session, host_is_stopped(sim->host), commit_lands);
    }
    host_destroy(sim->host);
    sim->host = NULL;
    sim->stalled_until_us = 0;
    sim_disk_interrupt(&sim->disk, commit_lands);
    sim_network_cut(&sim->network);
}

static void turn_server(Sim *sim) {
    uint64_t now_us = sim->network.now_us;
    sim->server_turns++;
    bool is_fenced = sim->session && sim->session->knows_it_is_fenced;
    if (sim->quit_asked || is_fenced) {
        host_stop(sim->host, "The server is stopping.");
    }
    uint64_t host_us = host_update(sim->host);
    uint64_t disk_us = sim->session ? sim_session_update(sim->session, sim->host)
                                    : sim_disk_update(&sim->disk, sim->host, now_us);
    host_us = host_us == NEVER_US ? NEVER_US : host_us + sim->started_us;
    sim->server_due_us = MAX_OF(MIN_OF(host_us, disk_us), now_us + TURN_US);
    if (host_is_stopped(sim->host) || is_fenced) {
        sim_crash_server(sim, false);
    }
}

// The server is woken only by input or by the deadline that it asked for, as the real loop is.
static uint64_t step_server(Sim *sim) {
    sim->network.server_stalled = sim->network.now_us < sim->stalled_until_us;
    if (sim->network.server_stalled) {
        sim_network_deliver(&sim->network, sim->host);
        return sim->stalled_until_us;
    }
    if (sim->host) {
        host_set_time(sim->host, uptime_us(sim), unix_s(sim));
    }
    bool has_input = sim_network_deliver(&sim->network, sim->host);
    if (sim->host && (has_input || sim->server_due_us <= sim->network.now_us)) {
        turn_server(sim);
    }
    return sim->host ? sim->server_due_us : NEVER_US;
}

// Another world's commit may have brought it a message, at any point of the step.
static uint64_t wake_for_mail(Sim *sim) {
    const SimSession *session = sim->session;
    if (!session || !sim->host || session->mailbox.count == 0 ||
        !sim_session_is_connected(session)) {
        return NEVER_US;
    }
    sim->server_due_us = MIN_OF(sim->server_due_us, sim->network.now_us + session->query_us);
    return MAX_OF(sim->server_due_us, sim->stalled_until_us);
}

void sim_step(Sim *sim, uint64_t limit_us) {
    Sim **worlds = sim->cluster ? sim->cluster->worlds : &sim;
    size_t count = sim->cluster ? sim->cluster->count : 1;
    uint64_t next_us = limit_us;
    for (size_t w = 0; w < count; w++) {
        uint64_t server_us = step_server(worlds[w]);
        next_us = MIN_OF(next_us, server_us);
    }
    for (size_t w = 0; w < count; w++) {
        for (size_t i = 0; i < worlds[w]->players.count; i++) {
            uint64_t player_us = sim_player_update(worlds[w]->players.items[i]);
            next_us = MIN_OF(next_us, player_us);
        }
    }
    for (size_t w = 0; w < count; w++) {
        uint64_t packet_us = sim_network_next_us(&worlds[w]->network);
        uint64_t mail_us = wake_for_mail(worlds[w]);
        next_us = MIN_OF(next_us, MIN_OF(packet_us, mail_us));
    }
    for (size_t w = 0; w < count; w++) {
        worlds[w]->network.now_us = MAX_OF(worlds[w]->network.now_us, next_us);
    }
}

void sim_run(Sim *sim, uint64_t duration_us) {
    for (uint64_t limit_us = sim->network.now_us + duration_us; sim->network.now_us < limit_us;) {
        sim_step(sim, limit_us);
    }
}

void sim_step_or_fail(Sim *sim, uint64_t limit_us, const char *awaited) {
    if (sim->network.now_us >= limit_us) {
        size_t shown = MIN_OF(sim->log.size, 1500);
        ck_abort_msg("never saw %s; the server's log ends:\n%s", awaited,
                     buffer_text(&sim->log) + sim->log.size - shown);
    }
    // Short steps, so that little time has passed when the caller sees its condition hold.
    sim_step(sim, MIN_OF(limit_us, sim->network.now_us + 10 * US_PER_MS));
}

static void keep_answer(void *caller, const ConsoleAnswer *answer) {
    SimAnswer *kept = caller;
    kept->arrived = true;
    kept->ok = answer->ok;
    buffer_clear(&kept->text);
    buffer_append_text(&kept->text, answer->text);
    cJSON_Delete(kept->json);
    kept->json = cJSON_Parse(answer->text);
}

void sim_call(Sim *sim, ConsoleCall call) {
    call.actor = (Actor){ROLE_OPERATOR, 0, "operator"};
    host_set_time(sim->host, uptime_us(sim), unix_s(sim));
    console_run(sim->host, &call);
    sim->server_due_us = sim->network.now_us;
}

void sim_type(Sim *sim, bool json, const char *line) {
    sim->answer.arrived = false;
    console_forget(sim->host, &sim->answer);
    sim_call(sim, (ConsoleCall){
                      .line = line, .json = json, .answer = keep_answer, .caller = &sim->answer});
}

const SimAnswer *sim_try_command(Sim *sim, bool json, const char *line) {
    sim_type(sim, json, line);
    SIM_RUN_UNTIL(sim, sim->answer.arrived);
    return &sim->answer;
}

const cJSON *sim_command(Sim *sim, const char *format, ...) {
    char line[CONSOLE_LINE_LENGTH_MAX];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    const SimAnswer *answer = sim_try_command(sim, true, line);
    ck_assert_msg(answer->ok, "%s: %s", line, buffer_text(&answer->text));
    return answer->json;
}
