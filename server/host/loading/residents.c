#include "server/host/loading/residents.h"

#include "base/map.h"
#include "base/text.h"
#include "server/game/game_parts.h"
#include "server/host/host_state.h"
#include "server/host/loading/holds.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// The kinds of message. The first two ask, and the others answer.
#define LET_GO "letGo"
#define TAKE_OVER "takeOver"
#define RELEASED "released"
#define PLAYING "playing"

// Whoever unpins a player may go on to change them, until the next update.
#define NOT_YET_KNOWN UINT64_MAX

enum {
    TABLE_COUNT = 2 + CHARACTER_TABLE_COUNT,
    DEBTS_MAX = 4096,
    RECOUNT_S = 300 // of the accounts, where other worlds make them too
};

typedef struct {
    uint32_t player_id;
    ResidentStatus status;
    uint32_t pins;
    uint32_t takeovers; // among those
    bool is_listed;     // in `changing`
    CommitNumber after; // of their last change, while they have no pin

    Hold *hold; // NULL until it is free in this world
    Read *reads[TABLE_COUNT];
    char *failure;
    uint32_t refusals_asked; // of the hold's, each of which is followed by one message

    WorldName asker; // another world that wants them; or empty
    bool asker_takes_over;
} Resident;

// What a player has used of their rates, so that leaving is no way round those.
typedef struct {
    uint32_t player_id;
    Rate chat;
    Rate ledger_quota;
} Debt;

struct Residents {
    Host *host;
    ARRAY(Resident *) all;
    Map by_id;
    ARRAY(Resident *) changing; // those who are coming, have no pin, or are asked for
    uint32_t keepers;
    Read *recount;
    uint64_t recount_us;
    Debt debts[DEBTS_MAX]; // by id, in a fixed space: a later one takes an earlier one's place
};

static Resident *find(const Residents *residents, uint32_t player_id) {
    size_t index;
    bool found = map_get(&residents->by_id, &player_id, sizeof player_id, &index);
    return found ? residents->all.items[index] : NULL;
}

static void list_as_changing(Residents *residents, Resident *resident) {
    if (!resident->is_listed) {
        resident->is_listed = true;
        ARRAY_PUSH(&residents->changing, resident);
    }
}

static void drop_reads(Resident *resident) {
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        read_drop(resident->reads[i]);
        resident->reads[i] = NULL;
    }
}

static void destroy(Host *host, Resident *resident) {
    if (resident->hold) {
        holds_drop(host->holds, resident->hold, resident->after);
    }
    drop_reads(resident);
    free(resident->failure);
    free(resident);
}

static const Table *table_at(size_t index) {
    return index == 0 ? &ACCOUNTS_TABLE : index == 1 ? &BLOCKS_TABLE : CHARACTER_TABLES[index - 2];
}

Residents *residents_create(Host *host, RowSource stored) {
    Residents *residents = memory_alloc(1, sizeof *residents);
    residents->host = host;
    residents->recount_us = host_is_shared(host) ? host->now_us + RECOUNT_S * US_PER_S : NEVER_US;
    // A table that cannot be read should stop the start, and not each login.
    Query query = {0};
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        ARRAY_PUSH(&query.selects, (Select){table_at(i), .limit = 1});
    }
    stored.query(stored.source, &query);
    query_free(&query);
    return residents;
}

void residents_destroy(Residents *residents) {
    for (size_t i = 0; i < residents->all.count; i++) {
        destroy(residents->host, residents->all.items[i]);
    }
    read_drop(residents->recount);
    free(residents->all.items);
    free(residents->changing.items);
    map_free(&residents->by_id);
    free(residents);
}

// --- Pins. ---

void residents_pin(Residents *residents, uint32_t player_id, PinKind kind) {
    assert(player_id != 0);
    Resident *resident = find(residents, player_id);
    if (!resident) {
        resident = memory_alloc(1, sizeof *resident);
        resident->player_id = player_id;
        map_put(&residents->by_id, &player_id, sizeof player_id, residents->all.count);
        ARRAY_PUSH(&residents->all, resident);
    }
    if (resident->status == RESIDENT_NONE || resident->status == RESIDENT_FAILED) {
        resident->status = RESIDENT_COMING;
        list_as_changing(residents, resident);
    }
    resident->pins++;
    resident->takeovers += kind == PIN_TAKING_OVER;
}

void residents_unpin(Residents *residents, uint32_t player_id, PinKind kind) {
    Resident *resident = find(residents, player_id);
    assert(resident && resident->pins > 0);
    resident->takeovers -= kind == PIN_TAKING_OVER;
    if (--resident->pins == 0) {
        resident->after = NOT_YET_KNOWN;
        list_as_changing(residents, resident);
    }
}

ResidentStatus residents_status(const Residents *residents, uint32_t player_id) {
    const Resident *resident = find(residents, player_id);
    return resident ? resident->status : RESIDENT_NONE;
}

