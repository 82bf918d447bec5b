#include "server/os/store/postgres/schema.h"

#include "server/journal/worlds.h"
#include "server/os/store/sql_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// Texts are compared by their bytes, as in SQLite, and so no update of the C library can reorder an
// index either.
static const struct {
    const char *sqlite;
    const char *postgres;
} WORDS[] = {{"INTEGER", "bigint"},
             {"TEXT", "text COLLATE \"C\""},
             {"BLOB", "bytea"},
             {"STRICT, WITHOUT ROWID", ""},
             {"STRICT", ""}};

static bool is_in_word(char letter) {
    return isalnum((uint8_t)letter) || letter == '_';
}

// Returns how much of `text` it has translated.
static size_t translate_word(const char *text, Buffer *sql) {
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        size_t length = strlen(WORDS[i].sqlite);
        if (strncmp(text, WORDS[i].sqlite, length) == 0 && !is_in_word(text[length])) {
            buffer_append_text(sql, WORDS[i].postgres);
            return length;
        }
    }
    size_t length = 1;
    while (is_in_word(text[0]) && is_in_word(text[length])) {
        length++;
    }
    buffer_append(sql, text, length);
    return length;
}

static bool run_migration(Session *session, const FileImage *file, Error *error) {
    Buffer chosen = {0};
    Buffer sql = {0};
    sql_text_migration(&chosen, file, "PostgreSQL");
    for (const char *at = buffer_text(&chosen); *at != '\0';) {
        at += translate_word(at, &sql);
    }
    bool done = session_run(session, NULL, error, "%s", buffer_text(&sql));
    buffer_free(&chosen);
    buffer_free(&sql);
    return done;
}

static bool add_world_columns(Session *session, Error *error) {
    Answers keys = {0};
    bool done = session_run(
        session, &keys, error,
        "SELECT relname, conname, substr(pg_get_constraintdef(key.oid), length('PRIMARY KEY (x')) "
        "FROM pg_constraint AS key JOIN pg_class ON pg_class.oid = conrelid "
        "WHERE contype = 'p' AND relnamespace = quote_ident(current_schema())::regnamespace AND "
        "NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = conrelid AND attname = 'world')");
    for (int i = 0; done && i < PQntuples(keys.items[0]); i++) {
        const char *table = PQgetvalue(keys.items[0], i, 0);
        done = !worlds_table_is_own(table) ||
               session_run(session, NULL, error,
                           "ALTER TABLE \"%s\" ADD COLUMN world text COLLATE \"C\" NOT NULL, "
                           "DROP CONSTRAINT \"%s\", ADD PRIMARY KEY (world, %s",
                           table, PQgetvalue(keys.items[0], i, 1), PQgetvalue(keys.items[0], i, 2));
    }
    answers_free(&keys);
    return done;
}

// A world that still runs would go on writing rows of the old shape.
static bool end_all_worlds(Session *session, size_t version, Error *error) {
    int64_t running = 0;
    if (!session_integers(session, &running, 1, error,
                          "SELECT count(*) FROM leases WHERE until > now()")) {
        return false;
    }
    if (running > 0) {
        return error_set(error,
                         "its schema, version %zu, is still in use by %" PRId64
                         " of the worlds; stop them all, and back it up, before you upgrade",
                         version, running);
    }
    return session_run(session, NULL, error, "SELECT fence_world(world) FROM leases");
}

static bool migrate(Session *session, FileSet migrations, size_t version, const Log *log,
                    Error *error) {
    if (version > 0) {
        if (!end_all_worlds(session, version, error)) {
            return false;
        }
        log_event(log, LOG_LEVEL_INFO, (LogFields){.event = "migration"},
                  "migrating the database from version %zu to %zu", version, migrations.count);
    }
    for (size_t i = version; i < migrations.count; i++) {
        const FileImage *file = &migrations.files[i];
        if (!run_migration(session, file, error) || !add_world_columns(session, error)) {
            return error_set(error, "migration %s failed: %s", file->path, error->message);
        }
    }
    return session_run(session, NULL, error,
                       "DELETE FROM gatherd_schema; INSERT INTO gatherd_schema VALUES (%zu)",
                       migrations.count);
}

bool schema_begin(Session *session, FileSet migrations, const Log *log, Error *error) {
    const char *encoding = PQparameterStatus(session->connection, "server_encoding");
    if (!encoding || strcmp(encoding, "UTF8") != 0) {
        return error_set(error,
                         "its encoding is %s, which cannot hold every name; make it with "
                         "createdb --encoding=UTF8 --template=template0",
                         encoding ? encoding : "unknown");
    }
    int64_t version = 0;
    if (!session_integers(session, &version, 1, error,
                          "BEGIN; SET LOCAL lock_timeout = 0;"
                          "SELECT pg_advisory_xact_lock(%d, 0);"
                          "CREATE TABLE IF NOT EXISTS gatherd_schema (version bigint NOT NULL);"
                          "SELECT version FROM gatherd_schema",
                          LOCK_SCHEMA)) {
        return false;
    }
    if ((size_t)version > migrations.count) {
        return error_set(error,
                         "its schema is version %" PRId64 ", from a newer gatherd; this one knows "
                         "up to %zu, so upgrade it",
                         version, migrations.count);
    }
    return (size_t)version == migrations.count ||
           migrate(session, migrations, (size_t)version, log, error);
}
