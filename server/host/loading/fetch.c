#include "server/host/loading/fetch.h"

#include "base/text.h"
#include "server/host/host_state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void fetch_begin(Fetch *fetch, Host *host) {
    fetch->host = host;
    fetch->status = FETCH_OK;
    fetch->elsewhere[0] = '\0';
    fetch->awaited_thing = 0;
    fetch->awaited_flag = NULL;
}

static void forget_reads(Fetch *fetch) {
    for (size_t i = 0; i < fetch->reads.count; i++) {
        read_drop(fetch->reads.items[i]);
    }
    fetch->reads.count = 0;
    fetch->ids_read = NULL;
    map_free(&fetch->reads_by_question);
    fetch->reads_by_question = (Map){0};
}

void fetch_renew(Fetch *fetch) {
    assert(fetch->pinned.count > 0);
    forget_reads(fetch);
    fetch->deadline_us = 0;
}

void fetch_clear(Fetch *fetch) {
    if (fetch->deadline_us == 0 && fetch->pinned.count == 0 && fetch->status == FETCH_OK &&
        fetch->pin_kind == PIN_PLAIN) {
        return; // as after nearly every request
    }
    forget_reads(fetch);
    for (size_t i = 0; i < fetch->pinned.count; i++) {
        residents_unpin(fetch->host->residents, fetch->pinned.items[i], fetch->pin_kind);
    }
    for (size_t i = 0; i < fetch->holds.count; i++) {
        holds_drop(fetch->host->holds, fetch->holds.items[i],
                   journal_latest(&fetch->host->journal));
    }
    free(fetch->reads.items);
    free(fetch->pinned.items);
    free(fetch->holds.items);
    *fetch = (Fetch){.host = fetch->host};
}

// --- Waiting. ---

PRINTF_LIKE(2, 3) static void fail(Fetch *fetch, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(fetch->failure.message, sizeof fetch->failure.message, format, arguments);
    va_end(arguments);
    fetch->status = MAX_OF(fetch->status, FETCH_FAILED);
}

static void wait(Fetch *fetch) {
    uint64_t now_us = fetch->host->now_us;
    if (fetch->deadline_us == 0) {
        fetch->deadline_us = now_us + FETCH_PATIENCE_S * US_PER_S;
    }
    if (now_us < fetch->deadline_us) {
        fetch->status = FETCH_WAITING;
    } else {
        fail(fetch, "the database has not answered in time");
    }
}

// A hold may need a commit, which is not worth waiting for while commits fail.
static bool can_hold(const Fetch *fetch) {
    return !fetch->host->journal.failing;
}

static void wait_for_hold(Fetch *fetch) {
    if (can_hold(fetch)) {
        wait(fetch);
    } else {
        fail(fetch, "the database is failing: %s", fetch->host->storage_failure.message);
    }
}

static bool can_load(const Fetch *fetch) {
    return !host_is_shared(fetch->host) || can_hold(fetch);
}

static bool is_coming(const Fetch *fetch, uint32_t player_id) {
    ResidentStatus status = residents_status(fetch->host->residents, player_id);
    return status == RESIDENT_COMING ||
           (status == RESIDENT_PLAYING_ELSEWHERE && fetch->pin_kind == PIN_TAKING_OVER);
}

bool fetch_is_ready(const Fetch *fetch) {
    if (fetch->status != FETCH_WAITING || fetch->host->now_us >= fetch->deadline_us) {
        return true;
    }
    bool is_ready = !(fetch->awaited_flag && *fetch->awaited_flag) &&
                    (holds_is_free(fetch->host->holds, fetch->awaited_thing) || !can_hold(fetch));
    for (size_t i = fetch->reads.count; is_ready && i-- > 0;) {
        is_ready = read_is_over(fetch->reads.items[i]);
    }
    for (size_t i = fetch->pinned.count; is_ready && i-- > 0;) {
        is_ready = !is_coming(fetch, fetch->pinned.items[i]) || !can_load(fetch);
    }
    for (size_t i = 0; is_ready && i < fetch->holds.count; i++) {
        is_ready = fetch->holds.items[i]->stage == HOLD_OURS || !can_hold(fetch);
    }
    return is_ready;
}

void fetch_await(Fetch *fetch, const bool *is_busy) {
    fetch->awaited_flag = is_busy;
    wait(fetch);
}

// --- Selects. ---

