#include "server/host/console/call.h"

#include "base/did_you_mean.h"
#include "base/json_print.h"
#include "base/number.h"
#include "base/text.h"
#include "server/host/access.h"
#include "server/host/access/tickets.h"
#include "server/host/console/audit.h"
#include "server/host/console/template.h"
#include "server/host/dates.h"
#include "server/host/host_state.h"
#include "server/host/names.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum {
    NAME_WORDS_MAX = 32,
    NEIGHBOURS_MAX = 100, // on each side of a name that is nobody's, among which a typo is sought
    NAME_TYPED_SIZE = 2 * SUBJECT_LENGTH_MAX // what is cut to this is too long to name anyone
};

void call_defer(Call *call) {
    assert(call->state != CALL_FINISHED);
    call->state = CALL_DEFERRED;
}

void call_yield(Call *call, void (*resume)(Call *call)) {
    assert(call->state != CALL_FINISHED);
    call->state = CALL_YIELDED;
    call->resume = resume;
}

void call_render(Call *call, const char *template, const cJSON *json) {
    if (call->wants_json) {
        return;
    }
    Buffer *text = &call->text;
    template_render(template, json, text);
    if (text->size > 0 && text->data[text->size - 1] != '\n') {
        buffer_append_text(text, "\n");
    }
}

void call_begin_array(Call *call, const char *key) {
    if (call->wants_json) {
        buffer_printf(&call->text, "%c\"%s\":[", call->has_arrays ? ',' : '{', key);
        call->has_arrays = true;
    }
}

void call_add_item(Call *call, const char *template, cJSON *item, bool is_first) {
    call_render(call, template, item);
    if (call->wants_json) {
        buffer_append_text(&call->text, is_first ? "" : ",");
        json_drop_text_only(item);
        json_print(item, &call->text);
    }
}

void call_end_array(Call *call) {
    buffer_append_text(&call->text, call->wants_json ? "]" : "");
}

void call_audit(Call *call) {
    Effect effect = call->command->effect;
    if (!call->is_audited && (effect == EFFECT_ACTS || effect == EFFECT_CHANGES)) {
        audit_record(call->host, &call->actor, call->player_id, call->command, call->audited);
        call->is_audited = true;
    }
}

static void close_call(Call *call, bool ok) {
    fetch_clear(&call->fetch);
    fetch_clear(&call->key_fetch);
    call->ok = ok;
    call->state = CALL_FINISHED;
    call->finished_us = call->host->now_us;
}

void call_finish(Call *call, bool ok) {
    assert(call->state != CALL_FINISHED);
    Effect effect = ok ? call->command->effect : EFFECT_LOOKS;
    if (ok) {
        call_audit(call);
    }
    if (ok && call->player_id != 0) {
        json_integer(call->json, "playerId", call->player_id);
    }
    call_render(call, "{#warnings}warning: {.}\n{/}{#errors}error: {.}\n{/}", call->json);
    if (ok) {
        call_render(call, call->command->text, call->json);
    }
    // Even an answer that only reads must wait: it may show a change that a crash would undo.
    bool waits = effect == EFFECT_READS || effect == EFFECT_CHANGES;
    // A list that was streamed only showed things, though it may be audited.
    if (call->took_effect && (effect == EFFECT_ACTS || effect == EFFECT_CHANGES) &&
        !call->has_arrays) {
        call->took_effect(call->caller, call);
        waits = true;
    }
    call->after = waits ? journal_latest(&call->host->journal) : 0;
    close_call(call, ok);
}

void call_finish_with_text(Call *call, bool ok) {
    call->has_whole_text = true;
    call->after = 0;
    close_call(call, ok);
}

void call_add_total(Call *call, size_t total) {
    json_integer(call->json, "total", (int64_t)total);
    if (total > CONSOLE_ROWS_MAX) {
        json_integer(call->json, "$shown", CONSOLE_ROWS_MAX);
    }
}

bool call_fail(Call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    return false;
}

