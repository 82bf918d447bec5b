#include "server/host/worlds/forwarding.h"

#include "base/text.h"
#include "server/host/api/receipts.h"
#include "server/host/console.h"
#include "server/host/console/call.h"

#include <stdlib.h>
#include <string.h>

enum {
    // Of an answer in one message. It has no control characters but line ends, so JSON at most
    // doubles it.
    PART_SIZE = (WORLD_MESSAGE_BODY_LENGTH_MAX - 100) / 2
};

// One of ours, which another world is carrying out.
typedef struct {
    Call *call;
    int64_t number;
    WorldName world;
    uint64_t deadline_us;
} Outbound;

// Another world's.
typedef struct {
    Forwarding *forwarding;
    int64_t number;
    WorldName world;
    Receipt receipt;
} Inbound;

struct Forwarding {
    Host *host;
    ARRAY(Outbound) outbound;
    ARRAY(Inbound *) inbound;
};

// --- Where the command was given. ---

static cJSON *describe_call(const Call *call) {
    cJSON *body = cJSON_CreateObject();
    // One word is split as a line is.
    cJSON *words = json_array(body, "words");
    for (size_t i = 0; call->words.split_by_shell && i < call->words.list.count; i++) {
        json_text(words, NULL, call->words.list.items[i].text);
    }
    if (!call->words.split_by_shell) {
        json_text(words, NULL, call->words.line);
    }
    json_integer(body, "role", call->actor.role);
    json_integer(body, "actorId", call->actor.player_id);
    json_text(body, "actor", call->actor.name);
    json_bool(body, "json", call->wants_json);
    json_integer(body, "hops", call->hops + 1);
    if (call->receipt) {
        json_text(body, "keyHash", call->receipt->key_hash);
        mail_add_bytes(body, "fingerprint", call->receipt->fingerprint, RECEIPT_HASH_SIZE);
    }
    return body;
}

static bool forward(void *context, Call *call, const char *world) {
    Forwarding *forwarding = context;
    Host *host = forwarding->host;
    if (call->hops >= FORWARDING_HOPS_MAX || host->journal.failing) {
        return call_fail_as(call, FAILURE_UNAVAILABLE,
                            "that player is in the world %s, and was not reached; try again",
                            world);
    }
    Outbound sent = {call, .deadline_us = host->now_us + FORWARDING_PATIENCE_S * US_PER_S};
    entropy_draw(&host->entropy, &sent.number, sizeof sent.number);
    text_copy(sent.world, sizeof sent.world, world);
    if (!mail_send(host, world, MAIL_COMMAND, sent.number, describe_call(call))) {
        return call_fail_as(call, FAILURE_INVALID,
                            "that is too long to pass on; give it to the world %s itself", world);
    }
    ARRAY_PUSH(&forwarding->outbound, sent);
    fetch_clear(&call->fetch);
    fetch_clear(&call->key_fetch);
    call_defer(call);
    return true;
}

void forwarding_hear_answer(Forwarding *forwarding, const Mail *mail) {
    for (size_t i = 0; i < forwarding->outbound.count; i++) {
        Outbound *sent = &forwarding->outbound.items[i];
        if (sent->number != mail->thing) {
            continue;
        }
        buffer_append_text(&sent->call->text, mail_text(mail, "text"));
        if (!mail_flag(mail, "continues")) {
            uint64_t failure = (uint64_t)mail_integer(mail, "failure");
            sent->call->failure = failure <= FAILURE_UNSAVED ? (Failure)failure : FAILURE_REFUSED;
            sent->call->is_replay = mail_flag(mail, "replay");
            call_finish_with_text(sent->call, mail_flag(mail, "ok"));
            *sent = forwarding->outbound.items[--forwarding->outbound.count];
        }
        return;
    }
}

