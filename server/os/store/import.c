#include "server/os/store/import.h"

#include "platform/clock.h"
#include "platform/file.h"
#include "server/game/items/stored_values.h"
#include "server/os/store/postgres/schema.h"
#include "server/os/store/sql_text.h"
#include "server/os/store/sqlite/database.h"
#include "server/os/store/sqlite/sql.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Each table, its columns and its key. The two that are left out describe the SQLite file itself.
static const char TABLES[] =
    "SELECT name, (SELECT group_concat('\"' || name || '\"') FROM pragma_table_info(own.name)), "
    "(SELECT group_concat('\"' || name || '\"') FROM "
    "    (SELECT name FROM pragma_table_info(own.name) WHERE pk > 0 ORDER BY pk)) "
    "FROM sqlite_schema AS own WHERE type = 'table' AND name NOT LIKE 'sqlite%' "
    "AND name NOT IN ('store_state', 'log_epochs')";

typedef struct {
    Session *session;
    sqlite3_stmt *rows; // in key order
    const char *owner;  // the world, if the table is its own
    Buffer line;
} Copy;

// --- Rows, as lines in the text format of COPY. ---

static void append_text(Buffer *line, const char *text, size_t size) {
    static const char SPECIAL[] = "\\\b\f\n\r\t\v";
    for (size_t i = 0; i < size; i++) {
        const char *special = text[i] != '\0' ? strchr(SPECIAL, text[i]) : NULL;
        if (special) {
            buffer_printf(line, "\\%c", "\\bfnrtv"[special - SPECIAL]);
        } else {
            buffer_append(line, &text[i], 1);
        }
    }
}

static void append_value(Buffer *line, sqlite3_stmt *row, int column) {
    int type = sqlite3_column_type(row, column);
    const uint8_t *bytes = sqlite3_column_blob(row, column); // of an integer, its digits
    size_t size = (size_t)sqlite3_column_bytes(row, column);
    if (type == SQLITE_NULL) {
        buffer_append_text(line, "\\N");
    } else if (type == SQLITE_BLOB) {
        buffer_append_text(line, "\\\\x");
        sql_text_hex(line, bytes, size);
    } else {
        append_text(line, (const char *)bytes, size);
    }
}

static bool next_line(Copy *copy) {
    if (sqlite3_step(copy->rows) != SQLITE_ROW) {
        return false;
    }
    buffer_clear(&copy->line);
    if (copy->owner) {
        buffer_printf(&copy->line, "%s\t", copy->owner);
    }
    int count = sqlite3_column_count(copy->rows);
    for (int i = 0; i < count; i++) {
        append_value(&copy->line, copy->rows, i);
        buffer_append_text(&copy->line, i + 1 < count ? "\t" : "\n");
    }
    return true;
}

// --- A table. ---

// Takes the result over.
static bool expect(Session *session, PGresult *result, ExecStatusType status, Error *error) {
    bool is_good = PQresultStatus(result) == status;
    if (!is_good) {
        const char *place = PQresultErrorField(result, PG_DIAG_CONTEXT);
        session_fail(session, result, error);
        error_set(error, "%s%s%s", error->message, place ? ", at " : "", place ? place : "");
    }
    PQclear(result);
    return is_good;
}

static bool finish_copy(Copy *copy, Error *error) {
    PGconn *connection = copy->session->connection;
    return expect(copy->session, PQgetResult(connection), PGRES_COMMAND_OK, error) &&
           !PQgetResult(connection) &&
           (sqlite3_reset(copy->rows) == SQLITE_OK ||
            sql_fail(sqlite3_db_handle(copy->rows), error));
}

static bool write_rows(Copy *copy, const char *statement, Error *error) {
    PGconn *connection = copy->session->connection;
    if (!expect(copy->session, PQexec(connection, statement), PGRES_COPY_IN, error)) {
        return false;
    }
    // A failure shows in the result.
    while (next_line(copy) &&
           PQputCopyData(connection, buffer_text(&copy->line), (int)copy->line.size) == 1) {
    }
    PQputCopyEnd(connection, NULL);
    return finish_copy(copy, error);
}

static bool compare_rows(Copy *copy, const char *statement, uint64_t *count, Error *error) {
    PGconn *connection = copy->session->connection;
    if (!expect(copy->session, PQexec(connection, statement), PGRES_COPY_OUT, error)) {
        return false;
    }
    for (uint64_t row = 1;; row++) {
        char *line = NULL;
        int size = PQgetCopyData(connection, &line, false);
        bool has_more = next_line(copy);
        bool is_same = has_more ? size == (int)copy->line.size &&
                                      memcmp(line, copy->line.data, copy->line.size) == 0
                                : size < 0;
        PQfreemem(line);
        if (!is_same) {
            return error_set(error, "its row %" PRIu64 " did not read back the same", row);
        }
        if (!has_more) {
            *count += row - 1;
            return finish_copy(copy, error);
        }
    }
}

