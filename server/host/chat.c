#include "server/host/chat.h"

#include "base/text.h"
#include "server/host/access.h"
#include "server/host/console.h"
#include "server/host/console/json.h"
#include "server/host/host_state.h"
#include "server/host/names.h"
#include "server/host/safety.h"
#include "server/host/scripts.h"

#include <string.h>

static void send_notice(Host *host, uint16_t slot, bool ok, const char *text) {
    Message notice = {MESSAGE_NOTICE, .notice = {ok ? "command" : "commandFailed", text}};
    players_send(host->players, slot, &notice);
}

// One notice to a line. The sender may have left since, or be in another slot.
static void answer_in_chat(void *caller, const ConsoleAnswer *answer) {
    Host *host = caller;
    const char *line = answer->text;
    OnlinePlayer player;
    for (int count = 0; *line && players_find(host->players, answer->actor->player_id, &player);
         count++) {
        if (count == CHAT_ANSWER_LINES_MAX) {
            send_notice(host, player.slot, answer->ok, "The rest is too long for chat.");
            return;
        }
        char text[SENTENCE_LENGTH_MAX + 1];
        size_t length = strcspn(line, "\n");
        text_format(text, sizeof text, "%.*s", (int)length, line);
        send_notice(host, player.slot, answer->ok, text);
        line += length + 1;
    }
}

static void run_command(Host *host, uint16_t slot, const AccountRow *account, const char *line) {
    if (account->role == ROLE_PLAYER) {
        players_refuse(host->players, slot, MESSAGE_CHAT, "notAllowed",
                       "Only admins and moderators can type commands.");
        return;
    }
    ConsoleCall call = {.actor = {(Role)account->role, (uint32_t)account->player_id},
                        .line = line,
                        .answer = answer_in_chat,
                        .caller = host};
    text_copy(call.actor.name, sizeof call.actor.name, account->name);
    console_run(host, &call);
}

void chat_receive(Host *host, uint16_t slot, const Message *request) {
    OnlinePlayer player;
    if (!players_at(host->players, slot, &player)) {
        return;
    }
    Account *account = accounts_by_id(host->accounts, player.player_id);
    char clean[CHAT_LENGTH_MAX + 1];
    const Ban *mute =
        bans_of_player(access_bans(host->access), BAN_CHAT, player.player_id, host->unix_s);
    Error why;
    if (!names_clean_sentence(clean, sizeof clean, request->chat.text)) {
        error_set(&why, "A message has at most %d bytes.", CHAT_LENGTH_MAX);
        players_refuse(host->players, slot, MESSAGE_CHAT, "tooLong", why.message);
    } else if (clean[0] == '\0') {
        players_refuse(host->players, slot, MESSAGE_CHAT, "empty", "There is nothing to say.");
    } else if (clean[0] == '/') {
        run_command(host, slot, &account->row, clean);
    } else if (mute) {
        ban_explain(mute, &why);
        players_refuse(host->players, slot, MESSAGE_CHAT, "muted", why.message);
    } else {
        log_event(&host->log, LOG_LEVEL_DEBUG, (LogFields){"chat", player.player_id, NULL},
                  "%s says: %s", account->row.name, clean);
        players_broadcast(host->players, slot,
                          &(Message){MESSAGE_CHAT_HEARD, .chat_heard = {player.player_id, clean}});
        safety_note_chat(host, slot, clean);
        cJSON *event = scripts_emit(host->scripts, "chat", player.player_id);
        if (event) {
            json_text(event, "text", clean);
        }
    }
}

void chat_announce(Host *host, const char *text) {
    players_send_all(host->players, &(Message){MESSAGE_CHAT_HEARD, .chat_heard = {0, text}});
}
