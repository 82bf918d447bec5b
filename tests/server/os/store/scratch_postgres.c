#include "tests/server/os/store/scratch_postgres.h"

#include "base/text.h"
#include "server/os/store/postgres/database.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

static const char SCRATCH_TABLES[] =
    "CREATE TABLE pets (player_id INTEGER PRIMARY KEY, name TEXT, mark BLOB);"
    "CREATE TABLE deeds (id bigserial PRIMARY KEY, player_id INTEGER, unix_s INTEGER, deed TEXT, "
    "other_id INTEGER)";

static char folder[] = "/tmp/gatherd-postgres-XXXXXX";
static pid_t server;
static char string[128];
static Session session;

static void use_database(const char *name) {
    session_close(&session);
    text_format(string, sizeof string, "host=%s user=gatherd dbname=%s", folder, name);
    session = (Session){string, "test", .patience_s = SESSION_PATIENCE_MAX_S};
}

static void start_server(void) {
    ck_assert(mkdtemp(folder));
    char script[] = "scripts/private-postgres";
    char quiet[] = "log_min_messages=panic";
    char quick[] = "full_page_writes=off";
    ck_assert_int_eq(posix_spawn(&server, script, NULL, NULL,
                                 (char *[]){script, folder, quiet, quick, NULL}, environ),
                     0);
    use_database("postgres");
    while (PQping(string) != PQPING_OK) {
        ck_assert_msg(waitpid(server, NULL, WNOHANG) == 0, "PostgreSQL did not start");
        uv_sleep(20);
    }
}

static void stop_server(void) {
    kill(server, SIGQUIT);
    waitpid(server, NULL, 0);
    scratch_store_remove_tree(folder);
}

static void create_database(void) {
    char name[32];
    char statement[64];
    text_format(name, sizeof name, "test%d", (int)getpid()); // each test is a process
    text_format(statement, sizeof statement, "CREATE DATABASE %s", name);
    scratch_postgres_run(statement);
    use_database(name);
}

static void leave_database(void) {
    use_database("postgres");
}

void scratch_postgres_register(TCase *tests) {
    tcase_add_unchecked_fixture(tests, start_server, stop_server);
    tcase_add_checked_fixture(tests, create_database, leave_database);
}

const char *scratch_postgres_string(void) {
    return string;
}

bool scratch_postgres_open(ScratchStore *store, const char *world, const char *later_migration) {
    scratch_store_close(store);
    FileImage files[64];
    size_t count = embedded_migrations.count;
    memcpy(files, embedded_migrations.files, count * sizeof *files);
    files[count++] = (FileImage){"998_pets.sql", SCRATCH_TABLES, strlen(SCRATCH_TABLES)};
    if (later_migration) {
        files[count++] = (FileImage){"999_later.sql", later_migration, strlen(later_migration)};
    }
    PostgresDef def = {string, world, &store->folder, .migrations = {files, count}};
    store->database = postgres_open(&def, &store->log, &store->error);
    return store->database != NULL;
}

void scratch_postgres_run(const char *statements) {
    Error error = {""};
    bool done =
        session_open(&session, &error) && session_run(&session, NULL, &error, "%s", statements);
    ck_assert_msg(done, "%s", error.message);
}

int64_t scratch_postgres_integer(const char *query) {
    Error error = {""};
    int64_t value = 0;
    bool done = session_open(&session, &error) &&
                session_integers(&session, &value, 1, &error, "%s", query);
    ck_assert_msg(done, "%s", error.message);
    return value;
}

void scratch_postgres_await(const char *query) {
    while (scratch_postgres_integer(query) == 0) {
        uv_sleep(10);
    }
}
