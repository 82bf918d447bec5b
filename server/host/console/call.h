// One command on its way from its words to its answer, and all that its function needs: the
// arguments in order, the JSON to fill (json.h), and ways to fail or to finish later.
//
// A command may be run more than once: if its fetch is waiting when `run` returns, the answer is
// thrown away and it starts again later. So it looks everything up before it changes anything, and
// gives up unless call_has_all.
#pragma once

#include "server/host/console/command.h"
#include "server/host/console/json.h"
#include "server/host/host_state.h"
#include "server/host/loading/fetch.h"

typedef enum {
    CALL_QUEUED, // until `after` is on disk, and its fetch is ready
    CALL_RUNNING,
    CALL_DEFERRED, // until a service answers
    CALL_YIELDED,  // until the loop's next turn in which the caller and the fetch are ready
    CALL_FINISHED  // and answered once `after` is on disk
} CallState;

struct Call {
    Host *host;
    const Command *command;
    Actor actor;
    Words words;
    size_t next_word;
    char *folder; // or NULL

    // Whom it is about, or 0; the answer and the audit log get the id. The pointer lasts only until
    // the command's `run` returns.
    uint32_t player_id;
    Account *account;
    Fetch fetch;
    // What the audit log shows of its arguments: all, unless `run` replaces them.
    char audited[AUDIT_COMMAND_LENGTH_MAX + 1];

    // The answer. People also read each string of its arrays `warnings` and `errors`, if it has
    // them, and whether or not the command fails.
    cJSON *json;
    Error error;
    Failure failure;

    // What a command keeps between turns of the loop. It is freed with the call.
    void *work;
    void (*free_work)(void *work);

    // The rest is the console's.
    CallState state;
    void (*resume)(Call *call);
    Buffer text; // that has not been sent: lines, or the JSON's first members
    bool has_arrays;
    bool is_audited;
    bool ok;
    CommitNumber after;
    uint64_t finished_us;
    bool wants_json;
    void (*answer)(void *caller, const ConsoleAnswer *answer);
    bool (*is_ready)(void *caller);
    void (*took_effect)(void *caller, const Call *call);
    void *caller;
    const Receipt *receipt;
    Fetch key_fetch; // which holds the receipt's key against other worlds
    uint32_t hops;
    bool has_whole_text; // its answer was worded elsewhere
    bool is_replay;
};

// --- Finishing. A call that is neither deferred nor yielded finishes when `run` returns. ---

// These set the error, and return false. The first is for FAILURE_REFUSED.
bool call_fail(Call *call, const char *format, ...) PRINTF_LIKE(2, 3);
bool call_fail_as(Call *call, Failure failure, const char *format, ...) PRINTF_LIKE(3, 4);
bool call_fail_usage(Call *call);

// Whether all that it has looked up so far is there. If that has failed, this sets the error.
bool call_has_all(Call *call);

// A command that waits for a service defers itself, and is finished from the callback.
void call_defer(Call *call);

// Long work is done a slice at a time, so that it holds up no pose. `resume` is called in each turn
// of the loop until it finishes or defers the call.
void call_yield(Call *call, void (*resume)(Call *call));

void call_finish(Call *call, bool ok);

// For one that was carried out elsewhere or earlier: its `text` is the whole answer.
void call_finish_with_text(Call *call, bool ok);

// For an answer that is built in slices: words one slice now, ahead of the row's own text.
void call_render(Call *call, const char *template, const cJSON *json);

// An array too long to hold in `json` is written out item by item, and is sent in parts while the
// call yields. `template` words each item.
void call_begin_array(Call *call, const char *key);
void call_add_item(Call *call, const char *template, cJSON *item, bool is_first);
void call_end_array(Call *call);

// Writes the call to the audit log, if it belongs there and is not there yet.
void call_audit(Call *call);

// Ends a list that shows at most CONSOLE_ROWS_MAX of its `total`. TOTAL_TEXT words it.
void call_add_total(Call *call, size_t total);
#define TOTAL_TEXT "{?$shown}Those are the first {$shown} of {total}.{/}{!$shown}{total} in all.{/}"

// --- The player whom it is about. Each returns false if they are not online. ---

bool call_disconnect(const Call *call, DisconnectReason reason, const char *sentence);
bool call_notify(const Call *call, const char *topic, const char *sentence);

// --- The arguments, in order. Those that return false have set the call's error. ---

// The next word, or NULL if there is none. Peeking leaves it there.
const char *argument_word(Call *call);
const char *argument_peek(const Call *call);

// All that is left; empty if nothing is.
const char *argument_rest(Call *call);

// All that is left, as text for players to read.
bool argument_sentence(Call *call, char *out, size_t out_size);

// If there is no word left, `value` keeps its default. `what` names it in the error.
bool argument_integer(Call *call, const char *what, int64_t min, int64_t max, int64_t *value);

// X, Y and Z in metres.
bool argument_position(Call *call, Position *position);

// When something ends: after the duration that the next words give, and never if they give none.
bool argument_until(Call *call, int64_t *until_s);

// Sets the call's player from a name, a #number or a #sub:SUBJECT. A name may be several words, as
// long as enough are left for the usage.
bool argument_player(Call *call);

// These set the call's player, and return false, with no error, if there is none, or none yet.
bool argument_try_player(Call *call, const char *name);
bool argument_choose_player(Call *call, const AccountRow *row);

// The error names the nearest.
bool argument_fail_no_player(Call *call, const char *name);

// Up to `limit` accounts whose names come just before or from this one on; or NULL.
const Select *call_fetch_neighbours(Call *call, const char *name, bool are_before, size_t limit);
