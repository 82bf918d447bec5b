#include "server/host/commands/inspect.h"

#include "server/game/admin.h"
#include "server/host/access.h"
#include "server/host/host_state.h"

#define STACK_TEXT "{quantity} {itemId}{?unknown} (not in the content; kept){/}\n{,}           "

const char INSPECT_TEXT[] =
    "{name}, {role} #{$id}\n"
    "Key        {key}\n"
    "{?subject}Subject    {subject}\n{/}"
    "Created    {created:date}\n"
    "Last login {lastLogin:date} from {lastAddress}\n"
    "{?muted}Chat       muted{?mutedUntil} until {mutedUntil:date}{/}"
    "{!mutedUntil} for ever{/}{?muteReason}: {muteReason}{/}\n{/}"
    "{?banned}Banned     by {$bannedBy}{?bannedUntil} until {bannedUntil:date}{/}"
    "{!bannedUntil} for ever{/}{?banReason}: {banReason}{/}\n{/}"
    "{!online}Online     no\n{/}"
    "{?online}Online     for {$onlineS:s} from {address}\n"
    "Link       ping {pingMs} ms, loss {loss:percent}; sees {body.sees}, by {posePath}, "
    "within {budgetKbps} kbit/s\n"
    "Body       {body.explanation}\n"
    "Poses      {posesAccepted} accepted; refused: {#poseRefusals}{@} {.}{,}, {/}\n{/}"
    "{?lastPoseRefusal}Refused    pose ({lastPoseRefusal.reason}), "
    "{lastPoseRefusal.agoMs:ms} ago\n{/}"
    "{?lastRequestRefusal}Refused    {lastRequestRefusal.request} ({lastRequestRefusal.reason}), "
    "{lastRequestRefusal.agoMs:ms} ago\n{/}"
    "{?$noCharacter}Character  none: {$noCharacter}\n{/}"
    "{!$noCharacter}Place      {position} in {space}\n"
    "{?gathering}Gathering  {gathering.kind} (resource {gathering.resourceId})"
    "{?gathering.tool} with {gathering.tool}{/}{?gathering.bySwings}, by swings{/}\n{/}"
    "{?crafting}Crafting   {crafting.recipeId}, {crafting.left} to go\n{/}"
    "Bag        {#inventory}" STACK_TEXT "{/}{!inventory}nothing\n{/}"
    "Equipment  {#equipped}{slot}: " STACK_TEXT "{/}{!equipped}nothing\n{/}"
    "Bank       {#bank}" STACK_TEXT "{/}{!bank}nothing\n{/}"
    "{?cosmetics}Cosmetics  {#cosmetics}{cosmeticId}{?worn} (worn){/}\n{,}           {/}{/}"
    "{#skills}{?xp}Skill      {@} {level} ({xp} xp)\n{/}{/}{/}";

// A refusal older than this no longer explains anything.
static const uint64_t REFUSAL_MATTERS_US = 30 * US_PER_S;

static const char *const REFUSAL_CAUSES[POSE_REFUSAL_COUNT] = {
    [POSE_REFUSAL_LEGACY] = "legacy mode was on",
    [POSE_REFUSAL_NOT_OWNER] = "their client sends them under another player's id",
    [POSE_REFUSAL_MALFORMED] = "they hold values that are not finite, or out of reach",
    [POSE_REFUSAL_CLOCK] = "their times are more than a second from the server's clock",
    [POSE_REFUSAL_ORDER] = "their sequence numbers do not rise",
    [POSE_REFUSAL_RATE] = "they come more often than every 20 ms",
};

const char *inspect_body_state(const RelayPlayerStatus *status) {
    if (status->last_body_us == 0) {
        return "none";
    }
    return status->lost ? "lost" : "tracked";
}

