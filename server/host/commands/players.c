// Looking at players, and talking to them.

#include "server/host/chat.h"
#include "server/host/commands/inspect.h"
#include "server/host/console/call.h"
#include "server/host/host_state.h"
#include "server/host/worlds/neighbours.h"

static void list_player(Call *call, const OnlinePlayer *player, cJSON *json) {
    const Host *host = call->host;
    const char *name = accounts_name(host->accounts, player->player_id);
    RelayPlayerStatus status = relay_player_status(host->relay, player->slot);
    Position position = game_presence(host->game, player->slot).root.position;
    uint64_t online_s = (host->now_us - player->joined_us) / US_PER_S;
    uint64_t refused = 0;
    for (PoseRefusal refusal = 0; refusal < POSE_REFUSAL_COUNT; refusal++) {
        refused += status.counters.refusals[refusal];
    }
    json_integer(json, "playerId", player->player_id);
    json_text(json, "name", name);
    json_integer(json, "onlineS", (int64_t)online_s);
    json_integer(json, "pingMs", player->round_trip_ms);
    json_real(json, "loss", status.loss);
    json_text(json, "body", inspect_body_state(&status));
    json_integer(json, "sees", status.sees);
    json_integer(json, "posesRefused", (int64_t)refused);
    json_position(json, "position", position);
    if (call->actor.role >= ROLE_ADMIN) {
        json_text(json, "address", address_text(player->address).text);
    }
}

static bool list_players(Call *call) {
    const Host *host = call->host;
    cJSON *array = json_array(call->json, "players");
    int64_t limit = PLAYERS_MAX;
    if (!argument_integer(call, "COUNT", 0, PLAYERS_MAX, &limit)) {
        return false;
    }
    for (uint16_t slot = 0; slot < PEERS_MAX && limit > 0; slot++) {
        OnlinePlayer player;
        if (players_at(host->players, slot, &player)) {
            list_player(call, &player, json_object(array, NULL));
            limit--;
        }
    }
    json_integer(call->json, "$online", players_count(host->players));
    json_integer(call->json, "$max", host->settings->max_player_count);
    json_bool(call->json, "$hasAddresses", call->actor.role >= ROLE_ADMIN);
    return true;
}

static bool say(Call *call) {
    char text[CHAT_LENGTH_MAX + 1];
    if (!argument_sentence(call, text, sizeof text)) {
        return false;
    }
    if (!text[0]) {
        return call_fail_usage(call);
    }
    chat_announce(call->host, text);
    if (host_is_shared(call->host)) {
        cJSON *body = cJSON_CreateObject();
        json_text(body, "text", text);
        mail_send(call->host, ALL_WORLDS, MAIL_SAY, 0, body);
        json_bool(call->json, "$isShared", true);
    }
    json_integer(call->json, "heardBy", players_count(call->host->players));
    return true;
}

static const Command COMMANDS[] = {
    {"Players", "[COUNT]", ROLE_MODERATOR, EFFECT_LOOKS, list_players,
     .help = "Lists who is online, or the first COUNT of them.",
     .text = "{?$online}     #  NAME                   ONLINE    PING  BODY     "
             "{?$hasAddresses}ADDRESS{/}\n{/}"
             "{#players}{playerId:6}  {name:-20} {onlineS:s:8} {pingMs:4} ms  {body:-7}  "
             "{?address}{address}{/}\n{/}"
             "{$online} of {$max} online."},
    {"Inspect", "NAME", ROLE_ADMIN, EFFECT_READS, inspect_player,
     .help = "Shows a player, online or not, and says why their body is not seen.",
     .text = INSPECT_TEXT},
    {"Say", "TEXT...", ROLE_MODERATOR, EFFECT_ACTS, say,
     .help = "Tells every player something, in every world.",
     .text = "Said to {heardBy} online{?$isShared} here, and to the other worlds{/}."},
};

const CommandGroup PLAYER_COMMANDS = {"Players", COMMANDS, COUNT_OF(COMMANDS)};
