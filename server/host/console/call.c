#include "server/host/console/call.h"

#include "base/json_print.h"
#include "base/text.h"
#include "server/host/console/arguments.h"
#include "server/host/console/audit.h"
#include "server/host/console/json.h"
#include "server/host/players.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE_SIZE = 2048
};

Call *call_create(Host *host, const ConsoleCall *request) {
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
        .caller = request->caller,
    };
    memory_require(call->json);
    return call;
}

void call_destroy(Call *call) {
    words_free(&call->words);
    free(call->folder);
    buffer_free(&call->text);
    listing_free(&call->listing);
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
    return !is_outranked || call_fail(call, "a moderator cannot do that to a moderator or admin");
}

static bool check_storage(Call *call) {
    const Host *host = call->host;
    if (call->command->effect != EFFECT_CHANGES) {
        return true;
    }
    if (host->journal.failing) {
        return call_fail(call, "nothing can be changed while the disk is failing: %s",
                         host->storage_failure.message);
    }
    return !host->stopping || call_fail(call, "the server is stopping");
}

void call_start(Call *call) {
    const Words *words = &call->words;
    call->state = CALL_RUNNING;
    if (words->list.count > 1) {
        text_copy(call->audited, sizeof call->audited, words->line + words->list.items[1].offset);
    }
    bool ok = check_arguments(call) && check_rank(call) && check_storage(call) &&
              call->command->run(call);
    call->account = NULL;
    if (call->state == CALL_RUNNING) {
        call_finish(call, ok);
    }
}

void call_defer(Call *call) {
    call->state = CALL_DEFERRED;
}

void call_finish(Call *call, bool ok) {
    Effect effect = ok ? call->command->effect : EFFECT_LOOKS;
    if (effect == EFFECT_ACTS || effect == EFFECT_CHANGES) {
        audit_record(call);
    }
    if (ok && call->player_id != 0) {
        json_integer(call->json, "playerId", call->player_id);
    }
    bool waits = effect == EFFECT_READS || effect == EFFECT_CHANGES;
    call->after = waits ? journal_latest(&call->host->journal) : 0;
    call->ok = ok;
    call->state = CALL_FINISHED;
    call->finished_us = call->host->now_us;
}

static void write_answer(const Call *call, Buffer *out) {
    char error[LINE_SIZE];
    text_escape(error, sizeof error, call->error.message);
    if (call->wants_json) {
        if (!call->ok) {
            json_text(call->json, "error", error);
        }
        json_print(call->json, out);
        buffer_append_text(out, "\n");
        return;
    }
    buffer_append_text(out, buffer_text(&call->text));
    if (!call->ok) {
        buffer_printf(out, "error: %s\n", error);
    }
}

void call_deliver(const Call *call) {
    Buffer out = {0};
    write_answer(call, &out);
    if (call->answer) {
        call->answer(call->caller, &(ConsoleAnswer){call->ok, &call->actor, buffer_text(&out)});
    } else {
        for (const char *line = buffer_text(&out); *line; line = strchr(line, '\n') + 1) {
            log_line(&call->host->log, call->ok ? LOG_LEVEL_INFO : LOG_LEVEL_ERROR, "%.*s",
                     (int)strcspn(line, "\n"), line);
        }
    }
    buffer_free(&out);
}

void call_say(Call *call, const char *format, ...) {
    if (call->wants_json) {
        return;
    }
    char line[LINE_SIZE];
    char escaped[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    text_escape(escaped, sizeof escaped, line);
    buffer_printf(&call->text, "%s\n", escaped);
}

void call_say_total(Call *call, size_t total) {
    json_integer(call->json, "total", (int64_t)total);
    if (total > CONSOLE_ROWS_MAX) {
        call_say(call, "Those are the first %d of %zu.", CONSOLE_ROWS_MAX, total);
    } else {
        call_say(call, "%zu in all.", total);
    }
}

bool call_fail(Call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    return false;
}

bool call_fail_usage(Call *call) {
    return call_fail(call, "usage: %s", command_synopsis(call->command).text);
}

bool call_disconnect(const Call *call, DisconnectReason reason, const char *sentence) {
    OnlinePlayer player;
    bool is_online = players_find(call->host, call->player_id, &player);
    if (is_online) {
        players_disconnect(call->host, player.slot, reason, sentence);
    }
    return is_online;
}

bool call_notify(const Call *call, const char *topic, const char *sentence) {
    OnlinePlayer player;
    bool is_online = players_find(call->host, call->player_id, &player);
    if (is_online) {
        players_send(call->host, player.slot,
                     &(Message){MESSAGE_NOTICE, .notice = {topic, sentence}});
    }
    return is_online;
}
