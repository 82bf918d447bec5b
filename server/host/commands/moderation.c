// Moderation: kicks, bans, mutes and names.

#include "base/text.h"
#include "server/host/console/call.h"
#include "server/host/dates.h"
#include "server/host/names.h"
#include "server/host/players.h"

static bool kick(Call *call) {
    char reason[BAN_REASON_LENGTH_MAX + 1];
    if (!argument_sentence(call, reason, sizeof reason)) {
        return false;
    }
    Error sentence;
    error_set(&sentence, "You were kicked from the server%s%s", reason[0] ? ": " : ".", reason);
    if (!call_disconnect(call, DISCONNECT_KICKED, sentence.message)) {
        return call_fail(call, "%s is not online", call->account->row.name);
    }
    return true;
}

// Takes the rest of the arguments, for a ban that has its target. Returns what the banned read.
static bool impose(Call *call, Ban *ban, Error *sentence) {
    ban->since_s = call->host->unix_s;
    ban->until_s = argument_until(call);
    text_copy(ban->actor, sizeof ban->actor, call->actor.name);
    if (!argument_sentence(call, ban->reason, sizeof ban->reason) ||
        !bans_add(access_bans(call->host->access), ban, &call->error)) {
        return false;
    }
    ban_explain(ban, sentence);
    json_until(call->json, "until", ban->until_s);
    json_text(call->json, "reason", ban->reason);
    return true;
}

static bool ban_account(Call *call) {
    Ban ban = {.player_id = call->player_id};
    Error sentence;
    if (!impose(call, &ban, &sentence)) {
        return false;
    }
    call_disconnect(call, DISCONNECT_BANNED, sentence.message);
    return true;
}

static bool ban_address(Call *call) {
    const char *word = argument_word(call);
    Network network;
    if (!network_parse(word, &network) || network.prefix_bits < BAN_PREFIX_BITS_MIN) {
        return call_fail(call,
                         "\"%.64s\" is neither an address, such as 192.0.2.7, nor a network of %d "
                         "bits or more, such as 192.0.2.0/24; /Inspect gives a player's",
                         word, BAN_PREFIX_BITS_MIN);
    }
    Ban ban = {.network = network.first, .prefix_bits = network.prefix_bits};
    Error sentence;
    if (!impose(call, &ban, &sentence)) {
        return false;
    }
    int removed = 0;
    for (uint16_t slot = 0; slot < (uint16_t)PEERS_MAX; slot++) {
        OnlinePlayer player;
        if (players_at(call->host, slot, &player) && network_contains(network, player.address)) {
            players_disconnect(call->host, slot, DISCONNECT_BANNED, sentence.message);
            removed++;
        }
    }
    json_text(call->json, "address", network_text(network).text);
    json_integer(call->json, "disconnected", removed);
    return true;
}

// A player may be named like an address, so both are tried.
static bool unban(Call *call) {
    Bans *bans = access_bans(call->host->access);
    const char *target = argument_rest(call);
    Network network;
    bool is_network = network_parse(target, &network);
    bool is_player = argument_try_player(call, target);
    if (is_player && bans_remove(bans, &(Ban){.player_id = call->player_id})) {
        return true;
    }
    if (is_network && call->actor.role < ROLE_ADMIN) {
        return call_fail(call, "bans of addresses are only for an admin");
    }
    if (is_network &&
        bans_remove(bans, &(Ban){.network = network.first, .prefix_bits = network.prefix_bits})) {
        json_text(call->json, "address", network_text(network).text);
        return true;
    }
    return is_player || is_network
               ? call_fail(call, "%s is not banned; /Bans lists those who are", target)
               : argument_fail_no_player(call, target);
}

static bool list_bans(Call *call) {
    const Host *host = call->host;
    const Bans *bans = access_bans(host->access);
    cJSON *array = json_array(call->json, "bans");
    for (size_t i = 0; i < bans->list.count; i++) {
        const Ban *ban = &bans->list.items[i];
        if (ban->until_s <= host->unix_s || (!ban->player_id && call->actor.role < ROLE_ADMIN)) {
            continue;
        }
        AddressText address = network_text(ban_network(ban));
        const char *target =
            ban->player_id ? accounts_name(host->accounts, (uint32_t)ban->player_id) : address.text;
        cJSON *entry = json_object(array, NULL);
        json_text(entry, ban->player_id ? "name" : "address", target);
        json_text(entry, "by", ban->actor);
        json_integer(entry, "since", ban->since_s);
        json_until(entry, "until", ban->until_s);
        json_text(entry, "reason", ban->reason);
    }
    return true;
}