const char *residents_holder(const Residents *residents, uint32_t player_id) {
    const Hold *hold = find(residents, player_id)->hold;
    return hold && hold->stage != HOLD_OURS ? hold->holder : "";
}

const char *residents_failure(const Residents *residents, uint32_t player_id) {
    return find(residents, player_id)->failure;
}

size_t residents_count(const Residents *residents) {
    return residents->all.count;
}

void residents_keep_all(Residents *residents, bool keeps) {
    assert(keeps || residents->keepers > 0);
    residents->keepers = keeps ? residents->keepers + 1 : residents->keepers - 1;
}

// --- Other worlds. ---

static void tell(Host *host, const char *world, const char *kind, uint32_t player_id) {
    WorldMessage message = {.thing = player_id};
    text_copy(message.recipient, sizeof message.recipient, world);
    text_copy(message.sender, sizeof message.sender, host->settings->world_name);
    text_copy(message.kind, sizeof message.kind, kind);
    worlds_send(&host->journal, &message);
}

bool residents_hear(Residents *residents, const WorldMessage *message) {
    uint32_t player_id = (uint32_t)message->thing;
    Resident *resident = find(residents, player_id);
    bool is_waiting = resident && resident->hold && resident->hold->stage != HOLD_OURS;
    bool takes_over = strcmp(message->kind, TAKE_OVER) == 0;
    if (takes_over || strcmp(message->kind, LET_GO) == 0) {
        if (!resident) {
            tell(residents->host, message->sender, RELEASED, player_id);
        } else if (!is_waiting && (takes_over || !resident->asker_takes_over)) {
            text_copy(resident->asker, sizeof resident->asker, message->sender);
            resident->asker_takes_over = takes_over;
            list_as_changing(residents, resident);
        }
    } else if (strcmp(message->kind, RELEASED) == 0) {
        if (is_waiting) {
            hold_hurry(resident->hold);
        }
    } else if (strcmp(message->kind, PLAYING) == 0) {
        if (is_waiting) {
            resident->status = RESIDENT_PLAYING_ELSEWHERE;
        }
    } else {
        return false;
    }
    return true;
}

// One who is not playing is about to leave memory anyway, and the answer goes then.
static void answer_asker(Host *host, Resident *resident) {
    OnlinePlayer player;
    if (!resident->asker[0] || !players_find(host->players, resident->player_id, &player)) {
        return;
    }
    if (resident->asker_takes_over) {
        players_disconnect(host->players, player.slot, DISCONNECT_REPLACED,
                           "You logged in from somewhere else.");
    } else {
        tell(host, resident->asker, PLAYING, resident->player_id);
        resident->asker[0] = '\0';
    }
}

// --- Loading. ---

typedef struct {
    const Log *log;
    const Resident *resident;
} Loaded;

static void warn_of_row(const Loaded *loaded, const Table *table, const char *why) {
    uint32_t player_id = loaded->resident->player_id;
    log_event(loaded->log, LOG_LEVEL_WARNING, (LogFields){"badRow", player_id, NULL},
              "left out a stored row of %s with player_id=%u: %s", table->name, player_id, why);
}

static void visit_loaded(void *source, const Table *table, RowVisitor *visit, void *context) {
    const Loaded *loaded = source;
    size_t index = 0;
    while (table_at(index) != table) {
        index++;
    }
    const Select *select = &loaded->resident->reads[index]->select;
    if ((size_t)select->count > select_row_count(select)) {
        warn_of_row(loaded, table, "a column has the wrong type or size");
    }
    for (size_t i = 0; i < select_row_count(select); i++) {
        Error why = {"it is not valid"};
        if (!visit(context, select_row(select, i), &why)) {
            warn_of_row(loaded, table, why.message);
        }
    }
}

static void move_in(Residents *residents, Resident *resident) {
    Host *host = residents->host;
    RowSource rows = {visit_loaded, .source = &(Loaded){&host->log, resident}};
    accounts_load(host->accounts, rows);
    blocks_load(host->blocks, rows);
    Character *character = game_load_character(host->game, resident->player_id, rows);
    Account *account = accounts_by_id(host->accounts, resident->player_id);
    const Debt *debt = &residents->debts[resident->player_id % DEBTS_MAX];
    if (account && character && debt->player_id == resident->player_id) {
        account->chat = debt->chat;
        character->ledger_quota = debt->ledger_quota;
    }
    resident->status = RESIDENT_PRESENT;
}

static void move_out(Residents *residents, const Resident *resident) {
    Host *host = residents->host;
    uint32_t player_id = resident->player_id;
    Account *account = accounts_by_id(host->accounts, player_id);
    Character *character = roster_find(&host->game->roster, player_id);
    if (account && character) {
        residents->debts[player_id % DEBTS_MAX] =
            (Debt){player_id, account->chat, character->ledger_quota};
    }
    if (character) {
        roster_unload(&host->game->roster, character);
    }
    blocks_unload(host->blocks, player_id);
    if (account) {
        accounts_unload(host->accounts, account);
    }
}

