// Moderation: kicks, bans, mutes and names.

#include "base/text.h"
#include "server/host/access.h"
#include "server/host/console/call.h"
#include "server/host/dates.h"
#include "server/host/host_state.h"
#include "server/host/names.h"
#include "server/host/voice.h"

#include <stdlib.h>
#include <string.h>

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

// The reason is left out: it may name another player, and outlive their erasure.
static void add_to_feed(const Call *call, const Ban *ban, bool is_lifted) {
    cJSON *fields = cJSON_CreateObject();
    const char *type = is_lifted ? "playerUnbanned" : "playerBanned";
    if (ban->scope == BAN_CHAT) {
        type = is_lifted ? "playerUnmuted" : "playerMuted";
    } else if (ban->player_id == 0) {
        type = is_lifted ? "addressUnbanned" : "addressBanned";
        json_text(fields, "address", network_text(ban_network(ban)).text);
    }
    if (!is_lifted) {
        json_until(fields, "until", ban->until_s);
    }
    feed_add(&call->host->journal, call->host->unix_s, type, (uint32_t)ban->player_id, fields);
}

// Takes the rest of the arguments, for a ban that has its target. Returns what the player reads.
static bool impose(Call *call, Ban ban, Error *sentence) {
    Host *host = call->host;
    Bans *bans = access_bans(host->access);
    const Ban *in_force = bans_of_target(bans, &ban, host->unix_s);
    Ban earlier = in_force ? *in_force : (Ban){0};
    ban.since_s = host->unix_s;
    ban.actor_role = call->actor.role;
    text_copy(ban.actor, sizeof ban.actor, call->actor.name);
    if (!argument_until(call, &ban.until_s) ||
        !argument_sentence(call, ban.reason, sizeof ban.reason) ||
        !bans_add(bans, ban, host->now_us, &call->error)) {
        return false;
    }
    add_to_feed(call, &ban, false);
    ban_explain(&ban, sentence);
    json_until(call->json, "until", ban.until_s);
    json_text(call->json, "reason", ban.reason);
    if (earlier.until_s > ban.until_s) {
        Error warning;
        error_set(&warning, "this replaces a longer %s, by %s%s",
                  ban.scope == BAN_CHAT ? "mute" : "ban", earlier.actor,
                  date_until(earlier.until_s).text);
        json_text(json_array(call->json, "warnings"), NULL, warning.message);
    }
    return true;
}

static bool lift(Call *call, Ban target, const char *name) {
    Error why;
    if (!bans_lift(access_bans(call->host->access), &target, call->actor.role, call->host->unix_s,
                   &why)) {
        return call_fail(call, "%s %s", name, why.message);
    }
    add_to_feed(call, &target, true);
    return true;
}

static Ban ban_of_network(Network network) {
    return (Ban){.network = (int64_t)network.first, .prefix_bits = network.prefix_bits};
}

static bool ban_account(Call *call) {
    Error sentence;
    if (!impose(call, (Ban){.player_id = call->player_id}, &sentence)) {
        return false;
    }
    call_disconnect(call, DISCONNECT_BANNED, sentence.message);
    return true;
}

static bool ban_address(Call *call) {
    const char *word = argument_word(call);
    Network network;
    if (!network_parse(word, &network) || network.prefix_bits < BAN_PREFIX_BITS_MIN) {
        return call_fail(
            call,
            "\"%.64s\" is neither an address, such as 192.0.2.7, nor a network of %d "
            "bits or more, such as 192.0.2.0/24 or 2001:db8::/48; /Inspect gives a player's",
            word, BAN_PREFIX_BITS_MIN);
    }
    Error sentence;
    if (!impose(call, ban_of_network(network), &sentence)) {
        return false;
    }
    int removed = 0;
    for (uint16_t slot = 0; slot < (uint16_t)PEERS_MAX; slot++) {
        OnlinePlayer player;
        if (players_at(call->host->players, slot, &player) &&
            network_contains(network, player.address)) {
            players_disconnect(call->host->players, slot, DISCONNECT_BANNED, sentence.message);
            removed++;
        }
    }
    json_text(call->json, "address", network_text(network).text);
    json_integer(call->json, "disconnected", removed);
    return true;
}

