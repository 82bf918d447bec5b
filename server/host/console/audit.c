#include "server/host/console/audit.h"

#include "base/text.h"

static const Column COLUMNS[] = {
    COLUMN(AuditRow, player_id, COLUMN_INTEGER), COLUMN(AuditRow, unix_s, COLUMN_INTEGER),
    COLUMN(AuditRow, actor, COLUMN_TEXT), COLUMN(AuditRow, actor_id, COLUMN_INTEGER),
    COLUMN(AuditRow, command, COLUMN_TEXT)};
const Table AUDIT_TABLE = {"audit", sizeof(AuditRow), COLUMNS, COUNT_OF(COLUMNS), 0};

void audit_record(const Call *call) {
    Host *host = call->host;
    AuditRow row = {
        .player_id = call->player_id, .unix_s = host->unix_s, .actor_id = call->actor.player_id};
    char arguments[sizeof call->audited];
    text_escape(arguments, sizeof arguments, call->audited);
    text_copy(row.actor, sizeof row.actor, call->actor.name);
    text_format(row.command, sizeof row.command, "/%s%s%s", call->command->name,
                arguments[0] ? " " : "", arguments);
    journal_put(&host->journal, &AUDIT_TABLE, &row);
    log_event(&host->log, LOG_LEVEL_INFO, (LogFields){"audit", call->player_id, NULL},
              "%s %s ran %s", accounts_role_word(call->actor.role), row.actor, row.command);
}

void audit_erase(Journal *journal, uint32_t player_id) {
    journal_delete(journal, &AUDIT_TABLE, &(AuditRow){.player_id = player_id}, 1);
}
