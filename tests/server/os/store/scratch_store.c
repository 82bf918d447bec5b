#include "tests/server/os/store/scratch_store.h"

#include "base/text.h"

#include <check.h>
#include <ftw.h>
#include <glob.h>
#include <sodium.h>
#include <stdio.h>

static const Column PET_COLUMNS[] = {
    COLUMN(ScratchPet, player_id, COLUMN_INTEGER),
    COLUMN(ScratchPet, name, COLUMN_TEXT),
    COLUMN(ScratchPet, mark, COLUMN_BLOB),
};
const Table SCRATCH_PETS = {"pets", sizeof(ScratchPet), PET_COLUMNS, COUNT_OF(PET_COLUMNS), 1};

static const Column DEED_COLUMNS[] = {
    COLUMN(ScratchDeed, player_id, COLUMN_INTEGER),
    COLUMN(ScratchDeed, unix_s, COLUMN_INTEGER),
    COLUMN(ScratchDeed, deed, COLUMN_TEXT),
    COLUMN(ScratchDeed, other_id, COLUMN_INTEGER),
};
const Table SCRATCH_DEEDS = {"deeds", sizeof(ScratchDeed), DEED_COLUMNS, COUNT_OF(DEED_COLUMNS), 0};

static void keep_line(void *logged, LogLevel level, const LogFields *fields, const char *line) {
    (void)level;
    (void)fields;
    buffer_printf(logged, "%s\n", line);
}

void scratch_store_create_folder(ScratchStore *store) {
    ck_assert_int_ge(sodium_init(), 0);
    *store = (ScratchStore){.log = {keep_line, &store->logged}};
    char path[] = "/tmp/gatherd %#-XXXXXX"; // with what a URI would misread
    ck_assert(mkdtemp(path) && data_folder_open(&store->folder, path, &store->error));
}

void scratch_store_create(ScratchStore *store) {
    scratch_store_create_folder(store);
    ck_assert_msg(scratch_store_reopen(store, embedded_migrations), "%s", store->error.message);
    scratch_store_run(store->sql, "CREATE TABLE pets (player_id PRIMARY KEY, name, mark);"
                                  "CREATE TABLE deeds (id INTEGER PRIMARY KEY, player_id, unix_s, "
                                  "deed, other_id)");
}

void scratch_store_close(ScratchStore *store) {
    ck_assert_int_eq(sqlite3_close(store->sql), SQLITE_OK);
    if (store->database) {
        database_close(store->database);
    }
    journal_free(&store->journal);
    store->journal = (Journal){0};
    store->sql = NULL;
    store->database = NULL;
}

bool scratch_store_reopen(ScratchStore *store, FileSet migrations) {
    scratch_store_close(store);
    store->database = sqlite_open(&store->folder, migrations, &store->log, &store->error);
    store->sql = store->database ? sql_connect(store->folder.database, SQL_WRITE, NULL) : NULL;
    return store->sql != NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void scratch_store_remove_tree(const char *path) {
    ck_assert_int_eq(nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

void scratch_store_remove(ScratchStore *store) {
    scratch_store_close(store);
    data_folder_close(&store->folder);
    scratch_store_remove_tree(store->folder.path);
    buffer_free(&store->logged);
}

ScratchPath scratch_store_path(const ScratchStore *store, const char *name) {
    ScratchPath path;
    text_format(path.text, sizeof path.text, "%s/%s", store->folder.path, name);
    return path;
}

size_t scratch_store_count_files(const ScratchStore *store, const char *pattern) {
    glob_t found = {0};
    glob(scratch_store_path(store, pattern).text, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

void scratch_store_run(sqlite3 *connection, const char *statements) {
    Error error = {""};
    ck_assert_msg(sql_run(connection, &error, "%s", statements), "%s", error.message);
}

int64_t scratch_store_integer(sqlite3 *connection, const char *query) {
    int64_t value = 0;
    Error error = {""};
    ck_assert_msg(sql_integers(connection, query, &value, 1, &error), "%s", error.message);
    return value;
}

int64_t scratch_store_integer_in(const ScratchStore *store, const char *pattern,
                                 const char *query) {
    glob_t found;
    ck_assert_int_eq(glob(scratch_store_path(store, pattern).text, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    sqlite3 *connection = sql_connect(found.gl_pathv[0], SQL_WRITE, NULL);
    int64_t value = scratch_store_integer(connection, query);
    sqlite3_close(connection);
    globfree(&found);
    return value;
}

Batch scratch_store_take(ScratchStore *store) {
    Batch batch;
    store->journal.committed = store->journal.taken;
    ck_assert(journal_take(&store->journal, &batch));
    return batch;
}

void scratch_store_commit(ScratchStore *store, DatabaseTime now) {
    Batch batch = scratch_store_take(store);
    DatabaseStatus status = database_commit(store->database, &batch, now, &store->error);
    ck_assert_msg(status == DATABASE_OK, "%s", store->error.message);
    buffer_free(&batch.changes);
}
