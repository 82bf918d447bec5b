#include "server/host/safety.h"

#include "base/text.h"
#include "server/host/host_state.h"
#include "server/host/loading/fetch.h"
#include "server/host/safety/reports.h"
#include "server/journal/feed.h"

// They need not be online or near: one who has done harm has often left. Returns NULL if it has
// refused, or has to wait.
static const AccountRow *find_other(Host *host, uint16_t slot, MessageType request,
                                    uint32_t other_id) {
    if (other_id == players_id_at(host->players, slot)) {
        players_refuse(host->players, slot, request, "noPlayer", "That is you.");
        return NULL;
    }
    Fetch *fetch = &host->fetches[slot];
    const AccountRow *other = fetch_row_by_id(fetch, other_id);
    if (fetch->status == FETCH_FAILED) {
        players_refuse(host->players, slot, request, "storage",
                       "The server cannot look that player up just now.");
    } else if (!other && fetch->status == FETCH_OK) {
        players_refuse(host->players, slot, request, "noPlayer", "There is no such player.");
    }
    return other;
}

static void send_block(Host *host, uint16_t slot, uint32_t other_id, const char *name) {
    players_send(host->players, slot,
                 &(Message){MESSAGE_BLOCK_UPDATED,
                            .block_updated = {other_id, name ? name : "", name != NULL}});
}

void safety_block(Host *host, uint16_t slot, const Message *request) {
    uint32_t other_id = request->block.player_id;
    bool is_blocked = request->type == MESSAGE_BLOCK;
    const AccountRow *other = find_other(host, slot, request->type, other_id);
    if (!other) {
        return;
    }
    if (blocks_set(host->blocks, players_id_at(host->players, slot), other_id, is_blocked)) {
        send_block(host, slot, other_id, is_blocked ? other->name : NULL);
        players_review_block(host->players, slot, other_id);
    } else {
        Error why;
        error_set(&why, "You cannot block more than %d players.", BLOCKS_PER_PLAYER_MAX);
        players_refuse(host->players, slot, request->type, "tooMany", why.message);
    }
}

void safety_player_joined(Host *host, uint16_t slot) {
    uint32_t player_id = players_id_at(host->players, slot);
    const PlayerBlocks *own = blocks_of(host->blocks, player_id);
    for (size_t i = 0; i < own->blocked.count; i++) {
        uint32_t other_id = own->blocked.items[i];
        const AccountRow *other = fetch_row_by_id(&host->fetches[slot], other_id);
        if (other) {
            send_block(host, slot, other_id, other->name);
        }
    }
}

void safety_note_chat(Host *host, uint16_t slot, const char *text) {
    uint16_t viewers[PEERS_MAX];
    uint32_t hearers[PEERS_MAX];
    size_t count = relay_viewers(host->relay, slot, viewers);
    for (size_t i = 0; i < count; i++) {
        hearers[i] = players_id_at(host->players, viewers[i]);
    }
    ReportLineRow line = {.unix_s = host->unix_s, .player_id = players_id_at(host->players, slot)};
    text_copy(line.text, sizeof line.text, text);
    reports_note_chat(host->reports, host->now_us, &line, hearers, count);
}

// One who is reported is not told, even if they are a moderator.
static void tell_moderators(Host *host, const ReportRow *row, const char *name) {
    char text[SENTENCE_LENGTH_MAX + 1];
    text_format(text, sizeof text, "Report %u: %s reports %s: %s", (uint32_t)row->report_id,
                accounts_name(host->accounts, (uint32_t)row->reporter_id), name, row->reason);
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        if (!connections_playing(&host->connections, slot)) {
            continue;
        }
        const Account *account = accounts_by_id(host->accounts, players_id_at(host->players, slot));
        if (account->row.role >= ROLE_MODERATOR && account->row.player_id != row->player_id) {
            players_send(host->players, slot,
                         &(Message){MESSAGE_NOTICE, .notice = {"report", text}});
        }
    }
}

// Neither the log nor the feed gets what was typed, since /Erase could not take it back from there.
static void publish(Host *host, const ReportRow *row, const char *name) {
    uint32_t player_id = (uint32_t)row->player_id;
    log_event(&host->log, LOG_LEVEL_INFO, (LogFields){"report", player_id, NULL},
              "%s was reported; /Reports shows report %u", name, (uint32_t)row->report_id);
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddNumberToObject(fields, "reportId", (double)row->report_id);
    cJSON_AddNumberToObject(fields, "reporterId", (double)row->reporter_id);
    feed_add(&host->journal, host->unix_s, "playerReported", player_id, fields);
}

void safety_report(Host *host, uint16_t slot, const Message *request) {
    uint32_t reporter_id = players_id_at(host->players, slot);
    uint32_t player_id = request->report.player_id;
    const AccountRow *other = find_other(host, slot, MESSAGE_REPORT, player_id);
    if (!other) {
        return;
    }
    Error why;
    const char *refusal = reports_check_limits(host->reports, reporter_id, host->unix_s, &why);
    if (refusal) {
        players_refuse(host->players, slot, MESSAGE_REPORT, refusal, why.message);
        return;
    }
    const bool *awaited = reports_need_id(host->reports, &host->services);
    if (awaited) {
        fetch_await(&host->fetches[slot], awaited);
        if (host->fetches[slot].status == FETCH_FAILED) {
            players_refuse(host->players, slot, MESSAGE_REPORT, "storage",
                           "The server cannot take a report just now.");
        }
        return;
    }
    ReportRow row = {.unix_s = host->unix_s, .reporter_id = reporter_id, .player_id = player_id};
    names_clean_sentence(row.reason, sizeof row.reason, request->report.reason);
    uint32_t report_id = reports_add(host->reports, host->now_us, row);
    row.report_id = report_id;
    publish(host, &row, other->name);
    players_send(host->players, slot,
                 &(Message){MESSAGE_REPORT_FILED, .report_filed = {report_id, player_id}});
    tell_moderators(host, &row, other->name);
}

void safety_erase_player(Host *host, const Redaction *redaction) {
    const PlayerBlocks *blocks = blocks_of(host->blocks, redaction->player_id);
    for (size_t i = 0; i < blocks->blocked_by.count; i++) {
        OnlinePlayer blocker;
        if (players_find(host->players, blocks->blocked_by.items[i], &blocker)) {
            send_block(host, blocker.slot, redaction->player_id, NULL);
        }
    }
    blocks_erase_player(host->blocks, redaction->player_id);
    reports_erase_player(host->reports, redaction);
}
