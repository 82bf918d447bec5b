#include "server/host/console.h"

#include "base/json_print.h"
#include "base/text.h"
#include "server/host/api/receipts.h"
#include "server/host/console/call.h"
#include "server/host/console/state.h"
#include "server/host/scripts.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    PART_SIZE = 32 * 1024 // a list is sent on once this much of it has gathered
};

static Call *call_create(Host *host, const ConsoleCall *request) {
    Call *call = memory_alloc(1, sizeof *call);
    *call = (Call){
        .host = host,
        .actor = request->actor,
        .words = request->line ? words_split(request->line)
                               : words_adopt(request->words, request->word_count),
        .next_word = 1,
        .folder = request->folder ? memory_copy_text(request->folder) : NULL,
        .json = cJSON_CreateObject(),
        .wants_json = request->json,
        .answer = request->answer,
        .is_ready = request->is_ready,
        .took_effect = request->took_effect,
        .caller = request->caller,
        .receipt = request->receipt,
        .hops = request->hops,
    };
    memory_require(call->json);
    return call;
}

static void call_destroy(Call *call) {
    fetch_clear(&call->fetch);
    fetch_clear(&call->key_fetch);
    words_free(&call->words);
    free(call->folder);
    buffer_free(&call->text);
    if (call->work) {
        call->free_work(call->work);
    }
    cJSON_Delete(call->json);
    free(call);
}

static bool check_arguments(Call *call) {
    const Command *command = call->command;
    size_t count = call->words.list.count - 1;
    if (count > 0 && command->usage[0] != '[' &&
        strcmp(command_parameter(command, 0).text, "NAME") == 0) {
        return argument_player(call);
    }
    return command_takes(command, count) || call_fail_usage(call);
}

static bool check_rank(Call *call) {
    bool is_outranked = call->actor.role == ROLE_MODERATOR && call->account &&
                        call->account->row.role >= ROLE_MODERATOR;
    return !is_outranked || call_fail_as(call, FAILURE_FORBIDDEN,
                                         "a moderator cannot do that to a moderator or admin");
}

static bool check_storage(Call *call) {
    const Host *host = call->host;
    if (call->command->effect != EFFECT_CHANGES) {
        return true;
    }
    if (host->journal.failing) {
        return call_fail_as(call, FAILURE_UNAVAILABLE,
                            "nothing can be changed while the disk is failing: %s",
                            host->storage_failure.message);
    }
    return !host->stopping || call_fail_as(call, FAILURE_UNAVAILABLE, "the server is stopping");
}

// The API looks for a receipt before it calls. But the same request may be under way in another
// world too, so it is looked for again by whichever world is about to act, under a hold on its key.
static bool check_receipt(Call *call) {
    if (!call->receipt || !host_is_shared(call->host) || call->command->effect < EFFECT_ACTS) {
        return true;
    }
    Fetch *fetch = &call->key_fetch;
    const Receipt *found = receipt_fetch(fetch, call->receipt);
    if (fetch->status != FETCH_OK) {
        return call_fail_as(call, FAILURE_UNAVAILABLE, "%s", fetch->failure.message);
    }
    if (found && !receipt_is_for_same_command(found, call->receipt)) {
        return call_fail(call, "that Idempotency-Key was used for another command");
    }
    if (found) {
        buffer_append_text(&call->text, found->answer);
        call->is_replay = true;
        call_finish_with_text(call, true);
    }
    return !found;
}

static bool is_fetching(const Call *call) {
    return call->fetch.status == FETCH_WAITING || call->key_fetch.status == FETCH_WAITING;
}

static void queue_again(Call *call) {
    cJSON_Delete(call->json);
    call->json = cJSON_CreateObject();
    memory_require(call->json);
    call->next_word = 1;
    call->player_id = 0;
    call->failure = FAILURE_REFUSED;
    call->state = CALL_QUEUED;
}

