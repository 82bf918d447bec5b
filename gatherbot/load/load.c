#include "gatherbot/load/load.h"

#include "gatherbot/hostile/hostile.h"
#include "gatherbot/load/report.h"
#include "gatherbot/load/swarm.h"
#include "gatherbot/process.h"

#include <stdlib.h>

static bool run(const Plan *plan, const Motions *motions, uint64_t *errors, Error *error) {
    Team team;
    if (!team_open(&team, plan, error)) {
        return false;
    }
    Swarm swarm;
    bool started = swarm_init(&swarm, plan, &team, motions, error);
    if (started) {
        process_catch_interrupts();
        swarm_run(&swarm);
        if (plan->json) {
            report_print_json(&swarm);
        } else {
            report_print_text(&swarm);
        }
        *errors = swarm.totals.errors;
        swarm_free(&swarm);
    }
    team_close(&team);
    return started;
}

int load_main(char *const *words) {
    Plan plan;
    Error error;
    if (!plan_read(&plan, words, &error)) {
        return process_refuse_call(error.message);
    }
    Motions motions = {0};
    uint64_t errors = 0;
    bool ran = plan.mischief ? hostile_run(&plan, plan.mischief, &error)
                             : motions_load(&motions, plan.motion_folder, plan.fingers, &error) &&
                                   run(&plan, &motions, &errors, &error);
    if (!ran) {
        process_complain("%s", error.message);
    }
    motions_free(&motions);
    return ran && errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
