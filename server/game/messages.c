#include "server/game/messages.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

// Enough for one in each frame. What they cost in a crowd is bounded by the broadcast quota.
#define GAME_MESSAGE_RATE ((RateLimit){.interval_us = 10 * US_PER_MS, .burst = 200})

static void deliver(const Environment *env, const Character *to, const Message *message,
                    bool reliably, CommitNumber after) {
    if (reliably) {
        character_notify(env, to, message, after);
    } else if (to->online) {
        env->callbacks.send_unreliable(env->callbacks.context, to->slot, message);
    }
}

static Refusal pass_on(const GameMessages *messages, const Character *sender,
                       const GameMessageRequest *request) {
    const Environment *env = messages->env;
    Message message = {MESSAGE_GAME_MESSAGE_HEARD,
                       .game_message_heard = {sender->player_id, request->topic, request->data}};
    if (strcmp(request->to, "near") == 0) {
        env->callbacks.send_to_viewers(env->callbacks.context, sender->slot, &message,
                                       request->is_reliable);
        return refusal_of(REFUSAL_NONE);
    }
    int64_t player_id;
    if (!number_parse_integer(request->to, 1, UINT32_MAX, &player_id)) {
        return refusal_saying(REFUSAL_NO_PLAYER,
                              "A message goes to \"server\", to \"near\" or to a player's id.");
    }
    // One who is blocked learns no more than that the other is not there.
    const Character *to = roster_find(messages->roster, (uint32_t)player_id);
    if (!to || !to->online || character_blocks(env, sender, to)) {
        return refusal_of(REFUSAL_NO_PLAYER);
    }
    deliver(env, to, &message, request->is_reliable, 0);
    return refusal_of(REFUSAL_NONE);
}

Refusal game_messages_receive(GameMessages *messages, Character *sender,
                              const GameMessageRequest *request) {
    if (!rate_allow(&messages->rates[sender->slot], GAME_MESSAGE_RATE, messages->env->now_us)) {
        return refusal_of(REFUSAL_RATE);
    }
    if (request->topic[0] == '\0' || !text_is_plain(request->topic)) {
        return refusal_of(REFUSAL_TOPIC);
    }
    if (strcmp(request->to, "server") != 0) {
        return pass_on(messages, sender, request);
    }
    return messages->heard
               ? messages->heard(messages->context, sender, request->topic, request->data)
               : refusal_of(REFUSAL_NONE);
}

void game_messages_send(const GameMessages *messages, const Character *to, const char *topic,
                        const char *data, bool reliably) {
    const Journal *journal = messages->env->journal;
    Message message = {MESSAGE_GAME_MESSAGE_HEARD, .game_message_heard = {0, topic, data}};
    CommitNumber after = journal->failing ? 0 : journal_latest(journal);
    for (size_t i = 0; i < (to ? 1 : messages->roster->online.count); i++) {
        deliver(messages->env, to ? to : messages->roster->online.items[i], &message, reliably,
                after);
    }
}

void game_messages_send_near(const GameMessages *messages, uint32_t space, Position position,
                             double range_m, const char *topic, const char *data, bool reliably) {
    for (size_t i = 0; i < messages->roster->online.count; i++) {
        const Character *to = messages->roster->online.items[i];
        if (to->space == space && position_distance_m(to->root.position, position) <= range_m) {
            game_messages_send(messages, to, topic, data, reliably);
        }
    }
}