static void call_start(Call *call) {
    const Words *words = &call->words;
    assert(call->state == CALL_QUEUED);
    call->state = CALL_RUNNING;
    call->wants_json |= !call->command->text;
    if (words->list.count > 1) {
        text_copy(call->audited, sizeof call->audited, words->line + words->list.items[1].offset);
    }
    fetch_begin(&call->fetch, call->host);
    fetch_begin(&call->key_fetch, call->host);
    bool ok = check_arguments(call) && check_rank(call) && check_storage(call) &&
              check_receipt(call) && call->command->run(call);
    call->account = NULL;
    const Forwarder *forwarder = &call->host->console->forwarder;
    if (call->state == CALL_RUNNING && is_fetching(call)) {
        queue_again(call);
    } else if (call->state == CALL_RUNNING && call->fetch.elsewhere[0]) {
        if (!forwarder->forward(forwarder->context, call, call->fetch.elsewhere)) {
            call_finish(call, false);
        }
    } else if (call->state == CALL_RUNNING) {
        call_finish(call, call_has_all(call) && ok);
    }
}

static void write_answer(const Call *call, Buffer *out) {
    char error[4 * sizeof call->error.message];
    text_escape(error, sizeof error, call->error.message);
    buffer_append_text(out, buffer_text(&call->text));
    if (call->has_whole_text) {
        return;
    }
    if (call->wants_json) {
        if (!call->ok) {
            json_text(call->json, "error", error);
        }
        json_drop_text_only(call->json);
        size_t brace_at = out->size;
        json_print(call->json, out);
        if (call->has_arrays) { // which have opened the object already
            out->data[brace_at] = call->json->child ? ',' : ' ';
        }
        buffer_append_text(out, "\n");
    } else if (!call->ok) {
        buffer_printf(out, "error: %s\n", error);
    }
}

static void call_deliver(const Call *call) {
    Buffer out = {0};
    write_answer(call, &out);
    if (call->answer) {
        call->answer(call->caller, &(ConsoleAnswer){call->ok, &call->actor, buffer_text(&out),
                                                    false, call->failure, call->is_replay});
    } else {
        for (const char *line = buffer_text(&out); *line; line = strchr(line, '\n') + 1) {
            log_line(&call->host->log, call->ok ? LOG_LEVEL_INFO : LOG_LEVEL_ERROR, "%.*s",
                     (int)strcspn(line, "\n"), line);
        }
    }
    buffer_free(&out);
}

Console *console_create(Host *host, RowSource stored) {
    Console *console = memory_alloc(1, sizeof *console);
    overrides_load(&console->overrides, host->settings, &host->journal, stored, &host->entropy,
                   &host->log);
    return console;
}

void console_set_forwarder(Console *console, Forwarder forwarder) {
    console->forwarder = forwarder;
}

void console_destroy(Console *console) {
    for (size_t i = 0; i < console->calls.count; i++) {
        call_destroy(console->calls.items[i]);
    }
    free(console->calls.items);
    free(console);
}

// When a call that waits for a failing disk gives up. Only a change is worth waiting for.
static uint64_t patience_ends_us(const Call *call) {
    if (!call->host->journal.failing || call->state == CALL_DEFERRED) {
        return NEVER_US;
    }
    bool has_changed = call->state == CALL_FINISHED && call->command->effect == EFFECT_CHANGES;
    return has_changed ? call->finished_us + CONSOLE_PATIENCE_S * US_PER_S : 0;
}

static bool is_stored(const Call *call) {
    return call->after <= call->host->journal.committed;
}

static bool has_waited(const Call *call) {
    return is_stored(call) || call->host->now_us >= patience_ends_us(call);
}

static bool waits_for_caller(const Call *call) {
    return call->is_ready && !call->is_ready(call->caller);
}

// Lines that are typed or piped in one after another take effect in that order.
static bool is_behind_another(const Call *call) {
    const Console *console = call->host->console;
    for (size_t i = 0; i < console->calls.count && console->calls.items[i] != call; i++) {
        const Call *earlier = console->calls.items[i];
        if (earlier->state == CALL_QUEUED && is_fetching(earlier) &&
            earlier->caller == call->caller && earlier->actor.player_id == call->actor.player_id) {
            return true;
        }
    }
    return false;
}

static bool is_held_up(const Call *call) {
    return waits_for_caller(call) || !fetch_is_ready(&call->fetch) ||
           !fetch_is_ready(&call->key_fetch) ||
           (call->state == CALL_QUEUED && is_behind_another(call));
}