static bool unban(Call *call) {
    const char *target = argument_rest(call);
    Network network;
    bool is_network = network_parse(target, &network);
    // An erased account's ban goes by its number.
    uint32_t player_id = argument_try_player(call, target) ? call->player_id : names_id(target);
    if (!call_has_all(call)) {
        return false;
    }
    // A player may be named like an address, so both are tried.
    if (player_id != 0 && lift(call, (Ban){.player_id = player_id}, target)) {
        json_text(call->json, "$target", call->account ? call->account->row.name : target);
        return true;
    }
    if (!is_network) {
        return player_id == 0 && argument_fail_no_player(call, target);
    }
    if (call->actor.role < ROLE_ADMIN) {
        return call_fail_as(call, FAILURE_FORBIDDEN, "bans of addresses are only for an admin");
    }
    if (!lift(call, ban_of_network(network), target)) {
        return false;
    }
    json_text(call->json, "address", network_text(network).text);
    json_text(call->json, "$target", network_text(network).text);
    return true;
}

// A Ban is mostly unused room for its texts. To copy thousands whole would hold up the loop.
typedef struct {
    uint32_t player_id;
    Network network;
    int64_t since_s;
    int64_t until_s;
    size_t texts_at; // its actor, and after that its reason
} ListedBan;

// The bans as they were when the command began, which are listed a page at a time.
typedef struct {
    Buffer texts;
    size_t count;
    size_t listed;
    ListedBan bans[];
} BanListing;

static void free_ban_listing(void *work) {
    BanListing *listing = work;
    buffer_free(&listing->texts);
    free(listing);
}

static void list_next_ban(Call *call, BanListing *listing) {
    const ListedBan *ban = &listing->bans[listing->listed];
    const char *actor = buffer_text(&listing->texts) + ban->texts_at;
    cJSON *entry = cJSON_CreateObject();
    if (ban->player_id) {
        const char *name = fetch_name(&call->fetch, ban->player_id);
        char number[NAME_LENGTH_MAX + 1];
        text_format(number, sizeof number, "#%u", ban->player_id);
        json_text(entry, "name", *name ? name : number);
    } else {
        json_text(entry, "address", network_text(ban->network).text);
    }
    json_text(entry, "by", actor);
    json_integer(entry, "since", ban->since_s);
    json_until(entry, "until", ban->until_s);
    json_text(entry, "reason", actor + strlen(actor) + 1);
    call_add_item(call,
                  "{?name}{name}{/}{?address}{address}{/}, by {by} on {since:date}" UNTIL_TEXT
                  "{?reason}: {reason}{/}",
                  entry, listing->listed++ == 0);
    cJSON_Delete(entry);
}

static void list_page_of_bans(Call *call) {
    BanListing *listing = call->work;
    size_t end = MIN_OF(listing->listed + LOG_PAGE_ROWS, listing->count);
    for (size_t i = listing->listed; i < end; i++) {
        fetch_row_by_id(&call->fetch, listing->bans[i].player_id);
    }
    if (call->fetch.status == FETCH_WAITING) {
        return;
    }
    bool has_names = call_has_all(call);
    while (has_names && listing->listed < end) {
        list_next_ban(call, listing);
    }
    fetch_clear(&call->fetch);
    if (!has_names || end == listing->count) {
        call_end_array(call);
        call_finish(call, has_names);
    }
}

