// The allow list and invites.

#include "base/text.h"
#include "server/host/access.h"
#include "server/host/console/listing.h"
#include "server/host/dates.h"
#include "server/host/names.h"

static const int64_t INVITE_DEFAULT_S = 7 * S_PER_DAY;

#define NOT_IN_FORCE "The list is not in force: /Set Access:bAllowListOnly true puts it so."

// Somebody on the allow list: the call's player if they have an account, and else a pass.
static bool take_guest(Call *call, Pass *pass) {
    const char *text = argument_rest(call);
    uint8_t key[ACCOUNT_KEY_SIZE];
    char name[NAME_LENGTH_MAX + 1];
    if (accounts_parse_key(text, key)) {
        argument_choose_player(call, fetch_row_by_key(&call->fetch, key));
        *pass = pass_for(PASS_KEY, text);
    } else if (!argument_try_player(call, text)) {
        if (!names_clean(text, name, &call->error)) {
            return false;
        }
        *pass = pass_for(PASS_NAME, name);
    }
    return call_has_all(call);
}

static bool add_pass(Call *call, Pass *pass) {
    text_copy(pass->actor, sizeof pass->actor, call->actor.name);
    pass->since_s = call->host->unix_s;
    return passes_add(access_passes(call->host->access), *pass, call->host->now_us, &call->error);
}

static bool allow(Call *call) {
    Pass pass = {0};
    if (!take_guest(call, &pass)) {
        return false;
    }
    Account *account = call->account;
    char name[NAME_LENGTH_MAX + 1];
    if (account) {
        account->row.admission = MAX_OF(account->row.admission, ADMISSION_ALLOWED);
        accounts_store(call->host->accounts, account);
    } else if ((pass.kind != PASS_NAME ||
                !access_check_name(&call->fetch, pass.label, 0, name, &call->error)) &&
               add_pass(call, &pass)) {
        json_text(call->json, "$expected", pass.label);
    } else {
        return false;
    }
    json_bool(call->json, "allowed", true);
    json_bool(call->json, "$inForce", call->host->settings->allow_list_only);
    return true;
}

static bool disallow(Call *call) {
    Host *host = call->host;
    Passes *passes = access_passes(host->access);
    Pass pass = {0};
    if (!take_guest(call, &pass)) {
        return false;
    }
    Account *account = call->account;
    const char *name = account ? account->row.name : pass.label;
    const Pass *place =
        account ? NULL : passes_find(passes, (PassKind)pass.kind, name, host->unix_s);
    if (account && account->row.admission != ADMISSION_NONE) {
        account->row.admission = ADMISSION_NONE;
        accounts_store(host->accounts, account);
        if (host->settings->allow_list_only && account->row.role == ROLE_PLAYER) {
            call_disconnect(call, DISCONNECT_NOT_ALLOWED, "You were taken off the allow list.");
        }
    } else if (place) {
        passes_remove(passes, place);
    } else {
        return call_fail(call, "%s is not on the allow list", name);
    }
    json_bool(call->json, "allowed", false);
    json_text(call->json, "$name", name);
    return true;
}

#define GUEST_TEXT "{name} ({standing})"

static void describe_guest(const AccountRow *row, cJSON *json) {
    json_text(json, "name", row->name);
    json_text(json, "standing", row->admission == ADMISSION_INVITED ? "invited" : "allowed");
}

static void list_expected(Call *call, size_t total) {
    const Passes *passes = access_passes(call->host->access);
    call_add_total(call, total);
    for (size_t i = 0; i < passes->list.count; i++) {
        if (passes->list.items[i].kind != PASS_INVITE) {
            cJSON *json = cJSON_CreateObject();
            json_text(json, "name", passes->list.items[i].label);
            json_text(json, "standing", "expected");
            call_add_item(call, GUEST_TEXT, json, total++ == 0);
            cJSON_Delete(json);
        }
    }
    call_end_array(call);
    json_bool(call->json, "$isEmpty", total == 0);
    json_bool(call->json, "inForce", call->host->settings->allow_list_only);
    call_finish(call, true);
}

