// The console's services, in the simulation.
#include "base/text.h"
#include "tests/server/game/content/worlds.h"
#include "tests/sim/cluster.h"

#include <check.h>
#include <string.h>

Content *sim_load_content(const Sim *sim) {
    if (sim->def.files.count > 0) {
        Report report = {0};
        Content *content = content_load(sim->def.files, &report);
        ck_assert_msg(content, "%s", content ? "" : report.lines[REPORT_ERROR].items[0]);
        report_free(&report);
        return content;
    }
    return sim->def.load_content ? sim->def.load_content() : world_default();
}

void sim_load_settings(const Sim *sim, Settings *settings) {
    settings_init(settings);
    if (sim->session) {
        text_copy(settings->database, sizeof settings->database, "simulated");
        text_copy(settings->world_name, sizeof settings->world_name, sim->session->name);
    }
    for (size_t i = 0; i < COUNT_OF(sim->def.settings) && sim->def.settings[i]; i++) {
        Error error = {0};
        ck_assert_msg(settings_assign(settings, sim->def.settings[i], &error), "%s", error.message);
    }
}

static void reread(void *context, RereadDone *done, void *request) {
    Settings settings;
    sim_load_settings(context, &settings);
    Content *content = sim_load_content(context);
    done(request, &(Reread){&settings, content, content ? "" : "the content is broken\n", ""});
}

static void run_job(void *context, JobStep *work, JobStep *done, void *request) {
    (void)context;
    work(request);
    done(request);
}

static void backup(void *context, const char *path, BackupDone *done, void *request) {
    const Sim *sim = context;
    done(request, path ? path : "backups/simulated.db", 0,
         sim->disk.failing ? "the disk is full" : NULL);
}

static void run_query(void *context, Query *query, QueryDone *done, void *request) {
    Sim *sim = context;
    if (sim->session) {
        sim_session_request(sim->session, (SimRequest){query, done, .request = request});
    } else {
        sim_disk_query(&sim->disk, query,
                       (SimQuery){done, request, sim->network.now_us + sim->disk.query_us});
    }
}

static void take_ids(void *context, SharedIds kind, uint32_t count, IdsTaken *done, void *request) {
    (void)kind;
    sim_session_request(((Sim *)context)->session, (SimRequest){.ids_taken = done, request, count});
}

static bool names_player(const MemoryStore *store, const LogQuery *query, size_t row,
                         const char *column) {
    return column &&
           memory_store_integer(store, query->table->name, row, column) == query->player_id;
}

static bool matches(const MemoryStore *store, const LogQuery *query, size_t row) {
    const char *table = query->table->name;
    return (query->player_id == 0 || names_player(store, query, row, "player_id") ||
            names_player(store, query, row, query->other_player_column)) &&
           (!query->text_column ||
            strcmp(memory_store_text(store, table, row, query->text_column), query->text) == 0);
}

static void read_log(void *context, const LogQuery *query, LogRead *done, void *request) {
    const Sim *sim = context;
    const MemoryStore *store = sim->cluster ? sim->cluster->database.rows : sim->disk.store;
    const Table *table = query->table;
    size_t row_count = memory_store_count(store, table->name);
    LogPage page = {.cursor = query->cursor};
    LogCursor *cursor = &page.cursor; // its ids are indexes
    for (size_t row = row_count;
         query->cursor.left == 0 && row-- > 0 && cursor->left < query->limit;) {
        if (matches(store, query, row)) {
            *cursor = (LogCursor){(int64_t)row, cursor->left + 1};
        }
    }
    while (cursor->left > 0 && page.rows.size < LOG_PAGE_ROWS * table->row_size) {
        size_t row = (size_t)cursor->next_id++;
        if (row >= row_count) {
            cursor->left = 0;
        } else if (matches(store, query, row)) {
            buffer_append(&page.rows, memory_store_row(store, table->name, row), table->row_size);
            cursor->left--;
        }
    }
    done(request, &page, NULL);
    buffer_free(&page.rows);
}

// A ticket here is its claims, with no signature.
static void verify_ticket(void *context, const char *ticket, TicketVerified *done, void *request) {
    (void)context;
    done(request, ticket, NULL);
}

static void quit(void *context) {
    Sim *sim = context;
    sim->quit_asked = true;
}

static void settings_changed(void *context) {
    (void)context;
}

static ProcessFigures figures(void *context) {
    return (ProcessFigures){.port = ((Sim *)context)->port};
}

Services sim_services(Sim *sim) {
    return (Services){.context = sim,
                      .reread = reread,
                      .run_job = run_job,
                      .backup = backup,
                      .query = run_query,
                      .take_ids = sim->session ? take_ids : NULL,
                      .read_log = read_log,
                      .verify_ticket = verify_ticket,
                      .quit = quit,
                      .settings_changed = settings_changed,
                      .figures = figures};
}
