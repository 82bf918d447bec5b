// Types console commands into a simulated server, and checks what comes back.
#pragma once

#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <string.h>

#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "expected \"%s\" in:\n%s", part, text)
#define ASSERT_LACKS(text, part)                                                                   \
    ck_assert_msg(!strstr(text, part), "did not expect \"%s\" in:\n%s", part, text)

// The command succeeds, or fails, and its text has `part` in it.
void operator_reads(Sim *sim, const char *line, const char *part);
void operator_is_refused(Sim *sim, const char *line, const char *part);

// A member of the last JSON answer, by a path such as "skills.mining.level" or "bans.0.reason". It
// must be there.
const cJSON *operator_member(const Sim *sim, const char *path);
double operator_number(const Sim *sim, const char *path);
const char *operator_text(const Sim *sim, const char *path);

void operator_restart(Sim *sim);

// Tries to join from that address. Returns the refusal, or NULL once they are in.
const GatherEvent *operator_watch_join(Sim *sim, GatherClientDef def, Address from);