static void set_mute(Call *call, int64_t until_s, const char *sentence) {
    call->account->row.muted_until_s = until_s;
    accounts_store(call->host->accounts, call->account);
    call_notify(call, "mute", sentence);
    json_bool(call->json, "muted", until_s != 0);
}

static bool mute(Call *call) {
    int64_t until_s = argument_until(call);
    char reason[BAN_REASON_LENGTH_MAX + 1];
    if (!argument_sentence(call, reason, sizeof reason)) {
        return false;
    }
    Error sentence;
    error_set(&sentence, "You are muted%s%s%s", date_until(until_s).text, reason[0] ? ": " : ".",
              reason);
    set_mute(call, until_s, sentence.message);
    json_until(call->json, "until", until_s);
    return true;
}

static bool unmute(Call *call) {
    if (call->account->row.muted_until_s <= call->host->unix_s) {
        return call_fail(call, "%s is not muted", call->account->row.name);
    }
    set_mute(call, 0, "You can talk again.");
    return true;
}

static bool rename_player(Call *call) {
    Host *host = call->host;
    char name[NAME_LENGTH_MAX + 1];
    if (!names_clean(argument_rest(call), name, &call->error)) {
        return false;
    }
    const Account *holder = accounts_by_name(host->accounts, name);
    if (holder && holder != call->account) {
        return call_fail(call, "that name is taken, by %s", holder->row.name);
    }
    accounts_rename(host->accounts, call->account, name);
    OnlinePlayer player;
    if (players_find(host, call->player_id, &player)) {
        players_announce_change(host, player.slot);
    }
    json_text(call->json, "name", name);
    return true;
}

static const Command COMMANDS[] = {
    {"Kick", "NAME [REASON...]", ROLE_MODERATOR, EFFECT_ACTS, kick,
     .help = "Disconnects a player, who reads the reason and may come back.",
     .text = "Kicked {$player}."},
    {"Ban", "NAME [DURATION] [REASON...]", ROLE_MODERATOR, EFFECT_CHANGES, ban_account,
     .help = "Bans an account, for a DURATION such as 30m, 12h or 7d, or else for ever.",
     .text = "Banned {$player}{?until} until {until:date}{/}."},
    {"BanAddress", "ADDRESS [DURATION] [REASON...]", ROLE_ADMIN, EFFECT_CHANGES, ban_address,
     .help = "Bans an address, or a network such as 192.0.2.0/24.",
     .text = "Banned {address}{?until} until {until:date}{/}, and disconnected {disconnected}."},
    {"Unban", "NAME|ADDRESS...", ROLE_MODERATOR, EFFECT_CHANGES, unban, .help = "Lifts a ban.",
     .text = "{?address}{address}{/}{!address}{$player}{/} is no longer banned."},
    {"Bans", "", ROLE_MODERATOR, EFFECT_READS, list_bans, .help = "Lists the bans in force.",
     .text = "{#bans}{?name}{name}{/}{?address}{address}{/}, by {by} on {since:date}"
             "{?until} until {until:date}{/}{?reason}: {reason}{/}\n{/}"
             "{!bans}Nobody is banned.{/}"},
    {"Mute", "NAME [DURATION] [REASON...]", ROLE_MODERATOR, EFFECT_CHANGES, mute,
     .help = "Refuses a player's chat, for a DURATION or else until /Unmute.",
     .text = "Muted {$player}{?until} until {until:date}{/}."},
    {"Unmute", "NAME", ROLE_MODERATOR, EFFECT_CHANGES, unmute, .help = "Lets a player talk again.",
     .text = "{$player} can talk again."},
    {"Rename", "NAME NEW_NAME...", ROLE_MODERATOR, EFFECT_CHANGES, rename_player,
     .help = "Gives a player another name, and frees the old one.",
     .text = "{$player} is now {name}."},
};

const CommandGroup MODERATION_COMMANDS = {"Keeping order", COMMANDS, COUNT_OF(COMMANDS)};