static void describe_conditions(Buffer *out, const Table *table, const Condition *conditions) {
    for (size_t i = 0; i < QUERY_CONDITIONS_MAX && conditions[i].column; i++) {
        const Condition *condition = &conditions[i];
        size_t size = query_data_size(table, condition);
        buffer_printf(out, " %s %d %jd %zu:", condition->column, (int)condition->comparison,
                      (intmax_t)condition->integer, size);
        buffer_append(out, condition->data, size);
    }
    buffer_append_text(out, ";");
}

// Equal for equal selects, and longer than an id.
static Buffer describe(const Select *select) {
    Buffer out = {0};
    buffer_printf(&out, "%s %s %d %zu %d", select->table->name,
                  select->order_by ? select->order_by : "", select->descending, select->limit,
                  select->only_counts);
    describe_conditions(&out, select->table, select->all);
    describe_conditions(&out, select->table, select->any);
    return out;
}

static Read *start_read(Fetch *fetch, const Select *select, bool is_slow) {
    Read *read = reads_start(fetch->host->reads, select, is_slow);
    ARRAY_PUSH(&fetch->reads, read);
    return read;
}

static const Select *answer_of(Fetch *fetch, const Read *read) {
    if (read->stage == READ_FAILED) {
        fail(fetch, "cannot read the database: %s", read->failure);
    } else if (read->stage != READ_ANSWERED) {
        wait(fetch);
    }
    return read->stage == READ_ANSWERED ? &read->select : NULL;
}

// Frees the question.
static const Select *ask(Fetch *fetch, Buffer question, const Select *select, bool is_slow) {
    assert(question.size > sizeof(int64_t));
    size_t index = fetch->reads.count;
    if (!map_get(&fetch->reads_by_question, question.data, question.size, &index)) {
        map_put(&fetch->reads_by_question, question.data, question.size, index);
        start_read(fetch, select, is_slow);
    }
    buffer_free(&question);
    return answer_of(fetch, fetch->reads.items[index]);
}

const Select *fetch_select(Fetch *fetch, const Select *select) {
    return ask(fetch, describe(select), select, false);
}

const Select *fetch_slow_select(Fetch *fetch, const char *label, const Select *select) {
    Buffer question = {0};
    buffer_append_text(&question, label);
    return ask(fetch, question, select, true);
}

// --- Accounts. What is in memory is newer than the database, so it outweighs that. ---

static bool is_present(const Fetch *fetch, int64_t player_id) {
    return residents_status(fetch->host->residents, (uint32_t)player_id) == RESIDENT_PRESENT;
}

static const AccountRow *find_row(Fetch *fetch, const Select *select) {
    const Account *account;
    for (size_t i = 0; (account = accounts_at(fetch->host->accounts, i)); i++) {
        if (query_matches(select, &account->row)) {
            return &account->row;
        }
    }
    const Select *answer = fetch_select(fetch, select);
    for (size_t i = 0; answer && i < select_row_count(answer); i++) {
        AccountRow *row = select_row(answer, i);
        if (accounts_mend_row(row, NULL) && !is_present(fetch, row->player_id)) {
            return row;
        }
    }
    return NULL;
}

const AccountRow *fetch_row_by_key(Fetch *fetch, const uint8_t key[ACCOUNT_KEY_SIZE]) {
    return find_row(fetch, &(Select){&ACCOUNTS_TABLE, .all = {{"key", .data = key}}});
}

const AccountRow *fetch_row_by_name(Fetch *fetch, const char *name) {
    FoldedName folded = names_fold_to_store(name);
    Select select = {&ACCOUNTS_TABLE, .all = {{"folded_name", .data = folded.text}}};
    return folded.text[0] ? find_row(fetch, &select) : NULL;
}

const AccountRow *fetch_row_alike(Fetch *fetch, const char *name, uint32_t own_id) {
    NameLooks looks = names_looks(name);
    return find_row(fetch, &(Select){&ACCOUNTS_TABLE,
                                     .all = {{"player_id", COMPARE_UNEQUAL, .integer = own_id}},
                                     .any = {{"look_written", .integer = looks.of[0]},
                                             {"look_small", .integer = looks.of[1]},
                                             {"look_capitals", .integer = looks.of[2]}}});
}