static bool list_allowed(Call *call) {
    listing_start(call,
                  &(AccountListing){"allowed",
                                    {{"admission", COMPARE_UNEQUAL, .integer = ADMISSION_NONE}},
                                    .describe = describe_guest,
                                    GUEST_TEXT,
                                    list_expected});
    return true;
}

static bool invite(Call *call) {
    int64_t until_s = call->host->unix_s + INVITE_DEFAULT_S;
    if (argument_peek(call) && (!argument_until(call, &until_s) || argument_peek(call))) {
        return call_fail(call, "DURATION is a time such as 30min, 12h, 7d or 1mo, or else forever");
    }
    InviteCode code = passes_draw_code(&call->host->entropy);
    Pass pass = pass_for(PASS_INVITE, code.text);
    pass.until_s = until_s;
    if (!add_pass(call, &pass)) {
        return false;
    }
    text_copy(call->audited, sizeof call->audited, pass.label);
    json_text(call->json, "invite", code.text);
    json_until(call->json, "until", until_s);
    return true;
}

static bool list_invites(Call *call) {
    const Passes *passes = access_passes(call->host->access);
    cJSON *array = json_array(call->json, "invites");
    for (size_t i = 0; i < passes->list.count; i++) {
        const Pass *pass = &passes->list.items[i];
        if (pass->kind == PASS_INVITE && pass->until_s > call->host->unix_s) {
            cJSON *entry = json_object(array, NULL);
            json_text(entry, "label", pass->label);
            json_text(entry, "by", pass->actor);
            json_until(entry, "until", pass->until_s);
        }
    }
    return true;
}

static bool uninvite(Call *call) {
    Passes *passes = access_passes(call->host->access);
    Pass typed = pass_for(PASS_INVITE, argument_word(call));
    for (size_t i = 0; i < passes->list.count; i++) {
        const Pass *pass = &passes->list.items[i];
        if (pass->kind == PASS_INVITE && text_equal_nocase(pass->label, typed.label)) {
            text_copy(call->audited, sizeof call->audited, pass->label);
            json_text(call->json, "label", pass->label);
            passes_remove(passes, pass);
            return true;
        }
    }
    return call_fail(call, "no open invite starts with %s; /Invites lists them", typed.label);
}

static const Command COMMANDS[] = {
    {"Allow", "NAME|KEY...", ROLE_ADMIN, EFFECT_CHANGES, allow,
     .help = "Puts a player on the allow list, also one who has yet to join.",
     .text = "{?$player}{$player} is on the allow list.\n{/}"
             "{?$expected}The first to join as {$expected} will be on the allow list.\n{/}"
             "{!$inForce}" NOT_IN_FORCE "{/}"},
    {"Disallow", "NAME|KEY...", ROLE_ADMIN, EFFECT_CHANGES, disallow,
     .help = "Takes a player off the allow list, and ends what an invite gave them.",
     .text = "{$name} is off the allow list."},
    {"Allowed", "", ROLE_ADMIN, EFFECT_READS, list_allowed, .help = "Shows the allow list.",
     .text = "{?$isEmpty}The allow list is empty.\n{/}{?$shown}" TOTAL_TEXT "\n{/}"
             "{!inForce}" NOT_IN_FORCE "{/}",
     .uses_database = true},
    {"Invite", "[DURATION...]", ROLE_ADMIN, EFFECT_CHANGES, invite,
     .help = "Makes a code that takes one player past the password and the allow list.",
     .text = "{invite}\n"
             "It lets one player in, as their invite or their password, and lasts" UNTIL_TEXT ".",
     .secret = "invite"},
    {"Uninvite", "CODE", ROLE_ADMIN, EFFECT_CHANGES, uninvite,
     .help = "Withdraws an invite, by its code or the first four characters of that.",
     .text = "Invite {label} is withdrawn."},
    {"Invites", "", ROLE_ADMIN, EFFECT_READS, list_invites, .help = "Lists the unused invites.",
     .text = "{#invites}{label}, by {by}" UNTIL_TEXT "\n{/}"
             "{!invites}No invite is open.{/}"},
};

const CommandGroup ADMISSION_COMMANDS = {"Who gets in", COMMANDS, COUNT_OF(COMMANDS)};
