// The record of every admin action: a row in the database and a line in the log.
#pragma once

#include "server/host/console/call.h"

typedef struct {
    int64_t player_id; // whom it was done to; or 0
    int64_t unix_s;
    char actor[NAME_LENGTH_MAX + 1];
    int64_t actor_id; // 0 for an operator
    char command[AUDIT_COMMAND_LENGTH_MAX + 1];
} AuditRow;

extern const Table AUDIT_TABLE;

void audit_record(const Call *call);

// Deletes what was done to a player. What they did to others stays.
void audit_erase(Journal *journal, uint32_t player_id);