// The ids of one attempt share a select, since a list may have hundreds.
static const Read *read_by_id(Fetch *fetch, int64_t id) {
    size_t index;
    if (map_get(&fetch->reads_by_question, &id, sizeof id, &index)) {
        return fetch->reads.items[index];
    }
    Read *read = fetch->ids_read;
    if (read && read->stage == READ_UNSENT && read == fetch->reads.items[fetch->reads.count - 1]) {
        read_add_choice(read, id);
    } else {
        Select select = {&ACCOUNTS_TABLE, .all = {{"player_id", COMPARE_ONE_OF, 0, &id, 1}}};
        fetch->ids_read = start_read(fetch, &select, false);
    }
    map_put(&fetch->reads_by_question, &id, sizeof id, fetch->reads.count - 1);
    return fetch->ids_read;
}

static int compare_id(const void *id, const void *row) {
    int64_t other = ((const AccountRow *)row)->player_id;
    return (*(const int64_t *)id > other) - (*(const int64_t *)id < other);
}

const AccountRow *fetch_row_by_id(Fetch *fetch, uint32_t player_id) {
    if (player_id == 0 || is_present(fetch, player_id)) {
        const Account *account = accounts_by_id(fetch->host->accounts, player_id);
        return account ? &account->row : NULL;
    }
    int64_t id = player_id;
    const Select *answer = answer_of(fetch, read_by_id(fetch, id));
    AccountRow *row =
        answer && answer->rows.size > 0
            ? bsearch(&id, answer->rows.data, select_row_count(answer), sizeof *row, compare_id)
            : NULL;
    return row && accounts_mend_row(row, NULL) ? row : NULL;
}

const char *fetch_name(Fetch *fetch, uint32_t player_id) {
    const AccountRow *row = fetch_row_by_id(fetch, player_id);
    return row ? row->name : "";
}

// --- What is to be changed. ---

static void pin(Fetch *fetch, uint32_t player_id) {
    for (size_t i = 0; i < fetch->pinned.count; i++) {
        if (fetch->pinned.items[i] == player_id) {
            return;
        }
    }
    residents_pin(fetch->host->residents, player_id, fetch->pin_kind);
    ARRAY_PUSH(&fetch->pinned, player_id);
}

Account *fetch_player(Fetch *fetch, const AccountRow *row) {
    if (!row) {
        return NULL;
    }
    const Residents *residents = fetch->host->residents;
    uint32_t player_id = (uint32_t)row->player_id;
    pin(fetch, player_id);
    ResidentStatus status = residents_status(residents, player_id);
    if (status == RESIDENT_PRESENT) {
        return accounts_by_id(fetch->host->accounts, player_id);
    }
    const char *holder = residents_holder(residents, player_id);
    if (status == RESIDENT_FAILED) {
        fail(fetch, "cannot read the database: %s", residents_failure(residents, player_id));
    } else if (!is_coming(fetch, player_id)) {
        text_copy(fetch->elsewhere, sizeof fetch->elsewhere, holder);
        fail(fetch, "that player is in the world %s", holder);
    } else if (holder[0] && fetch->deadline_us != 0 && fetch->host->now_us >= fetch->deadline_us) {
        fail(fetch, "the world %s has that player, and does not answer", holder);
    } else {
        (can_load(fetch) ? wait : wait_for_hold)(fetch);
    }
    return NULL;
}

// All or none, so that no two in this world wait for each other.
static bool take_holds(Fetch *fetch, const char *name, const uint8_t key[ACCOUNT_KEY_SIZE]) {
    int64_t things[FETCH_CLAIMS_MAX];
    size_t count = 0;
    if (name) {
        NameLooks looks = names_looks(name);
        memcpy(things, looks.of, sizeof looks.of);
        count = COUNT_OF(looks.of);
    }
    if (key) {
        things[count++] = names_hash(NAME_SKELETON_COUNT, key, ACCOUNT_KEY_SIZE);
    }
    for (size_t i = 0; i < count; i++) {
        if (!holds_is_free(fetch->host->holds, things[i])) {
            fetch->awaited_thing = things[i];
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(&fetch->holds, holds_take(fetch->host->holds, things[i]));
    }
    return true;
}

bool fetch_claim(Fetch *fetch, const char *name, const uint8_t key[ACCOUNT_KEY_SIZE]) {
    assert(name || key);
    if (fetch->has_claimed) {
        return true;
    }
    bool is_ours = fetch->holds.count > 0 || take_holds(fetch, name, key);
    for (size_t i = 0; is_ours && i < fetch->holds.count; i++) {
        is_ours = fetch->holds.items[i]->stage == HOLD_OURS;
    }
    if (is_ours) { // what was read before is no longer good enough, so the work starts again
        fetch->has_claimed = true;
        forget_reads(fetch);
    }
    (is_ours ? wait : wait_for_hold)(fetch);
    return false;
}