static void explain(const Host *host, const RelayPlayerStatus *status, Error *out) {
    bool is_refused = status->last_refusal != POSE_REFUSAL_COUNT &&
                      status->last_refusal_us >= status->last_body_us &&
                      host->now_us - status->last_refusal_us < REFUSAL_MATTERS_US;
    if (host->settings->relay.use_legacy_hand_pose) {
        error_set(out, "not seen: legacy mode refuses every body; /ToggleLegacyHandPose ends it");
    } else if (is_refused && (status->last_body_us == 0 || status->lost)) {
        error_set(out, "not seen: their poses are refused (%s), because %s",
                  relay_refusal_word(status->last_refusal), REFUSAL_CAUSES[status->last_refusal]);
    } else if (status->last_body_us == 0) {
        error_set(out, "not seen: their client has sent no body pose");
    } else if (status->lost) {
        error_set(out, "not seen: tracking is lost, a menu is open, or their client fell silent");
    } else if (status->seen_by == 0) {
        error_set(out, "not seen: nobody else is within %g m in the same space",
                  host->settings->relay.view_range_m);
    } else {
        error_set(out, "relayed to %u player%s", status->seen_by, status->seen_by == 1 ? "" : "s");
    }
}

static void write_link(Call *call, const OnlinePlayer *player, const RelayPlayerStatus *status) {
    const char *path = player->on_lane ? "lane" : "enet";
    AddressText address = address_text(player->address);
    json_text(call->json, "address", address.text);
    json_integer(call->json, "$onlineS",
                 (int64_t)((call->host->now_us - player->joined_us) / US_PER_S));
    json_integer(call->json, "pingMs", player->round_trip_ms);
    json_real(call->json, "loss", status->loss);
    json_text(call->json, "posePath", path);
    json_integer(call->json, "budgetKbps", status->budget_kbit_per_s);
    json_integer(call->json, "backlogBytes", (int64_t)player->reliable_backlog);
}

static void write_poses(Call *call, const RelayPlayerStatus *status) {
    Error explanation;
    explain(call->host, status, &explanation);
    cJSON *body = json_object(call->json, "body");
    json_text(body, "state", inspect_body_state(status));
    json_text(body, "explanation", explanation.message);
    json_bool(body, "drawn", status->drawn);
    json_integer(body, "seenBy", status->seen_by);
    json_integer(body, "sees", status->sees);
    json_integer(call->json, "posesAccepted", (int64_t)status->counters.poses_accepted);
    json_refusals(call->json, &status->counters);
}

static void write_refusal(Call *call, const char *key, const char *what, const char *reason,
                          uint64_t at_us) {
    if (!reason[0]) {
        json_text(call->json, key, NULL);
        return;
    }
    uint64_t ago_us = call->host->now_us - at_us;
    cJSON *refusal = json_object(call->json, key);
    json_text(refusal, "request", what);
    json_text(refusal, "reason", reason);
    json_integer(refusal, "agoMs", (int64_t)(ago_us / US_PER_MS));
}

static void write_connection(Call *call) {
    OnlinePlayer player;
    bool is_online = players_find(call->host->players, call->player_id, &player);
    json_bool(call->json, "online", is_online);
    if (!is_online) {
        return;
    }
    RelayPlayerStatus status = relay_player_status(call->host->relay, player.slot);
    bool has_refusal = status.last_refusal != POSE_REFUSAL_COUNT;
    write_link(call, &player, &status);
    write_poses(call, &status);
    write_refusal(call, "lastPoseRefusal", "pose",
                  has_refusal ? relay_refusal_word(status.last_refusal) : "",
                  status.last_refusal_us);
    write_refusal(call, "lastRequestRefusal", player.refused_request, player.refused_reason,
                  player.refused_us);
}