// Returns whether the loading has ended.
static bool take_rows(Residents *residents, Resident *resident) {
    const char *failure = NULL;
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (!read_is_over(resident->reads[i])) {
            return false;
        }
        failure = failure ? failure : resident->reads[i]->failure;
    }
    if (failure) {
        free(resident->failure);
        resident->failure = memory_copy_text(failure);
        resident->status = RESIDENT_FAILED;
    } else {
        move_in(residents, resident);
    }
    drop_reads(resident);
    return true;
}

static bool load(Residents *residents, Resident *resident) {
    Host *host = residents->host;
    uint32_t player_id = resident->player_id;
    if (!resident->hold && holds_is_free(host->holds, player_id)) {
        resident->hold = holds_take(host->holds, player_id);
    }
    const Hold *hold = resident->hold;
    if (hold && hold->refusals > resident->refusals_asked) {
        resident->refusals_asked = hold->refusals;
        tell(host, hold->holder, resident->takeovers > 0 ? TAKE_OVER : LET_GO, player_id);
    }
    if (!hold || hold->stage != HOLD_OURS) {
        return false;
    }
    resident->status = RESIDENT_COMING;
    if (resident->reads[0]) {
        return take_rows(residents, resident);
    }
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        Select select = {table_at(i), .all = {{"player_id", .integer = player_id}}};
        resident->reads[i] = reads_start(host->reads, &select, false);
    }
    return false;
}

// --- Leaving. ---

// Where worlds share the database, the release goes with the last change, so that the next world
// waits for one commit and not two. A world that is alone waits for the commit, so that the player
// can come back even while the disk fails.
static bool may_leave(const Residents *residents, const Resident *resident) {
    const Host *host = residents->host;
    return resident->pins == 0 && residents->keepers == 0 &&
           (host_is_shared(host) || resident->after <= host->journal.committed);
}

static void leave(Residents *residents, Resident *resident) {
    Resident left = *resident;
    if (resident->status == RESIDENT_PRESENT) {
        move_out(residents, resident);
    }
    size_t index = 0;
    map_get(&residents->by_id, &left.player_id, sizeof left.player_id, &index);
    Resident *last = residents->all.items[--residents->all.count];
    residents->all.items[index] = last;
    map_put(&residents->by_id, &last->player_id, sizeof last->player_id, index);
    map_remove(&residents->by_id, &left.player_id, sizeof left.player_id);
    destroy(residents->host, resident);
    if (left.asker[0]) {
        tell(residents->host, left.asker, RELEASED, left.player_id);
    }
}

static bool is_coming(const Resident *resident) {
    return resident->status == RESIDENT_COMING || resident->status == RESIDENT_PLAYING_ELSEWHERE;
}

static void recount(Residents *residents) {
    Host *host = residents->host;
    if (residents->recount && read_is_over(residents->recount)) {
        if (residents->recount->stage == READ_ANSWERED) {
            accounts_set_count(host->accounts, (size_t)residents->recount->select.count);
        }
        read_drop(residents->recount);
        residents->recount = NULL;
        residents->recount_us = host->now_us + RECOUNT_S * US_PER_S;
    } else if (host->now_us >= residents->recount_us) {
        residents->recount =
            reads_start(host->reads, &(Select){&ACCOUNTS_TABLE, .only_counts = true}, true);
        residents->recount_us = NEVER_US;
    }
}

uint64_t residents_update(Residents *residents) {
    Host *host = residents->host;
    bool has_news = holds_update(host->holds, host->now_us);
    // Ending a session may list others.
    for (size_t i = 0; i < residents->changing.count; i++) {
        answer_asker(host, residents->changing.items[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < residents->changing.count; i++) {
        Resident *resident = residents->changing.items[i];
        resident->after = MIN_OF(resident->after, journal_latest(&host->journal));
        if (may_leave(residents, resident)) {
            leave(residents, resident);
            has_news = true;
            continue;
        }
        has_news |= is_coming(resident) && resident->pins > 0 && load(residents, resident);
        resident->is_listed = is_coming(resident) || resident->pins == 0 || resident->asker[0];
        if (resident->is_listed) {
            residents->changing.items[kept++] = resident;
        }
    }
    residents->changing.count = kept;
    recount(residents);
    if (reads_take_failure(host->reads) && !host->journal.failing) {
        game_checkpoint(host->game); // only a commit finds out what is wrong, and turns health bad
    }
    if (reads_send(host->reads) || has_news) {
        return host->now_us;
    }
    bool is_waiting = !reads_are_idle(host->reads) || !holds_are_settled(host->holds);
    return is_waiting ? host->now_us + HOLD_RETRY_MS * US_PER_MS : residents->recount_us;
}