uint64_t forwarding_update(Forwarding *forwarding) {
    uint64_t now_us = forwarding->host->now_us;
    uint64_t next_us = NEVER_US;
    for (size_t i = forwarding->outbound.count; i-- > 0;) {
        Outbound *sent = &forwarding->outbound.items[i];
        next_us = MIN_OF(next_us, sent->deadline_us);
        if (sent->deadline_us <= now_us) {
            buffer_clear(&sent->call->text);
            call_finish(sent->call,
                        call_fail_as(sent->call, FAILURE_UNSAVED,
                                     "the world %s has that player, and has not answered. It may "
                                     "have carried the command out, so look before you repeat it",
                                     sent->world));
            *sent = forwarding->outbound.items[--forwarding->outbound.count];
        }
    }
    return next_us;
}

// --- Where the player is. ---

static void send_answer(void *caller, const ConsoleAnswer *answer) {
    Inbound *inbound = caller;
    Forwarding *forwarding = inbound->forwarding;
    const char *rest = answer->text;
    do {
        char part[PART_SIZE];
        text_copy(part, sizeof part, rest);
        rest += strlen(part);
        cJSON *body = cJSON_CreateObject();
        cJSON_AddStringToObject(body, "text", part);
        json_bool(body, "continues", *rest != '\0');
        json_bool(body, "ok", answer->ok);
        json_bool(body, "replay", answer->is_replay);
        json_integer(body, "failure", answer->failure);
        mail_send(forwarding->host, inbound->world, MAIL_ANSWER, inbound->number, body);
    } while (*rest);

    for (size_t i = 0; i < forwarding->inbound.count; i++) {
        if (forwarding->inbound.items[i] == inbound) {
            forwarding->inbound.items[i] = forwarding->inbound.items[--forwarding->inbound.count];
        }
    }
    free(inbound);
}

static void leave_receipt(void *caller, const Call *call) {
    receipt_store(&((Inbound *)caller)->receipt, call);
}

void forwarding_hear_command(Forwarding *forwarding, const Mail *mail) {
    Inbound *inbound = memory_alloc(1, sizeof *inbound);
    *inbound = (Inbound){forwarding, .number = mail->thing};
    text_copy(inbound->world, sizeof inbound->world, mail->sender);
    ARRAY_PUSH(&forwarding->inbound, inbound);

    Receipt *receipt = &inbound->receipt;
    text_copy(receipt->key_hash, sizeof receipt->key_hash, mail_text(mail, "keyHash"));
    bool has_key = mail_bytes(mail, "fingerprint", receipt->fingerprint, RECEIPT_HASH_SIZE);
    ARRAY(const char *) words = {0};
    const cJSON *word;
    cJSON_ArrayForEach(word, cJSON_GetObjectItem(mail->body, "words")) {
        ARRAY_PUSH(&words, cJSON_IsString(word) ? word->valuestring : "");
    }
    uint64_t role = (uint64_t)mail_integer(mail, "role");
    ConsoleCall call = {.actor = {role <= ROLE_OPERATOR ? (Role)role : ROLE_PLAYER,
                                  (uint32_t)mail_integer(mail, "actorId")},
                        .words = words.items,
                        .word_count = words.count,
                        .json = mail_flag(mail, "json"),
                        .hops = (uint32_t)mail_integer(mail, "hops"),
                        .receipt = has_key ? receipt : NULL,
                        .answer = send_answer,
                        .took_effect = has_key ? leave_receipt : NULL,
                        .caller = inbound};
    text_copy(call.actor.name, sizeof call.actor.name, mail_text(mail, "actor"));
    console_run(forwarding->host, &call);
    free(words.items);
}

// --- Life. ---

Forwarding *forwarding_create(Host *host) {
    Forwarding *forwarding = memory_alloc(1, sizeof *forwarding);
    forwarding->host = host;
    console_set_forwarder(host->console, (Forwarder){forward, forwarding});
    return forwarding;
}

void forwarding_destroy(Forwarding *forwarding) {
    for (size_t i = 0; i < forwarding->inbound.count; i++) {
        free(forwarding->inbound.items[i]);
    }
    free(forwarding->inbound.items);
    free(forwarding->outbound.items);
    free(forwarding);
}
