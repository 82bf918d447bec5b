#include "server/host/scripts/leaderboards.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

#define NOT_READ (-INFINITY) // as a horizon

double leaderboard_key(const Leaderboard *board, const char *text) {
    return board->sign * stored_values_number(text);
}

static size_t board_count(const ScriptRun *run) {
    return run->program ? run->program->leaderboards.count : 0;
}

// One who left between the reading and its answer would be missed, or have an older score.
static void set_loading(ScriptRun *run, bool is_loading) {
    if (run->are_boards_loading != is_loading) {
        run->are_boards_loading = is_loading;
        residents_keep_all(run->host->residents, is_loading);
    }
}

static void want(ScriptRun *run, Leaderboard *board) {
    board->is_wanted = true;
    set_loading(run, true);
}

static void want_all(ScriptRun *run) {
    for (size_t i = 0; i < board_count(run); i++) {
        want(run, &run->program->leaderboards.items[i]);
    }
    run->board_refresh_us = host_is_shared(run->host) && board_count(run) > 0
                                ? run->host->now_us + SCRIPT_REFRESH_S * US_PER_S
                                : NEVER_US;
}

void leaderboards_start(ScriptRun *run) {
    fetch_clear(&run->board_fetch);
    for (size_t i = 0; i < board_count(run); i++) {
        run->program->leaderboards.items[i].horizon = NOT_READ;
    }
    want_all(run);
}

// --- Residents. ---

static double key_of(const Leaderboard *board, const Character *character) {
    return leaderboard_key(board, stored_values_get(&character->values, board->name));
}

static void put(Leaderboard *board, uint32_t player_id, const char *name, double key) {
    ranking_forget_player(&board->ranking, player_id);
    ranking_move(&board->ranking, (RankEntry){NAN, player_id, (char *)name}, key);
}

// Keeps the first `kept` of the absent players, and lowers the horizon if there were more.
static void trim(Leaderboard *board, size_t kept) {
    Ranking *ranking = &board->ranking;
    size_t count = ranking->count;
    ranking->count = 0;
    for (size_t i = 0, absent = 0; i < count; i++) {
        RankEntry entry = ranking->items[i];
        if (entry.name && absent++ >= kept) {
            board->horizon = MIN_OF(board->horizon, entry.key);
            free(entry.name);
        } else {
            ranking->items[ranking->count++] = entry;
        }
    }
}

void leaderboards_add_resident(ScriptRun *run, const Character *character) {
    for (size_t i = 0; i < board_count(run); i++) {
        Leaderboard *board = &run->program->leaderboards.items[i];
        put(board, character->player_id, NULL, key_of(board, character));
    }
}

void leaderboards_remove_resident(ScriptRun *run, const Character *character, const char *name) {
    for (size_t i = 0; i < board_count(run); i++) {
        Leaderboard *board = &run->program->leaderboards.items[i];
        put(board, character->player_id, name, name ? key_of(board, character) : NAN);
        trim(board, SCRIPT_BOARD_ROWS);
    }
}

// --- Reading. ---

static bool is_resident(const ScriptRun *run, int64_t player_id) {
    return residents_status(run->host->residents, (uint32_t)player_id) == RESIDENT_PRESENT;
}

static void take_page(ScriptRun *run, Leaderboard *board, const Select *page) {
    trim(board, 0);
    double last_key = INFINITY;
    for (size_t i = 0; i < select_row_count(page); i++) {
        const ValueRow *row = select_row(page, i);
        uint32_t player_id = (uint32_t)row->player_id;
        double key = leaderboard_key(board, row->value);
        const char *name = fetch_name(&run->board_fetch, player_id);
        last_key = isnan(key) ? last_key : key;
        if (!isnan(key) && name[0] && !is_resident(run, player_id)) {
            ranking_append(&board->ranking, (RankEntry){key, player_id, (char *)name});
        }
    }
    ranking_sort(&board->ranking);
    board->horizon = (size_t)page->count < page->limit ? INFINITY : last_key;
    trim(board, SCRIPT_BOARD_ROWS);
}

// Returns false while it has to wait.
static bool read_board(ScriptRun *run, Leaderboard *board) {
    Fetch *fetch = &run->board_fetch;
    fetch_begin(fetch, run->host);
    // The residents' rows may be out of date, so they cannot count.
    size_t limit = SCRIPT_BOARD_ROWS + residents_count(run->host->residents);
    const Select *page = fetch_slow_select(
        fetch, "a leaderboard",
        &(Select){&VALUES_TABLE, .all = {{"ranking", .data = board->name}}, .order_by = "rank_key",
                  .descending = board->sign < 0, .limit = limit});
    for (size_t i = 0; page && i < select_row_count(page); i++) {
        fetch_row_by_id(fetch, (uint32_t)((const ValueRow *)select_row(page, i))->player_id);
    }
    if (fetch->status == FETCH_WAITING) {
        return false;
    }
    if (page && fetch->status == FETCH_OK) {
        take_page(run, board, page);
    }
    fetch_clear(fetch);
    return true;
}

uint64_t leaderboards_update(ScriptRun *run) {
    if (run->host->now_us >= run->board_refresh_us && !run->are_boards_loading) {
        want_all(run);
    }
    if (run->are_boards_loading && !fetch_is_ready(&run->board_fetch)) {
        return NEVER_US;
    }
    for (size_t i = 0; run->are_boards_loading && i < board_count(run); i++) {
        Leaderboard *board = &run->program->leaderboards.items[i];
        if (board->is_wanted && !read_board(run, board)) {
            return NEVER_US;
        }
        board->is_wanted = false;
    }
    bool has_news = run->are_boards_loading;
    set_loading(run, false);
    return has_news ? run->host->now_us : run->board_refresh_us;
}

// --- During a run. ---

static void await(lua_State *lua, Leaderboard *board) {
    ScriptRun *run = run_of(lua);
    if (!run->are_boards_loading) { // else the board that is being read must stay the first
        want(run, board);
    }
    fetch_await(run->fetch, &run->are_boards_loading);
    run_require_fetched(lua);
}

void leaderboard_require_top(lua_State *lua, Leaderboard *board, size_t count) {
    const Ranking *ranking = &board->ranking;
    if (count > 0 && board->horizon != INFINITY &&
        (ranking->count < count || ranking->items[count - 1].key > board->horizon)) {
        await(lua, board);
    }
}

int64_t leaderboard_rank(lua_State *lua, Leaderboard *board, uint32_t player_id, double key) {
    ScriptRun *run = run_of(lua);
    if (board->horizon == NOT_READ) {
        await(lua, board);
    }
    int64_t better = (int64_t)ranking_count_below(&board->ranking, key);
    if (key <= board->horizon) {
        return better + 1;
    }
    // Not by the score, which may differ from one attempt to the next, as a time does.
    char label[128];
    text_format(label, sizeof label, "rank %u in handler %d, of %u", run->slow_reads++,
                run->handler->function, player_id);
    Select select = {&VALUES_TABLE,
                     .all = {{"ranking", .data = board->name},
                             {"rank_key", board->sign < 0 ? COMPARE_ABOVE : COMPARE_BELOW,
                              .integer = stored_values_rank_key(key * board->sign)},
                             {"player_id", COMPARE_UNEQUAL, .integer = player_id}},
                     .only_counts = true};
    const Select *counted = fetch_slow_select(run->fetch, label, &select);
    run_require_fetched(lua);
    return MAX_OF(better, counted->count) + 1;
}
