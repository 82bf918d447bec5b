#include "server/host/console/audit.h"

#include "base/text.h"

#include <string.h>

static const Column COLUMNS[] = {
    COLUMN(AuditRow, player_id, COLUMN_INTEGER), COLUMN(AuditRow, unix_s, COLUMN_INTEGER),
    COLUMN(AuditRow, actor, COLUMN_TEXT), COLUMN(AuditRow, actor_id, COLUMN_INTEGER),
    COLUMN(AuditRow, command, COLUMN_TEXT)};
const Table AUDIT_TABLE = {"audit", sizeof(AuditRow), COLUMNS, COUNT_OF(COLUMNS), 0};

void audit_record(Host *host, const Actor *actor, uint32_t player_id, const Command *command,
                  const char *arguments) {
    AuditRow row = {.player_id = player_id, .unix_s = host->unix_s, .actor_id = actor->player_id};
    char escaped[sizeof row.command];
    text_escape(escaped, sizeof escaped, arguments);
    text_copy(row.actor, sizeof row.actor, actor->name);
    text_format(row.command, sizeof row.command, "/%s%s%s", command->name, escaped[0] ? " " : "",
                escaped);
    journal_put(&host->journal, &AUDIT_TABLE, &row);
    log_event(&host->log, LOG_LEVEL_INFO, (LogFields){"audit", player_id, NULL}, "%s %s ran %s",
              accounts_role_word(actor->role), row.actor, row.command);
}

static bool redact_row(void *stored, const void *argument) {
    AuditRow *row = stored;
    const Redaction *redaction = argument;
    bool was_actor = row->actor_id == redaction->player_id;
    if (was_actor) {
        text_format(row->actor, sizeof row->actor, "#%u", redaction->player_id);
    }
    size_t start = strcspn(row->command, " "); // the command's own name stays
    return names_redact(redaction, row->command + start, sizeof row->command - start) || was_actor;
}

void audit_erase(Journal *journal, const Redaction *redaction) {
    journal_delete(journal, &AUDIT_TABLE, &(AuditRow){.player_id = redaction->player_id}, 1);
    journal_edit(journal, &AUDIT_TABLE, redact_row, redaction, sizeof *redaction);
}
