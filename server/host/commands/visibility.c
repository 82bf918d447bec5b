#include "server/host/commands/visibility.h"

#include "server/host/console/display.h"
#include "server/host/console/json.h"
#include "server/host/dates.h"
#include "server/host/players.h"

#include <inttypes.h>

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

const char *visibility_word(const RelayPlayerStatus *status) {
    if (status->last_body_us == 0) {
        return "none";
    }
    return status->lost ? "lost" : "tracked";
}

static void explain(const Host *host, const RelayPlayerStatus *status, Error *out) {
    bool is_refused = status->last_refusal != POSE_REFUSAL_COUNT &&
                      status->last_refusal_us >= status->last_body_us &&
                      host->now_us - status->last_refusal_us < REFUSAL_MATTERS_US;
    if (host->settings->use_legacy_hand_pose) {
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
                  host->settings->view_range_m);
    } else {
        error_set(out, "relayed to %u player%s", status->seen_by, status->seen_by == 1 ? "" : "s");
    }
}

static void write_link(Call *call, const OnlinePlayer *player, const RelayPlayerStatus *status) {
    const char *path = player->on_lane ? "lane" : "enet";
    AddressText address = address_text(player->address);
    json_text(call->json, "address", address.text);
    json_integer(call->json, "pingMs", player->round_trip_ms);
    json_real(call->json, "loss", status->loss);
    json_text(call->json, "posePath", path);
    json_integer(call->json, "budgetKbps", status->budget_kbit_per_s);
    json_integer(call->json, "backlogBytes", (int64_t)player->reliable_backlog);
    call_say(call, "Online     for %s from %s",
             duration_text((call->host->now_us - player->joined_us) / US_PER_S).text, address.text);
    call_say(call, "Link       ping %u ms, loss %.1f%%; sees %u, by %s, within %u kbit/s",
             player->round_trip_ms, status->loss * 100, status->sees, path,
             status->budget_kbit_per_s);
}

static void write_poses(Call *call, const RelayPlayerStatus *status) {
    Error explanation;
    explain(call->host, status, &explanation);
    cJSON *body = json_object(call->json, "body");
    json_text(body, "state", visibility_word(status));
    json_text(body, "explanation", explanation.message);
    json_bool(body, "drawn", status->drawn);
    json_integer(body, "seenBy", status->seen_by);
    json_integer(body, "sees", status->sees);
    json_integer(call->json, "posesAccepted", (int64_t)status->counters.poses_accepted);
    json_refusals(call->json, &status->counters);
    call_say(call, "Body       %s", explanation.message);
    call_say(call, "Poses      %" PRIu64 " accepted; refused: %s", status->counters.poses_accepted,
             refusals_text(&status->counters).text);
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
    call_say(call, "Refused    %s (%s), %s ago", what, reason,
             duration_text(ago_us / US_PER_S).text);
}

void visibility_write(Call *call) {
    OnlinePlayer player;
    bool is_online = players_find(call->host, call->player_id, &player);
    json_bool(call->json, "online", is_online);
    if (!is_online) {
        call_say(call, "Online     no");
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