bool call_fail_as(Call *call, Failure failure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    call->failure = failure;
    return false;
}

bool call_has_all(Call *call) {
    return call->fetch.status == FETCH_OK ||
           call_fail_as(call, FAILURE_UNAVAILABLE, "%s", call->fetch.failure.message);
}

bool call_fail_usage(Call *call) {
    return call_fail_as(call, FAILURE_INVALID, "usage: %s", command_synopsis(call->command).text);
}

bool call_disconnect(const Call *call, DisconnectReason reason, const char *sentence) {
    OnlinePlayer player;
    bool is_online = players_find(call->host->players, call->player_id, &player);
    if (is_online) {
        players_disconnect(call->host->players, player.slot, reason, sentence);
    }
    return is_online;
}

bool call_notify(const Call *call, const char *topic, const char *sentence) {
    OnlinePlayer player;
    bool is_online = players_find(call->host->players, call->player_id, &player);
    if (is_online) {
        players_send(call->host->players, player.slot,
                     &(Message){MESSAGE_NOTICE, .notice = {topic, sentence}});
    }
    return is_online;
}

const char *argument_peek(const Call *call) {
    const Words *words = &call->words;
    return call->next_word < words->list.count ? words->list.items[call->next_word].text : NULL;
}

const char *argument_word(Call *call) {
    const char *word = argument_peek(call);
    call->next_word += word ? 1 : 0;
    return word;
}

const char *argument_rest(Call *call) {
    const char *rest = words_from(&call->words, call->next_word);
    call->next_word = call->words.list.count;
    return rest;
}

bool argument_sentence(Call *call, char *out, size_t out_size) {
    return names_clean_sentence(out, out_size, argument_rest(call)) ||
           call_fail_as(call, FAILURE_INVALID, "the text is too long: the limit is %zu bytes",
                        out_size - 1);
}

bool argument_integer(Call *call, const char *what, int64_t min, int64_t max, int64_t *value) {
    const char *word = argument_word(call);
    return !word || number_parse_integer(word, min, max, value) ||
           call_fail_as(call, FAILURE_INVALID,
                        "%s is a whole number from %" PRId64 " to %" PRId64 ", not \"%.64s\"", what,
                        min, max, word);
}

bool argument_position(Call *call, Position *position) {
    const double max_m = COORDINATE_MAX_MM / 1000.0;
    double metres[3];
    for (size_t axis = 0; axis < COUNT_OF(metres); axis++) {
        const char *word = argument_word(call);
        if (!number_parse_real(word, -max_m, max_m, &metres[axis])) {
            return call_fail_as(call, FAILURE_INVALID,
                                "%c is a number of metres from %.0f to %.0f, not \"%.64s\"",
                                "XYZ"[axis], -max_m, max_m, word);
        }
    }
    *position = position_from_metres(metres);
    return true;
}

bool argument_until(Call *call, int64_t *until_s) {
    const Words *words = &call->words;
    Buffer rest = {0};
    for (size_t i = call->next_word; i < words->list.count; i++) {
        buffer_printf(&rest, "%s%s", i > call->next_word ? " " : "", words->list.items[i].text);
    }
    int64_t seconds;
    size_t length;
    bool is_clear = duration_read(buffer_text(&rest), &seconds, &length, &call->error);
    buffer_free(&rest);
    size_t taken = 0;
    while (is_clear && taken < length) {
        taken += strlen(argument_word(call)) + 1;
    }
    *until_s = seconds == FOREVER_S ? FOREVER_S : MIN_OF(call->host->unix_s + seconds, FOREVER_S);
    if (is_clear && taken > length + 1) {
        is_clear = call_fail(call, "the DURATION and the reason are in one pair of quotes");
    }
    call->failure = is_clear ? call->failure : FAILURE_INVALID;
    return is_clear;
}