static bool copy_table(Session *session, sqlite3_stmt *table, uint64_t *count, Error *error) {
    const char *name = (const char *)sqlite3_column_text(table, 0);
    const char *columns = (const char *)sqlite3_column_text(table, 1);
    const char *key = (const char *)sqlite3_column_text(table, 2);
    Copy copy = {session,
                 sql_prepare(sqlite3_db_handle(table), error, "SELECT %s FROM \"%w\" ORDER BY %s",
                             columns, name, key ? key : columns),
                 .owner = worlds_table_is_own(name) ? session->world : NULL};
    const char *world = copy.owner ? "world, " : "";
    Buffer write = {0};
    Buffer read = {0};
    buffer_printf(&write, "TRUNCATE \"%s\"; COPY \"%s\" (%s%s) FROM STDIN", name, name, world,
                  columns);
    buffer_printf(&read, "COPY (SELECT %s%s FROM \"%s\" ORDER BY %s) TO STDOUT", world, columns,
                  name, key ? key : columns);
    bool done = copy.rows && write_rows(&copy, buffer_text(&write), error) &&
                compare_rows(&copy, buffer_text(&read), count, error);
    sqlite3_finalize(copy.rows);
    buffer_free(&copy.line);
    buffer_free(&write);
    buffer_free(&read);
    return done || error_set(error, "the table %s: %s", name, error->message);
}

// --- The world. ---

static bool copy_tables(Session *session, sqlite3 *source, Imported *imported, Error *error) {
    sqlite3_stmt *table = sql_prepare(source, error, "%s", TABLES);
    bool done = table && PQsetnonblocking(session->connection, false) == 0;
    while (done && sqlite3_step(table) == SQLITE_ROW) {
        done = copy_table(session, table, &imported->rows, error);
        imported->tables++;
    }
    bool has_read_all = sqlite3_finalize(table) == SQLITE_OK;
    return done && (has_read_all || sql_fail(source, error));
}

// Two worlds' players would have the same ids, and often the same names.
static bool check_is_empty(Session *session, Error *error) {
    int64_t worlds = 0;
    return session_integers(session, &worlds, 1, error,
                            "SET LOCAL idle_in_transaction_session_timeout = 0;"
                            "SELECT count(*) FROM world_states") &&
           (worlds == 0 || error_set(error, "the database has worlds already, and nothing is "
                                            "merged or overwritten; import into a new one"));
}

// A player's timers went by the world's clock. From now on they travel, and go by the calendar.
static bool move_timers_to_calendar(Session *session, Error *error) {
    return session_run(session, NULL, error,
                       "UPDATE stored_values SET rank_key = rank_key + shift_ms, "
                       "value = '[' || rank_key + shift_ms || substr(value, strpos(value, ',')) "
                       "FROM (SELECT %" PRId64 " - coalesce(max(value), 0) AS shift_ms "
                       "      FROM counters WHERE name = 'age_ms') AS clock "
                       "WHERE starts_with(ranking, '%c')",
                       clock_unix_s() * 1000, TIMER_MARK);
}

static bool copy_world(const PostgresDef *def, const char *place, int64_t uptime_s, const Log *log,
                       Imported *imported, Error *error) {
    Session session = {def->connection_string, def->world, .patience_s = SESSION_PATIENCE_S};
    sqlite3 *source = sql_connect(def->folder->database, SQL_WRITE, error);
    bool done = source && sql_run(source, error, "BEGIN") && session_open(&session, error);
    session.patience_s = SESSION_PATIENCE_MAX_S;
    done = done && schema_begin(&session, def->migrations, log, error) &&
           check_is_empty(&session, error) && copy_tables(&session, source, imported, error) &&
           move_timers_to_calendar(&session, error) &&
           session_run(&session, NULL, error,
                       "INSERT INTO world_states (world, uptime_s) VALUES ('%s', %" PRId64 ");"
                       "UPDATE characters SET world = '%s';"
                       "SELECT setval('audit_id_seq', max(id)) FROM audit;"
                       "SELECT setval('report_lines_id_seq', max(id)) FROM report_lines;"
                       "SELECT setval('receipts_id_seq', max(id)) FROM receipts;"
                       "ANALYZE; COMMIT",
                       def->world, uptime_s, place);
    session_close(&session);
    sqlite3_close(source); // which folds in the WAL, so that the file is whole by itself
    return done;
}

static bool put_away(DataFolder *folder, char kept[PATH_MAX], Error *error) {
    bool done = (access(folder->wal, F_OK) != 0 || error_set(error, "a program has it open")) &&
                data_folder_name_backup(folder, "imported", kept, error) &&
                (rename(folder->database, kept) == 0 || error_set(error, "%s", strerror(errno)));
    file_sync_folder_of(folder->database);
    return done || error_set(error, "the world is imported, but %s is still in its place: %s",
                             folder->database, error->message);
}

bool import_world(const PostgresDef *def, const char *place, const Log *log, Imported *imported,
                  Error *error) {
    assert(worlds_is_name(def->world) && worlds_is_name(place));
    *imported = (Imported){0};
    DataFolder *folder = def->folder;
    if (access(folder->database, F_OK) != 0) {
        return error_set(error, "there is nothing to import: %s is missing", folder->database);
    }
    // As at a start, this checks it and brings its schema up to date.
    Database *world = sqlite_open(folder, def->migrations, log, error);
    if (!world) {
        return false;
    }
    int64_t uptime_s = database_uptime_at_open_s(world);
    database_start(world);
    database_close(world);
    return (copy_world(def, place, uptime_s, log, imported, error) ||
            error_set(error, "nothing was imported: %s", error->message)) &&
           put_away(folder, imported->kept, error);
}
