#include "gatherbot/hostile/hostile.h"

#include "base/memory.h"
#include "gatherbot/hostile/tally.h"
#include "gatherbot/load/team.h"
#include "gatherbot/process.h"
#include "platform/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum {
    PACKETS_TO_LOG_IN = 4, // the greeting, two of Noise's, and the login
    // A deaf bot cannot hear that it was dropped, so it starts over when it surely has been.
    DEAF_TURNS = 60 * MISCHIEF_TURNS_PER_S
};

typedef struct {
    const Plan *plan;
    const Mischief *mischief;
    Team team;
    Rogue *rogues;
    Tally tally;
} Gang;

static bool connect_rogue(Gang *gang, uint32_t index, Error *error) {
    char name[BOT_NAME_SIZE];
    uint8_t key[GATHER_KEY_SIZE];
    team_member(&gang->team, index, name, key);
    GatherClientDef def = gang->plan->def;
    def.name = name;
    def.secret_key = key;
    def.pose_mode = GATHER_POSES_COUNT;
    Rogue *rogue = &gang->rogues[index];
    // Those that never log in stop at each step in turn.
    rogue->reliable_left =
        gang->mischief->act ? UINT32_MAX : (uint32_t)(gang->tally.connections % PACKETS_TO_LOG_IN);
    gang->tally.connections++;
    GatherResult result = rogue_connect(rogue, &def);
    return result == GATHER_OK ||
           error_set(error, "cannot start a bot: %s", gather_result_text(result));
}

static void close_rogue(Gang *gang, Rogue *rogue) {
    gang->tally.packets_sent += rogue->packets_sent;
    rogue_close(rogue);
}

// Returns false if there is no server to misbehave at.
static bool take_events(Gang *gang, Rogue *rogue, Error *error) {
    gather_poll(rogue->client);
    for (uint32_t i = 0; i < gather_event_count(rogue->client); i++) {
        const GatherEvent *event = gather_event(rogue->client, i);
        tally_event(&gang->tally, event);
        if (event->type == GATHER_EVENT_DISCONNECTED &&
            (strcmp(event->reason, "unreachable") == 0 || strcmp(event->reason, "address") == 0)) {
            return error_set(error, "%s", event->text);
        }
    }
    return true;
}

static bool take_turn(Gang *gang, uint32_t index, Error *error) {
    Rogue *rogue = &gang->rogues[index];
    bool deaf = gang->mischief->deaf && rogue->turns > 0;
    if ((!rogue->client && !connect_rogue(gang, index, error)) ||
        (!deaf && !take_events(gang, rogue, error))) {
        return false;
    }
    GatherState state = gather_session(rogue->client)->state;
    if (state == GATHER_STATE_CLOSED || (deaf && rogue->turns == DEAF_TURNS)) {
        close_rogue(gang, rogue);
    } else if (state == GATHER_STATE_SYNCED) {
        gang->mischief->act(rogue);
        rogue->turns++;
    }
    return true;
}

static bool run(Gang *gang, uint64_t end_us, Error *error) {
    for (uint64_t now_us; (now_us = clock_monotonic_us()) < end_us && !process_is_interrupted();) {
        for (uint32_t i = 0; i < gang->plan->bot_count; i++) {
            if (!take_turn(gang, i, error)) {
                return false;
            }
        }
        uint64_t spent_us = clock_monotonic_us() - now_us;
        uint64_t turn_us = US_PER_S / MISCHIEF_TURNS_PER_S;
        poll(NULL, 0, (int)((turn_us - MIN_OF(spent_us, turn_us) + US_PER_MS - 1) / US_PER_MS));
    }
    return true;
}

bool hostile_run(const Plan *plan, const Mischief *mischief, Error *error) {
    Gang gang = {.plan = plan, .mischief = mischief};
    if (!team_open(&gang.team, plan, error)) {
        return false;
    }
    gang.rogues = memory_alloc(plan->bot_count, sizeof *gang.rogues);
    process_catch_interrupts();
    uint64_t start_us = clock_monotonic_us();
    uint64_t end_us =
        plan->seconds > 0 ? start_us + (uint64_t)(plan->seconds * US_PER_S) : NEVER_US;
    bool ran = run(&gang, end_us, error);
    double seconds = (double)(clock_monotonic_us() - start_us) / US_PER_S;
    for (uint32_t i = 0; i < plan->bot_count; i++) {
        close_rogue(&gang, &gang.rogues[i]);
    }
    if (ran) {
        (plan->json ? tally_print_json : tally_print_text)(&gang.tally, mischief->name,
                                                           plan->bot_count, seconds);
    }
    free(gang.rogues);
    team_close(&gang.team);
    return ran;
}
