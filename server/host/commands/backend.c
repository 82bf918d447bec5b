// What a game's backend is given: tokens for the API, and characters for its tickets' subjects.

#include "base/text.h"
#include "server/host/access.h"
#include "server/host/access/tickets.h"
#include "server/host/api.h"
#include "server/host/console/call.h"

static bool take_role(Call *call, Role *role) {
    const char *word = argument_word(call);
    for (*role = ROLE_PLAYER; *role <= ROLE_OPERATOR; (*role)++) {
        if (text_equal_nocase(word ? word : "admin", api_tokens_role_word(*role))) {
            return *role <= call->actor.role ||
                   call_fail_as(call, FAILURE_FORBIDDEN, "only an operator can give that role");
        }
    }
    return call_fail_as(call, FAILURE_INVALID, "ROLE is reader, moderator, admin or operator");
}

static bool make_token(Call *call) {
    Host *host = call->host;
    const char *name = argument_word(call);
    ApiSecret secret = api_tokens_draw_secret(&host->entropy);
    Role role;
    if (!take_role(call, &role) ||
        !api_tokens_add(api_tokens(host->api), name, &secret, role, host->unix_s, &call->error)) {
        return false;
    }
    json_text(call->json, "token", secret.text);
    json_text(call->json, "name", name);
    json_text(call->json, "role", api_tokens_role_word(role));
    json_bool(call->json, "$isOff", host->settings->api_port == SETTING_OFF);
    return true;
}

static bool revoke_token(Call *call) {
    ApiTokens *tokens = api_tokens(call->host->api);
    const char *word = argument_word(call);
    ApiToken *token = api_tokens_by_name(tokens, word);
    token = token ? token : api_tokens_by_secret(tokens, word); // of one that has leaked
    if (!token) {
        return call_fail(call, "there is no such token; /ApiTokens lists them");
    }
    text_copy(call->audited, sizeof call->audited, token->name);
    json_text(call->json, "name", token->name);
    api_tokens_remove(tokens, token);
    return true;
}

static bool list_tokens(Call *call) {
    const ApiTokens *tokens = api_tokens(call->host->api);
    cJSON *array = json_array(call->json, "tokens");
    for (size_t i = 0; i < tokens->list.count; i++) {
        const ApiToken *token = &tokens->list.items[i];
        cJSON *entry = json_object(array, NULL);
        json_text(entry, "name", token->name);
        json_text(entry, "role", api_tokens_role_word((Role)token->role));
        json_integer(entry, "created", token->created_s);
    }
    return true;
}

static bool link_account(Call *call) {
    Host *host = call->host;
    const char *subject = argument_word(call);
    if (!host->settings->ticket_keys[0]) {
        return call_fail(call, "tickets are not set up: Access:sTicketKeys is empty");
    }
    if (!ticket_subject_is_valid(subject)) {
        return call_fail_as(call, FAILURE_INVALID, "SUBJECT is plain text of 1 to %d bytes",
                            SUBJECT_LENGTH_MAX);
    }
    uint8_t key[ACCOUNT_KEY_SIZE];
    ticket_account_key(host->settings, subject, key);
    const AccountRow *holder =
        fetch_claim(&call->fetch, NULL, key) ? fetch_row_by_key(&call->fetch, key) : NULL;
    if (!call_has_all(call)) {
        return false;
    }
    if (holder) {
        return call_fail(call, "that is already the subject of %s%s", holder->name,
                         holder->player_id == call->player_id ? ""
                                                              : "; /Erase that account to free it");
    }
    call_disconnect(call, DISCONNECT_KICKED, "This character has been moved to another login.");
    accounts_rekey(host->accounts, call->account, key, subject);
    feed_add(&host->journal, host->unix_s, "playerLinked", call->player_id, NULL);
    json_text(call->json, "subject", subject);
    return true;
}

static const Command COMMANDS[] = {
    {"ApiToken", "TOKEN_NAME [ROLE]", ROLE_ADMIN, EFFECT_CHANGES, make_token,
     .help = "Makes a token for the backend API. ROLE is reader, moderator, admin or operator.",
     .text = "{token}\nThat is the {role} token {name}. It is shown only this once."
             "{?$isOff}\nThe API is off until Api:uPort is set.{/}",
     .secret = "token"},
    {"RevokeApiToken", "TOKEN_NAME", ROLE_ADMIN, EFFECT_CHANGES, revoke_token,
     .help = "Ends a token, given its name or the token itself.",
     .text = "The token {name} no longer works."},
    {"ApiTokens", "", ROLE_ADMIN, EFFECT_READS, list_tokens, .help = "Lists the API's tokens.",
     .text = "{#tokens}{name} ({role}), made {created:date}\n{/}{!tokens}There is no token.{/}"},
    {"Link", "NAME SUBJECT", ROLE_ADMIN, EFFECT_CHANGES, link_account,
     .help = "Moves a character to whoever has login tickets with that subject.",
     .text = "{$player} now logs in with a ticket for {subject}, and in no other way."},
};

const CommandGroup BACKEND_COMMANDS = {"The backend", COMMANDS, COUNT_OF(COMMANDS)};
