// The record of every admin action: a row in the database and a line in the log.
#pragma once

#include "server/host/console/command.h"
#include "server/host/host_state.h"
#include "server/host/names.h"

typedef struct {
    int64_t player_id; // whom it was done to; or 0
    int64_t unix_s;
    char actor[NAME_LENGTH_MAX + 1];
    int64_t actor_id; // 0 for an operator
    char command[AUDIT_COMMAND_LENGTH_MAX + 1];
} AuditRow;

extern const Table AUDIT_TABLE;

// `player_id` is whom it was done to, or 0.
void audit_record(Host *host, const Actor *actor, uint32_t player_id, const Command *command,
                  const char *arguments);

// Deletes what was done to a player. Everywhere else, their number takes the place of their names.
void audit_erase(Journal *journal, const Redaction *redaction);
