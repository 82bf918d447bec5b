#include "tests/server/os/store/scratch_store.h"

#include <check.h>
#include <ftw.h>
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

void scratch_store_open(ScratchStore *store) {
    ck_assert_int_ge(sodium_init(), 0);
    *store = (ScratchStore){.log = {keep_line, &store->logged}};
    char path[] = "/tmp/gatherd-store-XXXXXX";
    Error error = {""};
    ck_assert(mkdtemp(path) && data_folder_open(&store->folder, path, &error));
    store->database = database_open(&store->folder, embedded_migrations, &store->log, &error);
    ck_assert_msg(store->database, "%s", error.message);
    scratch_store_run(store->database, "CREATE TABLE pets (player_id PRIMARY KEY, name, mark);"
                                       "CREATE TABLE deeds (player_id, unix_s, deed, other_id)");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void scratch_store_remove(ScratchStore *store) {
    ck_assert_int_eq(sqlite3_close(store->database), SQLITE_OK);
    data_folder_close(&store->folder);
    ck_assert_int_eq(nftw(store->folder.path, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    buffer_free(&store->logged);
}

void scratch_store_run(sqlite3 *database, const char *statements) {
    Error error = {""};
    ck_assert_msg(sql_run(database, statements, &error), "%s", error.message);
}

int64_t scratch_store_integer(sqlite3 *database, const char *query) {
    int64_t value = 0;
    Error error = {""};
    ck_assert_msg(sql_integer(database, query, &value, &error), "%s", error.message);
    return value;
}

Batch scratch_store_take(Journal *journal) {
    Batch batch;
    journal->committed = journal->taken;
    ck_assert(journal_take(journal, &batch));
    return batch;
}