static void send_part(Call *call) {
    call_audit(call); // the caller has the data now, even if it never takes the rest
    call->answer(call->caller,
                 &(ConsoleAnswer){true, &call->actor, buffer_text(&call->text), .continues = true});
    buffer_clear(&call->text);
}

// Takes the call as far as it can go. Returns true once it is answered.
static bool advance(Call *call) {
    if (call->state == CALL_YIELDED && call->is_ready && call->text.size >= PART_SIZE &&
        !waits_for_caller(call)) {
        send_part(call);
    }
    if (is_held_up(call)) {
        return false;
    }
    if (call->state == CALL_QUEUED && has_waited(call)) {
        call_start(call);
    }
    if (call->state == CALL_YIELDED && fetch_is_ready(&call->fetch)) {
        fetch_begin(&call->fetch, call->host);
        call->resume(call);
    }
    if (call->state != CALL_FINISHED || !has_waited(call)) {
        return false;
    }
    if (!is_stored(call) && call->command->effect == EFFECT_CHANGES) {
        call->ok =
            call_fail_as(call, FAILURE_UNSAVED,
                         "the change is made, but not on disk: %s. The server keeps trying to "
                         "store it, so do not repeat it",
                         call->host->storage_failure.message);
    }
    call_deliver(call);
    return true;
}

uint64_t console_update(Host *host) {
    Console *console = host->console;
    uint64_t next_us = countdown_update(&console->countdown, host);
    for (size_t i = 0; i < console->calls.count;) {
        Call **entry = &console->calls.items[i];
        if (advance(*entry)) {
            call_destroy(*entry);
            memmove(entry, entry + 1, (--console->calls.count - i) * sizeof *entry);
        } else {
            bool is_busy = (*entry)->state == CALL_YIELDED || is_fetching(*entry);
            if (!is_held_up(*entry)) {
                next_us = MIN_OF(next_us, is_busy ? host->now_us : patience_ends_us(*entry));
            }
            i++;
        }
    }
    return next_us;
}

static bool choose_command(Call *call) {
    const Words *words = &call->words;
    if (strlen(words->line) > CONSOLE_LINE_LENGTH_MAX) {
        return call_fail_as(call, FAILURE_INVALID, "a command has at most %d bytes",
                            CONSOLE_LINE_LENGTH_MAX);
    }
    if (words->list.count == 0) {
        return call_fail_as(call, FAILURE_INVALID, "no command was given; /Help lists them");
    }
    const Command *command =
        command_find(scripts_commands(call->host->scripts), words->list.items[0].text,
                     call->actor.role, &call->error);
    if (!command) {
        call->failure = FAILURE_INVALID;
        return false;
    }
    if (call->actor.role < command->least_role) {
        return call_fail_as(call, FAILURE_FORBIDDEN, "/%s is only for %s %s", command->name,
                            command->least_role == ROLE_MODERATOR ? "a" : "an",
                            accounts_role_word(command->least_role));
    }
    if (call->host->console->calls.count >= CONSOLE_CALLS_MAX && command->effect != EFFECT_LOOKS) {
        return call_fail_as(call, FAILURE_UNAVAILABLE,
                            "%d commands are already waiting for the disk", CONSOLE_CALLS_MAX);
    }
    call->command = command;
    return true;
}

void console_run(Host *host, const ConsoleCall *request) {
    Call *call = call_create(host, request);
    if (!choose_command(call)) {
        call_finish(call, false);
    } else if (call->command->uses_database) {
        call->after = journal_latest(&host->journal);
    }
    if (advance(call)) {
        call_destroy(call);
    } else {
        ARRAY_PUSH(&host->console->calls, call);
    }
}

static void drop_answer(void *caller, const ConsoleAnswer *answer) {
    (void)caller;
    (void)answer;
}

static bool is_always_ready(void *caller) {
    (void)caller;
    return true;
}

void console_forget(Host *host, const void *caller) {
    for (size_t i = 0; i < host->console->calls.count; i++) {
        Call *call = host->console->calls.items[i];
        if (call->caller == caller) {
            call->answer = drop_answer;
            call->is_ready = is_always_ready;
        }
    }
}
