// Runs bots that misbehave, to see beside a run of honest ones what that costs a server of your
// own. A bot that is dropped comes back. Being dropped is no failure here, but finding no server
// is.
//
//     abuse --server HOST:PORT --scenario NAME [--bots N] [--seconds S | --forever] [--json]
#include "base/memory.h"
#include "bench/abuse/outcomes.h"
#include "bench/abuse/scenarios.h"
#include "gatherbot/load/accounts.h"
#include "gatherbot/load/options.h"
#include "gatherbot/process.h"
#include "platform/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum {
    PACKETS_TO_LOG_IN = 4, // the greeting, two of Noise's, and the login
    // A deaf bot cannot hear that it was dropped, so it starts over when it surely has been.
    DEAF_TURNS = 60 * ABUSE_TURNS_PER_S
};

typedef struct {
    GatherClientDef def; // what all bots share
    uint32_t bot_count;
    const AbuseScenario *scenario;
    BotAccounts accounts;
    Abuser *abusers;
    Outcomes outcomes;
} Run;

static bool connect_abuser(Run *run, uint32_t index, Error *error) {
    char name[BOT_NAME_SIZE];
    uint8_t key[GATHER_KEY_SIZE];
    accounts_get(&run->accounts, index, name, key);
    GatherClientDef def = run->def;
    def.name = name;
    def.secret_key = key;
    def.pose_mode = GATHER_POSES_COUNT;
    Abuser *abuser = &run->abusers[index];
    // Those that never log in stop at each step in turn.
    abuser->reliable_left =
        run->scenario->act ? UINT32_MAX : (uint32_t)(run->outcomes.connections % PACKETS_TO_LOG_IN);
    run->outcomes.connections++;
    GatherResult result = abuser_connect(abuser, &def);
    return result == GATHER_OK ||
           error_set(error, "cannot start a bot: %s", gather_result_text(result));
}

static void close_abuser(Run *run, Abuser *abuser) {
    run->outcomes.packets_sent += abuser->packets_sent;
    abuser_close(abuser);
}

// Returns false if there is no server to misbehave at.
static bool take_events(Run *run, Abuser *abuser, Error *error) {
    gather_poll(abuser->client);
    for (uint32_t i = 0; i < gather_event_count(abuser->client); i++) {
        const GatherEvent *event = gather_event(abuser->client, i);
        outcomes_count(&run->outcomes, event);
        if (event->type == GATHER_EVENT_DISCONNECTED &&
            (strcmp(event->reason, "unreachable") == 0 || strcmp(event->reason, "address") == 0)) {
            return error_set(error, "%s", event->text);
        }
    }
    return true;
}

static bool take_turn(Run *run, uint32_t index, Error *error) {
    Abuser *abuser = &run->abusers[index];
    bool deaf = run->scenario->deaf && abuser->turns > 0;
    if ((!abuser->client && !connect_abuser(run, index, error)) ||
        (!deaf && !take_events(run, abuser, error))) {
        return false;
    }
    GatherState state = gather_session(abuser->client)->state;
    if (state == GATHER_STATE_CLOSED || (deaf && abuser->turns == DEAF_TURNS)) {
        close_abuser(run, abuser);
    } else if (state == GATHER_STATE_SYNCED) {
        run->scenario->act(abuser);
        abuser->turns++;
    }
    return true;
}

static bool take_turns(Run *run, uint64_t end_us, Error *error) {
    for (uint64_t now_us; (now_us = clock_monotonic_us()) < end_us && !process_is_interrupted();) {
        for (uint32_t i = 0; i < run->bot_count; i++) {
            if (!take_turn(run, i, error)) {
                return false;
            }
        }
        uint64_t spent_us = clock_monotonic_us() - now_us;
        uint64_t turn_us = US_PER_S / ABUSE_TURNS_PER_S;
        poll(NULL, 0, (int)((turn_us - MIN_OF(spent_us, turn_us) + US_PER_MS - 1) / US_PER_MS));
    }
    return true;
}

static bool run_and_report(Run *run, uint64_t duration_us, bool json, Error *error) {
    run->abusers = memory_alloc(run->bot_count, sizeof *run->abusers);
    process_catch_interrupts();
    uint64_t start_us = clock_monotonic_us();
    bool ran = take_turns(run, duration_us == NEVER_US ? NEVER_US : start_us + duration_us, error);
    double seconds = (double)(clock_monotonic_us() - start_us) / US_PER_S;
    for (uint32_t i = 0; i < run->bot_count; i++) {
        close_abuser(run, &run->abusers[i]);
    }
    if (ran) {
        (json ? outcomes_print_json : outcomes_print_text)(&run->outcomes, run->scenario->name,
                                                           run->bot_count, seconds);
    }
    free(run->abusers);
    accounts_close(&run->accounts);
    return ran;
}

int main(int argc, char **argv) {
    Run run = {.def = {.size = sizeof run.def, .flags = GATHER_NO_RECONNECT}, .bot_count = 10};
    const char *name = "";
    const char *prefix = NULL;
    const char *key_path = NULL;
    double seconds = 10;
    bool forever = false;
    bool json = false;
    const Flag flags[] = {
        {"--scenario", .text = &name},
        {"--bots", .count = &run.bot_count, .min = 1, .max = BOTS_MAX},
        {"--seconds", .real = &seconds, .min = 0.1, .max = 1e7},
        {"--forever", .on = &forever},
        {"--json", .on = &json},
        {"--prefix", .text = &prefix},
        {"--key", .text = &key_path},
    };
    Error error;
    if (!process_read_flags(flags, COUNT_OF(flags), argv + MIN_OF(argc, 1), &run.def, &error)) {
        process_complain("%s", error.message);
        return EXIT_WRONG_CALL;
    }
    run.scenario = abuse_scenario_find(name);
    if (!run.scenario) {
        process_complain("--scenario takes " ABUSE_SCENARIO_NAMES ", not \"%s\"", name);
        return EXIT_WRONG_CALL;
    }
    if (!accounts_open(&run.accounts, prefix ? prefix : name, key_path, run.def.server, &error) ||
        !run_and_report(&run, forever ? NEVER_US : (uint64_t)(seconds * US_PER_S), json, &error)) {
        process_complain("%s", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
