#include "tests/server/host/operator.h"

#include "base/number.h"
#include "base/text.h"

static void expect(Sim *sim, const char *line, bool ok, const char *part) {
    const SimAnswer *answer = sim_try_command(sim, false, line);
    const char *text = buffer_text(&answer->text);
    ck_assert_msg(answer->ok == ok && strstr(text, part),
                  "%.100s: expected %s with \"%s\", got:\n%.1000s", line,
                  ok ? "success" : "failure", part, text);
}

void operator_reads(Sim *sim, const char *line, const char *part) {
    expect(sim, line, true, part);
}

void operator_is_refused(Sim *sim, const char *line, const char *part) {
    expect(sim, line, false, part);
}

const cJSON *operator_member(const Sim *sim, const char *path) {
    char steps[128];
    text_copy(steps, sizeof steps, path);
    const cJSON *member = sim->answer.json;
    for (char *rest = steps; rest && member;) {
        const char *step = strsep(&rest, ".");
        int64_t index;
        member = number_parse_integer(step, 0, INT32_MAX, &index)
                     ? cJSON_GetArrayItem(member, (int)index)
                     : cJSON_GetObjectItemCaseSensitive(member, step);
    }
    ck_assert_msg(member, "no %s in %.1000s", path, buffer_text(&sim->answer.text));
    return member;
}

double operator_number(const Sim *sim, const char *path) {
    const cJSON *member = operator_member(sim, path);
    ck_assert_msg(cJSON_IsNumber(member), "%s is no number", path);
    return cJSON_GetNumberValue(member);
}

const char *operator_text(const Sim *sim, const char *path) {
    const cJSON *member = operator_member(sim, path);
    ck_assert_msg(cJSON_IsString(member), "%s is no string", path);
    return cJSON_GetStringValue(member);
}

void operator_restart(Sim *sim) {
    sim_crash_server(sim, false);
    sim_start_server(sim);
}

const GatherEvent *operator_watch_join(Sim *sim, GatherClientDef def, Address from) {
    def.flags |= GATHER_NO_RECONNECT;
    SimPlayer *player = sim_connect(sim, def);
    player->address = from;
    SIM_RUN_UNTIL(sim, player->id != 0 || sim_count(player, GATHER_EVENT_DISCONNECTED) > 0);
    return player->id != 0 ? NULL : sim_await(player, GATHER_EVENT_DISCONNECTED);
}