static void write_account(Call *call) {
    const Host *host = call->host;
    const AccountRow *row = &call->account->row;
    KeyText key = accounts_key_text(row->key);
    json_integer(call->json, "$id", row->player_id);
    json_text(call->json, "name", row->name);
    json_text(call->json, "role", accounts_role_word((Role)row->role));
    json_text(call->json, "key", key.text);
    json_text(call->json, "subject",
              call->account->row.subject[0] ? call->account->row.subject : NULL);
    json_bool(call->json, "allowed", row->admission != ADMISSION_NONE);
    json_integer(call->json, "created", row->created_s);
    json_integer(call->json, "lastLogin", row->last_login_s);
    json_text(call->json, "lastAddress", row->last_address);

    const Bans *bans = access_bans(host->access);
    const Ban *mute = bans_of_player(bans, BAN_CHAT, call->player_id, host->unix_s);
    json_bool(call->json, "muted", mute != NULL);
    if (mute) {
        json_until(call->json, "mutedUntil", mute->until_s);
        json_text(call->json, "muteReason", mute->reason);
    }
    const Ban *ban = bans_of_player(bans, BAN_JOINING, call->player_id, host->unix_s);
    json_bool(call->json, "banned", ban != NULL);
    if (ban) {
        json_until(call->json, "bannedUntil", ban->until_s);
        json_text(call->json, "banReason", ban->reason);
        json_text(call->json, "$bannedBy", ban->actor);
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
    if (report->crafting.recipe) {
        cJSON *crafting = json_object(call->json, "crafting");
        json_text(crafting, "recipeId", report->crafting.recipe);
        json_integer(crafting, "left", report->crafting.left);
    }
    if (session->resource_id == 0) {
        json_text(call->json, "gathering", NULL);
        return;
    }
    cJSON *gathering = json_object(call->json, "gathering");
    json_integer(gathering, "resourceId", session->resource_id);
    json_text(gathering, "kind", session->kind);
    json_text(gathering, "tool", session->tool);
    json_bool(gathering, "bySwings", session->by_swings);
}

static void write_stacks(Call *call, const char *key, const StackReport *stacks, size_t count) {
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
    }
}

static void write_inventory(Call *call, const CharacterReport *report) {
    write_stacks(call, "inventory", report->bag.items, report->bag.count);
    write_stacks(call, "equipped", report->equipment.items, report->equipment.count);
    cJSON *by_slot = json_object(call->json, "equipment");
    for (size_t i = 0; i < report->equipment.count; i++) {
        json_text(by_slot, report->equipment.items[i].slot, report->equipment.items[i].item);
    }
    write_stacks(call, "bank", report->bank.items, report->bank.count);

    cJSON *cosmetics = json_array(call->json, "cosmetics");
    for (size_t i = 0; i < report->cosmetics.count; i++) {
        const CosmeticReport *cosmetic = &report->cosmetics.items[i];
        cJSON *entry = json_object(cosmetics, NULL);
        json_text(entry, "cosmeticId", cosmetic->cosmetic);
        json_bool(entry, "granted", cosmetic->granted);
        json_bool(entry, "worn", cosmetic->worn);
    }
}

static void write_skills(Call *call, const CharacterReport *report) {
    cJSON *skills = json_object(call->json, "skills");
    for (size_t i = 0; i < report->skills.count; i++) {
        const SkillReport *skill = &report->skills.items[i];
        cJSON *entry = json_object(skills, skill->skill);
        json_integer(entry, "level", skill->level);
        json_real(entry, "xp", skill->xp_tenths / 10.0);
    }
}

static void write_values(Call *call, const CharacterReport *report) {
    cJSON *values = json_array(call->json, "values");
    for (size_t i = 0; i < report->values.count; i++) {
        cJSON *entry = json_object(values, NULL);
        json_text(entry, "name", report->values.items[i].name);
        json_text(entry, "value", report->values.items[i].text);
    }
}

bool inspect_player(Call *call) {
    write_account(call);
    write_connection(call);
    CharacterReport report;
    Error why_none;
    if (!admin_inspect(call->host->game, call->player_id, &report, &why_none)) {
        json_text(call->json, "$noCharacter", why_none.message);
        return true;
    }
    write_place(call, &report);
    write_inventory(call, &report);
    write_skills(call, &report);
    write_values(call, &report);
    admin_free_report(&report);
    return true;
}
