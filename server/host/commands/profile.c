#include "server/host/commands/profile.h"

#include "server/game/admin.h"
#include "server/host/commands/visibility.h"
#include "server/host/console/display.h"
#include "server/host/console/json.h"
#include "server/host/dates.h"

static void write_account(Call *call) {
    const Host *host = call->host;
    const AccountRow *row = &call->account->row;
    KeyText key = accounts_key_text(row->key);
    json_text(call->json, "name", row->name);
    json_text(call->json, "role", accounts_role_word((Role)row->role));
    json_text(call->json, "key", key.text);
    json_bool(call->json, "allowed", row->admission != ADMISSION_NONE);
    json_integer(call->json, "created", row->created_s);
    json_integer(call->json, "lastLogin", row->last_login_s);
    json_text(call->json, "lastAddress", row->last_address);
    call_say(call, "%s, %s #%u", row->name, accounts_role_word((Role)row->role), call->player_id);
    call_say(call, "Key        %s", key.text);
    call_say(call, "Created    %s", date_text(row->created_s).text);
    call_say(call, "Last login %s from %s", date_text(row->last_login_s).text, row->last_address);

    bool is_muted = row->muted_until_s > host->unix_s;
    json_bool(call->json, "muted", is_muted);
    if (is_muted) {
        json_until(call->json, "mutedUntil", row->muted_until_s);
        call_say(call, "Chat       muted%s", date_until(row->muted_until_s).text);
    }
    const Ban *ban = bans_of_player(access_bans(host->access), call->player_id, host->unix_s);
    json_bool(call->json, "banned", ban != NULL);
    if (ban) {
        json_until(call->json, "bannedUntil", ban->until_s);
        json_text(call->json, "banReason", ban->reason);
        call_say(call, "Banned     by %s%s%s%s", ban->actor, date_until(ban->until_s).text,
                 ban->reason[0] ? ": " : "", ban->reason);
    }
}

static void write_place(Call *call, const CharacterReport *report) {
    const SessionReport *session = &report->session;
    json_position(call->json, "position", report->root.position);
    json_real(call->json, "yaw", yaw_to_radians(report->root.yaw));
    json_text(call->json, "space", report->space);
    json_text(call->json, "avatar", report->appearance.avatar);
    json_real(call->json, "height", report->appearance.height_mm / 1000.0);
    json_bool(call->json, "leftHanded", report->appearance.left_handed);
    call_say(call, "Place      %s in %s", position_text(report->root.position).text, report->space);
    if (session->resource_id == 0) {
        json_text(call->json, "gathering", NULL);
        return;
    }
    cJSON *gathering = json_object(call->json, "gathering");
    json_integer(gathering, "resourceId", session->resource_id);
    json_text(gathering, "kind", session->kind);
    json_text(gathering, "tool", session->tool);
    json_bool(gathering, "bySwings", session->by_swings);
    call_say(call, "Gathering  %s (resource %u)%s%s%s", session->kind, session->resource_id,
             session->tool[0] ? " with " : "", session->tool,
             session->by_swings ? ", by swings" : "");
}

// Only the first line of a list has its label.
static const char *label_at(size_t index, const char *label) {
    return index == 0 ? label : "";
}

static void write_stacks(Call *call, const char *key, const char *label, const StackReport *stacks,
                         size_t count) {
    cJSON *array = json_array(call->json, key);
    for (size_t i = 0; i < count; i++) {
        const StackReport *stack = &stacks[i];
        cJSON *entry = json_object(array, NULL);
        json_text(entry, "itemId", stack->item);
        json_integer(entry, "quantity", stack->quantity);
        if (stack->slot) {
            json_text(entry, "slot", stack->slot);
        }
        if (!stack->known) {
            json_bool(entry, "unknown", true);
        }
        call_say(call, "%-10s %s%s%u %s%s", label_at(i, label), stack->slot ? stack->slot : "",
                 stack->slot ? ": " : "", stack->quantity, stack->item,
                 stack->known ? "" : " (not in the content; kept)");
    }
    if (count == 0) {
        call_say(call, "%-10s nothing", label);
    }
}

static void write_belongings(Call *call, const CharacterReport *report) {
    write_stacks(call, "inventory", "Bag", report->bag.items, report->bag.count);
    write_stacks(call, "equipped", "Equipment", report->equipment.items, report->equipment.count);
    cJSON *by_slot = json_object(call->json, "equipment");
    for (size_t i = 0; i < report->equipment.count; i++) {
        json_text(by_slot, report->equipment.items[i].slot, report->equipment.items[i].item);
    }
    write_stacks(call, "bank", "Bank", report->bank.items, report->bank.count);

    cJSON *cosmetics = json_array(call->json, "cosmetics");
    for (size_t i = 0; i < report->cosmetics.count; i++) {
        const CosmeticReport *cosmetic = &report->cosmetics.items[i];
        cJSON *entry = json_object(cosmetics, NULL);
        json_text(entry, "cosmeticId", cosmetic->cosmetic);
        json_bool(entry, "granted", cosmetic->granted);
        json_bool(entry, "worn", cosmetic->worn);
        call_say(call, "%-10s %s%s", label_at(i, "Cosmetics"), cosmetic->cosmetic,
                 cosmetic->worn ? " (worn)" : "");
    }
}

static void write_skills(Call *call, const CharacterReport *report) {
    cJSON *skills = json_object(call->json, "skills");
    size_t said = 0;
    for (size_t i = 0; i < report->skills.count; i++) {
        const SkillReport *skill = &report->skills.items[i];
        cJSON *entry = json_object(skills, skill->skill);
        json_integer(entry, "level", skill->level);
        json_real(entry, "xp", skill->xp_tenths / 10.0);
        if (skill->xp_tenths > 0) {
            call_say(call, "%-10s %s %u (%.10g xp)", label_at(said++, "Skills"), skill->skill,
                     skill->level, skill->xp_tenths / 10.0);
        }
    }
}

void profile_write(Call *call) {
    write_account(call);
    visibility_write(call);
    CharacterReport report;
    Error why_none;
    if (!admin_inspect(call->host->game, call->player_id, &report, &why_none)) {
        call_say(call, "Character  none: %s", why_none.message);
        return;
    }
    write_place(call, &report);
    write_belongings(call, &report);
    write_skills(call, &report);
    admin_free_report(&report);
}