static const AccountRow *find_account(Call *call, const char *name) {
    Fetch *fetch = &call->fetch;
    if (strncmp(name, SUBJECT_PREFIX, strlen(SUBJECT_PREFIX)) == 0) {
        uint8_t key[ACCOUNT_KEY_SIZE];
        ticket_account_key(call->host->settings, name + strlen(SUBJECT_PREFIX), key);
        return fetch_row_by_key(fetch, key);
    }
    uint32_t id = names_id(name);
    return id ? fetch_row_by_id(fetch, id) : fetch_row_by_name(fetch, name);
}

bool argument_choose_player(Call *call, const AccountRow *row) {
    Account *account = fetch_player(&call->fetch, row);
    call->account = account;
    call->player_id = account ? (uint32_t)account->row.player_id : 0;
    cJSON_DeleteItemFromObjectCaseSensitive(call->json, "$player");
    json_text(call->json, "$player", account ? account->row.name : NULL);
    return account != NULL;
}

bool argument_try_player(Call *call, const char *name) {
    return argument_choose_player(call, find_account(call, name));
}

const Select *call_fetch_neighbours(Call *call, const char *name, bool are_before, size_t limit) {
    FoldedName folded = names_fold_to_store(name);
    Comparison side = are_before ? COMPARE_BELOW : COMPARE_AT_LEAST;
    return fetch_select(&call->fetch, &(Select){&ACCOUNTS_TABLE,
                                                .all = {{"folded_name", side, .data = folded.text}},
                                                .order_by = "folded_name", .descending = are_before,
                                                .limit = limit});
}

bool argument_fail_no_player(Call *call, const char *name) {
    if (!call_has_all(call)) {
        return false;
    }
    call->failure = FAILURE_NO_PLAYER;
    Network network;
    if (network_parse(name, &network)) {
        return call_fail(call, "there is no player %s; /BanAddress bans an address", name);
    }
    DidYouMean typo = {.typed = name};
    const Account *resident;
    for (size_t i = 0; (resident = accounts_at(call->host->accounts, i)); i++) {
        did_you_mean_offer(&typo, resident->row.name);
    }
    for (int side = 0; side <= 1; side++) {
        const Select *near = call_fetch_neighbours(call, name, side, NEIGHBOURS_MAX);
        for (size_t i = 0; near && i < select_row_count(near); i++) {
            did_you_mean_offer(&typo, ((const AccountRow *)select_row(near, i))->name);
        }
    }
    if (typo.best) {
        return call_fail(call, "there is no player %.64s; did you mean %s?", name, typo.best);
    }
    return call_fail(call, "there is no player %.64s", name);
}

bool argument_player(Call *call) {
    const Words *words = &call->words;
    const Word *first = &words->list.items[call->next_word];
    size_t left = words->list.count - call->next_word;
    char name[NAME_TYPED_SIZE] = "";
    char shortest[sizeof name] = "";
    bool fits_usage = false;
    const AccountRow *found = NULL;
    size_t used = 0;
    for (size_t count = 1; count <= MIN_OF(left, NAME_WORDS_MAX); count++) {
        if (count > 1 && (first->quoted || first[count - 1].quoted)) {
            break;
        }
        char longer[sizeof name];
        text_format(longer, sizeof longer, "%s%s%s", name, count > 1 ? " " : "",
                    first[count - 1].text);
        text_copy(name, sizeof name, longer);
        if (!command_takes(call->command, left - count + 1)) {
            continue;
        }
        if (!fits_usage) {
            text_copy(shortest, sizeof shortest, name);
            fits_usage = true;
        }
        const AccountRow *row = find_account(call, name);
        if (row && !found) {
            found = row;
            used = count;
        } else if (row && row->player_id != found->player_id && !words->split_by_shell) {
            return call_fail(call, "that could be %s or %s: put the name in quotes", found->name,
                             row->name);
        }
    }
    if (!call_has_all(call)) {
        return false;
    }
    if (!found) {
        bool has_extra_words = find_account(call, first->text) != NULL;
        return fits_usage && !has_extra_words ? argument_fail_no_player(call, shortest)
                                              : call_fail_usage(call);
    }
    call->next_word += used;
    return argument_choose_player(call, found);
}