static bool list_bans(Call *call) {
    const Bans *bans = access_bans(call->host->access);
    BanListing *listing = memory_alloc(1, sizeof *listing + bans->list.count * sizeof(ListedBan));
    for (size_t i = 0; i < bans->list.count; i++) {
        const Ban *ban = &bans->list.items[i];
        if (ban->scope == BAN_JOINING && ban->until_s > call->host->unix_s &&
            (ban->player_id || call->actor.role >= ROLE_ADMIN)) {
            listing->bans[listing->count++] =
                (ListedBan){(uint32_t)ban->player_id, ban_network(ban), ban->since_s, ban->until_s,
                            listing->texts.size};
            buffer_append(&listing->texts, ban->actor, strlen(ban->actor) + 1);
            buffer_append(&listing->texts, ban->reason, strlen(ban->reason) + 1);
        }
    }
    json_bool(call->json, "$isEmpty", listing->count == 0);
    call->work = listing;
    call->free_work = free_ban_listing;
    call_begin_array(call, "bans");
    call_yield(call, list_page_of_bans);
    return true;
}

static bool mute(Call *call) {
    Error sentence;
    if (!impose(call, (Ban){.scope = BAN_CHAT, .player_id = call->player_id}, &sentence)) {
        return false;
    }
    call_notify(call, "mute", sentence.message);
    voice_refresh(call->host, call->player_id);
    json_bool(call->json, "muted", true);
    return true;
}

static bool unmute(Call *call) {
    if (!lift(call, (Ban){.scope = BAN_CHAT, .player_id = call->player_id},
              call->account->row.name)) {
        return false;
    }
    call_notify(call, "mute", "You can talk again.");
    voice_refresh(call->host, call->player_id);
    json_bool(call->json, "muted", false);
    return true;
}

static bool rename_player(Call *call) {
    Host *host = call->host;
    char name[NAME_LENGTH_MAX + 1];
    if (access_check_name(&call->fetch, argument_rest(call), call->player_id, name, &call->error) ||
        !fetch_claim(&call->fetch, name, NULL)) {
        return false;
    }
    // /Erase reads former names from here, so the old one is given whole, however it was typed.
    const char *old = call->account->row.name;
    const char *quote = !strchr(old, ' ') ? "" : strchr(old, '"') ? "'" : "\"";
    text_format(call->audited, sizeof call->audited, "%s%s%s %s", quote, old, quote, name);
    accounts_rename(host->accounts, call->account, name);
    feed_add(&host->journal, host->unix_s, "playerRenamed", call->player_id, NULL);
    OnlinePlayer player;
    if (players_find(host->players, call->player_id, &player)) {
        players_announce_change(host->players, player.slot);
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
     .text = "Banned {$player}" UNTIL_TEXT "."},
    {"BanAddress", "ADDRESS [DURATION] [REASON...]", ROLE_ADMIN, EFFECT_CHANGES, ban_address,
     .help = "Bans an address, or a network such as 192.0.2.0/24 or 2001:db8::/48.",
     .text = "Banned {address}" UNTIL_TEXT ", and disconnected {disconnected}."},
    {"Unban", "NAME|ADDRESS...", ROLE_MODERATOR, EFFECT_CHANGES, unban, .help = "Lifts a ban.",
     .text = "{$target} is no longer banned."},
    {"Bans", "", ROLE_MODERATOR, EFFECT_READS, list_bans, .help = "Lists the bans in force.",
     .text = "{?$isEmpty}Nobody is banned.{/}"},
    {"Mute", "NAME [DURATION] [REASON...]", ROLE_MODERATOR, EFFECT_CHANGES, mute,
     .help = "Silences a player's chat and voice, for a DURATION or else until /Unmute.",
     .text = "Muted {$player}" UNTIL_TEXT "."},
    {"Unmute", "NAME", ROLE_MODERATOR, EFFECT_CHANGES, unmute, .help = "Lets a player talk again.",
     .text = "{$player} can talk again."},
    {"Rename", "NAME NEW_NAME...", ROLE_MODERATOR, EFFECT_CHANGES, rename_player,
     .help = "Gives a player another name, and frees the old one.",
     .text = "{$player} is now {name}."},
};

const CommandGroup MODERATION_COMMANDS = {"Moderation", COMMANDS, COUNT_OF(COMMANDS)};
